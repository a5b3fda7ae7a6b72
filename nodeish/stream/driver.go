package stream

import (
	"errors"
	"math"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// A Driver moves the bytes of a [Base]. Each method runs in the stream's scope, and answers
// through the stream's [Control], at once or later. A method is not called again until it
// has answered. A panic in one destroys the stream.
type Driver interface {
	// Read asks for Push, PushBorrowed or PushEnd.
	Read()
	// Write may use p until it answers with Wrote.
	Write(p []byte)
	// Final follows End and the last Write. It answers with Finished.
	Final()
	// Destroy comes exactly once, perhaps while another call is unanswered. It
	// answers with Closed.
	Destroy(err error)
}

// Options describe a [Base].
type Options struct {
	// Readable and Writable say which sides the stream has.
	Readable, Writable bool
	// AllowHalfOpen keeps the stream writable after its readable side has ended.
	AllowHalfOpen bool
	// HighWaterMark is in bytes. A value below 1 means [DefaultHighWaterMark], and one above
	// 2 GiB is treated as 2 GiB.
	HighWaterMark int
	// Socket makes the stream behave like Node's net.Socket. The driver pushes data from the
	// start, without being asked, until a push reports false; each call of its Read starts
	// it again. The driver must not keep the bytes after its Write has returned. The writes
	// of one callback are joined, and an error is emitted without waiting for Closed. Just
	// before Destroy, the driver gets a last Write with what is still buffered, even if it
	// has not answered the previous one.
	Socket bool
}

// A Control is the driver's side of a [Base]. It is kept apart so that a type which
// embeds a Base, under a name that is not exported, does not offer it to its users.
type Control struct{ s *Base }

// ControlOf returns the Control of s. That costs nothing, so it need not be stored.
func ControlOf(s *Base) Control { return Control{s} }

// Init starts a zero Base, whose callbacks inherit the current scope. It panics if
// driver is nil, or the Base has been started.
func (c Control) Init(rt *nodeish.Runtime, driver Driver, options Options) {
	s := c.s
	switch {
	case driver == nil:
		panic(errors.New("stream: Init: the driver is nil"))
	case s.hub != nil:
		panic(errors.New("stream: Init: the stream has been started already"))
	}
	s.hub, s.scope, s.driver, s.mark = hubOf(rt), rt.Scope(), driver, DefaultHighWaterMark
	if options.HighWaterMark > 0 {
		s.mark = int32(min(options.HighWaterMark, math.MaxInt32))
	}
	if options.Socket {
		s.set(socket | wanted | reading)
	}
	if options.AllowHalfOpen {
		s.set(halfOpen)
	}
	if !options.Readable {
		s.set(gotEnd | endQueued | ended)
	}
	if !options.Writable {
		s.set(ending | finalizing | finished)
	}
}

// AllowHalfOpen sets [Options.AllowHalfOpen] on a stream that has been started.
func (c Control) AllowHalfOpen() { c.s.set(halfOpen) }
