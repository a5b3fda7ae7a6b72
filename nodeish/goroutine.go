package nodeish

import (
	"context"
	"errors"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

var errGoexit = errors.New("nodeish: the function called runtime.Goexit")

// Post runs f on the loop as an I/O callback, under Run's context. Any goroutine
// may call it. Functions run in the order posted, and keep the loop alive until
// they have; only Exit, an uncaught error or the end of Run's context drops them.
// Once the runtime has ended, Post returns [ErrClosed].
func (rt *Runtime) Post(f func()) error {
	if f == nil {
		return misuse("Post", "the function is nil")
	}
	if rt.ctx.Err() != nil || rt.loop.Post(f) != nil {
		return ErrClosed
	}
	return nil
}

// Hold keeps the loop alive until release is called, so that a goroutine can post
// to it later. Any goroutine may call either, and release may be called twice.
func (rt *Runtime) Hold() (release func()) { return rt.loop.Hold() }

// Done returns a channel that is closed once the runtime has ended and is closed.
// Any goroutine may call it.
func (rt *Runtime) Done() <-chan struct{} { return rt.done }

// Go runs f, which may block, on a new goroutine, and returns a promise for its result.
// A panic in f rejects the promise. Of the runtime, f may use only what any goroutine
// may, such as [Runtime.Post].
//
// f's context ends with the current one or with the runtime. The promise then
// rejects at once, but the loop stays alive until f returns.
func Go[T any](rt *Runtime, f func(ctx context.Context) (T, error)) *Promise[T] {
	rt.accepts("Go", f == nil)
	op := NewOperation[T](rt)
	if !op.Pending() {
		return op.Promise()
	}
	ctx, unlink := rt.endingWithRuntime(rt.Context())
	release := rt.Hold()
	go func() {
		defer release()
		defer unlink()
		var value T
		var p *loopcore.Panic
		err := errGoexit
		defer func() {
			_ = rt.Post(func() { // refused only if nobody is left to tell
				if !op.Settle(value, err) && p != nil {
					rt.throw(p)
				}
			})
		}()
		if p = loopcore.Protect(func() { value, err = f(ctx) }); p != nil {
			err = (*PanicError)(p)
		}
	}()
	return op.Promise()
}

// endingWithRuntime returns a context like ctx that also ends with the runtime.
func (rt *Runtime) endingWithRuntime(ctx context.Context) (_ context.Context, unlink func()) {
	if ctx.Done() == rt.ctx.Done() {
		return ctx, func() {}
	}
	merged, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(rt.ctx, func() { cancel(context.Cause(rt.ctx)) })
	return merged, func() {
		stop()
		cancel(nil)
	}
}
