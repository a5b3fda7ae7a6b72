package nodeishtest

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/internal/runconfig"
	"github.com/uvgo-dev/uvgo/nodeish"
)

const (
	// recheckTime limits a poll while the clock waits for real work, because some of
	// that can end without waking the loop.
	recheckTime = 20 * time.Millisecond
	// horizon keeps a test that waits for ever from overflowing the clock.
	horizon = 200 * 365 * 24 * time.Hour
)

var errHorizon = errors.New("in 200 years of virtual time")

// A clock stands still, except that it jumps to the next timer when the loop has nothing
// else to do.
type clock struct {
	runtime runconfig.Inspector
	driver  loopcore.Driver
	giveUp  context.CancelCauseFunc
	elapsed time.Duration
	frozen  bool

	seen     runconfig.Activity
	lastIO   time.Time // by the real clock
	surveyed bool      // nothing has been in flight since lastIO, and sockets have settled
}

func (c *clock) Start() time.Time       { return time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC) }
func (c *clock) Elapsed() time.Duration { return c.elapsed }

func (c *clock) Until(due time.Duration) time.Duration {
	if due <= c.elapsed {
		return 0
	}
	if c.frozen {
		return -1
	}
	// Only a poll in which nothing happened shows that nothing is ready.
	if now := c.runtime.Activity(); now != c.seen {
		if now.IO != c.seen.IO {
			c.lastIO, c.surveyed = time.Now(), false
		}
		c.seen = now
		return 0
	}
	if wait, must := c.mustWait(); must {
		return wait
	}
	if due > horizon {
		c.giveUp(errHorizon)
		return 0
	}
	c.elapsed = due
	return 0
}

// mustWait reports whether the clock must wait for real work before it jumps, and how
// long the next poll may then block.
func (c *clock) mustWait() (wait time.Duration, must bool) {
	if len(c.driver.Owed()) > 0 {
		return recheckTime, true
	}
	if c.surveyed {
		return 0, false
	}
	for _, r := range c.driver.Resources() {
		switch {
		case inFlight(r):
			return recheckTime, true
		case r.Kind == "tcp" || r.Kind == "udp" || r.Kind == "pipe":
			wait = max(settleTime-time.Since(c.lastIO), 0)
		}
	}
	// One more poll follows, since the machine may have stalled after the last.
	c.surveyed = wait == 0
	return wait, true
}

// inFlight reports whether r will end by itself, so that the clock should wait for it. A
// write may not: it can be waiting for a reader that is waiting for a timer.
func inFlight(r loopcore.Resource) bool {
	return r.Class == loopcore.PoolRequest || r.Kind == "connect" || r.Kind == "process" && r.KeepsAlive
}

var virtualClocks nodeish.Local[*clock]

// Advance moves rt's virtual clock forward by d, even if work is in flight. The
// timers that fall due run in order, each at its own time, before it returns. Like
// Await it suspends the calling async function, and panics outside one. It also
// panics if d is negative or rt has no virtual clock.
func Advance(rt *nodeish.Runtime, d time.Duration) {
	if rt.Closed() {
		return
	}
	c := *virtualClocks.Get(rt)
	switch {
	case c == nil:
		panic("nodeishtest: Advance: the runtime has no virtual clock")
	case d < 0 || d > math.MaxInt64-c.elapsed:
		panic("nodeishtest: Advance: the duration is negative, or overflows the clock: " + d.String())
	}
	target := c.elapsed + d
	// What is already queued runs first, and may set timers.
	for nextTurn(rt) {
		due, ok := c.runtime.NextDue()
		if !ok || due > target {
			c.elapsed = max(c.elapsed, target)
			return
		}
		c.elapsed = max(c.elapsed, due)
		nextTurn(rt) // lets the immediates that those timers set go first
	}
}

// nextTurn waits for an immediate, and reports whether the runtime goes on.
func nextTurn(rt *nodeish.Runtime) bool {
	p, resolve, _ := nodeish.NewPromise[nodeish.Void](rt)
	rt.SetImmediate(func() { resolve(nodeish.Void{}) })
	_, err := p.Await()
	return err == nil
}
