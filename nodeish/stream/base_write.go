package stream

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// A socket joins writes up to mostJoined bytes. A first write of leastDirect bytes goes out
// at once, because copying it would cost about as much as the system call that joining
// saves.
const (
	mostJoined  = 64 << 10
	leastDirect = 16 << 10
)

var errEndedByPeer = fmt.Errorf("%w: the other side has ended the stream: %w", ErrWriteAfterEnd, uv.EPIPE)

type pendingFlush struct {
	op    *nodeish.Operation[nodeish.Void]
	until int64
}

// Write queues a copy of p, and reports whether there is room for more.
func (s *Base) Write(p []byte) bool {
	if !s.live() {
		return false
	}
	if s.is(ending) {
		s.Destroy(s.refusal())
		return false
	}
	room := s.inFlight+len(s.unsent)+len(p) < int(s.mark)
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

func (s *Base) refusal() error {
	if s.is(endedByPeer) {
		return errEndedByPeer
	}
	return ErrWriteAfterEnd
}

// WriteString is Write of a string.
func (s *Base) WriteString(text string) bool {
	return s.Write(unsafe.Slice(unsafe.StringData(text), len(text))) // Write neither changes nor keeps it
}

func (s *Base) writeJoined(p []byte) {
	if len(s.unsent)+len(p) > mostJoined && !s.hasLent(p) {
		s.send()
	}
	switch {
	case s.is(destroyed):
	case len(p) >= leastDirect && len(s.unsent) == 0 && s.canSend():
		s.handOver(p)
	default:
		s.buffer(p)
		s.hub.join(s)
	}
}

// hasLent reports whether p was built in [Base.AvailableBuffer]. Sending what precedes
// it would free that buffer for other streams, with p still in it.
func (s *Base) hasLent(p []byte) bool {
	room := s.unsent[len(s.unsent):cap(s.unsent)]
	return len(room) > 0 && &room[0] == &p[0]
}

// AvailableBuffer returns an empty slice whose capacity is the free room in the stream's own
// buffer, as [bufio.Writer.AvailableBuffer] does. Append to it and give the result to Write,
// before any other call on the stream: output that is built this way needs no memory of its
// own. Do not keep it, for the buffer then serves other streams. Only a socket lends one,
// and any other stream returns nil.
func (s *Base) AvailableBuffer() []byte {
	if !s.live() || !s.is(socket) {
		return nil
	}
	if s.unsent == nil {
		s.unsent = s.hub.buffer()
		s.hub.join(s)
	}
	return s.unsent[len(s.unsent):]
}

func (s *Base) buffer(p []byte) {
	if s.unsent == nil {
		s.unsent = s.hub.buffer()
	}
	s.unsent = append(s.unsent, p...)
}

func (s *Base) canSend() bool { return s.corks == 0 && !s.is(writing|inWrite|destroyed) }

// send gives the driver whatever is buffered, if it is free.
func (s *Base) send() {
	for len(s.unsent) > 0 && s.canSend() {
		p := s.unsent
		s.unsent = nil
		if s.is(socket) {
			s.handOver(p)
			s.hub.recycle(p)
		} else {
			s.needExtra().lent = p
			s.handOver(p)
		}
	}
}

func (s *Base) handOver(p []byte) {
	s.inFlight = len(p)
	s.set(writing | inWrite)
	s.tellDriver(func() { s.driver.Write(p) })
	s.clear(inWrite)
}

// Unsent returns how many written bytes have yet to be given to [Driver.Write].
func (c Control) Unsent() int {
	if !c.s.live() {
		return 0
	}
	return len(c.s.unsent)
}

// Wrote answers [Driver.Write]. An error destroys the stream.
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
	if e := s.extra(); e != nil {
		s.hub.recycle(e.lent)
		e.lent = nil
		e.sent += int64(size)
		for !e.flushes.Empty() && e.flushes.First().Value.until <= e.sent {
			e.flushes.Pop().op.Settle(nodeish.Void{}, nil)
		}
	}
	switch {
	case !s.is(inWrite):
		s.send()
		s.scope.Run(s.afterWrite)
	case s.is(needDrain|ending) && !s.is(afterWriteQueued):
		s.set(afterWriteQueued)
		s.tick(func() {
			s.clear(afterWriteQueued)
			s.afterWrite()
		})
	}
}

func (s *Base) afterWrite() {
	switch {
	case s.is(destroyed|writing) || len(s.unsent) > 0:
	case s.is(ending):
		s.finalize()
	case s.is(needDrain):
		s.clear(needDrain)
		if s.protocol != nil {
			s.tellProtocol(s.protocol.Drain)
		}
		if e := s.extra(); e != nil {
			e.drain.Emit(nodeish.Void{})
		}
	}
}

// Flush returns a promise that the driver has taken everything written so far.
func (s *Base) Flush() *nodeish.Promise[nodeish.Void] {
	op := nodeish.NewOperation[nodeish.Void](s.Runtime())
	if !op.Pending() {
		return op.Promise()
	}
	switch left := s.inFlight + len(s.unsent); {
	case s.is(destroyed) && (s.err != nil || !s.is(finished)):
		op.Settle(nodeish.Void{}, cmp.Or(s.err, ErrDestroyed))
		s.set(awaited) // this promise reports the error, so it is not uncaught
	case left == 0:
		op.Settle(nodeish.Void{}, nil)
	default:
		e := s.needExtra()
		waiting := e.flushes.Push(pendingFlush{op, e.sent + int64(left)})
		s.send()
		op.OnCancel(func() { e.flushes.Remove(waiting) })
	}
	return op.Promise()
}

// Cork holds writes back until as many calls of Uncork, or End.
func (s *Base) Cork() {
	if s.live() && !s.is(ending) {
		if s.is(joined) {
			s.send()
		}
		s.corks++
	}
}

// Uncork undoes one Cork.
func (s *Base) Uncork() {
	if s.live() && s.corks > 0 {
		s.corks--
		s.send()
	}
}

// End finishes the stream once everything written has gone.
func (s *Base) End() {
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

func (s *Base) finalize() {
	if !s.is(finalizing) {
		s.set(finalizing)
		s.tellDriver(s.driver.Final)
	}
}

// Finished answers [Driver.Final]. An error destroys the stream.
func (c Control) Finished(err error) {
	switch s := c.s; {
	case !s.live() || !s.is(finalizing):
	case err != nil:
		s.Destroy(err)
	default:
		s.tick(s.emitFinish)
	}
}

func (s *Base) emitFinish() {
	if s.is(destroyed | finished) {
		return
	}
	s.set(finished)
	defer s.destroyIfDone()
	if e := s.extra(); e != nil {
		e.finish.Emit(nodeish.Void{})
	}
}

// OnDrain calls f when the buffer has emptied after Write reported false.
func (s *Base) OnDrain(f func()) (remove func()) {
	return s.needExtra().drain.Notify(s.Runtime(), f)
}

// OnFinish calls f when everything has gone after End.
func (s *Base) OnFinish(f func()) (remove func()) {
	return s.needExtra().finish.Notify(s.Runtime(), f)
}

// NeedsDrain reports whether a drain event is to come.
func (s *Base) NeedsDrain() bool { return s.live() && s.is(needDrain) && !s.is(ending) }

// WritableLength returns the number of written bytes that have yet to go.
func (s *Base) WritableLength() int {
	if !s.live() {
		return 0
	}
	return s.inFlight + len(s.unsent)
}

// WritableEnded reports whether End has been called.
func (s *Base) WritableEnded() bool {
	s.owned()
	return s.is(ending)
}

// WritableFinished reports whether the finish event has come.
func (s *Base) WritableFinished() bool {
	s.owned()
	return s.is(finished)
}
