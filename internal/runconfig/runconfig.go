// Package runconfig holds what a nodeish.Option sets. Being internal, it lets
// this module's other packages make options that users cannot.
package runconfig

import "time"

// A Config is the settings of one runtime.
type Config struct {
	// Debug makes the runtime record where things were made.
	Debug bool
	// Clock replaces the real clock if it is not nil.
	Clock Clock
}

// A Clock is a runtime's only source of time. It is used on the loop's thread.
type Clock interface {
	// Start returns the time at which Elapsed was zero.
	Start() time.Time
	// Elapsed never decreases.
	Elapsed() time.Duration
	// Until returns how long the next poll may block, in real time, when timers
	// are next due at the given Elapsed. A negative result sets no limit. It is
	// asked before each poll that might block, unless an earlier answer for the
	// same due time is still running. It may move the clock.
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
