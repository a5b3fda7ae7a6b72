package flow

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// A socket joins writes up to mostJoined bytes. A first write of LeastDirect
// bytes goes out at once, as copying it would cost about as much as the call.
const (
	mostJoined  = 64 << 10
	LeastDirect = 16 << 10
)

var errEndedByPeer = fmt.Errorf("%w: the other side has ended the stream: %w", ErrWriteAfterEnd, uv.EPIPE)

type pendingFlush struct {
	op    *nodeish.Operation[nodeish.Void]
	until int64
}

// Write queues a copy of p, and reports whether there is room for more.
func (s *Stream) Write(p []byte) bool {
	if !s.live() {
		return false
	}
	if s.is(ending) {
		s.Destroy(s.refusal())
		return false
	}
	room := s.inFlight+len(s.unsent)+len(p) < s.mark
	if !room {
		s.set(needDrain)
	}
	switch {
	case len(p) == 0:
	case s.is(socket):
		s.writeJoined(p)
	default:
		s.buffer(p)
		s.send()
	}
	return room && !s.is(destroyed)
}

func (s *Stream) refusal() error {
	if s.is(endedByPeer) {
		return errEndedByPeer
	}
	return ErrWriteAfterEnd
}

// WriteString is Write of a string.
func (s *Stream) WriteString(text string) bool {
	return s.Write(unsafe.Slice(unsafe.StringData(text), len(text))) // Write neither changes nor keeps it
}

func (s *Stream) writeJoined(p []byte) {
	if len(s.unsent)+len(p) > mostJoined {
		s.send()
	}
	switch {
	case s.is(destroyed):
	case len(p) >= LeastDirect && len(s.unsent) == 0 && s.canSend():
		s.handOver(p)
	default:
		s.buffer(p)
		if !s.is(joined) {
			s.hub.join(s)
		}
	}
}

// Draft lends a socket's unsent bytes, so that a protocol can append to them and
// need not build its output elsewhere. Nothing counts until Commit, which must come
// before any other call.
func (c Control) Draft() []byte {
	if c.s.unsent == nil {
		return c.s.hub.buffer()
	}
	return c.s.unsent
}

// Commit is Write of what has been appended to the draft.
func (c Control) Commit(draft []byte) {
	s := c.s
	switch {
	case len(draft) == 0 && s.unsent == nil:
		s.hub.recycle(draft)
	case len(draft) == len(s.unsent) || s.is(destroyed):
	case s.is(ending):
		s.Destroy(s.refusal())
	default:
		s.unsent = draft
		if s.inFlight+len(draft) >= s.mark {
			s.set(needDrain)
		}
		if !s.is(joined) {
			s.hub.join(s)
		}
		if len(draft) >= mostJoined {
			s.send()
		}
	}
}

func (s *Stream) buffer(p []byte) {
	if s.unsent == nil {
		s.unsent = s.hub.buffer()
	}
	s.unsent = append(s.unsent, p...)
}

func (s *Stream) canSend() bool { return s.corks == 0 && !s.is(writing|inWrite|destroyed) }

// send gives the driver whatever is buffered, if it is free.
func (s *Stream) send() {
	for len(s.unsent) > 0 && s.canSend() {
		p := s.unsent
		s.unsent = nil
		if s.is(socket) {
			s.handOver(p)
			s.hub.recycle(p)
		} else {
			s.needEvents().lent = p
			s.handOver(p)
		}
	}
}

func (s *Stream) handOver(p []byte) {
	s.inFlight = len(p)
	s.set(writing | inWrite)
	s.within(func() { s.driver.Write(p) })
	s.clear(inWrite)
}

// WillSend reports whether a socket has writes to send after this callback.
func (c Control) WillSend() bool { return c.s.is(joined) && c.s.canSend() }

// SendNow does not wait for the end of the callback to send what was joined.
func (c Control) SendNow() { c.s.send() }

// Wrote answers Write.
func (c Control) Wrote(err error) {
	s := c.s
	if !s.live() || !s.is(writing) {
		return
	}
	if err != nil {
		s.unsent = nil
		s.Destroy(err)
		return
	}
	size := s.inFlight
	s.inFlight = 0
	s.clear(writing)
	if e := s.events; e != nil {
		s.hub.recycle(e.lent)
		e.lent = nil
		e.sent += int64(size)
		for len(e.flushes) > 0 && e.flushes[0].until <= e.sent {
			e.flushes[0].op.Settle(nodeish.Void{}, nil)
			e.flushes[0], e.flushes = pendingFlush{}, e.flushes[1:]
		}
	}
	switch {
	case !s.is(inWrite):
		s.send()
		s.within(s.afterWrite)
	case s.is(needDrain|ending) && !s.is(afterWriteQueued):
		s.set(afterWriteQueued)
		s.tick(func() {
			s.clear(afterWriteQueued)
			s.afterWrite()
		})
	}
}

func (s *Stream) afterWrite() {
	switch {
	case s.is(destroyed|writing) || len(s.unsent) > 0:
	case s.is(ending):
		s.finalize()
	case s.is(needDrain):
		s.clear(needDrain)
		if s.tap != nil {
			s.tap.Drain()
		}
		if s.events != nil {
			Emit(&s.events.drain)
		}
	}
}

// Flush returns a promise that the driver has taken everything written so far.
func (s *Stream) Flush() *nodeish.Promise[nodeish.Void] {
	op := nodeish.NewOperation[nodeish.Void](s.Runtime())
	if !op.Pending() {
		return op.Promise()
	}
	switch left := s.inFlight + len(s.unsent); {
	case s.is(destroyed) && (s.err != nil || !s.is(finished)):
		op.Settle(nodeish.Void{}, cmp.Or(s.err, ErrDestroyed))
		s.set(awaited) // the error has found its reader
	case left == 0:
		op.Settle(nodeish.Void{}, nil)
	default:
		e := s.needEvents()
		f := pendingFlush{op, e.sent + int64(left)}
		e.flushes = append(e.flushes, f)
		s.send()
		op.OnCancel(func() {
			e.flushes = slices.DeleteFunc(e.flushes, func(other pendingFlush) bool { return other == f })
		})
	}
	return op.Promise()
}

// Cork holds writes back until as many calls of Uncork, or End.
func (s *Stream) Cork() {
	if s.live() && !s.is(ending) {
		if s.is(joined) {
			s.send()
		}
		s.corks++
	}
}

// Uncork undoes one Cork.
func (s *Stream) Uncork() {
	if s.live() && s.corks > 0 {
		s.corks--
		s.send()
	}
}

// End finishes the stream once everything written has gone.
func (s *Stream) End() {
	if !s.live() || s.is(ending) {
		return
	}
	s.corks = 0
	s.send()
	s.set(ending)
	if !s.is(destroyed|writing) && len(s.unsent) == 0 {
		s.finalize()
	}
	if s.endIsDue() {
		s.queueEnd()
	}
}

func (s *Stream) finalize() {
	if !s.is(finalizing) {
		s.set(finalizing)
		s.within(s.driver.Final)
	}
}

// Finished answers Final.
func (c Control) Finished(err error) {
	switch s := c.s; {
	case !s.live():
	case err != nil:
		s.Destroy(err)
	default:
		s.tick(s.emitFinish)
	}
}

func (s *Stream) emitFinish() {
	if s.is(destroyed | finished) {
		return
	}
	s.set(finished)
	defer s.destroyIfDone()
	if s.events != nil {
		Emit(&s.events.finish)
	}
}

// OnDrain calls f when the buffer has emptied after Write reported false.
func (s *Stream) OnDrain(f func()) (remove func()) {
	return Listen(s.Runtime(), &s.needEvents().drain, f, f == nil)
}

// OnFinish calls f when everything has gone after End.
func (s *Stream) OnFinish(f func()) (remove func()) {
	return Listen(s.Runtime(), &s.needEvents().finish, f, f == nil)
}

// NeedsDrain reports whether a drain event is to come.
func (s *Stream) NeedsDrain() bool { return s.owned() && s.control().NeedsDrain() }

// NeedsDrain is like [Control.Destroyed].
func (c Control) NeedsDrain() bool { return c.s.is(needDrain) && !c.s.is(ending|destroyed) }

// WritableLength returns the number of written bytes that have yet to go.
func (s *Stream) WritableLength() int {
	if !s.live() {
		return 0
	}
	return s.inFlight + len(s.unsent)
}

// WritableEnded reports whether End has been called.
func (s *Stream) WritableEnded() bool {
	s.owned()
	return s.is(ending)
}

// WritableFinished reports whether the finish event has come.
func (s *Stream) WritableFinished() bool {
	s.owned()
	return s.is(finished)
}
