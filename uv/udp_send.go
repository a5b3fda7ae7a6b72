package uv

import (
	"cmp"
	"net/netip"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// The most that UDP's 16-bit lengths leave for data.
const (
	maxDatagram4 = 65507
	maxDatagram6 = 65527
)

// A Datagram is one message for [UDP.TrySendBatch].
type Datagram struct {
	Data []byte
	To   netip.AddrPort // zero on a connected socket
}

// Send sends p as one datagram (uv_udp_send). to must be the zero address on a
// connected socket, and only there. Send does not keep p. The datagram goes at
// once if the system has room, so Close may follow. Otherwise a copy waits in a
// queue, which has no limit, so watch SendQueueSize. Close cancels what is still
// there.
//
// done runs once the system has taken the datagram, which says nothing of its arrival.
// If done is nil, Send returns a failure that happens at once, and a later one goes
// unreported.
func (u *UDP) Send(p []byte, to netip.AddrPort, done func(error)) error {
	d, err := u.datagram(p, to)
	if err != nil {
		return u.failSend(to, err)
	}
	// Try the socket first, because uv_udp_send would hold back every datagram but the
	// first until the next poll.
	result := u.c.TrySend(d)
	if result != cbridge.EAGAIN && done == nil {
		return u.failSend(to, errorOf(result))
	}
	r := &sendRequest{udp: u, to: to, size: len(p), scope: u.loop.core.Capture(), done: done}
	id := u.loop.table.Add(r)
	if result != cbridge.EAGAIN {
		u.laterBatch = u.loop.later.batch + 1
		u.loop.completeLater(nil, func(error) {
			u.loop.table.Remove(id)
			r.complete(errorOf(result))
		}, nil)
	} else if code := u.c.Send(id, d); code < 0 {
		u.loop.table.Remove(id)
		return u.failSend(to, Errno(code))
	}
	u.sends++
	u.sendBytes += r.size
	return nil
}

// TrySend is like Send but queues nothing (uv_udp_try_send). It reports false,
// with no error, if the system has no room or an earlier Send has yet to
// complete.
func (u *UDP) TrySend(p []byte, to netip.AddrPort) (sent bool, err error) {
	d, err := u.datagram(p, to)
	if err != nil {
		return false, u.failSend(to, err)
	}
	if u.sends > 0 {
		return false, nil
	}
	code := u.c.TrySend(d)
	_, err = sentCount(code)
	return code >= 0, u.failSend(to, err)
}

// TrySendBatch is like TrySend of each datagram in turn, in few system calls
// (uv_udp_try_send2). It returns how many were sent; an error concerns the next
// one. It fails with [ENOSYS] before libuv 1.50.
func (u *UDP) TrySendBatch(datagrams []Datagram) (sent int, err error) {
	switch {
	case !u.open():
		return 0, opError("send", "", ErrClosed)
	case !cbridge.LoadedVersion.AtLeast(50):
		return 0, opError("send", "", refuse(ENOSYS, "TrySendBatch needs libuv 1.50"))
	}
	for sent < len(datagrams) {
		n, err := u.sendBatch(datagrams[sent:min(len(datagrams), sent+cbridge.MaxBatch)])
		if n == 0 {
			return sent, u.failSend(datagrams[sent].To, err)
		}
		sent += n
	}
	return sent, nil
}

// sendBatch sends as many of datagrams as it can at once. If it sends none, the error
// says why, or is nil if there was no room.
func (u *UDP) sendBatch(datagrams []Datagram) (int, error) {
	batch := make([]cbridge.Datagram, 0, cbridge.MaxBatch)
	for _, d := range datagrams {
		checked, err := u.datagram(d.Data, d.To)
		if err != nil && len(batch) == 0 {
			return 0, err
		} else if err != nil {
			break
		}
		batch = append(batch, checked)
	}
	if u.sends > 0 {
		return 0, nil
	}
	return sentCount(u.c.TrySendBatch(u.loop.core.Native, batch))
}

// SendQueueSize returns the bytes in the Sends that have yet to complete
// (uv_udp_get_send_queue_size).
func (u *UDP) SendQueueSize() int {
	if !u.open() {
		return 0
	}
	return u.sendBytes
}

// SendQueueCount returns the number of Sends that have yet to complete
// (uv_udp_get_send_queue_count).
func (u *UDP) SendQueueCount() int {
	if !u.open() {
		return 0
	}
	return u.sends
}

// datagram checks a message before libuv sees it, because libuv 1.44 fails the
// queued datagrams that follow a bad one.
func (u *UDP) datagram(p []byte, to netip.AddrPort) (d cbridge.Datagram, err error) {
	switch {
	case !u.open():
		return d, ErrClosed
	case u.peer.IsValid() && to.IsValid():
		return d, refuse(EISCONN, "a connected socket takes no address")
	case !u.peer.IsValid() && !to.IsValid():
		return d, EDESTADDRREQ
	case len(p) > maxDatagram6, len(p) > maxDatagram4 && cmp.Or(u.peer, to).Addr().Unmap().Is4():
		return d, EMSGSIZE
	case !u.peer.IsValid():
		d.To, err = u.route(to)
	}
	d.Data = p
	return d, err
}

func (u *UDP) failSend(to netip.AddrPort, cause error) error {
	if cause == nil {
		return nil
	}
	return opError("send", addressSubject(cmp.Or(to, u.peer)), cause)
}

// A sendRequest is a Send that has yet to complete (uv_udp_send_t).
type sendRequest struct {
	udp   *UDP
	to    netip.AddrPort
	size  int
	scope *loopcore.Scope
	done  func(error)
}

func (r *sendRequest) notify(event cbridge.Event) {
	r.udp.loop.flushLater(r.udp.laterBatch)
	cause := errorOf(event.Status)
	if cause != nil && r.udp.state != handleOpen {
		cause = ECANCELED // libuv may have tried the closed socket
	}
	r.complete(cause)
}

func (r *sendRequest) complete(cause error) {
	u := r.udp
	u.sends--
	u.sendBytes -= r.size
	u.loop.complete(r.scope, r.done, u.failSend(r.to, cause))
}

// shut has nothing to do: closing the socket cancels its requests.
func (r *sendRequest) shut() {}

func (r *sendRequest) describe() loopcore.Resource {
	subject := addressSubject(cmp.Or(r.to, r.udp.peer))
	return loopcore.Resource{Kind: "send", Subject: subject, KeepsAlive: true, Scope: r.scope}
}
