package nodehttp

import (
	"bytes"
	"errors"
	"net/http"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// A Handler answers a request. It may return first and respond later, and must
// not block. If it panics, the client gets 500, or a broken connection if the head
// has gone, and the panic goes to [Server.OnHandlerError].
type Handler func(req *Request, res *Response)

// Async makes a handler of a function that may await. An error from f is treated like a
// handler's panic, unless it only says that the client has left. If the response has ended
// when f returns, what f left of the request's body is discarded.
func Async(f func(req *Request, res *Response) error) Handler {
	if f == nil {
		panic(errors.New("nodehttp: Async was given a nil function"))
	}
	return func(req *Request, res *Response) {
		rt := req.socket.Runtime()
		nodeish.Spawn(rt, func() error {
			var err error
			if panicked := rt.Try(func() { err = f(req, res) }); panicked != nil {
				res.exchange().handlerFailed(panicked) // reported now, because a runtime that is ending runs no tick
			}
			if err != nil || !req.Complete() {
				nodeish.Resolved(rt, err).OnSettled(func(err, _ error) { res.exchange().asyncReturned(err) })
			}
			return nil
		})
	}
}

// asyncReturned runs after an [Async] handler that has failed, or that returned before all
// of the request's body had arrived.
func (x *exchange) asyncReturned(err error) {
	_, panicked := errors.AsType[*nodeish.PanicError](err)
	if panicked || err != nil && !x.explains(err) {
		x.handlerFailed(err)
	}
	if x.res.ended && !x.req.Complete() {
		x.req.body.stream.Resume()
	}
}

// A Request is what a server has received. It stays valid after the response.
// A body that nobody has begun to read when the response ends is discarded.
type Request struct {
	Method string
	Target string // as it was sent, such as "/a%20b?c" (req.url); see [net/url.ParseRequestURI]
	Proto  string // "HTTP/1.1" or "HTTP/1.0"
	incoming
}

// Body returns the body, without its framing. If the connection breaks first, the
// stream fails with [ErrAborted]. Destroying it early gives the connection up,
// though the server can still respond.
func (req *Request) Body() stream.Readable {
	if req.body == nil {
		req.socket.Scope().Run(func() {
			req.makeBody(nil)
			req.body.end()
		})
	}
	return &req.body.readable
}

// An exchange is a request and its response, in one allocation. Its size is much of
// a short request's cost.
type exchange struct {
	conn   *serverConn
	req    Request
	res    Response
	fields [2]http1.Field // room for the response's first fields, to save an allocation
	status uint16

	reported       bool // the response's error has been reported, so Async must not repeat it
	awaitsContinue bool // the client holds the body back
	last           bool // the connection closes after it
	discarding     bool // the rest of the request's body is being discarded
	clientLeft     bool
}

func (x *exchange) reason() string {
	if extras := x.res.extras; extras != nil && extras.reason != "" {
		return extras.reason
	}
	return standardReason(int(x.status))
}

// An exchangeSource allocates the exchanges for one pass over a connection's input.
// Pipelined requests that are answered at once share an allocation, so a handler that keeps
// one request also keeps a few others in memory.
type exchangeSource struct {
	made  int
	spare []exchange
}

const mostSharingExchanges = 7 // that many fill one of the Go allocator's size classes

// next returns a new exchange. waiting estimates how many more requests are in the input.
func (s *exchangeSource) next(c *serverConn, waiting int) (x *exchange) {
	if len(s.spare) == 0 && s.made > 0 && waiting > 0 {
		s.spare = make([]exchange, min(1+waiting, mostSharingExchanges))
	}
	if s.made++; len(s.spare) > 0 {
		x, s.spare = &s.spare[0], s.spare[1:]
	} else {
		x = new(exchange)
	}
	x.conn, x.req.socket = c, c.socket
	res := &x.res
	res.socket, res.sender = c.socket, x
	res.header.fields, x.status = x.fields[:0], http.StatusOK
	return x
}

func (x *exchange) appendHead(b []byte, length int64) []byte {
	res, server := &x.res, x.conn.server
	b, own := res.appendFields(res.encoder.Response(b, int(x.status), x.reason(), length))
	x.last = x.last || res.encoder.Framing() == http1.ByClosing
	// If the client was never sent its 100 Continue, it may or may not send the body. The
	// start of the next request would be unknown, so the connection closes.
	x.last = x.last || own.closes || server.closing || x.awaitsContinue && !x.req.Complete()
	if !x.last && own == (ownFields{}) {
		return append(b, server.currentLines()...)
	}
	if !own.date {
		lines := server.currentLines()
		b = append(b, lines[:bytes.IndexByte(lines, '\n')+1]...)
	}
	switch {
	case x.last && !own.closes:
		b = append(b, "Connection: close\r\n"...)
	case !own.connection:
		b = append(b, "Connection: keep-alive\r\n"...)
		if !own.keepAlive {
			b = append(b, server.keepAliveLine...)
		}
	}
	return b
}

func (x *exchange) sent() { x.conn.advanceSoon() }

func (x *exchange) broken(err error) {
	x.req.body.abort(aborted(err))
	x.conn.cutOff()
	if errors.Is(err, ErrContentLength) {
		x.reported = true
		x.conn.server.report(&x.req, err)
	}
}

func (x *exchange) bodyWanted() { x.conn.advanceSoon() }

func (x *exchange) bodyAbandoned(error) {
	x.last, x.discarding = true, true
	x.conn.advanceSoon()
}

// abort tells the handler that the connection is of no more use.
func (x *exchange) abort(err error) {
	x.clientLeft = x.clientLeft || x.res.err == nil || x.conn.socket.Err() != nil
	x.req.body.abort(err)
	x.res.abort(err)
	if extras := x.res.extras; extras != nil && x.res.Aborted() {
		listeners := extras.onAbort
		extras.onAbort = nodeish.Event[error]{}
		for f := range listeners.All() {
			x.conn.socket.Scope().Run(func() { x.conn.server.rt.NextTick(func() { f(err) }) })
		}
	}
}

// explains reports whether a handler's error need not be reported: it only says that the
// client has left or the runtime has ended, or it has been reported already.
func (x *exchange) explains(err error) bool {
	gone := x.clientLeft || x.conn.socket.Err() != nil
	return gone && errors.Is(err, ErrAborted) || errors.Is(err, nodeish.ErrClosed) ||
		x.reported && errors.Is(err, x.res.err)
}

func (x *exchange) handlerFailed(err error) {
	switch res := &x.res; {
	case res.writable() != nil:
	case res.headSent:
		res.abort(err)
		x.req.body.abort(aborted(err))
		x.conn.cutOff()
	default:
		extras := res.needExtras()
		x.status, res.header, extras.reason, extras.trailer = http.StatusInternalServerError, fieldList{}, "", nil
		if !x.req.Complete() {
			x.last, x.discarding = true, true
		}
		_ = res.write(nil, true) // an empty body fits its length
		res.fail(err)            // what the handler writes later is dropped
	}
	x.conn.server.report(&x.req, err)
}
