package nodehttp

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/valyala/fasthttp"
	"golang.org/x/net/http/httpguts"

	"github.com/uvgo-dev/uvgo/internal/emit"
	"github.com/uvgo-dev/uvgo/internal/flow"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// A Handler answers a request. It may return first and respond later, and must
// not block. If it panics, the client gets 500, or a broken connection if the head
// has gone, and the panic goes to [Server.OnHandlerError].
type Handler func(req *Request, res *Response)

// Async makes a handler of a function that may await. Its error counts as a
// handler's panic does, unless it only says that the client has left. If the
// response has ended when f returns, what f left of the request's body is discarded.
func Async(f func(req *Request, res *Response) error) Handler {
	if f == nil {
		panic(errors.New("nodehttp: Async was given a nil function"))
	}
	return func(req *Request, res *Response) {
		run := func() error { return f(req, res) }
		nodeish.Spawn(req.socket.Runtime(), run).OnSettled(func(_ nodeish.Void, err error) {
			_, panicked := errors.AsType[*nodeish.PanicError](err)
			if panicked || err != nil && !res.exchange().explains(err) {
				res.exchange().handlerFailed(err)
			}
			if res.ended && !req.Complete() {
				req.body.stream.Resume()
			}
		})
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
		flow.Of(req.socket).Within(func() {
			req.makeBody(decoder{}, nil)
			req.body.end()
		})
	}
	return &req.body.readable
}

// A Response is a server's answer: 200, until it is told otherwise. Date,
// Connection, Keep-Alive and the framing are added unless they are set. The body
// is dropped for HEAD, 204 and 304.
type Response struct {
	outgoing
	status int
	reason string
}

func (res *Response) exchange() *exchange { return res.sender.(*exchange) }

// An exchange is a request and its response, in one allocation.
type exchange struct {
	conn   *serverConn
	req    Request
	res    Response
	fields [2]Field // the first that the response sets

	onAbort emit.List[func(error)]

	reported       bool // the response's error, so that Async need not
	isHead         bool
	awaitsContinue bool // the client holds the body back
	last           bool // the connection closes after it
	discarding     bool // the request's body
	clientLeft     bool
}

func newExchange(c *serverConn) *exchange {
	x := &exchange{conn: c}
	x.req.socket = c.socket
	res := &x.res
	res.socket, res.sender = c.socket, x
	res.header, res.left, res.status = x.fields[:0], unknownLength, fasthttp.StatusOK
	return x
}

// Status returns the status code.
func (res *Response) Status() int { return res.status }

// SetStatus sets the status code, from 200 to 999. It fails as SetHeader does.
func (res *Response) SetStatus(status int) error { return res.WriteHead(status, nil) }

// SetReason replaces the standard text after the status code (statusMessage). It
// fails as SetHeader does.
func (res *Response) SetReason(reason string) error {
	if !httpguts.ValidHeaderFieldValue(reason) {
		return fmt.Errorf("%w: the reason has a character that is not allowed", ErrInvalidHead)
	}
	err := res.editable()
	if err == nil {
		res.reason = reason
	}
	return err
}

// WriteHead sets the status code and the fields of header, which replace those of
// the same names. The head goes out with the body, and can be changed until then.
// It fails as SetHeader does.
func (res *Response) WriteHead(status int, header Header) error {
	if err := res.editable(); err != nil {
		return err
	}
	if status < 200 || status > 999 {
		return fmt.Errorf("%w: %d is not the status of a final response", ErrInvalidHead, status)
	}
	if len(header) > 0 {
		kept := res.header
		if len(kept) > 0 { // a copy, so that a failure changes nothing
			kept = slices.DeleteFunc(res.Header(), func(f Field) bool { return header.Has(f.Name) })
		}
		merged, err := kept.with(header)
		if err != nil {
			return err
		}
		res.header = merged
	}
	res.status = status
	return nil
}

// Aborted reports whether the client left, or was cut off, before the response ended.
func (res *Response) Aborted() bool {
	return (res.exchange().clientLeft || res.socket.Err() != nil) && !res.ended
}

// OnAbort calls f if, from now on, the client leaves or is cut off before the
// response has ended, so that work for it can be stopped ('close' before 'finish').
// The error matches [ErrAborted].
func (res *Response) OnAbort(f func(error)) (remove func()) {
	return flow.Listen(res.socket.Runtime(), &res.exchange().onAbort, f, f == nil)
}

// WriteContinue asks for a body that the client holds back; see [Server.OnCheckContinue].
func (res *Response) WriteContinue() error {
	return res.WriteInformation(fasthttp.StatusContinue, nil)
}

// WriteInformation sends an interim response, such as 103 Early Hints, unless the
// client speaks HTTP/1.0. For 101 see [Server.OnUpgrade]. It fails as SetHeader
// does, or if the connection has broken.
func (res *Response) WriteInformation(status int, header Header) error {
	if status < 100 || status > 199 || status == fasthttp.StatusSwitchingProtocols {
		return fmt.Errorf("%w: %d is not the status of an interim response", ErrInvalidHead, status)
	}
	_, invalid := Header(nil).with(header)
	if err := errors.Join(invalid, res.editable(), res.writable()); err != nil || res.exchange().req.http10 {
		return err
	}
	b := appendStatusLine(nil, status, "")
	for _, f := range header {
		b = f.appendTo(b)
	}
	res.socket.Write(append(b, "\r\n"...))
	if status == fasthttp.StatusContinue {
		res.exchange().awaitsContinue = false
	}
	return nil
}

func appendStatusLine(b []byte, status int, reason string) []byte {
	if reason == "" && status == fasthttp.StatusOK {
		return append(b, "HTTP/1.1 200 OK\r\n"...)
	}
	if reason == "" {
		reason = fasthttp.StatusMessage(status)
	}
	b = strconv.AppendInt(append(b, "HTTP/1.1 "...), int64(status), 10)
	return append(append(append(b, ' '), reason...), "\r\n"...)
}

func (x *exchange) appendHead(b []byte) []byte {
	res, server := &x.res, x.conn.server
	b, own := res.appendFields(appendStatusLine(b, res.status, res.reason))
	switch {
	case forbidsBody(res.status):
		res.framing, res.announceLength = noBody, false
	case x.isHead:
		res.framing, res.announceLength = noBody, res.announceLength && res.left > 0
	case res.framing == byChunks && x.req.http10:
		res.framing, x.last = byClosing, true
	}
	// Whether a body that was not asked for will come is anybody's guess.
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
	if x.res.Aborted() {
		listeners := x.onAbort
		x.onAbort.Clear()
		for f := range listeners.All() {
			flow.Of(x.conn.socket).Within(func() { x.conn.server.rt.NextTick(func() { f(err) }) })
		}
	}
}

// explains reports whether a handler's error is nothing new.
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
		res.status, res.reason = fasthttp.StatusInternalServerError, ""
		res.header, res.trailer, res.left = nil, nil, 0
		if !x.req.Complete() {
			x.last, x.discarding = true, true
		}
		_ = res.write(nil, true) // an empty body fits its length
		res.fail(err)            // what the handler writes later is dropped
	}
	x.conn.server.report(&x.req, err)
}
