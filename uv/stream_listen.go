package uv

import (
	"errors"
	"time"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// listen calls f with each connection, for which accept makes a new stream. Unlike with
// uv_accept, users cannot supply that stream: libuv aborts if it belongs to another
// loop, and never accepts again if it is already open.
func listen[S Stream](s *stream, backlog int, accept func() (S, error), f func(S, error)) error {
	var err error
	var listener cbridge.Listener
	switch {
	case !s.open():
		err = ErrClosed
	case f == nil:
		err = errNilCallback
	case s.phase == streamNew:
		err = refuse(EINVAL, "the stream is not bound; call Bind first")
	case s.phase != streamBound:
		err = s.phaseError()
	default:
		if backlog < 1 || backlog > 1<<16 {
			backlog = cbridge.MaxBacklog
		}
		var code int
		listener, code = s.c.Listen(backlog)
		err = errorOf(code)
	}
	if err != nil {
		return s.fail("listen", err)
	}
	growDescriptorTable()
	s.phase, s.scope = streamListening, s.loop.core.Capture()
	listener.SetRef(s.c.HasRef())
	var failures failureFilter
	s.setup = &streamSetup{listener: listener, onConnection: func(cause error) {
		var conn S
		if cause == nil {
			conn, cause = accept()
		}
		if cause == nil {
			failures.recovered = true
		}
		if cause == nil || failures.admits(cause, s.loop.Now()) {
			s.loop.core.Invoke(s.scope, func() { f(conn, s.fail("accept", cause)) })
		}
	}}
	return nil
}

// SetAccepting with false pauses a listener, and with true lets it go on. Meanwhile
// connections wait in the backlog, and the listener still keeps the loop alive. It
// does nothing unless the handle is listening.
func (t *TCP) SetAccepting(accepting bool) { t.setPaused(!accepting) }

// SetAccepting is like [TCP.SetAccepting].
func (p *Pipe) SetAccepting(accepting bool) { p.setPaused(!accepting) }

func (s *stream) setPaused(paused bool) {
	if !s.open() || !s.listening() || s.setup.paused == paused {
		return
	}
	s.setup.paused = paused
	s.setup.listener.SetPaused(paused)
	for _, cause := range s.setup.putOff {
		s.loop.completeLater(s.scope, s.connectionCame, cause)
	}
	s.setup.putOff = nil
}

func (s *stream) connectionCame(cause error) {
	switch {
	case !s.listening():
	case s.setup.paused:
		s.setup.putOff = append(s.setup.putOff, cause)
	default:
		s.setup.onConnection(cause)
	}
}

// acceptInto moves the connection that waits at source into the new stream client, and
// closes client if that fails.
func (s *stream) acceptInto(client *stream, source cbridge.Listener) error {
	growDescriptorTable() // a process that is sent its connections never listens
	client.scope = s.scope
	if err := errorOf(source.Accept(client.c)); err != nil {
		client.Close(nil)
		return err
	}
	client.phase = streamConnected
	return nil
}

// A failureFilter keeps a listener from reporting the same failure over and over. A
// listener tries again many times a second, and at the limit on descriptors each success
// is followed by another failure.
type failureFilter struct {
	last       error
	reportedAt time.Duration
	recovered  bool // a connection has been accepted since then
}

// admits reports whether a failure should be reported, and if so remembers it.
func (f *failureFilter) admits(cause error, now time.Duration) bool {
	shortage := errors.Is(cause, EMFILE) || errors.Is(cause, ENFILE)
	if errors.Is(cause, f.last) && (!f.recovered || shortage && now-f.reportedAt < time.Second) {
		return false
	}
	*f = failureFilter{last: cause, reportedAt: now}
	return true
}

// listening reports whether the stream has a listener. On Unix it is then the listener's
// handles that are active, and not the stream's own.
func (s *stream) listening() bool { return s.state == handleOpen && s.phase == streamListening }

// Active reports whether the stream is reading or listening (uv_is_active).
func (s *stream) Active() bool { return s.open() && (s.listening() || s.c.Active()) }

// Ref lets the stream keep the loop alive while it is active, as a new one does
// (uv_ref). It sets a flag, not a count.
func (s *stream) Ref() { s.setRef(true) }

// Unref lets Run return although the stream is active (uv_unref).
func (s *stream) Unref() { s.setRef(false) }

func (s *stream) setRef(ref bool) {
	if !s.open() {
		return
	}
	s.c.SetRef(ref)
	if s.listening() {
		s.setup.listener.SetRef(ref)
	}
}

func (s *stream) resource(kind, subject string) loopcore.Resource {
	r := s.handle.resource(kind, subject)
	if s.listening() {
		r.KeepsAlive = s.c.HasRef()
	}
	return r
}
