package loopcore

import (
	"context"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// A Scope is what a callback inherits from the code that scheduled it. It is
// immutable and shared, so carrying one costs a pointer.
type Scope struct {
	Core    *Core
	Context context.Context
	Origin  *Origin // nil unless the runtime is being debugged
}

// A Hook surrounds each user callback. Core.Current is the callback's scope
// during Before and After.
type Hook interface {
	// Before reports whether the callback should run.
	Before() bool
	// After follows a callback that ran. p is its panic, or nil.
	After(p *Panic)
	// Uncaught takes the panic of a callback that ran inside another.
	Uncaught(p *Panic)
	// Prepare is called before each poll of a loop that is [Core.Exposed].
	Prepare()
	// Check is called in libuv's check phase, if the runtime has asked for that through
	// its [cbridge.Pacer].
	Check()
	// Abandon is called when a callback calls runtime.Goexit, at that
	// callback's depth and while the loop can still be used.
	Abandon()
}

// Capture returns the scope to store with a callback that is being scheduled.
func (c *Core) Capture() *Scope {
	if c.Observer != nil {
		return c.Observer.Capture()
	}
	return c.Current
}

// Invoke runs a user's callback in scope, and recovers its panic. A nil scope bypasses
// the Hook, so a runtime sets Current to nil while it starts handles of its own. f does
// not escape: a function literal passed here costs no allocation.
func (c *Core) Invoke(scope *Scope, f func()) {
	if scope == nil {
		c.notePanic(Protect(f))
		return
	}
	outer := c.Current
	c.Current = scope
	if c.Hook.Before() {
		c.Hook.After(Protect(f))
	}
	c.Current = outer
}

// Protect calls f and returns its panic, or nil.
func Protect(f func()) (p *Panic) {
	returned := false
	defer func() {
		if !returned {
			p = Recovered(recover())
		}
	}()
	f()
	returned = true
	return nil
}

// Enter calls f through C, so that it runs at the same depth as libuv's
// callbacks. A panic in f is kept for TakePanic.
func (c *Core) Enter(f func()) {
	c.entered = f
	c.Native.Enter()
}

// TakePanic returns the first panic that no Hook took, and forgets it.
func (c *Core) TakePanic() *Panic {
	p := c.panic
	c.panic = nil
	return p
}

func (c *Core) notePanic(p *Panic) {
	if p != nil && c.panic == nil {
		c.panic = p
		c.Native.Stop()
	}
}

// Receive is where every call from C arrives. Unwinding through C would drop
// the lists that libuv keeps on its stack, so no panic gets past it.
func (c *Core) Receive(event cbridge.Event) {
	returned := false
	c.thread.Depth++
	defer c.leave(&returned)
	switch event.Kind {
	case cbridge.EventEnter:
		f := c.entered
		c.entered = nil
		f()
	case cbridge.EventPrepare:
		c.Hook.Prepare()
	case cbridge.EventCheck:
		c.Hook.Check()
	default:
		c.Event = event.Kind
		c.events.Dispatch(event)
	}
	c.yielder.count()
	returned = true
}

// leave must be deferred by each function through which C enters Go. It stops a panic,
// notices runtime.Goexit, and restores the depth.
func (c *Core) leave(returned *bool) {
	if !*returned {
		c.unwinding(Recovered(recover()))
	}
	c.thread.Depth--
}

// CountEvent does for one event the bookkeeping that Receive does. It is for events that
// have no call of Receive to themselves, such as each read of a batch.
func (c *Core) CountEvent(kind cbridge.EventKind) {
	c.Event = kind
	c.yielder.count()
}

// unwinding handles a panic, or runtime.Goexit if p is nil.
func (c *Core) unwinding(p *Panic) {
	if p != nil {
		c.notePanic(p)
		return
	}
	defer cbridge.ForgetFrames()
	if !c.OnOwner() {
		return // a nested callback has given the loop up already
	}
	defer c.events.Abandon()
	if c.Hook != nil {
		c.Hook.Abandon()
	}
}
