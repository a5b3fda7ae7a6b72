package nodehttp

import (
	"bytes"
	"errors"
	"os"

	"github.com/valyala/fasthttp"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// A serverConn is the protocol on a server's socket. When idle it owns no buffer.
type serverConn struct {
	server  *Server
	socket  *nodenet.Socket
	current *exchange
	section sectionReader
	pending *[]byte // requests that wait for their turn, while the socket is paused; nil without any

	older, newer *serverConn

	timer   nodeish.Timer
	served  uint32
	began   uint32 // the server's age when the wait for this request began
	waited  bool   // began is set
	timing  wait
	resting bool // the timer is the keep-alive one, though it may stand for nothing now
	retimes bool // a request has come since the timer was set

	consuming, advanceQueued, peerEnded bool
	closing                             bool // no more is parsed
}

func (c *serverConn) Data(p []byte) {
	switch {
	case c.closing:
	case c.pending != nil:
		c.consume(append(*c.pending, p...), false)
	default:
		c.consume(p, true)
	}
}

func (c *serverConn) End() {
	c.peerEnded = true
	c.advance()
}

func (c *serverConn) Drain() {
	if c.current != nil {
		c.current.res.drained()
	}
	if c.pending != nil {
		c.advance()
	}
}

func (c *serverConn) Timeout() {
	if c.current != nil {
		c.current.abort(aborted(os.ErrDeadlineExceeded))
	}
	c.cutOff()
}

func (c *serverConn) Close(err error) {
	quiet := c.closing
	c.forget()
	if x := c.current; x != nil {
		c.current = nil
		x.abort(aborted(err))
	}
	if err != nil && !quiet {
		c.server.reportClient(err)
	}
}

func (c *serverConn) forget() {
	c.closing, c.pending = true, nil
	c.timer.Clear()
	c.server.remove(c)
}

func (c *serverConn) idle() bool {
	return c.current == nil && c.pending == nil && !c.section.midway()
}

func (c *serverConn) advance() {
	var p []byte
	if c.pending != nil {
		p = *c.pending
	}
	c.consume(p, false)
}

// advanceSoon keeps one request's handler from running inside another's calls.
func (c *serverConn) advanceSoon() {
	if c.consuming || c.advanceQueued {
		return
	}
	c.advanceQueued = true
	c.socket.Scope().Run(func() {
		c.server.rt.NextTick(func() {
			c.advanceQueued = false
			c.advance()
		})
	})
}

// consume goes as far through p as the responses allow, and keeps the rest.
func (c *serverConn) consume(p []byte, borrowed bool) {
	var exchanges exchangeSource
	c.consuming, c.pending = true, nil
	for more := true; more && !c.closing && !c.socket.Destroyed(); {
		p, more = c.step(p, &exchanges)
	}
	c.consuming = false
	if c.closing || c.socket.Destroyed() {
		return
	}
	if len(p) > 0 {
		if borrowed {
			p = bytes.Clone(p)
		}
		c.pending = new(p)
	}
	if c.peerEnded && c.closeAfterPeer() {
		return
	}
	if x := c.current; len(p) > 0 || x != nil && !x.req.Complete() && x.req.body.full {
		c.socket.Pause()
	} else {
		c.socket.Resume()
	}
	c.setTimer()
}

// step does the next thing, and reports whether there was one.
func (c *serverConn) step(p []byte, exchanges *exchangeSource) (rest []byte, more bool) {
	var err error
	switch x := c.current; {
	case x == nil && (len(p) == 0 || c.socket.NeedsDrain()):
		return p, false
	case x == nil:
		p, err = c.readHead(p, exchanges)
	case !x.req.Complete() && len(p) > 0:
		p, err = x.req.body.feed(p)
	case !x.res.ended:
		return p, false
	default:
		return p, c.retire(x)
	}
	if err != nil {
		c.refuse(err)
	}
	return p, true
}

// retire follows the end of a response, and reports whether the request is over too.
func (c *serverConn) retire(x *exchange) bool {
	if body := x.req.body; body != nil {
		if x.discarding = x.discarding || !stream.ControlOf(&body.stream).Wanted(); x.discarding {
			body.stream.Resume()
		}
	}
	switch complete := x.req.Complete(); {
	case x.last && (complete || x.discarding):
		c.linger(ErrAborted)
	case x.last:
		c.socket.End() // the handler still reads
	case complete:
		c.current, c.waited = nil, false
	}
	return c.current == nil
}

func (c *serverConn) readHead(p []byte, exchanges *exchangeSource) (rest []byte, err error) {
	s := c.server
	var head survey
	if rest, err = c.section.surveyHead(p, s.options.MaxHeaderBytes, &head); head.text == nil {
		return nil, err
	}
	x := exchanges.next(c, len(rest)/len(head.text))
	req := &x.req
	if err := s.parser.parseRequest(&head, req); err != nil {
		return nil, err
	}
	c.served++
	c.retimes = true
	switch {
	case req.Method == fasthttp.MethodConnect:
		c.handOver(req, rest, &s.onConnect)
	case req.upgrade && s.onUpgrade.Len() > 0:
		c.handOver(req, rest, &s.onUpgrade)
	default:
		x.isHead = req.Method == fasthttp.MethodHead
		x.last = !req.keepAlive || int(c.served) == s.options.MaxRequestsPerConnection
		if req.length != 0 {
			req.makeBody(newDecoder(&req.head, s.options.MaxHeaderBytes), x)
		}
		c.current = x
		if err := s.rt.Try(x.dispatch); err != nil {
			x.handlerFailed(err)
		}
	}
	return rest, nil
}

func (x *exchange) dispatch() {
	s, req, res := x.conn.server, &x.req, &x.res
	if !req.expects {
		s.handler(req, res)
		return
	}
	x.awaitsContinue = true
	// The response is new, so these calls fail only if nobody is left to tell.
	listeners := &s.onCheckExpectation
	if hasToken(req.Header().Get("Expect"), "100-continue") {
		if listeners = &s.onCheckContinue; listeners.Len() == 0 {
			_ = res.WriteContinue()
			s.handler(req, res)
			return
		}
	} else if listeners.Len() == 0 {
		x.status = fasthttp.StatusExpectationFailed
		_ = res.Send(nil)
	}
	listeners.emit(req, res)
}

// handOver gives the socket to the listeners, with what followed the head.
func (c *serverConn) handOver(req *Request, rest []byte, listeners *requestEvent[*nodenet.Socket]) {
	if listeners.Len() == 0 || c.peerEnded {
		c.linger(nil)
		return
	}
	c.forget()
	req.length, req.chunked = 0, false
	release(c.socket, rest)
	if err := c.server.rt.Try(func() { listeners.emit(req, c.socket) }); err != nil {
		c.socket.Destroy(nil)
		c.server.report(req, err)
	}
}

// release frees a socket for another protocol, which begins with unread.
func release(socket *nodenet.Socket, unread []byte) {
	socket.SetProtocol(nil)
	socket.SetTimeout(0)
	socket.Unshift(unread)
}

// closeAfterPeer closes, unless the client has ended its side but is owed responses.
func (c *serverConn) closeAfterPeer() (closed bool) {
	switch x := c.current; {
	case x != nil && !x.req.Complete() || c.section.midway():
		c.refuse(malformed("the request is cut short"))
	case c.idle() || x != nil && !c.server.options.Net.AllowHalfOpen:
		c.linger(ErrAborted)
	}
	return c.closing
}

// refuse answers a request that cannot be read, unless a response has begun.
func (c *serverConn) refuse(err error) {
	if c.closing {
		return
	}
	status := fasthttp.StatusBadRequest
	switch {
	case errors.Is(err, ErrHeaderTooLarge):
		status = fasthttp.StatusRequestHeaderFieldsTooLarge
	case errors.Is(err, errLongExtension):
		status = fasthttp.StatusRequestEntityTooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		status = fasthttp.StatusRequestTimeout
	}
	if (c.current == nil || !c.current.res.headSent) && !c.socket.WritableEnded() {
		c.socket.Write(append(appendStatusLine(nil, status, ""), "Connection: close\r\n\r\n"...))
	}
	c.linger(aborted(err))
	c.server.reportClient(err)
}

// linger ends the server's side, and drops input until the client ends its own.
// Closing on unread input would reset the connection, and lose the response.
func (c *serverConn) linger(cause error) {
	c.closing, c.pending, c.section = true, nil, sectionReader{}
	if x := c.current; x != nil {
		c.current = nil
		x.abort(cause)
	}
	c.socket.End()
	c.socket.Resume()
	c.setTimer()
}

// cutOff closes at once, in a way that cannot pass for the end of a body.
func (c *serverConn) cutOff() {
	c.closing = true
	if x := c.current; x != nil && x.res.framing == byClosing {
		c.socket.Reset()
	} else {
		c.socket.Destroy(nil)
	}
}
