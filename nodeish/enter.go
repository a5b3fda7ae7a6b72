package nodeish

// Enter runs f at once, in scope, as one of the loop's own callbacks. When a C library
// calls back, put it around all that uses the runtime or runs a user's code. A panic in f is
// an uncaught error, and does not unwind through C. The zero Scope means the root scope.
//
// If the loop called the library, the ticks and microtasks that f queues run before
// Enter returns. If the runtime is ending, Enter returns [ErrClosed] and does not call
// f. So keep outside it what must always happen, such as noting that C has freed
// something.
//
// If Go code called the library and it calls back at once, f is a part of the callback
// in progress, and the zero Scope keeps that one's scope. Ticks and microtasks wait
// until that callback has returned, f cannot await, and an async function that f starts
// begins as a microtask. This works until the runtime is closed, so a library can be
// shut down from [Runtime.OnExit].
func (rt *Runtime) Enter(scope Scope, f func()) error {
	switch {
	case !rt.accepts("Enter", f == nil):
		return ErrClosed
	case scope.scope != nil && scope.scope.Core != rt.core:
		return misuse("Enter", "the scope belongs to another runtime")
	case !rt.core.Admit(scope.scope, f):
		return ErrClosed
	}
	return nil
}

// catchUp runs what was queued by a C library's callbacks that did not use Enter.
func (rt *Runtime) catchUp() {
	rt.checkpoint()
	rt.pace()
}
