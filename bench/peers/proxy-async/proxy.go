package main

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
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

// candidates returns the backends in turn, and last those that have failed of late.
func (p *proxy) candidates() []*backend {
	var live, resting []*backend
	for _, b := range p.backends {
		if b.restUntil.IsZero() || p.rt.Now().After(b.restUntil) {
			live = append(live, b)
		} else {
			resting = append(resting, b)
		}
	}
	p.turn = (p.turn + 1) % max(len(live), 1)
	return slices.Concat(live[p.turn:], live[:p.turn], resting)
}

func (p *proxy) serve(req *nodehttp.Request, res *nodehttp.Response) error {
	options := nodehttp.RequestOptions{Method: req.Method, Target: req.Target, Header: req.Header().EndToEnd()}
	options.Header.Del("Expect") // the server has answered it
	peer := req.Socket().RemoteAddr().Addr().Unmap().String()
	options.Header.Set("X-Forwarded-For", strings.Join(append(options.Header.Values("X-Forwarded-For"), peer), ", "))
	for left := p.candidates(); len(left) > 0 && !res.Aborted(); {
		upstream, err := p.client.Open(left[0].url, options).Await()
		if err == nil {
			var answer *nodehttp.ClientResponse
			if answer, err = ask(upstream, req, res); err == nil {
				return relay(res, answer)
			}
			if req.ContentLength() != 0 || !upstream.Retryable() {
				break
			}
			if upstream.Reused() { // a kept connection may merely have gone stale
				continue
			}
		}
		left[0].restUntil, left = p.rt.Now().Add(10*time.Second), left[1:]
	}
	return errors.Join(res.SetStatus(http.StatusBadGateway), res.Send(nil))
}

func ask(upstream *nodehttp.ClientRequest, req *nodehttp.Request, res *nodehttp.Response) (*nodehttp.ClientResponse, error) {
	if res.Aborted() {
		upstream.Abort(nil)
	}
	res.OnAbort(upstream.Abort)
	upstream.OnInformation(func(interim *nodehttp.ClientResponse) {
		if !req.Socket().NeedsDrain() {
			_ = res.WriteInformation(interim.Status, interim.Header().EndToEnd()) // the final response tells of a failure
		}
	})
	if req.ContentLength() == 0 {
		_ = upstream.Send(nil) // likewise
	} else {
		stream.Pipe(upstream.Body(), req.Body()).OnSettled(func(nodeish.Void, error) {}) // likewise
	}
	return upstream.Response().Await()
}

func relay(res *nodehttp.Response, answer *nodehttp.ClientResponse) error {
	if err := errors.Join(res.WriteHead(answer.Status, answer.Header().EndToEnd()), res.SetReason(answer.Reason)); err != nil {
		answer.Body().Destroy(err)
		return err
	}
	if body, ok := answer.TakeBody(); ok && len(body) > 0 {
		return res.Send(body)
	}
	res.FlushHeaders()
	_, err := stream.Pipe(res.Body(), answer.Body()).Await()
	return err
}
