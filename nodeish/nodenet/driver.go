package nodenet

import (
	"cmp"
	"errors"
	"io"

	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

// driver gives a Socket the methods of [stream.Driver] without exporting them.
type driver Socket

// Writes that the system takes at once complete in a tick, so a writer that waits only for
// those could starve the loop. So after mostUnbroken bytes of such writes, one write is
// queued with libuv, and completes only when the loop has turned. A small write counts as
// leastWeight bytes.
const (
	mostUnbroken = 4 << 20
	leastWeight  = 4 << 10
)

func (d *driver) Read() {
	s := (*Socket)(d)
	if !s.stopped || s.upgrading() != nil {
		return
	}
	s.stopped = false
	if err := s.handle.ReadStart(s.received); err != nil {
		s.Destroy(err)
	}
}

func (s *Socket) received(p []byte, err error) {
	switch {
	case err != nil && s.broken: // a failed write has consumed the real error, and will report it
		return
	case err != nil && err != io.EOF: //nolint:errorlint // package uv gives it bare
		s.Destroy(err)
		return
	case s.tls != nil:
		s.decrypt(p, err != nil)
	case err != nil:
		s.control().PushEnd()
	default:
		s.deliver(p)
	}
	s.touch()
}

func (s *Socket) deliver(p []byte) {
	s.bytesRead += int64(len(p))
	if !s.control().PushBorrowed(p) {
		s.stopReading()
	}
}

func (s *Socket) stopReading() {
	if !s.stopped { // if it has stopped, any reading is a handshake's, and must go on
		s.stopped = true
		s.handle.ReadStop()
	}
}

func (d *driver) Write(p []byte) {
	s := (*Socket)(d)
	if u := s.upgrading(); u != nil {
		s.writeWhileUpgrading(u, p)
		return
	}
	if s.tls != nil && s.tls.failed { // the socket is being destroyed
		return
	}
	s.bytesWritten += int64(len(p))
	s.touch()
	var err error
	if s.tls != nil {
		if p, err = s.tls.encrypt(p); err != nil {
			s.control().Wrote(s.opError("write", err))
			return
		}
		defer s.tls.scratch.put(p)
	}
	s.unbroken += int32(min(max(len(p), leastWeight), mostUnbroken))
	if s.unbroken < mostUnbroken {
		var sent int
		if sent, err = s.handle.TryWrite(p); err != nil || sent == len(p) {
			s.wrote(err)
			return
		}
		p = p[sent:]
	}
	s.unbroken = 0
	if err = s.queue(p, s.sent); err != nil {
		s.wrote(err)
	} else if s.idle != nil {
		s.idle.queued = s.handle.WriteQueueSize()
	}
}

// queue is the handle's Write, for any number of bytes.
func (s *Socket) queue(p []byte, done func(error)) error {
	for ; len(p) > uv.MaxBufferSize; p = p[uv.MaxBufferSize:] {
		if err := s.handle.Write(p[:uv.MaxBufferSize], nil); err != nil {
			return err
		}
	}
	return s.handle.Write(p, done)
}

func (s *Socket) sent(err error) {
	if s.idle != nil {
		s.idle.queued = 0
	}
	s.touch()
	s.wrote(err)
}

// wrote tells the stream that a write is over. It delays a failure until after the next
// poll. A peer may answer and close while we are still sending, and that answer is more
// useful than the reset that follows, so it is read first.
func (s *Socket) wrote(err error) {
	if err == nil || s.stopped || !s.handle.Readable() {
		s.control().Wrote(err)
		return
	}
	s.broken = true
	rt := s.Runtime()
	rt.SetImmediate(func() { rt.SetImmediate(func() { s.control().Wrote(err) }) })
}

func (d *driver) Final() {
	s := (*Socket)(d)
	if u := s.upgrading(); u != nil {
		u.postponed = d.Final
		return
	}
	if s.tls != nil {
		// Sending TLS's close alert fails only on a dead connection, which reading reports.
		_ = s.tls.conn.CloseWrite()
	}
	if err := s.handle.Shutdown(s.shutDown); err != nil {
		s.shutDown(err)
	}
}

func (s *Socket) shutDown(err error) {
	// A one-way pipe ends by closing, and a peer that has gone has missed nothing.
	if errors.Is(err, uv.ENOTSOCK) || errors.Is(err, uv.ENOTCONN) || errors.Is(err, uv.EPIPE) {
		err = nil
	}
	s.control().Finished(err)
}

func (d *driver) Destroy(err error) {
	s := (*Socket)(d)
	if s.tls != nil {
		s.tls.abort(cmp.Or(err, stream.ErrDestroyed))
	}
	s.stopIdleTimer()
	closed := func() { s.control().Closed(nil) }
	switch tcp, isTCP := s.handle.(*uv.TCP); {
	case s.handle.Loop() == nil:
		s.Runtime().SetImmediate(closed)
	case s.reset && isTCP && tcp.CloseReset(closed) == nil:
	default:
		s.handle.Close(closed)
	}
	if server := s.server; server != nil {
		s.server = nil
		server.release()
	}
}
