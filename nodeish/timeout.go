package nodeish

import (
	"context"
	"sync"
	"time"
)

// Timeout is [Async] under a context that ends, with [context.DeadlineExceeded],
// after d on the runtime's clock. The operations that f awaits then reject; a
// promise that ignores contexts is still waited for.
//
// The context also ends when f returns. Start whatever should outlive f under
// [context.WithoutCancel]. A context that is derived with [context.WithCancel] reports the
// expiry as [context.Canceled], and only its [context.Cause] is DeadlineExceeded.
func Timeout[T any](rt *Runtime, d time.Duration, f func() (T, error)) *Promise[T] {
	if !rt.accepts("Timeout", f == nil) {
		return Rejected[T](rt, ErrClosed)
	}
	ctx := rt.newTimeoutContext(rt.Context())
	if rt.onRealClock() { // other code would compare it with time.Now
		ctx.deadline = rt.Now().Add(d)
	}
	ctx.timer = rt.newTimer(unlimitedDelay(d), false, func() { ctx.end(context.DeadlineExceeded) })
	var result *Promise[T]
	rt.RunWith(ctx, func() {
		result = Async(rt, func() (T, error) {
			defer ctx.end(context.Canceled)
			return f()
		})
	})
	return result
}

// A timeoutContext is the context that Timeout makes. It is ended by a timer on the loop. It
// keeps track of the watches on itself and on the contexts derived from it, so that they all
// fire in the same callback.
//
// Most timeoutContexts are used only on the loop, which needs no Done channel and no
// registration with the parent context. So the standard context that provides those is made
// only when it is needed.
type timeoutContext struct {
	parent   context.Context
	rt       *Runtime
	outer    *timeoutContext // the enclosing Timeout's context, if its end can end this one
	values   context.Context // an ancestor that has the same values
	deadline time.Time
	timer    Timer
	// endsOnLoop means that nothing but a Timeout, or the runtime's end, can end it.
	endsOnLoop bool
	watchers   watchGroup           // the watches on this context, if endsOnLoop
	groups     map[*watchGroup]Void // every other group that watches this context or one derived from it

	mu       sync.Mutex // any goroutine may use a context
	cause    error      // set by end, unless the parent had ended first
	standard context.Context
	cancel   context.CancelCauseFunc
}

func (rt *Runtime) newTimeoutContext(parent context.Context) *timeoutContext {
	c, nearest := &timeoutContext{parent: parent, values: parent, rt: rt}, rt.nearestTimeout(parent)
	// An enclosing Timeout's context holds no values of its own, so it is skipped where only
	// values matter. Otherwise a job that starts each round from inside the last round's
	// Timeout would keep the contexts of all its rounds in memory.
	switch {
	case nearest == nil:
	case parent == context.Context(nearest):
		c.values, c.outer = nearest.values, nearest
	case parent == context.WithoutCancel(nearest):
		if c.values = nearest.values; c.values.Done() != nil {
			c.values = context.WithoutCancel(c.values)
		}
		c.parent = c.values
	case parent.Done() != nil:
		c.outer = nearest
	}
	c.endsOnLoop = c.outer != nil && rt.loopTimeout(parent) != nil || c.outer == nil && !rt.endsByItself(c.parent)
	return c
}

type timeoutKey struct{ rt *Runtime }

func (rt *Runtime) nearestTimeout(ctx context.Context) *timeoutContext {
	nearest, _ := ctx.Value(timeoutKey{rt}).(*timeoutContext)
	return nearest
}

// loopTimeout returns the timeoutContext that ctx is, or to which ctx only adds values. It
// returns nil if there is none, or if something outside the loop can end it.
func (rt *Runtime) loopTimeout(ctx context.Context) *timeoutContext {
	t := rt.nearestTimeout(ctx)
	if t == nil || !t.endsOnLoop || ctx != context.Context(t) && ctx.Done() != t.Done() {
		return nil
	}
	return t
}

func (c *timeoutContext) end(cause error) {
	c.timer.Clear()
	c.mu.Lock()
	if c.cause == nil && c.parent.Err() == nil {
		c.cause = cause
	}
	cancel := c.cancel
	c.mu.Unlock()
	if cancel != nil {
		cancel(cause)
	}
	c.rt.fireWatchesUnder(c)
}

// needStandard returns a standard cancellable context in the same state as c, and makes it
// at the first call.
func (c *timeoutContext) needStandard() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.standard != nil:
	case c.cause == nil:
		c.standard, c.cancel = context.WithCancelCause(c.parent)
	default: // the parent may have ended since, for another cause
		c.standard, c.cancel = context.WithCancelCause(context.WithoutCancel(c.parent))
		c.cancel(c.cause)
	}
	return c.standard
}

// state returns the standard context, or the parent in place of one that has not been made.
func (c *timeoutContext) state() (delegate context.Context, ended bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.standard != nil {
		return c.standard, false
	}
	return c.parent, c.cause != nil
}

func (c *timeoutContext) Done() <-chan struct{} { return c.needStandard().Done() }

func (c *timeoutContext) Err() error {
	if delegate, ended := c.state(); !ended && delegate.Err() == nil {
		return nil
	}
	standard := c.needStandard()
	if context.Cause(standard) == context.DeadlineExceeded { //nolint:errorlint // a cause that only wraps it is a cancellation
		return context.DeadlineExceeded
	}
	return standard.Err()
}

func (c *timeoutContext) Value(key any) any {
	if key == (timeoutKey{c.rt}) {
		return c
	}
	delegate, _ := c.state()
	return delegate.Value(key)
}

func (c *timeoutContext) Deadline() (time.Time, bool) {
	if outer, ok := c.parent.Deadline(); c.deadline.IsZero() || ok && outer.Before(c.deadline) {
		return outer, ok
	}
	return c.deadline, true
}
