package nodeish

import (
	"fmt"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// Async runs f as an async function, and returns a promise for its result. f runs
// at once, up to its first [Promise.Await], and always on the loop's thread, so
// it needs no locks and must not block. An error or panic rejects the promise.
//
// In a callback that is nested in another, as [Runtime.Enter] describes, f begins
// as a microtask.
func Async[T any](rt *Runtime, f func() (T, error)) *Promise[T] {
	return startAsync(rt, "Async", valueFunc[T](f), f == nil)
}

// Spawn is [Async] for a function with no result. If nothing handles the promise,
// an error from f is an unhandled rejection.
func Spawn(rt *Runtime, f func() error) *Promise[Void] {
	return startAsync(rt, "Spawn", voidFunc(f), f == nil)
}

// An asyncBody is the work of an async function. It is an interface so that Spawn's
// function, which has no result, need not be wrapped in a closure.
type asyncBody[T any] interface{ call() (T, error) }

type (
	valueFunc[T any] func() (T, error)
	voidFunc         func() error
)

func (f valueFunc[T]) call() (T, error) { return f() }
func (f voidFunc) call() (Void, error)  { return Void{}, f() }

func startAsync[T any](rt *Runtime, name string, body asyncBody[T], isNil bool) *Promise[T] {
	if !rt.accepts(name, isNil) {
		return Rejected[T](rt, ErrClosed)
	}
	call := &asyncCall[T]{body: body}
	call.result.init(rt)
	rt.startCoroutine(call)
	return &call.result
}

type asyncCall[T any] struct {
	result Promise[T]
	body   asyncBody[T]
}

func (c *asyncCall[T]) run() {
	defer func() {
		p := loopcore.Recovered(recover())
		switch rt := c.result.rt; {
		case p == nil:
		case rt.halted: // no rejection will be reported any more
			rt.throw(p)
		default:
			c.result.reject((*PanicError)(p))
		}
	}()
	body := c.body
	c.body = nil
	c.result.settle(body.call())
}

// Await suspends the calling async function until p has settled, and returns its
// value or its reason. Other callbacks run meanwhile, and even a settled promise
// resumes the function as a microtask. It panics outside a function started by
// [Async], [Spawn], [Timeout] or [Call].
//
// Once the runtime is ending, Await returns [ErrClosed], and the function should
// return. One that keeps awaiting is left suspended, and named in Run's error.
func (p *Promise[T]) Await() (T, error) {
	if p.runtime().await(&p.promiseState) {
		return p.value, p.reason()
	}
	var zero T
	return zero, ErrClosed
}

// mostRefusals is how many times Await may return ErrClosed to one function while the
// runtime is ending, before that function is left suspended. It leaves room for any number
// of deferred calls that a person would write.
const mostRefusals = 10_000

func (rt *Runtime) await(s *promiseState) (settled bool) {
	if !rt.core.Owned() {
		return false
	}
	cs := &rt.coroutines
	co := cs.current
	if co == nil {
		panic(misuse("Await", "called outside an async function; start one with Async or Spawn, or use OnSettled or Then"))
	}
	rt.checkDepth("Await")
	switch {
	case cs.closing:
		if co.refusals++; co.refusals > mostRefusals {
			rt.ReportUncaught(fmt.Errorf("nodeish: the async function at %s kept awaiting after ErrClosed, and was left suspended", rt.core.Site()))
			co.unlink()
			co.suspend()
		}
	case s.settled && co.isMicrotask && rt.microtasks.empty() && rt.engine == nil && !rt.stopped():
		s.markHandled() // it would be the very next microtask, so it need not be suspended
	default:
		if rt.debug {
			co.awaitsAt = rt.core.Site()
		}
		s.react(co)
		co.suspend()
	}
	return !cs.closing
}
