package stream

import (
	"bytes"
	"cmp"
	"io"
	"slices"

	"github.com/uvgo-dev/uvgo/nodeish"
)

type pendingRead struct {
	op    *nodeish.Operation[[]byte]
	limit int
}

func (r pendingRead) takesAll(p []byte) bool { return r.limit <= 0 || len(p) <= r.limit }

func (s *Base) needUnread() *chunks {
	if s.unread == nil {
		s.unread = &chunks{}
	}
	return s.unread
}

func (s *Base) take(limit int) []byte {
	p := s.unread.take(limit)
	if s.unread.size == 0 {
		s.unread = nil
	}
	return p
}

func (s *Base) unreadSize() int {
	if s.unread == nil {
		return 0
	}
	return s.unread.size
}

func (s *Base) flows() bool { return s.is(flowing) && s.holds == 0 }

func (s *Base) readWaits() bool { return s.events != nil && !s.events.reads.Empty() }

// Wanted reports whether anybody has begun to consume the stream.
func (c Control) Wanted() bool { return c.s.owned() && c.s.is(wanted) }

// TakeUnread removes and returns all that waits for a consumer, for a driver that must
// interpret those bytes differently, as when a socket starts TLS.
func (c Control) TakeUnread() (p []byte) {
	s := c.s
	for s.live() && s.unread != nil {
		p = append(p, s.take(0)...)
		s.restart()
	}
	return p
}

// Push adds p, which the stream keeps, and reports whether it wants more.
func (c Control) Push(p []byte) bool { return c.s.push(p, false) }

// PushBorrowed is like Push, but copies p if it must outlive the call.
func (c Control) PushBorrowed(p []byte) bool { return c.s.push(p, true) }

func (s *Base) push(p []byte, borrowed bool) bool {
	if !s.live() {
		return false
	}
	if s.is(gotEnd) {
		s.Destroy(ErrPushAfterEnd)
		return false
	}
	if !s.is(socket) {
		s.clear(reading)
		defer s.queuePump()
	}
	switch {
	case len(p) == 0:
	case s.flows() && s.unread == nil && !s.is(pumping|pumpQueued) && !s.readWaits():
		s.scope.Run(func() { s.emitData(p, borrowed) })
	case s.unread == nil && s.readWaits() && s.events.reads.First().Value.takesAll(p):
		if borrowed {
			p = bytes.Clone(p)
		}
		s.answerRead(slices.Clip(p))
	default:
		s.needUnread().push(p, borrowed)
		s.answerReads()
		if s.flows() {
			s.queuePump()
		}
	}
	if s.unreadSize() >= int(s.mark) {
		s.clear(reading)
		return false
	}
	return !s.is(destroyed)
}

// PushEnd says that no more data will come.
func (c Control) PushEnd() {
	s := c.s
	if !s.live() || s.is(gotEnd) {
		return
	}
	s.set(gotEnd)
	if s.endIsDue() {
		s.queueEnd()
	}
}

// emitData passes p to the protocol and the data listeners. Each listener gets a slice that
// it may keep and change, so p is copied where necessary.
func (s *Base) emitData(p []byte, borrowed bool) {
	if s.protocol != nil {
		s.tellProtocol(func() { s.protocol.Data(p) })
		if s.protocol == nil {
			return // it has handed the stream on, and put back what it did not use
		}
	}
	if s.events == nil {
		return
	}
	left := s.events.data.Len()
	for f := range s.events.data.All() {
		if left--; left > 0 || borrowed {
			own := make([]byte, len(p)) // a shorter way than bytes.Clone's
			copy(own, p)
			f(own)
		} else {
			f(p)
		}
	}
}

func (s *Base) answerReads() {
	for s.unread != nil && s.readWaits() {
		s.answerRead(s.take(s.events.reads.First().Value.limit))
	}
}

// answerRead gives p to the oldest read that waits.
func (s *Base) answerRead(p []byte) {
	s.events.reads.Pop().op.Settle(p, nil)
	s.scope.Run(func() { s.emitData(p, true) })
}

func (s *Base) queuePump() {
	if s.is(wanted) && !s.is(pumping|pumpQueued|destroyed) {
		s.set(pumpQueued)
		s.tick(s.pump)
	}
}

// pump passes the buffered data to the consumers, and asks the driver for more.
func (s *Base) pump() {
	s.clear(pumpQueued)
	s.set(pumping)
	returned := false
	defer func() {
		s.clear(pumping)
		if !returned { // a listener panicked, and the runtime may go on
			s.queuePump()
		}
	}()
	for !s.is(destroyed) {
		if s.unread != nil && s.flows() {
			s.emitData(s.take(0), false)
			if s.unread == nil && s.is(gotEnd) { // even if the listener has paused
				s.queueEnd()
			}
		} else if s.wantsMore() {
			s.set(reading)
			s.tellDriver(s.driver.Read)
		} else {
			break
		}
	}
	returned = true
	if s.endIsDue() {
		s.queueEnd()
	}
}

func (s *Base) wantsMore() bool { return !s.is(gotEnd|reading) && s.unreadSize() < int(s.mark) }

// endIsDue reports whether the consumer has reached the end. A socket reaches its end even
// with no consumer. The exception is a socket that an async function reads with Read: its
// end would also end writing, so it waits for the next Read, and the function can still
// reply to the last chunk.
func (s *Base) endIsDue() bool {
	if !s.is(gotEnd) || s.is(ended|destroyed) || s.unread != nil {
		return false
	}
	return s.flows() || s.readWaits() || s.is(socket) && (!s.is(awaited) || s.is(ending))
}

func (s *Base) queueEnd() {
	if !s.is(endQueued) {
		s.set(endQueued)
		s.tick(s.emitEnd)
	}
}

func (s *Base) emitEnd() {
	if s.is(destroyed) || s.unread != nil { // Unshift has added data since this was queued
		s.clear(endQueued)
		return
	}
	s.set(ended)
	s.clear(awaited)
	waited := s.readWaits()
	for s.readWaits() {
		s.events.reads.Pop().op.Settle(nil, io.EOF)
	}
	defer s.afterEnd(waited)
	if s.protocol != nil {
		s.tellProtocol(s.protocol.End)
	}
	if s.events != nil {
		s.events.end.Emit(nodeish.Void{})
	}
}

func (s *Base) afterEnd(waited bool) {
	if s.is(halfOpen | ending) {
		s.destroyIfDone()
		return
	}
	endWriting := func() {
		if !s.is(ending) {
			s.set(endedByPeer)
			s.End()
		}
	}
	if waited { // like a listener, the function that waited may still reply
		s.hub.rt.QueueMicrotask(func() { s.tick(endWriting) })
	} else {
		s.tick(endWriting)
	}
}

// OnData calls f with each chunk, and resumes the stream unless it was paused.
func (s *Base) OnData(f func(p []byte)) (remove func()) {
	remove = s.needEvents().data.On(s.Runtime(), f)
	if !s.is(paused) {
		s.Resume()
	}
	return remove
}

// OnEnd calls f once all data has been consumed.
func (s *Base) OnEnd(f func()) (remove func()) {
	return s.needEvents().end.Notify(s.Runtime(), f)
}

// Pause stops data events until Resume.
func (s *Base) Pause() {
	if s.owned() {
		s.set(paused)
		s.clear(flowing)
	}
}

// Resume lets data flow.
func (s *Base) Resume() {
	if s.live() && !s.is(flowing) {
		s.set(flowing | wanted)
		s.clear(paused | awaited)
		s.restart()
	}
}

func (s *Base) restart() {
	if s.unread != nil || s.is(gotEnd) || !s.is(reading) {
		s.queuePump()
	}
}

// Paused reports whether Pause or Hold is in force.
func (s *Base) Paused() bool { return s.owned() && (s.is(paused) || s.holds > 0) }

// Hold stops data events until release is called.
func (s *Base) Hold() (release func()) {
	held := s.owned()
	if held {
		s.holds++
	}
	return func() {
		if s.owned() && held {
			held = false
			s.holds--
			s.restart()
		}
	}
}

// Read returns a promise for the next chunk, of at most limit bytes if that is positive.
func (s *Base) Read(limit int) *nodeish.Promise[[]byte] {
	op := nodeish.NewOperation[[]byte](s.Runtime())
	switch {
	case !op.Pending():
	case s.is(ended):
		op.Settle(nil, io.EOF)
	case s.is(destroyed):
		op.Settle(nil, cmp.Or(s.err, ErrPrematureClose))
		s.set(awaited) // this promise reports the error, so it is not uncaught
	default:
		s.awaitRead(pendingRead{op, limit})
	}
	return op.Promise()
}

func (s *Base) awaitRead(r pendingRead) {
	e := s.needEvents()
	s.set(awaited | wanted)
	if e.data.Len() == 0 && s.protocol == nil {
		s.clear(flowing)
	}
	waiting := e.reads.Push(r)
	s.answerReads()
	if r.op.Pending() {
		r.op.OnCancel(func() { e.reads.Remove(waiting) })
	}
	if s.wantsMore() || s.endIsDue() {
		// The pump is queued after the reader's own microtask, so that the reader may still
		// call Unshift.
		s.hub.rt.QueueMicrotask(s.queuePump)
	}
}

// Unshift puts p back at the front of the unread data.
func (s *Base) Unshift(p []byte) {
	switch {
	case !s.live() || len(p) == 0:
	case s.is(ended):
		s.Destroy(ErrPushAfterEnd)
	default:
		s.needUnread().unshift(bytes.Clone(p))
		s.answerReads()
		if s.flows() {
			s.queuePump()
		}
	}
}

// ReadableLength returns the number of bytes that wait for a consumer.
func (s *Base) ReadableLength() int {
	s.owned()
	return s.unreadSize()
}

// ReadableEnded reports whether the end event has come.
func (s *Base) ReadableEnded() bool {
	s.owned()
	return s.is(ended)
}
