package nodeish_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/internal/runconfig"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

const ms = time.Millisecond

type void = nodeish.Void

var errBoom = errors.New("boom")

// leapingClock stands still, except that it leaps over each wait.
type leapingClock struct{ elapsed time.Duration }

func (c *leapingClock) Start() time.Time       { return time.Unix(0, 0) }
func (c *leapingClock) Elapsed() time.Duration { return c.elapsed }

func (c *leapingClock) Until(due time.Duration) time.Duration {
	c.elapsed = max(c.elapsed, due)
	return 0
}

func onRealClock(c *runconfig.Config) { c.Clock = nil }

// A probe is a runtime under test, with a record of what it ran.
type probe struct {
	*nodeish.Runtime
	clock leapingClock
	lines []string
}

// observe runs main on a leaping clock. It returns the record and Run's result,
// and fails if a runtime that ran dry left anything open.
func observe(ctx context.Context, t *testing.T, main func(*probe), options ...nodeish.Option) (string, error) {
	t.Helper()
	p := &probe{}
	var open []loopcore.Resource
	leaping := func(c *runconfig.Config) { c.Clock = &p.clock }
	err := nodeish.Run(ctx, func(rt *nodeish.Runtime) {
		p.Runtime = rt
		rt.OnBeforeExit(func(int) { open = loopcore.Of(rt.Loop()).Driver.Resources() })
		main(p)
	}, append([]nodeish.Option{leaping}, options...)...)
	if err == nil {
		assert.Empty(t, open, "left open")
	}
	return strings.Join(p.lines, " "), err
}

// expect requires a clean run whose record is want.
func expect(t *testing.T, want string, main func(*probe), options ...nodeish.Option) {
	t.Helper()
	got, err := observe(t.Context(), t, main, options...)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

// A scenario is a program and its record.
type scenario struct {
	name, want string
	main       func(*probe)
}

func expectAll(t *testing.T, scenarios []scenario) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) { expect(t, s.want, s.main) })
	}
}

func (p *probe) log(values ...any) { p.lines = append(p.lines, fmt.Sprint(values...)) }

// say returns a callback that records name and then takes the given steps.
func (p *probe) say(name string, steps ...func()) func() {
	return func() {
		p.log(name)
		for _, step := range steps {
			step()
		}
	}
}

func (p *probe) tick(name string, steps ...func()) func() {
	return func() { p.NextTick(p.say(name, steps...)) }
}

func (p *probe) micro(name string, steps ...func()) func() {
	return func() { p.QueueMicrotask(p.say(name, steps...)) }
}

func (p *probe) immediate(name string, steps ...func()) func() {
	return func() { p.SetImmediate(p.say(name, steps...)) }
}

func (p *probe) timeout(d time.Duration, name string, steps ...func()) func() {
	return func() { p.SetTimeout(d, p.say(name, steps...)) }
}

// io schedules an I/O callback. Several run in one poll, in order.
func (p *probe) io(name string, steps ...func()) func() {
	return func() {
		if err := p.Post(p.say(name, steps...)); err != nil {
			panic(err)
		}
	}
}

func (p *probe) closing(name string, steps ...func()) func() {
	return func() { uvtest.Must(uv.NewTimer(p.Loop())).Close(p.say(name, steps...)) }
}

func (p *probe) busy(d time.Duration) func() { return func() { p.clock.elapsed += d } }

func (p *probe) stamp() { p.log("@", p.clock.elapsed.Milliseconds()) }

// survive records each uncaught error as "!".
func (p *probe) survive() { p.OnUncaught(func(error) { p.log("!") }) }

func throw() { panic(errBoom) }

func do(steps ...func()) {
	for _, step := range steps {
		step()
	}
}

func reasonOf[T any](p *nodeish.Promise[T]) error {
	_, err := p.Await()
	return err
}

// async runs f as an async function.
func (p *probe) async(f func()) {
	nodeish.Spawn(p.Runtime, func() error {
		f()
		return nil
	})
}

func pending(p *probe) *nodeish.Promise[int] {
	promise, _, _ := nodeish.NewPromise[int](p.Runtime)
	return promise
}

// liveCoroutines counts the goroutines that serve async functions.
func liveCoroutines() int {
	stacks := make([]byte, 8<<20)
	return strings.Count(string(stacks[:runtime.Stack(stacks, true)]), "nodeish.(*coroutine).serve(")
}

func panicText(f func()) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	f()
	return ""
}
