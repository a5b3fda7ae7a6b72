// Package nodeishtest runs tests on a nodeish runtime with a virtual clock, and
// fails those that leak or never finish.
//
// The clock starts at midnight UTC on 1 January 2000, and drives [nodeish.Runtime.Now],
// timers, Sleep and [nodeish.Timeout]. It stands still while callbacks run and while
// real work is in flight: a pool request, a connect, a child process, a [nodeish.Go]
// function or an unreleased [nodeish.Runtime.Hold]. Otherwise, once nothing is ready, it
// jumps to the next timer. [Advance] moves it on request.
//
// The clock cannot see a peer that is not on the loop, such as an httptest.Server.
// Keep a [nodeish.Runtime.Hold] while waiting for one, or use [WithRealClock].
package nodeishtest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/internal/runconfig"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

const (
	defaultTimeLimit = 30 * time.Second
	// windDownTime is how long I/O may go on after the test's function has returned,
	// such as the closing of a connection.
	windDownTime = 2 * time.Second
)

// WithRealClock makes [Run] use real time. Its checks stay.
func WithRealClock() nodeish.Option {
	return func(c *runconfig.Config) { c.Clock = nil }
}

// WithTimeLimit sets how much real time [Run] gives the test's function. The
// default is 30 seconds.
func WithTimeLimit(d time.Duration) nodeish.Option {
	return func(c *runconfig.Config) { c.TimeLimit = d }
}

// Run runs f as an async function on a new runtime, with a virtual clock and
// [nodeish.WithDebug]. Call it on the test's goroutine. t.Fatal, t.Skip and what is
// built on them work in f and in every callback.
//
// The test fails if f never finishes, if an error goes uncaught, or if f leaves a timer,
// handle, open file, request, hold or suspended async function behind. Each is named
// with its line. Whatever is unreferenced does not count as a leak, and I/O that is
// winding down gets two seconds. Release things with defer: t.Cleanup is too late.
func Run(t testing.TB, f func(rt *nodeish.Runtime), options ...nodeish.Option) {
	t.Helper()
	if f == nil {
		t.Fatal("nodeishtest: Run: the function is nil")
	}
	ctx, giveUp := context.WithCancelCause(context.Background())
	defer giveUp(nil)
	s := &supervisor{t: t, ctx: ctx, clock: clock{giveUp: giveUp}}
	config := runconfig.Config{Debug: true, Clock: &s.clock, Supervisor: s, TimeLimit: defaultTimeLimit}
	for _, option := range options {
		if option != nil {
			option(&config)
		}
	}
	s.virtual = config.Clock == &s.clock
	s.limit = time.AfterFunc(config.TimeLimit, func() { giveUp(fmt.Errorf("within %v of real time", config.TimeLimit)) })
	defer s.limit.Stop()

	err := nodeish.Run(ctx, func(rt *nodeish.Runtime) { s.start(rt, f) }, func(c *runconfig.Config) { *c = config })
	if err != nil && !s.failed {
		t.Errorf("nodeishtest: %v", err)
	}
}

// A supervisor follows one test.
type supervisor struct {
	t       testing.TB
	ctx     context.Context
	clock   clock
	virtual bool
	limit   *time.Timer

	finished bool
	failed   bool
}

func (s *supervisor) Starting(runtime runconfig.Inspector) { s.clock.runtime = runtime }

func (s *supervisor) start(rt *nodeish.Runtime, f func(*nodeish.Runtime)) {
	s.clock.driver = loopcore.Of(rt.Loop()).Driver
	if s.virtual {
		*virtualClocks.Get(rt) = &s.clock
	}
	nodeish.Spawn(rt, func() error {
		f(rt)
		s.finished, s.clock.frozen = true, true
		if rt.Context().Err() != nil {
			return nil
		}
		return s.windDown(rt)
	})
}

// windDown ends the runtime after the test's function has returned, if something that it
// left would keep the loop alive.
func (s *supervisor) windDown(rt *nodeish.Runtime) error {
	timer, err := uv.NewTimer(rt.Loop())
	if err != nil {
		return err
	}
	timer.Unref()
	deadline := time.Now().Add(windDownTime)
	return timer.Start(time.Millisecond, time.Millisecond, func() {
		mayEnd := func(r loopcore.Resource) bool { return r.KeepsAlive && r.Class != loopcore.Timer }
		if time.Now().After(deadline) || !slices.ContainsFunc(s.clock.runtime.Resources(), mayEnd) {
			rt.Exit(rt.ExitCode())
		}
	})
}

// Ending reports the test's failure, if any. That must happen before suspended functions
// resume, since their own checks then fail with ErrClosed and may end the goroutine.
func (s *supervisor) Ending(err error) {
	left := slices.DeleteFunc(s.clock.runtime.Resources(), func(r loopcore.Resource) bool { return r.Dismissed })
	switch cause := context.Cause(s.ctx); {
	case err != nil && cause == nil:
		s.fail(err.Error())
	case !s.finished && cause != nil:
		s.fail(fmt.Sprintf("the test did not finish %v. Still waiting:%s", cause, list(left)))
	case !s.finished:
		s.fail("the test did not finish: the loop ended while it was waiting." + list(left))
	case len(left) > 0:
		s.fail("the test leaked:" + list(left))
	}
}

func (s *supervisor) fail(message string) {
	s.failed = true
	s.t.Errorf("nodeishtest: %s", message)
}

// list puts each distinct resource on a line.
func list(resources []loopcore.Resource) string {
	var lines []string
	counts := map[string]int{}
	for _, r := range resources {
		line := r.String()
		if r.Class == loopcore.Await {
			line = "async function, suspended at " + r.Site
		}
		if counts[line]++; counts[line] == 1 {
			lines = append(lines, line)
		}
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString("\n\t" + line)
		if n := counts[line]; n > 1 {
			fmt.Fprintf(&text, " (%d times)", n)
		}
	}
	return text.String()
}
