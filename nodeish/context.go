package nodeish

import (
	"context"
	"time"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// Context returns the current context: the one that was current when the running
// callback was scheduled. At first it is a child of Run's, which also ends when
// the runtime does.
func (rt *Runtime) Context() context.Context {
	if !rt.core.Owned() {
		return rt.ctx
	}
	return rt.core.Current.Context
}

// RunWith calls f at once with ctx as the current context, which everything that
// f schedules inherits (AsyncLocalStorage.run). In an async function, f may await.
func (rt *Runtime) RunWith(ctx context.Context, f func()) {
	if ctx == nil {
		panic(misuse("RunWith", "the context is nil"))
	}
	var scope Scope
	if rt.accepts("RunWith", f == nil) {
		scope.scope = &loopcore.Scope{Core: rt.core, Context: ctx, Origin: rt.core.Current.Origin}
	}
	scope.Run(f)
}

// endOf returns why ctx has ended, or nil.
func endOf(ctx context.Context) error {
	if ctx.Err() == nil {
		return nil
	}
	return context.Cause(ctx)
}

// Timeout is [Async] under a context that ends, with [context.DeadlineExceeded],
// after d on the runtime's clock. The operations that f awaits then reject; a
// promise that ignores contexts is still waited for.
//
// The context also ends when f returns. Start whatever should outlive f under
// [context.WithoutCancel].
func Timeout[T any](rt *Runtime, d time.Duration, f func() (T, error)) *Promise[T] {
	if !rt.accepts("Timeout", f == nil) {
		return Rejected[T](rt, ErrClosed)
	}
	ctx, cancel := rt.newTimeoutContext(rt.Context())
	if rt.onRealClock() { // other code would compare it with time.Now
		ctx.deadline = rt.Now().Add(d)
	}
	end := func(cause error) {
		cancel(cause)
		rt.fireWatchesUnder(ctx)
	}
	timer := rt.newTimer(unlimitedDelay(d), false, func() { end(context.DeadlineExceeded) })
	var result *Promise[T]
	rt.RunWith(ctx, func() {
		result = Async(rt, func() (T, error) {
			defer end(context.Canceled)
			defer timer.Clear()
			return f()
		})
	})
	return result
}

// A timeoutContext ends on the loop. It knows the watches on itself and on its
// descendants, so that they fire in the same callback.
type timeoutContext struct {
	context.Context
	rt       *Runtime
	outer    *timeoutContext // nil unless its end can end this one
	values   context.Context // has the same values, and never ends
	deadline time.Time
	groups   map[*watchGroup]Void
}

func (rt *Runtime) newTimeoutContext(parent context.Context) (*timeoutContext, context.CancelCauseFunc) {
	c, nearest := &timeoutContext{rt: rt}, rt.nearestTimeout(parent)
	// An earlier Timeout adds no value, so it is left out where only values matter.
	// Otherwise a job that starts its next round from one would keep every round alive.
	switch {
	case nearest != nil && parent == context.WithoutCancel(nearest):
		c.values, parent = nearest.values, nearest.values
	case parent.Done() == nil:
		c.values = parent
	case nearest != nil && parent == context.Context(nearest):
		c.values, c.outer = nearest.values, nearest
	default:
		c.values, c.outer = context.WithoutCancel(parent), nearest
	}
	var cancel context.CancelCauseFunc
	c.Context, cancel = context.WithCancelCause(parent)
	return c, cancel
}

type timeoutKey struct{ rt *Runtime }

func (rt *Runtime) nearestTimeout(ctx context.Context) *timeoutContext {
	nearest, _ := ctx.Value(timeoutKey{rt}).(*timeoutContext)
	return nearest
}

func (c *timeoutContext) Value(key any) any {
	if key == (timeoutKey{c.rt}) {
		return c
	}
	return c.Context.Value(key)
}

func (c *timeoutContext) Deadline() (time.Time, bool) {
	if outer, ok := c.Context.Deadline(); c.deadline.IsZero() || ok && outer.Before(c.deadline) {
		return outer, ok
	}
	return c.deadline, true
}

func (c *timeoutContext) Err() error {
	err := c.Context.Err()
	if err != nil && context.Cause(c.Context) == context.DeadlineExceeded { //nolint:errorlint // a cause that only wraps it is a cancellation
		return context.DeadlineExceeded
	}
	return err
}
