package nodehttp

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"slices"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// A ClientRequest is a request that has a connection. End it with Send or through
// its Body; the response may come before that. Its streams and listeners get the
// values of the context under which it was opened.
//
// An early response reaches the caller even if the upload then fails, except that on Windows
// the server's reset can arrive first and discard it. If the request has been ended, the
// rest of its body is still sent after a success, and dropped after a status from 300 on.
// Body finishes once all has gone, and otherwise fails.
type ClientRequest struct {
	outgoing
	conn           *clientConn
	scope          nodeish.Scope // in which it was opened
	method, target string
	url            string // as the caller gave it

	response *ClientResponse
	failure  error // in place of the response
	op       *nodeish.Operation[*ClientResponse]

	reused, heard, givenUp, awaitsContinue, last bool
	finishing                                    bool // the response has come, and the upload is still being sent
	askedForGzip                                 bool // by the client's option, not by the caller's field

	onInformation nodeish.Event[*ClientResponse]
}

// context has the values under which the request was opened, and never ends.
func (req *ClientRequest) context() context.Context {
	return context.WithoutCancel(req.scope.Context())
}

// Response returns the promise for the response, which is fulfilled once its head
// has come. It rejects with [ErrAborted], [ErrMalformed], [ErrHeaderTooLarge] or
// what the request was aborted with. If the context of the first call ends before
// that, the request is aborted.
func (req *ClientRequest) Response() *nodeish.Promise[*ClientResponse] {
	if req.op != nil {
		return req.op.Promise()
	}
	rt := req.socket.Runtime()
	ctx := rt.Context()
	cancel := func() { req.Abort(context.Cause(ctx)) }
	req.op = nodeish.NewOperation[*ClientResponse](rt)
	if req.op.Pending() {
		req.op.OnCancel(cancel)
		req.announce()
	} else {
		cancel()
	}
	return req.op.Promise()
}

func (req *ClientRequest) announce() {
	if req.op != nil && (req.response != nil || req.failure != nil) {
		req.op.Settle(req.response, req.failure)
	}
}

// Abort closes the connection, unless the exchange is over (req.destroy). Whatever
// is incomplete fails with err, or with [ErrAborted] if that is nil.
func (req *ClientRequest) Abort(err error) {
	if !req.socket.Closed() && req.conn.current == req {
		req.givenUp = true
		req.conn.fail(cmp.Or(err, ErrAborted))
	}
}

// Reused reports whether the connection has carried a request before (reusedSocket).
// The server may then have closed it just as this one was sent.
func (req *ClientRequest) Reused() bool { return req.reused }

// Retryable reports whether the request has failed and may be sent again: its
// method is idempotent, and the connection ended before any of a response came.
func (req *ClientRequest) Retryable() bool {
	idempotent := []string{"GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE"}
	return req.unanswered() && slices.Contains(idempotent, req.method)
}

// unanswered reports whether the connection ended before any of a response came.
func (req *ClientRequest) unanswered() bool {
	return !req.heard && !req.givenUp && errors.Is(req.failure, ErrAborted) && !errors.Is(req.failure, os.ErrDeadlineExceeded)
}

// OnInformation calls f with each interim response, such as 100 or 103.
func (req *ClientRequest) OnInformation(f func(*ClientResponse)) (remove func()) {
	return req.onInformation.On(req.socket.Runtime(), f)
}

// OnContinue calls f when the server asks for the body of a request that has
// "Expect: 100-continue". [Client.Open] sends the head of such a request at once.
func (req *ClientRequest) OnContinue(f func()) (remove func()) {
	if f == nil {
		panic(errNilListener)
	}
	return req.OnInformation(func(res *ClientResponse) {
		if res.Status == http.StatusContinue {
			f()
		}
	})
}

// Body returns the stream of the body, which is chunked unless Content-Length is
// set. Ending it ends the request, and destroying it first aborts the request. If
// the connection breaks, the stream fails with [ErrAborted].
func (req *ClientRequest) Body() stream.Writable {
	if req.body == nil {
		req.socket.Runtime().RunWith(req.context(), req.startBody)
	}
	return req.outgoing.Body()
}

func (req *ClientRequest) appendHead(b []byte, length int64) []byte {
	b, own := req.appendFields(req.encoder.Request(b, req.method, req.target, length))
	req.awaitsContinue = own.expects
	req.last = req.last || own.closes
	if !own.connection && req.conn.pool.client.options.MaxIdlePerHost < 0 {
		req.last = true
		b = req.encoder.Field(b, connectionClose)
	}
	return b
}

func (req *ClientRequest) sent() { req.conn.retire() }

func (req *ClientRequest) broken(err error) { req.Abort(err) }

func (req *ClientRequest) bodyWanted() { req.socket.Resume() }

func (req *ClientRequest) bodyAbandoned(err error) { req.Abort(aborted(err)) }
