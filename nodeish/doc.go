// Package nodeish is Node.js's event loop for Go, on libuv: the same queues,
// run in the same order.
//
// [Run] calls a main function and then runs callbacks, one at a time, until
// nothing is left to wait for. A turn of the loop runs I/O callbacks, then
// immediates, then close callbacks, then the timers that are due. Every callback
// is followed by a checkpoint, which runs all ticks, then all microtasks, repeats
// that until both queues are empty, and then reports unhandled rejections.
//
// A [Promise] takes as many microtasks to settle as JavaScript's does. [Async] runs a
// function that may call [Promise.Await]. A panic is JavaScript's throw: it rejects the
// promise of a handler or async function, and elsewhere goes to [Runtime.OnUncaught].
// Passing a nil function to a call makes that call panic.
//
// # Goroutines
//
// A runtime and everything made from it belong to the goroutine that called Run
// and to its async functions. Use from any other goroutine panics, except for
// [Call], [Runtime.Post], [Runtime.Hold], [Runtime.Done], [Runtime.Loop],
// [Runtime.IsCurrent], [Runtime.RootScope] and [Runtime.Stats].
// [Go] moves blocking code off the loop.
//
// Go can resume a coroutine only with its thread locked as many times as when the
// coroutine was made, and each callback from C adds a lock. So an iterator from
// [iter.Pull] that is made outside the runtime's callbacks cannot be used inside them,
// or the reverse. Likewise [runtime.LockOSThread] must be undone before a callback
// returns, calls Async or awaits. Breaking either rule is a fatal error.
//
// # Contexts
//
// Every callback runs under the context that was current when it was scheduled,
// as with Node's AsyncLocalStorage; see [Runtime.Context]. An operation that
// returns a promise rejects with [context.Cause] when that context ends. Plain
// timers, immediates and ticks ignore its end.
//
// # Writing a module
//
// The packages below this one use only what is exported: [Operation] for a promise,
// [Event] for an On… method, [Scope] to keep a caller's context, [Local] for state that
// a runtime shares, [Runtime.Closed] and [Runtime.Try] to guard a call, [Runtime.Enter]
// for a C library's callbacks, and [Engine] for an interpreter.
package nodeish
