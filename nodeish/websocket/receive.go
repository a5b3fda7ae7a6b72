package websocket

import (
	"io"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// Reading stops once the messages that nobody has asked for weigh inboxLimit. Each
// weighs messageOverhead besides its bytes, so that empty ones count too.
const (
	inboxLimit      = stream.DefaultHighWaterMark
	messageOverhead = 64
)

// OnMessage calls f with each message that no Receive is waiting for. f may keep its
// Data, which the other listeners get too. Messages that came before there was a
// listener follow in a tick.
func (c *Conn) OnMessage(f func(Message)) (remove func()) {
	remove = c.onMessage.On(c.group.rt, f)
	c.deliverSoon()
	return remove
}

// Receive returns a promise for the next message. Once the connection has closed and
// every message has been taken, it rejects with a [*CloseError]. A Receive that its
// context cancels consumes nothing, and leaves the connection open.
func (c *Conn) Receive() *nodeish.Promise[Message] {
	op := nodeish.NewOperation[Message](c.group.rt)
	switch {
	case !op.Pending():
	case c.hasInbox():
		op.Settle(c.takeFromInbox(), nil)
	case c.closed:
		op.Settle(Message{}, c.extras.outcome)
	default:
		x := c.needExtras()
		waiting := x.receives.Push(op)
		op.OnCancel(func() { x.receives.Remove(waiting) })
	}
	return op.Promise()
}

// Pause stops reading until Resume, so that a fast peer has to wait. Its pings and its
// Close frame wait too.
func (c *Conn) Pause() {
	if !c.group.rt.Closed() {
		c.paused = true
	}
}

// Resume undoes Pause, from the next tick.
func (c *Conn) Resume() {
	if !c.group.rt.Closed() {
		c.paused = false
		c.deliverSoon()
		c.resumeSocket()
	}
}

// blocked reports whether the user keeps the connection from reading.
func (c *Conn) blocked() bool { return c.paused || c.extras != nil && c.extras.inboxFull }

func (c *Conn) resumeSocket() {
	if !c.blocked() {
		c.socket.Resume()
	}
}

func (c *Conn) hasInbox() bool { return c.extras != nil && !c.extras.inbox.Empty() }

func (c *Conn) takeFromInbox() Message {
	x := c.extras
	m := x.inbox.Pop()
	if x.inboxSize -= len(m.Data) + messageOverhead; x.inboxFull && x.inbox.Empty() {
		x.inboxFull = false
		c.resumeSocket()
	}
	return m
}

func (c *Conn) deliver(m Message) {
	switch {
	case c.extras != nil && !c.extras.receives.Empty():
		c.extras.receives.Pop().Settle(m, nil)
	case c.onMessage.Len() > 0 && !c.hasInbox():
		c.emit(m)
	default:
		x := c.needExtras()
		x.inbox.Push(m)
		x.inboxSize += len(m.Data) + messageOverhead
		x.inboxFull = x.inboxSize >= inboxLimit
	}
}

func (c *Conn) emit(m Message) { c.tell(func() { c.onMessage.Emit(m) }) }

// deliverSoon gives the listeners what waits in the inbox.
func (c *Conn) deliverSoon() {
	if !c.hasInbox() {
		return
	}
	c.group.rt.NextTick(func() {
		for c.hasInbox() && c.onMessage.Len() > 0 && !c.paused {
			c.emit(c.takeFromInbox())
		}
	})
}

// protocol is a Conn as its socket sees it.
type protocol Conn

func (p *protocol) Data(data []byte) {
	c := (*Conn)(p)
	c.silentVisits = 0
	d := c.takeDecoder()
	for len(data) > 0 && c.reading() {
		if c.blocked() {
			c.socket.Pause()
			c.socket.Unshift(data)
			break
		}
		u, rest, fault := d.next(data)
		if data = rest; fault != nil {
			c.end(fault)
		} else {
			c.handle(u)
		}
	}
	switch {
	case !c.reading():
	case d.idle():
		c.group.spare = d
	default:
		c.decoder = d
	}
}

func (c *Conn) takeDecoder() *decoder {
	d, g := c.decoder, c.group
	if c.decoder = nil; d != nil {
		return d
	}
	if d, g.spare = g.spare, nil; d == nil {
		d = new(decoder)
	}
	d.rules = rules{masked: !g.isClient, compress: c.compress, limit: g.options.MaxMessageSize}
	return d
}

func (c *Conn) handle(u unit) {
	switch u.op {
	case opText, opBinary:
		c.deliver(Message{u.payload, u.op == opBinary})
	case opPing:
		c.answerPing(u.payload)
	case opPong:
		c.heardPong(u.payload)
	case opClose:
		c.end(parseClose(u.payload))
	}
}

func (p *protocol) End() {
	(*Conn)(p).end(&CloseError{Code: CloseAbnormal, Err: io.ErrUnexpectedEOF})
}

func (p *protocol) Drain() {
	if c := (*Conn)(p); c.extras != nil && c.canSend() {
		c.payPong()
		c.tell(func() { c.extras.onDrain.Emit(nodeish.Void{}) })
	}
}

func (p *protocol) Timeout() { (*Conn)(p).Destroy(errSilent) }

func (p *protocol) Close(error) {
	c := (*Conn)(p)
	c.stopReading(c.lost())
	c.extras.closeTimer.Clear()
	c.group.remove(c)
	c.announce()
}
