package nodenet

import (
	"os"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// idleTimer sits in one of the runtime's timer lists, where restarting it only
// moves it to the tail.
type idleTimer struct {
	timer  *nodeish.Timer
	delay  time.Duration
	queued int // what the write in progress had left to send when last looked at
	fired  bool
}

func (s *Socket) stopIdleTimer() {
	if s.idle != nil {
		s.idle.timer.Clear()
		s.idle = nil
	}
}

// SetTimeout sets the idle timeout, or with zero removes it. When nothing has been read or
// written for d, pending Read and Flush promises reject with [os.ErrDeadlineExceeded] and
// the OnTimeout listeners run. As in Node the socket stays open, and new activity starts the
// wait again. A long write counts as activity for as long as it makes progress, but Windows
// does not report that progress.
func (s *Socket) SetTimeout(d time.Duration) {
	switch {
	case s.Destroyed():
	case d <= 0:
		s.stopIdleTimer()
	case d == s.Timeout():
		s.touch()
	default:
		s.stopIdleTimer()
		s.idle = &idleTimer{delay: d, queued: s.handle.WriteQueueSize()}
		s.Scope().Run(func() { s.idle.timer = s.Runtime().SetTimeout(min(d, nodeish.MaxDelay), s.timedOut).Unref() })
	}
}

// Timeout returns the idle timeout, or zero.
func (s *Socket) Timeout() time.Duration {
	if s.idle == nil {
		return 0
	}
	return s.idle.delay
}

// OnTimeout calls f each time the idle timeout passes.
func (s *Socket) OnTimeout(f func()) (remove func()) { return s.control().OnTimeout(f) }

func (s *Socket) touch() {
	if s.idle != nil {
		s.idle.fired = false
		s.idle.timer.Refresh()
	}
}

func (s *Socket) timedOut() {
	if queued := s.handle.WriteQueueSize(); queued > 0 && queued != s.idle.queued {
		s.idle.queued = queued
		s.touch()
		return
	}
	s.idle.fired = true
	s.control().TimedOut(s.opError("wait for", os.ErrDeadlineExceeded))
}

// Read implements [stream.Readable]. If the idle timeout has passed, it restarts that
// timeout.
func (s *Socket) Read(limit int) *nodeish.Promise[[]byte] {
	s.rearm()
	return s.duplex.Read(limit)
}

// Flush implements [stream.Writable]. If the idle timeout has passed, it restarts that
// timeout.
func (s *Socket) Flush() *nodeish.Promise[nodeish.Void] {
	s.rearm()
	return s.duplex.Flush()
}

func (s *Socket) rearm() {
	if !s.Destroyed() && s.idle != nil && s.idle.fired {
		s.touch()
	}
}
