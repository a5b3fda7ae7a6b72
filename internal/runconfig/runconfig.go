// Package runconfig holds what a nodeish.Option sets. Being internal, it lets
// this module's other packages make options that users cannot.
package runconfig

import (
	"io"
	"log/slog"
	"time"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A Config is the settings of one runtime.
type Config struct {
	// Debug makes the runtime record where things were made.
	Debug bool
	// Clock replaces the real clock if it is not nil.
	Clock Clock
	// Trace, if not nil, is where the trace goes.
	Trace io.Writer
	// BlockLimit, if positive, is how long a callback may run before BlockLog is told.
	BlockLimit time.Duration
	BlockLog   *slog.Logger
	// Supervisor may be set if Debug is.
	Supervisor Supervisor
	// TimeLimit is read only by package nodeishtest.
	TimeLimit time.Duration
}

// A Supervisor is told how a runtime begins and ends, on the loop's thread.
type Supervisor interface {
	// Starting precedes the main function.
	Starting(Inspector)
	// Ending follows the exit listeners, with Run's result so far. Nothing has
	// been closed or resumed yet. It is skipped after runtime.Goexit.
	Ending(err error)
}

// An Inspector looks into a runtime, on the loop's thread.
type Inspector interface {
	Activity() Activity
	// NextDue returns the reading of [Clock.Elapsed] at which timers are next due.
	NextDue() (due time.Duration, ok bool)
	// Resources lists all that is open or pending, except unreferenced timers and
	// immediates.
	Resources() []loopcore.Resource
}

// Activity holds counters that change when a runtime does something.
type Activity struct {
	Callbacks uint64 // other than ticks and microtasks
	IO        uint64 // events from package uv, and calls that may lead to one
}

// A Clock is a runtime's only source of time. It is used on the loop's thread.
type Clock interface {
	// Start returns the time at which Elapsed was zero.
	Start() time.Time
	// Elapsed never decreases.
	Elapsed() time.Duration
	// Until returns how long the next poll may block, in real time, when timers
	// are next due at the given Elapsed. A negative result sets no limit. It is
	// asked before each poll that might block, and may move the clock.
	Until(due time.Duration) time.Duration
}

// RealClock is the system's monotonic clock, from the given start.
type RealClock time.Time

// Start implements [Clock].
func (c *RealClock) Start() time.Time { return time.Time(*c) }

// Elapsed implements [Clock].
func (c *RealClock) Elapsed() time.Duration { return time.Since(time.Time(*c)) }

// Until implements [Clock].
func (c *RealClock) Until(due time.Duration) time.Duration { return max(due-c.Elapsed(), 0) }
