package uv

import (
	"fmt"
	"runtime"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// receivedHandle is a handle that has arrived, or why it could not be opened.
type receivedHandle struct {
	handle Handle
	err    error
}

// WriteHandle is like Write on a connected IPC pipe, and sends a duplicate of h
// along with data, which must not be empty (uv_write2). The peer gets it from
// [Pipe.ReceiveHandle]. h may be closed as soon as WriteHandle returns.
//
// h is a [*TCP] of the same loop that is bound, listening or connected. Except
// on Windows, it may also be such a [*Pipe], or a bound [*UDP].
func (p *Pipe) WriteHandle(data []byte, h Handle, done func(error)) error {
	err := p.checkWrite(len(data))
	switch {
	case err != nil:
	case !p.ipc:
		err = refuse(EINVAL, "the pipe was not made for IPC")
	case p.phase != streamConnected:
		err = p.phaseError()
	case len(data) == 0:
		err = refuse(EINVAL, "a handle must travel with at least one byte")
	default:
		err = p.checkPassable(h)
	}
	if err == nil {
		err = p.submit(opWrite, p.loop.core.Capture(), done, func(id cbridge.ID) int {
			return p.c.WriteHandle(id, data, h.base().c)
		})
	}
	if err == nil {
		h.base().forgetMode()
	}
	return p.fail("write handle", err)
}

func (p *Pipe) checkPassable(h Handle) error {
	switch h := h.(type) {
	case nil:
	case *TCP:
		if h != nil {
			return p.checkPassableStream(&h.stream)
		}
	case *Pipe:
		if runtime.GOOS == "windows" {
			return errNotPassable
		}
		if h != nil {
			return p.checkPassableStream(&h.stream)
		}
	case *UDP:
		if runtime.GOOS == "windows" {
			return errNotPassable
		}
		if h != nil {
			return p.checkPassableHandle(&h.handle, func() bool { return h.local.IsValid() })
		}
	default:
		return errNotPassable
	}
	return refuse(EINVAL, "the handle to send is nil")
}

var errNotPassable = refuse(ENOTSUP, "this system cannot send that kind of handle")

func (p *Pipe) checkPassableStream(s *stream) error {
	return p.checkPassableHandle(&s.handle, func() bool {
		return s.phase == streamBound || s.phase == streamListening || s.phase == streamConnected
	})
}

// checkPassableHandle returns why h cannot be sent. It calls hasSocket only if h is an
// open handle of this loop.
func (p *Pipe) checkPassableHandle(h *handle, hasSocket func() bool) error {
	switch {
	case h.loop != nil && h.loop != p.loop:
		return refuse(EINVAL, "the handle to send belongs to another loop")
	case !h.open():
		return refuse(EBADF, "the handle to send is closed")
	case !hasSocket():
		return refuse(EBADF, "the handle to send is neither bound nor connected")
	}
	return nil
}

// PendingHandles returns how many handles wait for ReceiveHandle
// (uv_pipe_pending_count). A handle is there no later than the read callback
// that brings the first byte sent with it.
func (p *Pipe) PendingHandles() int {
	if !p.open() {
		return 0
	}
	return len(p.received)
}

// ReceiveHandle returns the oldest handle that has arrived (uv_pipe_pending_type,
// uv_accept), or fails with [EAGAIN] if there is none. Any other error stands
// for one handle that was lost. The caller must see that the handle is closed;
// those that are never received close with the pipe.
//
// On Unix the system discards a handle that arrives while the process is out of
// descriptors. Until there is room again, the EAGAIN also matches [EMFILE].
//
// The result is a [*TCP], [*Pipe] or [*UDP]. A listener arrives bound, and is
// ready for Listen; on Unix, so does a connection that was reset on the way.
func (p *Pipe) ReceiveHandle() (Handle, error) {
	switch {
	case !p.open():
		return nil, p.fail("receive handle", ErrClosed)
	case len(p.received) == 0:
		return nil, p.fail("receive handle", noHandleError())
	}
	next := p.received[0]
	p.received[0] = receivedHandle{}
	p.received = p.received[1:]
	return next.handle, p.fail("receive handle", next.err)
}

func noHandleError() error {
	err := refuse(EAGAIN, "no handle has arrived")
	if code := cbridge.CheckFreeDescriptors(1); code < 0 {
		return fmt.Errorf("%w, and the system discards any that is sent: %w", err, Errno(code))
	}
	return err
}

// collectHandles takes every handle that has arrived out of libuv's queue. That must
// happen while the pipe is reading: uv_accept starts polling the pipe, and the loop
// would spin on one that has stopped.
func (p *Pipe) collectHandles() {
	for range p.c.PendingCount() {
		h, err := p.takeHandle()
		if err == nil {
			h.base().scope = p.scope
		}
		p.received = append(p.received, receivedHandle{h, err})
	}
}
