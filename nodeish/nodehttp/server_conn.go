package nodehttp

import (
	"bytes"
	"errors"
	"net/http"
	"os"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// A serverConn is the protocol on a server's socket. When idle it owns no buffer.
type serverConn struct {
	server  *Server
	socket  *nodenet.Socket
	current *exchange
	input   *input // nil between requests, when no input is left over

	older, newer *serverConn

	timer   nodeish.Timer
	served  uint32
	began   uint32 // the server's age when the wait for this request, or for the close, began
	waited  bool   // began is set
	timing  wait
	resting bool // timer has the keep-alive delay; it is ignored while timing is waitNothing
	retimes bool // a request has come since the timer was set

	consuming, advanceQueued, peerEnded bool
	closing                             bool // no more is parsed
}

// An input is the reading side of a connection that is not idle.
type input struct {
	decoder http1.Decoder
	// pending holds requests that wait for their turn. The socket is paused
	// meanwhile, so it is never longer than one read.
	pending []byte
}

func (c *serverConn) pending() []byte {
	if c.input == nil {
		return nil
	}
	return c.input.pending
}

// midway reports whether a part of a request has been decoded.
func (c *serverConn) midway() bool { return c.input != nil && !c.input.decoder.Idle() }

func (c *serverConn) Data(p []byte) {
	switch {
	case c.closing:
		c.prolongLinger()
	case c.pending() != nil:
		c.consume(append(c.pending(), p...), false)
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
	if c.pending() != nil {
		c.advance()
	}
}

func (c *serverConn) Timeout() {
	if c.current != nil {
		c.current.interrupt(aborted(os.ErrDeadlineExceeded))
	}
	c.cutOff()
}

func (c *serverConn) Close(err error) {
	quiet := c.closing
	c.forget()
	if x := c.current; x != nil {
		c.current = nil
		x.interrupt(aborted(err))
	}
	if err != nil && !quiet {
		c.server.reportClient(err)
	}
}

func (c *serverConn) forget() {
	c.closing, c.input = true, nil
	c.timer.Clear()
	c.server.remove(c)
}

func (c *serverConn) idle() bool { return c.current == nil && c.input == nil }

func (c *serverConn) advance() { c.consume(c.pending(), false) }

// advanceSoon goes on with the connection's input in a tick. Doing so at once could run the
// next request's handler inside a call that this request's handler has made.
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
	if c.closing {
		return
	}
	mayBePaused := c.input != nil
	if c.input == nil {
		c.input = c.server.takeInput()
	}
	var exchanges exchangeSource
	c.consuming, c.input.pending = true, nil
	for more := true; more && !c.closing; {
		p, more = c.step(p, &exchanges)
	}
	c.consuming = false
	if c.closing || c.socket.Destroyed() {
		return
	}
	switch {
	case len(p) > 0 && borrowed:
		c.input.pending = bytes.Clone(p)
	case len(p) > 0:
		c.input.pending = p
	case c.input.decoder.Idle():
		c.server.spareInput, c.input = c.input, nil
	}
	if c.peerEnded && c.closeAfterPeer() {
		return
	}
	if x := c.current; len(p) > 0 || x != nil && !x.req.Complete() && x.req.body.full {
		c.socket.Pause()
	} else if mayBePaused {
		c.socket.Resume()
	}
	c.setTimer()
}

func (s *Server) takeInput() *input {
	in := s.spareInput
	if s.spareInput = nil; in == nil {
		in = new(input)
		in.decoder.SetMaxHeaderBytes(s.options.MaxHeaderBytes)
	}
	return in
}

// step reads a head, reads part of a body, or retires a finished exchange. It reports false
// if it can make no progress for now.
func (c *serverConn) step(p []byte, exchanges *exchangeSource) (rest []byte, more bool) {
	var err error
	switch x := c.current; {
	case x == nil && (len(p) == 0 || c.socket.Destroyed() || c.socket.NeedsDrain()):
		return p, false
	case x == nil:
		p, err = c.readHead(p, exchanges)
	case !x.req.Complete() && len(p) > 0:
		if c.socket.Destroyed() {
			return p, false
		}
		p, err = x.req.body.feed(&c.input.decoder, p)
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

// retire runs once a response has ended, and reports whether the request is over too.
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
		x.completed()
	}
	return c.current == nil
}

func (c *serverConn) readHead(p []byte, exchanges *exchangeSource) (rest []byte, err error) {
	var event http1.Event
	if rest, err = c.input.decoder.Next(p, &event); err != nil {
		return nil, unreadable(err)
	} else if event.Kind != http1.HeadEvent {
		return nil, nil
	}
	s, head := c.server, &event.Head
	var takers *requestEvent[*nodenet.Socket] // the listeners that get the socket, if it stops speaking HTTP
	switch {
	case head.Host == http1.HostInvalid:
		return nil, malformed("Host is invalid or repeated")
	case head.Method == http.MethodConnect && s.handlesConnect && s.onConnect.Len() == 0:
	case head.Method == http.MethodConnect:
		takers = &s.onConnect
	case head.Upgrade && s.onUpgrade.Len() > 0:
		takers = &s.onUpgrade
	}
	invalid := checkOrdinary(head)
	if invalid != nil && takers == nil {
		return nil, invalid
	}
	x := exchanges.next(c, len(rest)/(len(p)-len(rest)))
	req := &x.req
	req.Method, req.Target, req.Proto, req.fields = head.Method, head.Target, head.Proto, head.Fields
	c.served++
	c.retimes = true
	x.res.encoder.ReplyTo(head.Method, head.Proto)
	x.last = !head.KeepAlive || int(c.served) == s.options.MaxRequestsPerConnection
	x.awaitsContinue, req.length = head.Expects, head.Length
	if takers != nil {
		c.handOver(x, rest, invalid, takers)
	} else {
		c.begin(x, nil)
	}
	return rest, nil
}

// checkOrdinary returns why a request cannot go to a handler, or nil.
func checkOrdinary(head *http1.Head) error {
	switch {
	case head.Host == http1.HostMissing && head.Proto != "HTTP/1.0" && head.Method != http.MethodConnect:
		return malformed("there is no Host")
	case head.OtherCoding:
		return errOtherCoding
	}
	return nil
}

// begin gives a request whose head has just been decoded to handler, or if that is
// nil, to the server's.
func (c *serverConn) begin(x *exchange, handler Handler) {
	if !c.input.decoder.Idle() {
		x.req.makeBody(x)
	}
	c.current = x
	if err := c.server.rt.Try(func() { x.dispatch(handler) }); err != nil {
		x.handlerFailed(err)
	}
}

func (x *exchange) dispatch(handler Handler) {
	s, req, res := x.conn.server, &x.req, &x.res
	if handler == nil {
		handler = s.handler
	}
	if !x.awaitsContinue {
		handler(req, res)
		return
	}
	// The response is new, so these calls fail only if the client has left.
	listeners := &s.onCheckExpectation
	if http1.HasToken(req.fields.Get("Expect"), "100-continue") {
		if listeners = &s.onCheckContinue; listeners.Len() == 0 {
			// The 100 waits for the handler's first output or its return, so that FromHTTP
			// can leave it to the first read of the body.
			res.owesContinue, x.awaitsContinue = true, false
			handler(req, res)
			res.payContinue()
			return
		}
	} else if listeners.Len() == 0 {
		x.status = http.StatusExpectationFailed
		_ = res.Send(nil)
	}
	listeners.emit(req, res)
}

// closeAfterPeer closes, unless the client has ended its side but is owed responses.
func (c *serverConn) closeAfterPeer() (closed bool) {
	switch x := c.current; {
	case c.midway():
		c.refuse(unreadable(c.input.decoder.Finish()))
	case x != nil && x.res.call() != nil:
		x.res.call().peerEnded()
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
	status := http.StatusBadRequest
	if parse, ok := errors.AsType[*http1.ParseError](err); ok {
		status = parse.Status()
	} else if errors.Is(err, os.ErrDeadlineExceeded) {
		status = http.StatusRequestTimeout
	}
	if (c.current == nil || !c.current.res.headSent) && !c.socket.WritableEnded() {
		c.socket.Write(bareHead(status, connectionClose))
	}
	c.linger(aborted(err))
	c.server.reportClient(err)
}

// linger ends the server's side, and drops input until the client ends its own.
// Closing on unread input would reset the connection, and lose the response.
func (c *serverConn) linger(cause error) {
	c.closing, c.input = true, nil
	if x := c.current; x != nil {
		c.current = nil
		x.interrupt(cause)
	}
	c.socket.End()
	c.socket.Resume()
	c.setTimer()
}

// cutOff closes at once, and resets the connection if the client could mistake a plain close
// for the end of the body.
func (c *serverConn) cutOff() {
	c.closing = true
	if x := c.current; x != nil && x.res.encoder.Framing() == http1.ByClosing {
		c.socket.Reset()
	} else {
		c.socket.Destroy(nil)
	}
}
