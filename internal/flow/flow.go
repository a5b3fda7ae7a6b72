// Package flow is the state machine behind every stream of the nodeish modules.
// The exported methods of [Stream] are those that package stream documents; what
// only a module may do is on [Control].
//
// A protocol on top of a *nodenet.Socket takes the cheap path with
// flow.Of(socket).SetTap(conn): reads are borrowed and no listener is allocated.
// Write, Pause, Resume and Unshift work as ever, and SetTap(nil) hands the socket on.
package flow

import (
	"cmp"
	"errors"

	"github.com/uvgo-dev/uvgo/internal/emit"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/nodeish"
)

// DefaultHighWaterMark is Node's, from version 22.
const DefaultHighWaterMark = 64 << 10

// The errors that package stream exports.
var (
	ErrDestroyed      = errors.New("stream: the stream has been destroyed")
	ErrPrematureClose = errors.New("stream: closed before its end")
	ErrWriteAfterEnd  = errors.New("stream: write after end")
	ErrPushAfterEnd   = errors.New("stream: data added after the end")
)

// A Driver moves a stream's bytes. Each method answers through [Control], at
// once or later, and runs under the stream's context.
type Driver interface {
	Read()             // asks for Push or PushEnd
	Write(p []byte)    // ends with Wrote
	Final()            // ends with Finished
	Destroy(err error) // ends with Closed
}

// Config describes a stream.
type Config struct {
	Readable, Writable bool
	AllowHalfOpen      bool
	HighWaterMark      int // below 1 means the default
	// Socket selects net.Socket's ways. The driver, once asked, pushes until Push
	// reports false, and keeps no bytes past its Write. The writes of one callback
	// are joined, and an error is emitted without waiting for Closed.
	Socket bool
}

// A Tap hears all of a stream's events for the price of one pointer, ahead of
// any listeners.
type Tap interface {
	// Data borrows p until it returns.
	Data(p []byte)
	End()
	Drain()
	// Timeout reports that a socket's idle timeout has passed.
	Timeout()
	// Close comes last. It takes the error, if any, so that it is not uncaught.
	Close(err error)
}

type state uint32

const (
	socket state = 1 << iota
	halfOpen
	destroyed
	closing // the driver has answered Destroy

	wanted  // somebody has asked for data
	flowing // data goes to the listeners
	paused  // by Pause, so that OnData does not resume
	awaited // Read is in use, and will report the end or the error
	reading // the driver has been asked
	pumping
	pumpQueued
	gotEnd
	endQueued
	ended

	writing // the driver has bytes
	inWrite // and has not returned yet
	joined  // listed for the flush that follows this callback
	needDrain
	afterWriteQueued
	ending
	endedByPeer
	finalizing
	finished
)

// A Stream is a readable stream, a writable one or both. It is meant to be
// embedded, and when idle it owns no other memory.
type Stream struct {
	hub    *hub
	scope  *loopcore.Scope
	driver Driver
	tap    Tap
	err    error
	events *events // nil until somebody listens or waits
	unread *chunks // nil when empty

	unsent   []byte // written, and not yet given to the driver
	inFlight int    // bytes that the driver has
	mark     int
	state    state
	corks    int32
	holds    int32
}

type events struct {
	data                               emit.List[func([]byte)]
	failure                            emit.List[func(error)]
	end, drain, finish, timeout, close emit.List[func()]

	reads   []pendingRead
	flushes []pendingFlush
	sent    int64  // counts from no fixed point; flushes compare with it
	lent    []byte // the buffer that a driver other than a socket's has
}

// Control is a module's side of a [Stream].
type Control struct{ s *Stream }

// Linked is any type that embeds a [Stream], such as *nodenet.Socket.
type Linked interface{ control() Control }

func (s *Stream) control() Control { return Control{s} }

// Of returns the Control of a stream.
func Of(stream Linked) Control { return stream.control() }

// Init prepares a zero Stream, whose callbacks inherit the current context.
func (c Control) Init(rt *nodeish.Runtime, driver Driver, config Config) {
	s := c.s
	*s = Stream{hub: hubOf(rt), driver: driver, mark: config.HighWaterMark}
	s.scope = s.hub.core.Capture()
	if s.mark < 1 {
		s.mark = DefaultHighWaterMark
	}
	if config.Socket {
		s.set(socket | wanted | reading)
	}
	if config.AllowHalfOpen {
		s.set(halfOpen)
	}
	if !config.Readable {
		s.set(gotEnd | endQueued | ended)
	}
	if !config.Writable {
		s.set(ending | finalizing | finished)
	}
}

// SetTap gives the stream's events to tap, and resumes it as OnData would. A nil
// tap takes that back: data then waits for the next consumer.
func (c Control) SetTap(tap Tap) {
	s := c.s
	s.tap = tap
	if tap == nil {
		s.clear(flowing | paused)
	} else if !s.is(paused) {
		s.Resume()
	}
}

// Within calls f under the stream's context.
func (c Control) Within(f func()) { c.s.within(f) }

func (s *Stream) is(anyOf state) bool { return s.state&anyOf != 0 }
func (s *Stream) set(bits state)      { s.state |= bits }
func (s *Stream) clear(bits state)    { s.state &^= bits }

// owned reports whether the runtime is open, and panics on a foreign goroutine.
func (s *Stream) owned() bool { return s.hub != nil && s.hub.core.Owned() }

func (s *Stream) live() bool {
	return s.hub != nil && (s.hub.core.SurelyOwned() || s.hub.core.Owned()) && !s.is(destroyed)
}

// within keeps a caller's short-lived context from sticking to the stream.
func (s *Stream) within(f func()) {
	core := s.hub.core
	outer := core.Current
	core.Current = s.scope
	f()
	core.Current = outer
}

func (s *Stream) tick(f func()) { s.within(func() { s.hub.rt.NextTick(f) }) }

func (s *Stream) needEvents() *events {
	if s.events == nil {
		s.events = &events{}
	}
	return s.events
}

// Listen adds f to a list on behalf of an On… method.
func Listen[F any](rt *nodeish.Runtime, list *emit.List[F], f F, isNil bool) (remove func()) {
	if isNil {
		panic(errors.New("nodeish: the listener is nil"))
	}
	if rt == nil || !loopcore.Of(rt.Loop()).Owned() {
		return func() {}
	}
	drop := list.Add(f)
	return func() {
		if loopcore.Of(rt.Loop()).Owned() {
			drop()
		}
	}
}

// Emit calls each listener of an event that carries nothing.
func Emit(list *emit.List[func()]) {
	for f := range list.All() {
		f()
	}
}

// EmitError calls each listener, and reports err as uncaught if there is none.
func EmitError(rt *nodeish.Runtime, list *emit.List[func(error)], err error) {
	if list.Len() == 0 {
		rt.ReportUncaught(err)
	}
	for f := range list.All() {
		f(err)
	}
}

// Runtime returns the stream's runtime.
func (s *Stream) Runtime() *nodeish.Runtime {
	if s.hub == nil {
		return nil
	}
	return s.hub.rt
}

// OnError calls f with the error that destroyed the stream.
func (s *Stream) OnError(f func(error)) (remove func()) {
	return Listen(s.Runtime(), &s.needEvents().failure, f, f == nil)
}

// OnClose calls f once the stream has let go of what it held.
func (s *Stream) OnClose(f func()) (remove func()) {
	return Listen(s.Runtime(), &s.needEvents().close, f, f == nil)
}

// Destroyed reports whether the stream has been destroyed.
func (s *Stream) Destroyed() bool { return !s.live() }

// Destroyed is for a tap, which runs on the loop and so needs no check of the owner.
func (c Control) Destroyed() bool { return c.s.is(destroyed) }

// Closed reports whether the close event has come.
func (s *Stream) Closed() bool { return !s.owned() || s.driver == nil }

// Err returns the error that destroyed the stream, or nil.
func (s *Stream) Err() error {
	s.owned()
	return s.err
}

// Destroy discards what is buffered and closes the stream.
func (s *Stream) Destroy(err error) {
	if !s.live() {
		return
	}
	s.set(destroyed)
	s.err, s.unread = err, nil
	if s.is(socket) {
		// Node would have tried these bytes already.
		if len(s.unsent) > 0 && s.corks == 0 {
			s.driver.Write(s.unsent)
		}
		if err != nil || s.waitedFor() {
			s.tick(s.emitError)
		}
	}
	s.hub.recycle(s.unsent)
	s.unsent = nil
	s.within(func() { s.driver.Destroy(err) })
}

// Closed answers Destroy. An error counts unless the stream has one already.
func (c Control) Closed(err error) {
	s := c.s
	if !s.owned() || s.is(closing) {
		return
	}
	s.set(closing)
	if s.is(socket) {
		s.emitClose()
		return
	}
	s.err = cmp.Or(s.err, err)
	s.tick(s.emitError)
	s.tick(s.emitClose)
}

func (s *Stream) waitedFor() bool {
	return s.events != nil && len(s.events.reads)+len(s.events.flushes) > 0
}

func (s *Stream) emitError() {
	heard := s.failPending(cmp.Or(s.err, ErrPrematureClose), cmp.Or(s.err, ErrDestroyed))
	if s.err == nil {
		return
	}
	list := &s.needEvents().failure
	if list.Len() > 0 || !heard && !s.is(awaited) && s.tap == nil {
		EmitError(s.hub.rt, list, s.err)
	}
}

// failPending rejects the reads and flushes that wait, and reports whether there were any.
func (s *Stream) failPending(readErr, flushErr error) (found bool) {
	if s.events == nil {
		return false
	}
	reads, flushes := s.events.reads, s.events.flushes
	s.events.reads, s.events.flushes = nil, nil
	for _, r := range reads {
		found = r.op.Settle(nil, readErr) || found
	}
	for _, f := range flushes {
		found = f.op.Settle(nodeish.Void{}, flushErr) || found
	}
	return found
}

func (s *Stream) emitClose() {
	tap, events := s.tap, s.events
	s.driver, s.tap, s.events = nil, nil, nil
	if tap != nil {
		tap.Close(s.err)
	}
	if events != nil {
		Emit(&events.close)
	}
}

// OnTimeout adds a listener for [Control.TimedOut].
func (c Control) OnTimeout(f func()) (remove func()) {
	return Listen(c.s.Runtime(), &c.s.needEvents().timeout, f, f == nil)
}

// TimedOut rejects the reads and flushes that wait, and tells the listeners.
// The stream stays open.
func (c Control) TimedOut(err error) {
	s := c.s
	s.failPending(err, err)
	if s.tap != nil {
		s.tap.Timeout()
	}
	if s.events != nil {
		Emit(&s.events.timeout)
	}
}

// destroyIfDone is Node's autoDestroy.
func (s *Stream) destroyIfDone() {
	if s.is(ended) && s.is(finished) {
		s.Destroy(nil)
	}
}
