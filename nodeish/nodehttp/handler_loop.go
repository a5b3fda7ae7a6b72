package nodehttp

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// This file has the half of a call that runs on the loop.

var errTaken = errors.New("nodehttp: an http.Handler was given a response that has begun")

func startCall(standIn *http.Server, req *Request, res *Response) {
	x := res.exchange()
	server := x.conn.server
	switch err := res.writable(); {
	case res.headSent || res.call() != nil:
		x.handlerFailed(errTaken)
		return
	case err != nil: // the client has left
		return
	}
	c := &call{workers: workersOf(server.rt), exchange: x, hold: server.handlerHold(), arrived: *req, hasBody: req.length != 0}
	c.changed.L = &c.mu
	c.values = callValues{server.rt.Context(), standIn, server.peerOf(x.conn)}
	c.ctx, c.cancel = context.WithCancel(&c.values)
	c.reply.fields = c.fewFields[:0]
	if len(res.header.fields) > 0 {
		for _, f := range res.Header() {
			(*responseWriter)(c).Header().Add(f.Name, f.Value)
		}
	}
	if res.extras != nil {
		c.extras.onAbort = res.extras.onAbort
	}
	res.extras, c.extras.call = &c.extras, c
	if res.owesContinue {
		res.owesContinue, x.awaitsContinue = false, true
	}
	if c.hasBody {
		c.body = &callBody{call: c, owesContinue: x.awaitsContinue}
		req.Body()
		req.body.stream.SetProtocol((*bodyFeeder)(c.body))
		req.body.stream.Resume()
	}
	if x.conn.peerEnded {
		c.peerEnded()
	}
	c.workers.start(c)
}

// call returns the run of an http.Handler that the message belongs to, or nil.
func (m *outgoing) call() *call {
	if m.extras == nil {
		return nil
	}
	return m.extras.call
}

// peerEnded runs when the client has ended its side. As in net/http, the handler is told
// that the client has left, but its response is still sent.
func (c *call) peerEnded() {
	if !c.exchange.conn.server.options.Net.AllowHalfOpen {
		c.clientLeft()
	}
}

// news is what a handler has done since the loop last looked.
type news struct {
	head              replyHead // has no status until it is released
	interim, body     []byte
	buffer            *bytes.Buffer // holds body
	lent              []byte        // follows body, and must be given back
	continued         bool
	resumes, abandons bool // whether to resume reading the request's body, or to give it up
	hijacks, returns  bool
	err               error
}

func (c *call) takeNews() (n news) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queued = false
	n.hijacks, n.returns, n.err = c.hijack != nil && c.hijack.conn == nil, c.returned, c.err
	if r := &c.reply; n.hijacks || n.returns || !c.exchange.conn.socket.NeedsDrain() {
		if r.waiting() >= mostUnsent {
			c.changed.Broadcast()
		}
		if c.usable() == nil {
			n.lent = c.loan.borrow()
		}
		n.interim, n.continued, r.interim = r.interim, r.continued, nil
		if r.released {
			n.head, n.buffer, r.unsent = r.replyHead, r.unsent, nil
		}
	}
	if b, req := c.body, &c.exchange.req; b != nil {
		if n.resumes = b.paused && (b.unread.Len() == 0 || b.closed || c.returned); n.resumes {
			b.paused = false
		}
		n.abandons = c.returned && !req.Complete() && (b.err != nil || req.length-b.received > mostDiscarded)
	}
	return n
}

// catchUp does what the handler has asked for since the last time.
func (c *call) catchUp() {
	if c.over {
		return
	}
	x, n := c.exchange, c.takeNews()
	if n.buffer != nil {
		n.body = n.buffer.Bytes()
		defer bodyBuffers.Put(n.buffer)
	}
	if n.lent != nil {
		defer c.giveBack()
	}
	if n.resumes {
		x.req.body.stream.Resume()
	}
	switch err := x.res.writable(); {
	case err == http.ErrHijacked: //nolint:errorlint // handOver has set it
	case err != nil:
		c.fail(err)
	case n.err != nil: // the write deadline has passed
		x.interrupt(aborted(n.err))
		x.conn.cutOff()
	default:
		c.send(&n)
		// Cork and Uncork make the socket send now. If it waited for the tick, every socket
		// in this batch of replies would hold a write buffer until then.
		x.conn.socket.Cork()
		x.conn.socket.Uncork()
	}
	if !n.returns {
		if n.lent == nil { // or else the handler goes on waiting
			c.workers.yieldSoon()
		}
		return
	}
	c.over = true
	if c.holds {
		c.hold.remove()
	}
	if c.failure != nil && c.failure != http.ErrAbortHandler { //nolint:errorlint // run has compared it
		x.conn.socket.Scope().Run(func() { x.conn.server.report(&x.req, c.failure) })
	}
}

// send writes what the handler has produced to a connection that has not failed. Once the
// handler has returned, nothing changes c.reply, so it can then be read without the lock.
func (c *call) send(n *news) {
	x := c.exchange
	res := &x.res
	if len(n.interim) > 0 {
		res.socket.Write(n.interim)
		x.awaitsContinue = x.awaitsContinue && !n.continued
	}
	complete := n.returns && c.failure == nil && !n.hijacks &&
		(c.reply.written >= c.reply.length || x.req.Method == http.MethodHead)
	if n.abandons {
		x.last, x.discarding = true, true
	}
	if complete {
		c.extras.trailer = c.reply.trailer
	}
	// A write that fails has given the connection up, and the handler hears of that.
	if n.head.status != 0 && !res.headSent {
		c.setHead(&n.head, n.hijacks)
		if n.head.streams {
			_ = res.write(nil, false)
		}
	}
	if n.head.status != 0 && res.err == nil {
		_ = res.write(n.body, complete)
	}
	if n.lent != nil && res.err == nil {
		_ = res.write(n.lent, false)
	}
	switch {
	case res.err != nil || complete:
	case n.hijacks && !n.returns:
		c.handOver()
	case n.returns && res.headSent && res.encoder.Framing() == http1.ByClosing:
		x.conn.cutOff()
	case n.returns: // what was flushed still arrives, and the framing shows that more was due
		x.conn.linger(ErrAborted)
	}
}

func (c *call) setHead(head *replyHead, hijacks bool) {
	x := c.exchange
	x.status, x.res.header = uint16(head.status), fieldList{fields: head.fields}
	x.res.omitsDate = head.omitsDate
	method, proto := x.req.Method, x.req.Proto
	if method == http.MethodConnect { // net/http lets the reply have a body
		method = http.MethodGet
	}
	if head.unframed {
		proto = "HTTP/1.0"
	}
	x.res.encoder.ReplyTo(method, proto)
	x.res.omitsConnection = hijacks
}

// handOver gives the handler its connection.
func (c *call) handOver() {
	x := c.exchange
	conn := x.conn
	unread := conn.pending()
	if body := x.req.body; body != nil {
		unread = slices.Concat(stream.ControlOf(&body.stream).TakeUnread(), unread)
		body.abort(http.ErrHijacked)
	}
	x.res.fail(http.ErrHijacked)
	life := x.req.needLife() // its context may be the parent of the handler's
	conn.socket.OnClose(func() { life.end(aborted(conn.socket.Err())) })
	conn.current = nil
	conn.forget()
	release(conn.socket, nil)
	hijacked := conn.socket.NetConn()
	c.update(func() {
		if c.body != nil {
			unread = slices.Concat(c.body.unread.Bytes(), unread)
		}
		c.hijack.conn, c.hijack.unread = hijacked, unread
	})
}
