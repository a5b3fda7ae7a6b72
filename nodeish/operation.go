package nodeish

import "context"

// An Operation turns work that ends with a callback, such as a request of package
// uv, into a promise that rejects with [context.Cause] when the context current
// at its start ends. If that context cannot end, or is Run's own, it costs no more
// than the promise.
type Operation[T any] struct {
	promise Promise[T]
	watch   *watch
	cancel  func()
}

// NewOperation begins an operation. If the current context or the runtime has
// ended already, it is rejected from the start and the work should not begin.
func NewOperation[T any](rt *Runtime) *Operation[T] {
	op := &Operation[T]{}
	op.promise.init(rt)
	switch ctx := rt.Context(); {
	case ctx.Err() != nil:
		op.promise.reject(context.Cause(ctx))
	case rt.coroutines.closing:
		op.promise.reject(ErrClosed)
	case rt.needsWatch(ctx):
		op.watch = rt.watch(ctx, (*abortJob[T])(op))
	}
	return op
}

// Promise returns the promise for the operation's result.
func (op *Operation[T]) Promise() *Promise[T] { return &op.promise }

// Pending reports whether the operation still wants a result.
func (op *Operation[T]) Pending() bool {
	return op.promise.runtime().core.Owned() && !op.promise.settled
}

// OnCancel sets the function that stops the work. It runs if the context ends
// while the operation is pending, just after the promise is rejected.
func (op *Operation[T]) OnCancel(f func()) {
	if op.Pending() && op.watch != nil {
		op.cancel = f
	}
}

// Settle rejects the promise if err is not nil, and fulfils it otherwise. It
// reports false if it came too late, and the caller must then dispose of value.
func (op *Operation[T]) Settle(value T, err error) (accepted bool) {
	if !op.Pending() {
		return false
	}
	if op.watch != nil {
		op.watch.remove()
		op.watch, op.cancel = nil, nil
	}
	op.promise.settle(value, err)
	return true
}

// An abortJob is the job that rejects and cancels an operation when its context ends.
type abortJob[T any] Operation[T]

func (op *abortJob[T]) run() {
	cancel, cause := op.cancel, context.Cause(op.watch.group.ctx)
	op.watch, op.cancel = nil, nil
	op.promise.reject(cause)
	if cancel != nil {
		cancel()
	}
}
