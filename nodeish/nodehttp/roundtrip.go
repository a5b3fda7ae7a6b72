package nodehttp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"os"
	"sync"
	"sync/atomic"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// RoundTripper returns the client as the Transport of an [http.Client], for libraries
// that take one. Any goroutine may call it and use the result, but on the client's loop a
// request fails with [nodeish.ErrDeadlock], and once the runtime has ended with [nodeish.ErrClosed].
//
// A request keeps the loop alive until its response has arrived whole or been closed.
// Between requests something else must keep it alive, such as [nodeish.Go] or
// [nodeish.Runtime.Hold].
//
// It shares the client's connections and options, except that redirects are left to the
// http.Client. After 101 the response's body is a [*nodenet.Conn], and so
// can be written too. Of package httptrace's hooks it calls Got1xxResponse alone.
func (c *Client) RoundTripper() http.RoundTripper { return roundTripper{c} }

type roundTripper struct{ client *Client }

func (t roundTripper) RoundTrip(r *http.Request) (*http.Response, error) {
	if r == nil {
		return nil, errors.New("nodehttp: the request is nil")
	}
	rawURL, options, err := fromGoRequest(r)
	if err == nil && t.client.rt.IsCurrent() {
		err = nodeish.ErrDeadlock
	}
	if err != nil {
		closeBody(r.Body)
		return nil, err
	}
	for body := r.Body; ; {
		out := newTrip(t.client, r, body).run(rawURL, options)
		if !out.stale || hasBody(r) && r.GetBody == nil {
			return out.response, goError(out.err)
		}
		if hasBody(r) {
			if body, err = r.GetBody(); err != nil {
				return nil, fmt.Errorf("nodehttp: cannot send the body again: %w", err)
			}
		}
	}
}

// CloseIdleConnections serves the method of that name on an http.Client.
func (t roundTripper) CloseIdleConnections() {
	_ = t.client.rt.Post(func() { // a runtime that has ended has closed them
		for _, p := range t.client.pools {
			for p.idle.count > 0 {
				p.idle.newest.fail(nil)
			}
		}
	})
}

func closeBody(body io.Closer) {
	if body != nil {
		_ = body.Close() // any failure to read it has been reported already
	}
}

// A trip is one attempt at an http.Request. The caller's goroutine waits for it, the loop
// makes the exchange, and another goroutine reads the request's body.
type trip struct {
	client  *Client
	request *http.Request
	// ctx ends when the trip is over, for whatever reason, and all that remains of it is
	// then released.
	ctx context.Context
	end context.CancelCauseFunc

	body      io.Reader
	closeBody func()
	uploading atomic.Bool

	onInterim func(status int, header textproto.MIMEHeader) error // may be nil
	interim   chan interimResponse
	outcome   chan outcome
}

type interimResponse struct {
	status int
	header http.Header
}

// mostWaitingInterim is how far a server may run ahead of the Got1xxResponse hook.
const mostWaitingInterim = 64

type outcome struct {
	response *http.Response
	err      error
	stale    bool        // a kept connection turned out to be closed, and the request may be repeated
	claim    func() bool // after 101, it keeps the trip's end from closing the connection
}

func newTrip(c *Client, r *http.Request, body io.ReadCloser) *trip {
	t := &trip{client: c, request: r, body: body, outcome: make(chan outcome, 1)}
	t.ctx, t.end = context.WithCancelCause(r.Context())
	t.closeBody = sync.OnceFunc(func() { closeBody(body) })
	release := c.rt.Hold()
	stopWatching := context.AfterFunc(c.rt.RootScope().Context(), func() { t.end(nodeish.ErrClosed) })
	context.AfterFunc(t.ctx, func() {
		stopWatching()
		release()
		t.closeBody()
	})
	if trace := httptrace.ContextClientTrace(t.ctx); trace != nil && trace.Got1xxResponse != nil {
		t.onInterim, t.interim = trace.Got1xxResponse, make(chan interimResponse, mostWaitingInterim)
	}
	return t
}

// run starts the trip on the loop, and waits for its outcome. It runs on the caller's
// goroutine.
func (t *trip) run(rawURL string, options RequestOptions) outcome {
	rt := t.client.rt
	exchange := func() error {
		t.exchange(rawURL, options)
		return nil
	}
	if err := rt.Post(func() { rt.RunWith(t.ctx, func() { nodeish.Spawn(rt, exchange) }) }); err != nil {
		t.end(err)
	}
	out := t.wait()
	switch {
	case out.err != nil:
		t.end(out.err)
		if !t.uploading.Load() { // or else Close might wait for a Read
			t.closeBody()
		}
	case out.claim != nil:
		out.claim()
		t.end(nil)
	}
	return out
}

func (t *trip) wait() (out outcome) {
	for waiting := true; waiting || len(t.interim) > 0; {
		outcomes, ended := t.outcome, t.ctx.Done()
		if !waiting {
			outcomes, ended = nil, nil
		}
		select {
		case res := <-t.interim:
			if err := t.onInterim(res.status, textproto.MIMEHeader(res.header)); err != nil {
				return outcome{err: err}
			}
		case out = <-outcomes:
			waiting = false
		case <-ended:
			if len(t.outcome) == 0 { // a trip that has succeeded ends too
				return outcome{err: context.Cause(t.ctx)}
			}
		}
	}
	return out
}

// exchange sends the request and awaits the response. It runs on the loop, as an async
// function.
func (t *trip) exchange(rawURL string, options RequestOptions) {
	req, err := t.client.open(rawURL, options).Await()
	if err != nil {
		t.end(err)
		return
	}
	if options.Method != "" {
		req.method = options.Method // net/http keeps its case
		req.conn.decoder.ExpectResponse(req.method)
	}
	if t.interim != nil {
		req.OnInformation(t.relayInterim)
	}
	answered := t.startUpload(req)
	res, err := req.Response().Await()
	answered(res)
	if err != nil {
		repeatable := req.Retryable() || req.unanswered() && (req.header.has("Idempotency-Key") || req.header.has("X-Idempotency-Key"))
		t.outcome <- outcome{err: err, stale: req.Reused() && repeatable}
		return
	}
	t.deliver(res)
}

func (t *trip) relayInterim(res *ClientResponse) {
	select {
	case t.interim <- interimResponse{res.Status, goHeader(res.Header())}:
	default:
		t.end(errors.New("nodehttp: too many interim responses"))
	}
}

// deliver hands the response to the caller, and ends the trip with its body.
func (t *trip) deliver(res *ClientResponse) {
	rt, req, response := t.client.rt, res.request, toGoResponse(res, t.request)
	if res.upgraded {
		conn := res.socket.NetConn()
		response.Body = conn
		t.outcome <- outcome{response: response, claim: context.AfterFunc(t.ctx, func() { closeBody(conn) })}
		return
	}
	finish := func() {
		if !req.ended { // like net/http, it sends no more to a server whose response is complete
			req.Abort(nil)
		}
		t.end(nil)
	}
	body := &blockingBody{rt: rt, ctx: t.ctx, end: t.end, changed: make(chan struct{}, 1), response: response}
	if whole, ok := res.TakeBody(); ok {
		if body.add(whole); len(whole) > 0 {
			response.Body = body
		}
		body.finish(io.EOF)
		t.outcome <- outcome{response: response}
		finish()
		return
	}
	response.Body = body
	t.outcome <- outcome{response: response} // first, as a body that has failed already ends the trip
	source := res.Body()
	source.OnEnd(func() { body.trailer = goHeader(res.Trailer()) })
	stopWatching := rt.OnContextDone(t.ctx, func() {
		req.Abort(context.Cause(t.ctx))
		source.Destroy(context.Cause(t.ctx))
	})
	body.fillFrom(res, func() {
		stopWatching()
		finish()
	})
}

// goError wraps err so that the checks of net/http's users work on it: a timeout is a
// net.Error, and a broken connection matches io.ErrUnexpectedEOF.
func goError(err error) error {
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return timeoutError{err}
	case errors.Is(err, ErrAborted):
		return fmt.Errorf("%w: %w", err, io.ErrUnexpectedEOF)
	}
	return err
}

// A timeoutError has the methods of a net.Error, because a url.Error looks for them only on
// the error that it holds directly.
type timeoutError struct{ error }

func (e timeoutError) Unwrap() error { return e.error }
func (timeoutError) Timeout() bool   { return true }
func (timeoutError) Temporary() bool { return true }
