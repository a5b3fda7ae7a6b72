package uv

import (
	"bytes"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/direct"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// MaxBufferSize is the most bytes that one read or write may be given.
const MaxBufferSize = 1 << 30

var (
	errTooLarge   = refuse(EINVAL, "more than 1 GiB in one call; split it")
	errWriteEnded = refuse(EPIPE, "the stream is read-only or has been shut down for writing")
)

// Write sends p after everything written before it (uv_try_write, then
// uv_write). It does not keep p: what the system does not take at once is
// copied into a queue, which has no limit, so watch WriteQueueSize.
//
// done, which may be nil, runs once the system has taken all of p. The
// callbacks of one stream run in the order of their calls. On a stream that is
// connecting, the write waits for the connection.
func (s *stream) Write(p []byte, done func(error)) error {
	if err := s.checkWrite(len(p)); err != nil {
		return s.fail("write", err)
	}
	return s.fail("write", s.write(p, s.loop.core.Capture(), done))
}

// Writev is like Write of bufs joined together, without joining them first.
func (s *stream) Writev(bufs [][]byte, done func(error)) error {
	size := totalSize(bufs)
	if err := s.checkWrite(size); err != nil {
		return s.fail("write", err)
	}
	scope := s.loop.core.Capture()
	if s.phase == streamConnecting {
		s.holdWrite(bytes.Join(bufs, nil), scope, done)
		return nil
	}
	sent, err := s.sendNowv(bufs, size)
	if err == nil {
		err = s.finishWrite(bufs, sent, size, scope, done)
	}
	return s.fail("write", err)
}

// TryWrite sends as much of p as the system takes at once and queues nothing
// (uv_try_write). A short count, even zero, is not an error. It is zero while
// earlier writes are queued, and always on a Windows pipe.
func (s *stream) TryWrite(p []byte) (int, error) {
	if err := s.checkWrite(len(p)); err != nil {
		return 0, s.fail("write", err)
	}
	sent, err := s.sendNow(p)
	if err != nil {
		return 0, s.fail("write", err)
	}
	return sent, nil
}

// TryWritev is like TryWrite of bufs joined together.
func (s *stream) TryWritev(bufs [][]byte) (int, error) {
	size := totalSize(bufs)
	if err := s.checkWrite(size); err != nil {
		return 0, s.fail("write", err)
	}
	sent, err := s.sendNowv(bufs, size)
	return sent, s.fail("write", err)
}

// WriteQueueSize returns how many written bytes the system has yet to take
// (uv_stream_get_write_queue_size).
func (s *stream) WriteQueueSize() int {
	switch {
	case !s.open():
		return 0
	case s.phase == streamConnecting:
		return s.setup.heldBytes
	case s.lastRequest == nil:
		return 0
	}
	return s.c.WriteQueueSize()
}

// Shutdown ends the sending side once the queued writes have gone
// (uv_shutdown), and the peer then reads the end of the stream. done may be
// nil. Later writes fail with [EPIPE], and a second Shutdown with [ENOTCONN].
func (s *stream) Shutdown(done func(error)) error {
	err := s.checkData()
	switch {
	case err != nil:
	case s.writeEnded:
		err = refuse(ENOTCONN, "the stream has been shut down already")
	case s.phase == streamConnecting:
		s.setup.held = append(s.setup.held, heldRequest{op: opShutdown, scope: s.loop.core.Capture(), done: done})
	default:
		err = s.submit(opShutdown, s.loop.core.Capture(), done, s.c.Shutdown)
	}
	if err != nil {
		return s.fail("shutdown", err)
	}
	s.writeEnded = true
	return nil
}

func (s *stream) checkWrite(size int) error {
	switch {
	case !s.open():
		return ErrClosed
	case s.phase != streamConnected && s.phase != streamConnecting:
		return s.phaseError()
	case s.writeEnded:
		return errWriteEnded
	case size > MaxBufferSize:
		return errTooLarge
	}
	return nil
}

func (s *stream) write(p []byte, scope *loopcore.Scope, done func(error)) error {
	if s.phase == streamConnecting {
		s.holdWrite(bytes.Clone(p), scope, done)
		return nil
	}
	sent, err := s.sendNow(p)
	if err != nil {
		return err
	}
	return s.finishWrite([][]byte{p}, sent, len(p), scope, done)
}

// canSendNow is false while a write has yet to complete, even if its bytes have
// gone: otherwise a later write could complete first.
func (s *stream) canSendNow() bool { return s.phase == streamConnected && s.lastRequest == nil }

// sendNow sends as much of p as the system takes at once.
func (s *stream) sendNow(p []byte) (int, error) {
	switch {
	case len(p) == 0 || !s.canSendNow():
		return 0, nil
	case s.isDirect():
		return sentCount(direct.Send(s.socket, p))
	}
	return sentCount(s.c.TryWrite(p))
}

func (s *stream) sendNowv(bufs [][]byte, size int) (int, error) {
	if size == 0 || !s.canSendNow() {
		return 0, nil
	}
	return sentCount(s.c.TryWritev(s.loop.core.Native, bufs))
}

// sentCount takes a count or an error code. A full socket is not an error.
func sentCount(result int) (int, error) {
	switch {
	case result >= 0:
		return result, nil
	case result == cbridge.EAGAIN, direct.Available && (result == cbridge.EINTR || result == cbridge.ENOBUFS):
		return 0, nil
	}
	return 0, Errno(result)
}

// finishWrite completes a write of size bytes, or queues what was not sent.
func (s *stream) finishWrite(bufs [][]byte, sent, size int, scope *loopcore.Scope, done func(error)) error {
	if sent == size && s.lastRequest == nil {
		s.completeLater(scope, done, nil)
		return nil
	}
	return s.submit(opWrite, scope, done, func(id cbridge.ID) int { return s.c.Write(id, bufs, sent, size-sent, 0) })
}

// totalSize adds up bufs, stopping just past the limit so that it cannot wrap.
func totalSize(bufs [][]byte) int {
	size := 0
	for _, p := range bufs {
		if len(p) > MaxBufferSize-size {
			return MaxBufferSize + 1
		}
		size += len(p)
	}
	return size
}
