package stream

import (
	"cmp"
	"os"

	"github.com/uvgo-dev/uvgo/internal/fifo"
	"github.com/uvgo-dev/uvgo/nodeish"
)

type state uint32

const (
	socket state = 1 << iota
	halfOpen
	destroyed
	inDestroy   // the driver's Destroy has not returned yet
	errorQueued // a socket's error event waits for its tick
	closing     // the driver has answered Destroy by calling Closed

	wanted  // somebody has asked for data
	flowing // data goes to the listeners
	paused  // Pause was called, so OnData does not resume
	awaited // Read is in use, and will report the end or the error
	reading // the driver has been asked for data
	pumping
	pumpQueued
	gotEnd
	endQueued
	ended

	writing // the driver has bytes
	inWrite // the driver's Write has not returned yet
	joined  // the hub will send its writes after this callback
	needDrain
	afterWriteQueued
	ending
	endedByPeer
	finalizing
	finished
)

// A Base is the state machine behind every stream: a [Duplex] that a [Driver]
// feeds and drains. Most streams are simpler to make with a [Config]. Embed a Base
// where each allocation counts, since an idle one owns no other memory, and start
// it with [Control.Init]. It must not be copied.
type Base struct {
	hub      *hub // nil before Init
	scope    nodeish.Scope
	driver   Driver // nil after the close event
	protocol Protocol
	err      error
	events   *events // nil until somebody listens or waits
	unread   *chunks // nil when empty

	unsent   []byte // written, and not yet given to the driver
	inFlight int    // bytes that the driver has
	mark     int32
	state    state
	corks    int32
	holds    int32
}

var _ Duplex = (*Base)(nil)

// events holds the listeners and waits that nearly every consumer has.
type events struct {
	data       nodeish.Event[[]byte]
	failure    nodeish.Event[error]
	end, close nodeish.Event[nodeish.Void]
	reads      fifo.Queue[pendingRead]
	extra      *extraEvents // nil until needed
}

// extraEvents holds the listeners and waits that many connections never need.
type extraEvents struct {
	drain, finish, timeout nodeish.Event[nodeish.Void]

	flushes fifo.Queue[pendingFlush]
	sent    int64  // bytes sent since this struct was made; a flush waits for a count
	lent    []byte // the buffer that the driver is still writing; never set for a socket
}

func (s *Base) is(anyOf state) bool { return s.state&anyOf != 0 }
func (s *Base) set(bits state)      { s.state |= bits }
func (s *Base) clear(bits state)    { s.state &^= bits }

// owned reports whether the runtime is open, and panics on a foreign goroutine.
func (s *Base) owned() bool { return !s.Runtime().Closed() }

func (s *Base) live() bool { return s.owned() && !s.is(destroyed) }

// Scope returns the scope in which the stream was made. Start timers and other work that
// lasts as long as the stream in this scope, so that they do not inherit the short-lived
// context of some caller.
func (s *Base) Scope() nodeish.Scope { return s.scope }

func (s *Base) tick(f func()) { s.scope.Run(func() { s.hub.rt.NextTick(f) }) }

func (s *Base) needEvents() *events {
	if s.events == nil {
		s.events = &events{}
	}
	return s.events
}

// extra is nil if nothing has needed it.
func (s *Base) extra() *extraEvents {
	if s.events == nil {
		return nil
	}
	return s.events.extra
}

func (s *Base) needExtra() *extraEvents {
	if s.extra() == nil {
		s.needEvents().extra = &extraEvents{}
	}
	return s.events.extra
}

// Runtime returns the stream's runtime.
func (s *Base) Runtime() *nodeish.Runtime {
	if s.hub == nil {
		return nil
	}
	return s.hub.rt
}

// OnError calls f with the error that destroyed the stream.
func (s *Base) OnError(f func(error)) (remove func()) {
	return s.needEvents().failure.On(s.Runtime(), f)
}

// OnClose calls f once the stream has let go of what it held.
func (s *Base) OnClose(f func()) (remove func()) {
	return s.needEvents().close.Notify(s.Runtime(), f)
}

// Destroyed reports whether the stream has been destroyed.
func (s *Base) Destroyed() bool { return !s.live() }

// Closed reports whether the close event has come.
func (s *Base) Closed() bool { return !s.owned() || s.driver == nil }

// Err returns the error that destroyed the stream, or nil.
func (s *Base) Err() error {
	s.owned()
	return s.err
}

// Destroy discards what is buffered and closes the stream.
func (s *Base) Destroy(err error) {
	if !s.live() {
		return
	}
	s.set(destroyed)
	s.err, s.unread = err, nil
	if s.is(socket) {
		// Node writes at once, where we wait for the end of the callback. It would already
		// have tried to send these bytes, so try them now.
		if len(s.unsent) > 0 && s.corks == 0 && !s.is(inWrite) {
			s.tellDriver(func() { s.driver.Write(s.unsent) })
		}
		if err != nil || s.waitedFor() {
			s.set(errorQueued)
			s.tick(s.emitError)
		}
	}
	s.hub.recycle(s.unsent)
	s.unsent = nil
	s.set(inDestroy)
	if !s.tellDriver(func() { s.driver.Destroy(err) }) {
		ControlOf(s).Closed(nil)
	}
	s.clear(inDestroy)
}

// tellDriver calls the driver in the stream's scope, and reports whether the call returned.
// A driver that panics will never answer, so the panic destroys the stream.
func (s *Base) tellDriver(call func()) (returned bool) {
	err := s.hub.rt.Try(func() { s.scope.Run(call) })
	if err != nil {
		s.failOrReport(err)
	}
	return err == nil
}

func (s *Base) failOrReport(err error) {
	if s.Destroyed() {
		s.hub.rt.ReportUncaught(err)
	} else {
		s.Destroy(err)
	}
}

// Closed answers [Driver.Destroy]. A non-nil err becomes the stream's error, unless the
// stream already has one or is a socket.
func (c Control) Closed(err error) {
	s := c.s
	if !s.owned() || !s.is(destroyed) || s.is(closing) {
		return
	}
	s.set(closing)
	switch {
	case !s.is(socket):
		s.err = cmp.Or(s.err, err)
		s.tick(s.emitError)
		s.tick(s.emitClose)
	case s.is(inDestroy | errorQueued): // the close is the last event
		s.tick(s.emitClose)
	default:
		s.emitClose()
	}
}

func (s *Base) waitedFor() bool {
	return s.readWaits() || s.extra() != nil && !s.extra().flushes.Empty()
}

func (s *Base) emitError() {
	s.clear(errorQueued)
	heard := s.failPending(cmp.Or(s.err, ErrPrematureClose), cmp.Or(s.err, ErrDestroyed))
	if s.err != nil && !s.needEvents().failure.Emit(s.err) && !heard && !s.is(awaited) && s.protocol == nil {
		s.hub.rt.ReportUncaught(s.err)
	}
}

// failPending rejects the reads and flushes that wait, and reports whether there were any.
func (s *Base) failPending(readErr, flushErr error) (found bool) {
	for e := s.events; e != nil && !e.reads.Empty(); {
		found = e.reads.Pop().op.Settle(nil, readErr) || found
	}
	for e := s.extra(); e != nil && !e.flushes.Empty(); {
		found = e.flushes.Pop().op.Settle(nodeish.Void{}, flushErr) || found
	}
	return found
}

func (s *Base) emitClose() {
	protocol, events := s.protocol, s.events
	s.driver, s.protocol, s.events = nil, nil, nil
	if protocol != nil {
		s.tellProtocol(func() { protocol.Close(s.err) })
	}
	if events != nil {
		events.close.Emit(nodeish.Void{})
	}
}

// OnTimeout adds a listener for [Control.TimedOut].
func (c Control) OnTimeout(f func()) (remove func()) {
	return c.s.needExtra().timeout.Notify(c.s.Runtime(), f)
}

// TimedOut says that the stream has been idle for too long. The reads and flushes that
// wait reject with err, and the protocol and the listeners are told. The stream stays open.
func (c Control) TimedOut(err error) {
	s := c.s
	if !s.live() {
		return
	}
	s.failPending(cmp.Or(err, os.ErrDeadlineExceeded), cmp.Or(err, os.ErrDeadlineExceeded))
	if s.protocol != nil {
		s.tellProtocol(s.protocol.Timeout)
	}
	if e := s.extra(); e != nil {
		e.timeout.Emit(nodeish.Void{})
	}
}

// destroyIfDone is Node's autoDestroy.
func (s *Base) destroyIfDone() {
	if s.is(ended) && s.is(finished) {
		s.Destroy(nil)
	}
}
