package websocket

import (
	"cmp"
	"fmt"
	"os"
	"unicode/utf8"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

var errCloseTimeout = fmt.Errorf("websocket: the peer did not finish closing: %w", os.ErrDeadlineExceeded)

// Close begins the closing handshake, behind the messages that have been sent. Those
// that the peer sends before it answers still arrive. A peer that does not answer is
// dropped after [Options.CloseTimeout]. If the connection is closing, Close does nothing.
//
// It fails with [ErrInvalidData], and leaves the connection open, for a code that may
// not be sent or a reason that is not at most 123 bytes of UTF-8. [CloseNoStatus]
// sends no code, and takes no reason.
func (c *Conn) Close(code CloseCode, reason string) error {
	switch open := c.canSend(); {
	case code == CloseNoStatus && reason != "":
		return fmt.Errorf("%w: a reason needs a code", ErrInvalidData)
	case code != CloseNoStatus && !code.sendable():
		return fmt.Errorf("%w: %d may not be sent as a close code", ErrInvalidData, code)
	case len(reason) > longestReason:
		return fmt.Errorf("%w: the reason is longer than %d bytes", ErrInvalidData, longestReason)
	case !utf8.ValidString(reason):
		return errNotUTF8
	case open && c.reading():
		c.writeClose(code, reason)
		c.limitClosing()
	}
	return nil
}

// Destroy drops the connection with no handshake, and discards what is unsent. It then
// closes with [CloseAbnormal] and err, or [stream.ErrDestroyed] if that is nil.
func (c *Conn) Destroy(err error) {
	if c.socket.Destroyed() {
		return
	}
	c.stopReading(&CloseError{Code: CloseAbnormal, Err: cmp.Or(err, stream.ErrDestroyed)})
	if c.socket.Handle().WriteQueueSize() > 0 {
		c.socket.Reset() // a close would leave the system holding what it has taken
	} else {
		c.socket.Destroy(nil)
	}
}

// OnClose calls f once no more messages can come or go, with how the connection ended.
// That always happens, once. If it has happened already, f is called in a tick.
func (c *Conn) OnClose(f func(*CloseError)) (remove func()) {
	if rt := c.group.rt; !rt.Closed() && c.closed {
		var late nodeish.Event[*CloseError]
		rt.NextTick(func() { c.tell(func() { late.Emit(c.extras.outcome) }) })
		return late.On(rt, f)
	}
	return c.onClose.On(c.group.rt, f)
}

// Wait returns a promise for what OnClose tells. Only its context rejects it.
func (c *Conn) Wait() *nodeish.Promise[*CloseError] {
	op := nodeish.NewOperation[*CloseError](c.group.rt)
	if op.Pending() {
		op.OnCancel(c.OnClose(func(outcome *CloseError) { op.Settle(outcome, nil) }))
	}
	return op.Promise()
}

func (c *Conn) hasOutcome() bool { return c.extras != nil && c.extras.outcome != nil }

func (c *Conn) reading() bool { return !c.hasOutcome() && !c.socket.Destroyed() }

// stopReading settles how the connection has ended. Only the first call counts.
func (c *Conn) stopReading(outcome *CloseError) {
	if !c.hasOutcome() {
		c.needExtras().outcome, c.decoder = outcome, nil
	}
}

// lost is the outcome for a socket that was destroyed under the connection.
func (c *Conn) lost() *CloseError {
	return &CloseError{Code: CloseAbnormal, Err: cmp.Or(c.socket.Err(), stream.ErrDestroyed)}
}

// whyClosed is the error for a call that comes too late.
func (c *Conn) whyClosed() error {
	switch {
	case c.hasOutcome():
		return c.extras.outcome
	case c.socket.Destroyed():
		return c.lost()
	}
	return ErrClosed
}

// end follows the last thing that is read. Our own Close frame waits for an immediate,
// so that an async function can still answer the messages that came just before.
func (c *Conn) end(outcome *CloseError) {
	if !c.reading() {
		return
	}
	c.stopReading(outcome)
	c.group.rt.SetImmediate(func() {
		c.sayGoodbye()
		c.announce()
	})
}

// sayGoodbye ends our side, and drops input until the peer ends its own. Closing on
// unread input would reset the connection, and might lose the Close frame.
func (c *Conn) sayGoodbye() {
	if outcome := c.extras.outcome; c.canSend() && outcome.Code != CloseAbnormal {
		c.writeClose(outcome.Code, outcome.Reason)
	}
	c.socket.End()
	c.socket.Resume()
	c.limitClosing()
}

func (c *Conn) writeClose(code CloseCode, reason string) {
	c.payPong()
	c.writeControl(opClose, closePayload(code, reason))
	c.closeSent = true
}

func (c *Conn) limitClosing() {
	x := c.needExtras()
	if x.closeTimer != nil || c.socket.Destroyed() {
		return
	}
	c.sendNow()
	c.catchingUp() // notes how far the peer has come
	c.socket.Scope().Run(func() {
		x.closeTimer = c.group.rt.SetTimeout(c.group.options.CloseTimeout, func() {
			if c.catchingUp() {
				x.closeTimer.Refresh()
			} else {
				c.Destroy(errCloseTimeout)
			}
		}).Unref()
	})
}

// announce gives the outcome to all who wait.
func (c *Conn) announce() {
	if c.closed {
		return
	}
	c.closed = true
	x := c.extras
	for !x.receives.Empty() {
		x.receives.Pop().Settle(Message{}, x.outcome)
	}
	for !x.pings.Empty() {
		x.pings.Pop().op.Settle(nodeish.Void{}, x.outcome)
	}
	for f := range c.onClose.All() {
		c.tell(func() { f(x.outcome) })
	}
}
