package loopcore

import "github.com/uvgo-dev/uvgo/internal/cbridge"

// Admit is [Core.Receive] for a callback that a C library has made by itself. It
// reports whether f ran. A nil scope means the root scope, or the current one if the
// library calls back from inside another callback.
func (c *Core) Admit(scope *Scope, f func()) (ran bool) {
	if c.Hook != nil && c.thread.Depth > c.homeDepth {
		c.nest(scope, f)
		return true
	}
	if scope == nil {
		scope = c.Root
	}
	returned := false
	c.thread.Depth++
	defer c.leave(&returned)
	c.CountEvent(cbridge.EventForeign)
	if c.Observer != nil {
		c.Observer.Dispatching(Resource{})
	}
	c.Invoke(scope, func() {
		ran = true
		f()
	})
	returned = true
	return ran
}

// nest runs f as a part of the callback in progress, and therefore even if the runtime
// has halted. If f calls runtime.Goexit, the outer callback handles that, because only
// at its depth can coroutines be finished.
func (c *Core) nest(scope *Scope, f func()) {
	outer, returned := c.Current, false
	if scope != nil {
		c.Current = scope
	}
	c.thread.Depth++
	defer func() {
		c.thread.Depth--
		c.Current = outer
		if !returned {
			cbridge.ForgetFrames()
		}
	}()
	if p := Protect(f); p != nil {
		c.Hook.Uncaught(p)
	}
	returned = true
}
