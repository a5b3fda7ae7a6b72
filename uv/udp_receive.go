package uv

import (
	"bytes"
	"net/netip"
	"runtime"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// MaxReceiveBatch is the most datagrams that one system call can read: 20.
const MaxReceiveBatch = cbridge.MaxBatch

// An unreadDatagram was read in a batch during which receiving stopped.
type unreadDatagram struct {
	data []byte
	from netip.AddrPort
}

// ReceiveStart calls f with each datagram, which may be empty, until
// ReceiveStop or Close (uv_udp_recv_start). The socket must be bound. Starting
// again replaces f.
//
// p is the loop's one read buffer, and is overwritten after f returns. Copy
// what you keep.
//
// On Unix an error does not end receiving, and a connected socket gets
// [ECONNREFUSED] after sending to a closed port. Windows does not report that,
// and stops receiving after any error that it does report.
func (u *UDP) ReceiveStart(f func(p []byte, from netip.AddrPort, err error)) error {
	err := u.checkSocket()
	switch {
	case err != nil:
	case f == nil:
		err = errNilCallback
	case u.onReceive == nil:
		err = errorOf(u.c.ReceiveStart())
	}
	if err != nil {
		return u.fail("receive", err)
	}
	u.onReceive, u.scope = f, u.loop.core.Capture()
	if len(u.unread) > 0 {
		u.loop.completeLater(nil, func(error) { u.deliverUnread() }, nil)
	}
	return nil
}

// ReceiveStop pauses receiving (uv_udp_recv_stop). Datagrams wait for the next
// ReceiveStart, and the system drops those for which it has no room.
func (u *UDP) ReceiveStop() {
	if u.open() && u.onReceive != nil {
		u.onReceive = nil
		u.c.ReceiveStop()
	}
}

// SetReceiveBatch lets one system call read up to n datagrams, from 1, the
// default, to [MaxReceiveBatch] (UV_UDP_RECVMMSG). The callback still gets them
// one by one. It does nothing where libuv has no such call, as on Windows.
func (u *UDP) SetReceiveBatch(n int) error {
	var err error
	switch {
	case !u.open():
		err = ErrClosed
	case n < 1 || n > MaxReceiveBatch:
		err = refuse(EINVAL, "a batch holds from 1 to 20 datagrams")
	default:
		err = errorOf(u.c.SetReceiveBatch(n))
	}
	return u.fail("set receive batch", err)
}

func (u *UDP) notify(event cbridge.Event) {
	if u.state != handleOpen {
		return
	}
	if event.Status < 0 {
		f := u.onReceive
		if runtime.GOOS == "windows" {
			u.ReceiveStop() // libuv has stopped already
		}
		u.loop.core.Invoke(u.scope, func() { f(nil, netip.AddrPort{}, u.fail("receive", Errno(event.Status))) })
		return
	}
	p, from := u.loop.core.Native.ReadBuffer[:event.Status:event.Status], unmap(event.Sender())
	if f := u.onReceive; f != nil && len(u.unread) == 0 {
		u.loop.core.Invoke(u.scope, func() { f(p, from, nil) })
		return
	}
	u.unread = append(u.unread, unreadDatagram{bytes.Clone(p), from})
	u.deliverUnread()
}

func (u *UDP) deliverUnread() {
	for u.onReceive != nil && len(u.unread) > 0 {
		f, d := u.onReceive, u.unread[0]
		u.unread[0] = unreadDatagram{}
		u.unread = u.unread[1:]
		u.loop.core.Invoke(u.scope, func() { f(d.data, d.from, nil) })
	}
}
