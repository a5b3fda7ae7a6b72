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
)

const (
	connectTimeout = 5 * time.Second
	silenceTimeout = time.Minute
	restTime       = 10 * time.Second // for which a backend that failed comes last
)

type backend struct {
	url       string
	restUntil time.Time
}

type proxy struct {
	rt       *nodeish.Runtime
	client   *nodehttp.Client
	backends []*backend
	turn     int
}

// candidates returns every backend, in the order to try them.
func (p *proxy) candidates() []*backend {
	var live, resting []*backend
	for _, b := range p.backends {
		if !b.restUntil.IsZero() && p.rt.Now().Before(b.restUntil) {
			resting = append(resting, b)
		} else {
			live = append(live, b)
		}
	}
	p.turn = (p.turn + 1) % max(len(live), 1)
	return slices.Concat(live[p.turn:], live[:p.turn], resting)
}

func (p *proxy) serve(req *nodehttp.Request, res *nodehttp.Response) error {
	status := http.StatusBadGateway
	for _, b := range p.candidates() {
		answer, mayRetry, err := p.ask(b, req, res)
		if err == nil {
			return relay(res, answer)
		}
		if res.Aborted() { // the client has left, which is not the backend's fault
			return nil
		}
		log.Printf("%s: %v", b.url, err)
		b.restUntil = p.rt.Now().Add(restTime)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			status = http.StatusGatewayTimeout
		}
		if !mayRetry {
			break
		}
	}
	return errors.Join(res.SetStatus(status), res.SendString(http.StatusText(status)+"\n"))
}

// ask forwards the request. After a failure, it says whether that can be done again.
func (p *proxy) ask(b *backend, req *nodehttp.Request, res *nodehttp.Response) (_ *nodehttp.ClientResponse, mayRetry bool, _ error) {
	header := req.Header().EndToEnd()
	header.Del("Expect") // the server has answered it
	peer := req.Socket().RemoteAddr().Addr().Unmap().String()
	header.Set("X-Forwarded-For", strings.Join(append(header.Values("X-Forwarded-For"), peer), ", "))
	options := nodehttp.RequestOptions{Method: req.Method, Target: req.Target, Header: header}
	for {
		upstream, err := p.client.Open(b.url, options).Await()
		if err != nil {
			return nil, true, err
		}
		if res.Aborted() {
			upstream.Abort(nil)
		}
		res.OnAbort(upstream.Abort)
		if req.ContentLength() == 0 {
			_ = upstream.Send(nil) // the response tells of a failure
		} else {
			pipe(upstream, req).OnSettled(func(nodeish.Void, error) {}) // likewise
		}
		answer, err := upstream.Response().Await()
		mayRetry = req.ContentLength() == 0 && upstream.Retryable()
		if !mayRetry || !upstream.Reused() { // a kept connection may merely have gone stale
			return answer, mayRetry, err
		}
	}
}

func relay(res *nodehttp.Response, answer *nodehttp.ClientResponse) error {
	if err := errors.Join(res.WriteHead(answer.Status, answer.Header().EndToEnd()), res.SetReason(answer.Reason)); err != nil {
		return err
	}
	if body, ok := answer.TakeBody(); ok && len(body) > 0 { // nothing needs streaming
		return res.Send(body)
	}
	_, err := pipe(res, answer).Await()
	return err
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
