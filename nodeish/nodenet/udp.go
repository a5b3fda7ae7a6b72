package nodenet

import (
	"bytes"
	"context"
	"net/netip"

	"github.com/uvgo-dev/uvgo/internal/fifo"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// A Message is a datagram that has arrived. Its data may be empty, and belongs
// to the receiver.
type Message struct {
	Data []byte
	From netip.AddrPort
}

// A UDPSocket is a bound datagram socket (dgram.Socket). It receives, and keeps
// the loop alive, while it has an OnMessage listener or a pending Receive. At
// other times datagrams wait in the system's buffer.
type UDPSocket struct {
	rt        *nodeish.Runtime
	ctx       context.Context
	handle    *uv.UDP
	receiving bool
	closed    bool // by Close

	receives  fifo.Queue[*nodeish.Operation[Message]]
	onMessage nodeish.Event[Message]
	onError   nodeish.Event[error]
	onClose   nodeish.Event[nodeish.Void]
}

// BindUDP returns a promise for a socket on "host:port" (dgram.createSocket and
// bind). An empty host means every interface, and port 0 a free one. The socket
// keeps the current context's values and is not affected by its end.
func BindUDP(rt *nodeish.Runtime, address string, options ...uv.BindOption) *nodeish.Promise[*UDPSocket] {
	op := nodeish.NewOperation[*UDPSocket](rt)
	if op.Pending() {
		bindAddress(rt, uv.NewUDP, address, options, func(handle *uv.UDP, err error) {
			if err != nil {
				op.Settle(nil, err)
			} else if !op.Settle(&UDPSocket{rt: rt, ctx: valuesOf(rt.Context()), handle: handle}, nil) {
				handle.Close(nil)
			}
		})
	}
	return op.Promise()
}

// Handle returns the socket's handle, for Connect, multicast, buffer sizes, Unref
// and the like. Receiving on it or closing it confuses the socket.
func (u *UDPSocket) Handle() *uv.UDP { return u.handle }

// Addr returns the socket's own address, or zero once it is closed.
func (u *UDPSocket) Addr() netip.AddrPort {
	addr, _ := u.handle.LocalAddr() // zero says that there is none
	return addr
}

// Send sends p, which it does not keep, as one datagram. to must be zero if the
// handle is connected. The promise is fulfilled once the system has taken the
// datagram, which says nothing of its arrival.
func (u *UDPSocket) Send(p []byte, to netip.AddrPort) *nodeish.Promise[nodeish.Void] {
	op := nodeish.NewOperation[nodeish.Void](u.rt)
	done := func(err error) { op.Settle(nodeish.Void{}, err) }
	if op.Pending() {
		if err := u.handle.Send(p, to, done); err != nil {
			done(err)
		}
	}
	return op.Promise()
}

// Receive returns a promise for the next datagram. Close rejects it with [uv.ErrClosed].
func (u *UDPSocket) Receive() *nodeish.Promise[Message] {
	op := nodeish.NewOperation[Message](u.rt)
	if op.Pending() && u.closed {
		op.Settle(Message{}, errReceiveClosed)
	}
	if op.Pending() {
		waiting := u.receives.Push(op)
		op.OnCancel(func() {
			u.receives.Remove(waiting)
			u.update()
		})
		u.update()
	}
	return op.Promise()
}

var errReceiveClosed = &uv.OpError{Op: "receive", Err: uv.ErrClosed}

// OnMessage calls f with each datagram.
func (u *UDPSocket) OnMessage(f func(Message)) (remove func()) {
	drop := u.onMessage.On(u.rt, f)
	u.update()
	return func() {
		drop()
		u.update()
	}
}

// OnError calls f when receiving fails and no Receive is pending. The socket stays
// open. With no listener the error is uncaught.
func (u *UDPSocket) OnError(f func(err error)) (remove func()) {
	return u.onError.On(u.rt, f)
}

// OnClose calls f in a tick after Close.
func (u *UDPSocket) OnClose(f func()) (remove func()) {
	return u.onClose.Notify(u.rt, f)
}

// Close closes the socket, and cancels the sends that still wait. It may be called twice.
func (u *UDPSocket) Close() {
	u.handle.Close(nil)
	if u.closed {
		return
	}
	u.closed = true
	for !u.receives.Empty() {
		u.receives.Pop().Settle(Message{}, errReceiveClosed)
	}
	u.rt.NextTick(func() { u.onClose.Emit(nodeish.Void{}) })
}

// update receives only while somebody wants datagrams.
func (u *UDPSocket) update() {
	wanted := !u.receives.Empty() || u.onMessage.Len() > 0
	if u.closed || wanted == u.receiving {
		return
	}
	u.receiving = wanted
	if !wanted {
		u.handle.ReceiveStop()
		return
	}
	u.rt.RunWith(u.ctx, func() {
		if err := u.handle.ReceiveStart(u.received); err != nil {
			u.receiving = false
			u.rt.NextTick(func() { u.fail(err) })
		}
	})
}

func (u *UDPSocket) received(p []byte, from netip.AddrPort, err error) {
	defer u.update()
	if err != nil {
		u.handle.ReceiveStop() // as Windows has done by itself
		u.receiving = false
		u.fail(err)
		return
	}
	if !u.receives.Empty() {
		u.receives.Pop().Settle(Message{bytes.Clone(p), from}, nil)
	}
	for f := range u.onMessage.All() {
		f(Message{bytes.Clone(p), from})
	}
}

func (u *UDPSocket) fail(err error) {
	if !u.receives.Empty() {
		u.receives.Pop().Settle(Message{}, err)
	} else if !u.onError.Emit(err) {
		u.rt.ReportUncaught(err)
	}
}
