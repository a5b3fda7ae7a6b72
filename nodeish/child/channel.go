package child

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/uvgo-dev/uvgo/internal/fifo"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// ErrDisconnected means that a channel is closed, or closing (ERR_IPC_CHANNEL_CLOSED).
var ErrDisconnected = errors.New("child: the channel is disconnected")

// A Message is what a [Channel] receives.
type Message[T any] struct {
	Value T
	// Handle came with the value, or is nil. The receiver must see that it is closed.
	Handle uv.Handle
}

// A Channel joins a parent and a forked child. It sends values of type S and receives
// values of type R, in order and encoded by encoding/json. Messages wait until something
// listens or asks for them. Once 4 MiB are waiting, the channel stops reading, which in
// time makes the sender wait too.
type Channel[S, R any] struct {
	rt    *nodeish.Runtime
	ctx   context.Context // its listeners run under this, whichever call restarts reading
	pipe  *uv.Pipe
	ended func()

	partial          frame
	inbox            []frame
	inboxSize        int
	inboxLimit       int // reading stops here, unless something wants the messages
	deliveries       int // calls of deliver that are queued as ticks
	receivers        fifo.Queue[*nodeish.Operation[Message[R]]]
	unsent           int // writes that have yet to complete
	reading, closing bool
	dropping         bool // Disconnect has been called
	closed           bool
	explicitRef      bool // Ref or Unref has been called

	onMessage    nodeish.Event[Message[R]]
	onError      nodeish.Event[error]
	onDisconnect nodeish.Event[nodeish.Void]
}

// parentsEnd is what a Process needs of its Channel, without the type parameters.
type parentsEnd interface {
	setRef(referenced bool)
	readToEnd()
	close()
	hasEnded() bool
}

func (c *Channel[S, R]) hasEnded() bool { return c.closed }

// readToEnd makes room for what an exited child has left in the pipe.
func (c *Channel[S, R]) readToEnd() {
	c.inboxLimit = c.inboxSize + mostKept
	c.demandChanged()
}

func (c *Channel[S, R]) setRef(referenced bool) {
	c.refIf(referenced)
	c.explicitRef = true
}

func (c *Channel[S, R]) refIf(referenced bool) {
	if referenced {
		c.pipe.Ref()
	} else {
		c.pipe.Unref()
	}
}

func newChannel[S, R any](rt *nodeish.Runtime, pipe *uv.Pipe, ended func()) *Channel[S, R] {
	c := &Channel[S, R]{rt: rt, ctx: rt.Context(), pipe: pipe, ended: ended, inboxLimit: mostKept}
	c.demandChanged()
	return c
}

// Send sends value. The promise is fulfilled once the system has taken it, so a
// sender that awaits it never runs far ahead. It rejects with [ErrDisconnected] if
// the other side has gone. Cancelling it does not take the message back.
func (c *Channel[S, R]) Send(value S) *nodeish.Promise[nodeish.Void] {
	return c.send(value, markPlain, c.pipe.Write)
}

// SendHandle is like Send, and passes a duplicate of h along. h may be closed as soon
// as SendHandle returns; [uv.Pipe.WriteHandle] says what it can be. Nothing should
// have read from a connection: see Handoff in nodenet.ServerOptions.
func (c *Channel[S, R]) SendHandle(value S, h uv.Handle) *nodeish.Promise[nodeish.Void] {
	return c.send(value, markHandle, func(p []byte, done func(error)) error { return c.pipe.WriteHandle(p, h, done) })
}

func (c *Channel[S, R]) send(value S, mark byte, write func([]byte, func(error)) error) *nodeish.Promise[nodeish.Void] {
	op := nodeish.NewOperation[nodeish.Void](c.rt)
	if !c.Connected() {
		op.Settle(nodeish.Void{}, ErrDisconnected)
	}
	if !op.Pending() {
		return op.Promise()
	}
	p, err := json.Marshal(value)
	if err == nil {
		p, err = encodeFrame(mark, p)
	}
	if err == nil {
		err = write(p, func(err error) {
			op.Settle(nodeish.Void{}, sendError(err))
			if c.unsent--; c.unsent == 0 && c.closing {
				c.close()
			}
		})
	}
	if err == nil {
		c.unsent++
	} else {
		op.Settle(nodeish.Void{}, sendError(err))
	}
	return op.Promise()
}

func sendError(err error) error {
	if meansGone(err) || errors.Is(err, uv.ECANCELED) {
		return fmt.Errorf("%w: %w", ErrDisconnected, err)
	}
	return err
}

// meansGone reports whether err only says that the peer has closed its end. That shows
// as a reset if it left messages unread.
func meansGone(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, uv.EPIPE) || errors.Is(err, uv.ECONNRESET)
}

func (c *Channel[S, R]) received(p []byte, err error) {
	for len(p) > 0 && err == nil {
		p, err = c.partial.fill(p, c.pipe)
		switch {
		case err != nil || !c.partial.complete():
		case c.dropping:
			c.partial.discard()
		default:
			c.inbox, c.inboxSize = append(c.inbox, c.partial), c.inboxSize+len(c.partial.bytes)
			c.partial = frame{}
			c.deliverSoon(1)
		}
	}
	if err != nil {
		c.broke(err)
	} else if c.inboxSize >= c.inboxLimit && !c.wanted() {
		c.reading = false
		c.pipe.ReadStop()
	}
}

func (c *Channel[S, R]) broke(err error) {
	c.close()
	if !meansGone(err) {
		c.rt.NextTick(func() { c.emitError(err) })
	}
}

func (c *Channel[S, R]) wanted() bool { return c.onMessage.Len() > 0 || !c.receivers.Empty() }

// deliveryBatch is how many waiting messages get their ticks at once. Those ticks are
// wasted if the listener leaves after one message.
const deliveryBatch = 32

// deliver hands out one message. As in Node, each has a tick of its own.
func (c *Channel[S, R]) deliver() {
	c.deliveries--
	if len(c.inbox) == 0 || !c.wanted() {
		return
	}
	next := c.inbox[0]
	c.inbox[0], c.inbox, c.inboxSize = frame{}, c.inbox[1:], c.inboxSize-len(next.bytes)
	defer c.demandChanged()
	if c.deliveries == 0 && c.onMessage.Len() > 0 {
		c.deliverSoon(deliveryBatch)
	}
	var m Message[R]
	if err := json.Unmarshal(next.body(), &m.Value); err != nil {
		next.discard()
		c.deliverSoon(1)
		c.emitError(fmt.Errorf("child: decode a message: %w", err))
		return
	}
	if next.lost == nil {
		m.Handle = next.handle
	} else {
		c.emitError(fmt.Errorf("child: a message's handle was lost: %w", next.lost))
	}
	if !c.receivers.Empty() {
		c.receivers.Pop().Settle(m, nil)
	}
	c.onMessage.Emit(m)
}

// demandChanged is called when a listener or a Receive comes or goes. It rejects the
// Receives that can get no message, decides whether the channel keeps the loop alive,
// and restarts reading if there is room.
func (c *Channel[S, R]) demandChanged() {
	for c.closed && len(c.inbox) == 0 && !c.receivers.Empty() {
		c.receivers.Pop().Settle(Message[R]{}, io.EOF)
	}
	if !c.explicitRef {
		c.refIf(c.wanted() || c.onDisconnect.Len() > 0)
	}
	if !c.reading && c.inboxSize < c.inboxLimit && c.pipe.Readable() {
		c.reading = true
		c.rt.RunWith(c.ctx, c.read)
	}
}

func (c *Channel[S, R]) read() {
	if err := c.pipe.ReadStart(c.received); err != nil {
		c.broke(err)
	}
}

// Receive returns a promise for the next message. It rejects with [io.EOF] once the
// channel is disconnected and no message is left. A Receive that is cancelled by its
// context consumes no message.
func (c *Channel[S, R]) Receive() *nodeish.Promise[Message[R]] {
	op := nodeish.NewOperation[Message[R]](c.rt)
	if op.Pending() {
		place := c.receivers.Push(op)
		op.OnCancel(func() {
			c.receivers.Remove(place)
			c.demandChanged()
		})
		c.deliverSoon(1)
		c.demandChanged()
	}
	return op.Promise()
}

// deliverSoon queues up to most calls of deliver as ticks, but never more than there are
// messages.
func (c *Channel[S, R]) deliverSoon(most int) {
	c.rt.RunWith(c.ctx, func() {
		for range min(most, len(c.inbox)-c.deliveries) {
			c.deliveries++
			c.rt.NextTick(c.deliver)
		}
	})
}

// Connected reports whether messages can still be sent.
func (c *Channel[S, R]) Connected() bool { return !c.rt.Closed() && !c.closing }

// Disconnect closes the channel once what was sent has gone, and drops the
// messages that wait. Both sides then get the disconnect event. It may be called twice.
func (c *Channel[S, R]) Disconnect() {
	if c.rt.Closed() {
		return
	}
	c.closing, c.dropping = true, true
	for i := range c.inbox {
		c.inbox[i].discard()
	}
	c.inbox, c.inboxSize = nil, 0
	c.demandChanged() // the other side may be waiting to send before it reads
	if c.unsent == 0 {
		c.close()
	}
}

func (c *Channel[S, R]) close() {
	if c.pipe.Closing() {
		return
	}
	c.closing = true
	c.partial.discard()
	c.pipe.Close(func() {
		c.closed = true
		c.demandChanged()
		defer c.ended()
		c.onDisconnect.Emit(nodeish.Void{})
	})
}

// Ref makes the channel keep the loop alive until it is disconnected, as a
// parent's end does at first.
func (c *Channel[S, R]) Ref() { c.setRef(true) }

// Unref lets the loop end although the channel is connected and has listeners.
func (c *Channel[S, R]) Unref() { c.setRef(false) }

// OnMessage calls f with each message, those that have been waiting too.
func (c *Channel[S, R]) OnMessage(f func(Message[R])) (remove func()) {
	remove = c.tracked(c.onMessage.On(c.rt, f))
	c.deliverSoon(deliveryBatch)
	return remove
}

// OnDisconnect calls f once the channel has closed, from either side or because
// the other process has ended. It follows the last message.
func (c *Channel[S, R]) OnDisconnect(f func()) (remove func()) {
	return c.tracked(c.onDisconnect.Notify(c.rt, f))
}

func (c *Channel[S, R]) tracked(remove func()) func() {
	c.demandChanged()
	return func() {
		remove()
		c.demandChanged()
	}
}

// OnError calls f when a message does not decode as an R, and is skipped; when its
// handle is lost for want of descriptors ([uv.EMFILE]), and it comes without; or when
// reading fails, which disconnects. With no listener the error is uncaught.
func (c *Channel[S, R]) OnError(f func(err error)) (remove func()) {
	return c.onError.On(c.rt, f)
}

func (c *Channel[S, R]) emitError(err error) {
	if !c.onError.Emit(err) {
		c.rt.ReportUncaught(err)
	}
}
