package main

import (
	"errors"
	"log"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

const (
	connectTimeout = 5 * time.Second
	silenceTimeout = time.Minute
	restTime       = 10 * time.Second // for which a backend that failed comes last
	quietTime      = 10 * time.Second // between two complaints about descriptors
)

type backend struct {
	url       string
	restUntil time.Time
}

func (b *backend) resting(rt *nodeish.Runtime) bool {
	return !b.restUntil.IsZero() && rt.Now().Before(b.restUntil)
}

type proxy struct {
	rt         *nodeish.Runtime
	client     *nodehttp.Client
	backends   []*backend
	turn       int
	quietUntil time.Time
}

// candidates returns every backend, in the order to try them.
func (p *proxy) candidates() []*backend {
	var live, resting []*backend
	for _, b := range p.backends {
		if b.resting(p.rt) {
			resting = append(resting, b)
		} else {
			live = append(live, b)
		}
	}
	p.turn = (p.turn + 1) % max(len(live), 1)
	return slices.Concat(live[p.turn:], live[:p.turn], resting)
}

// A forward is one request on its way to a backend. It uses callbacks, because an
// async function for each request costs this proxy about a tenth more CPU.
type forward struct {
	*proxy
	req      *nodehttp.Request
	res      *nodehttp.Response // nil while an upgrade is undecided
	header   nodehttp.Header
	left     []*backend // the first is being tried
	upstream *nodehttp.ClientRequest
	timedOut bool
}

func (p *proxy) serve(req *nodehttp.Request, res *nodehttp.Response) { p.newForward(req, res).open() }

func (p *proxy) newForward(req *nodehttp.Request, res *nodehttp.Response) *forward {
	header := req.Header().EndToEnd()
	if req.ContentLength() == 0 {
		header.Del("Expect")
	}
	peer := req.Socket().RemoteAddr().Addr().Unmap().String()
	header.Set("X-Forwarded-For", strings.Join(append(header.Values("X-Forwarded-For"), peer), ", "))
	return &forward{proxy: p, req: req, res: res, header: header, left: p.candidates()}
}

func (f *forward) clientLeft() bool {
	if f.res == nil {
		return f.req.Socket().Destroyed()
	}
	return f.res.Aborted()
}

func (f *forward) open() {
	options := nodehttp.RequestOptions{Method: f.req.Method, Target: f.req.Target, Header: f.header}
	f.client.Open(f.left[0].url, options).OnSettled(f.send)
}

func (f *forward) send(upstream *nodehttp.ClientRequest, err error) {
	if err != nil {
		f.failed(err, true)
		return
	}
	f.upstream = upstream
	switch {
	case f.clientLeft():
		upstream.Abort(nil)
	case f.res == nil:
		f.req.Socket().OnClose(func() { upstream.Abort(nil) })
	default:
		f.res.OnAbort(upstream.Abort)
		upstream.OnInformation(f.inform)
	}
	if f.req.ContentLength() == 0 {
		_ = upstream.Send(nil) // the response tells of a failure
	} else {
		pipe(upstream, f.req).OnSettled(func(nodeish.Void, error) {}) // likewise
	}
	upstream.Response().OnSettled(f.answered)
}

// inform passes an interim response on, unless they are piling up for a client that does not read.
func (f *forward) inform(interim *nodehttp.ClientResponse) {
	if !f.req.Socket().NeedsDrain() {
		_ = f.res.WriteInformation(interim.Status, interim.Header().EndToEnd()) // the final response tells of a failure
	}
}

func (f *forward) answered(answer *nodehttp.ClientResponse, err error) {
	if err == nil && f.res == nil {
		f.answeredUpgrade(answer)
		return
	}
	if err == nil {
		err = f.relay(answer)
	}
	if err == nil {
		return
	}
	mayRetry := f.req.ContentLength() == 0 && f.upstream.Retryable()
	f.upstream.Abort(err)
	if mayRetry && f.upstream.Reused() { // a kept connection may merely have gone stale
		f.open()
	} else {
		f.failed(err, mayRetry)
	}
}

func (f *forward) relay(answer *nodehttp.ClientResponse) error {
	if err := errors.Join(f.res.WriteHead(answer.Status, answer.Header().EndToEnd()), f.res.SetReason(answer.Reason)); err != nil {
		return err
	}
	if body, ok := answer.TakeBody(); ok && len(body) > 0 { // nothing needs streaming
		_ = f.res.Send(body) // it fails only for a client that has gone
		f.relayed(answer)
		return nil
	}
	pipe(f.res, answer).OnSettled(func(_ nodeish.Void, err error) {
		if err != nil && !f.res.Aborted() { // the pipe has closed both connections
			log.Printf("%s: %v", f.left[0].url, err)
		}
		f.relayed(answer)
	})
	return nil
}

// relayed stops an upload that the backend has refused, and may never read. The server
// then drops the rest, so a client that reads only after sending gets the answer too.
func (f *forward) relayed(answer *nodehttp.ClientResponse) {
	if answer.Status >= http.StatusMultipleChoices && !f.req.Complete() {
		f.upstream.Abort(nil)
	}
}

// failed rests the backend, and tries the next or tells the client.
func (f *forward) failed(err error, mayRetry bool) {
	if f.clientLeft() { // the client has left, which is not the backend's fault
		return
	}
	if errors.Is(err, uv.EMFILE) || errors.Is(err, uv.ENFILE) { // nor is this
		if now := f.rt.Now(); now.After(f.quietUntil) {
			f.quietUntil = now.Add(quietTime)
			log.Printf("answering 503: %v", err)
		}
		f.refuse(http.StatusServiceUnavailable)
		return
	}
	if !f.left[0].resting(f.rt) { // or else it has been said
		log.Printf("%s: %v", f.left[0].url, err)
	}
	f.left[0].restUntil = f.rt.Now().Add(restTime)
	f.timedOut = f.timedOut || errors.Is(err, os.ErrDeadlineExceeded)
	switch f.left = f.left[1:]; {
	case mayRetry && len(f.left) > 0:
		f.open()
	case f.timedOut:
		f.refuse(http.StatusGatewayTimeout)
	default:
		f.refuse(http.StatusBadGateway)
	}
}

func (f *forward) refuse(status int) {
	if f.res == nil {
		f.decline(func() { f.refuse(status) })
		return
	}
	// These fail only for a client that has gone.
	_ = f.res.SetStatus(status)
	_ = f.res.SendString(http.StatusText(status) + "\n")
}

type source interface {
	Body() stream.Readable
	Trailer() nodehttp.Header
}

type sink interface {
	Body() stream.Writable
	FlushHeaders()
	AddTrailer(name, value string) error
}

// pipe sends the head at once, as the body may be long in coming, and the trailers last.
func pipe(dst sink, src source) *nodeish.Promise[nodeish.Void] {
	dst.FlushHeaders()
	src.Body().OnEnd(func() {
		for _, f := range src.Trailer() {
			_ = dst.AddTrailer(f.Name, f.Value) // it fails only if the pipe does
		}
	})
	return stream.Pipe(dst.Body(), src.Body())
}
