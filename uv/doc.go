// Package uv is libuv for Go: an event loop with timers, sockets, files,
// processes and the rest, at C's speed and with Go's types. Each doc comment
// names the libuv function behind it.
//
// # One owner
//
// A [Loop] belongs to the goroutine that made it, and so do its handles and
// requests. A call from any other goroutine panics, unless the method says
// that it is allowed; use [Loop.Post] to hand work over. Every other misuse,
// such as a call after Close or in the wrong state, returns an error or does
// nothing.
//
// # Completion
//
// A call that takes a completion callback either returns an error and never
// calls it, or returns nil and calls it exactly once, later, on the loop.
//
// # The thread pool
//
// File-system calls, name look-ups, [Random] and [QueueWork] run on threads that
// all loops share (see [SetThreadPoolSize]), and return a [Request]. They run in
// any order, except those of one [File] or [Dir]. A file-system call that
// yields nothing but an error or a count of bytes written accepts a nil callback.
//
// # Errors
//
// An error names the operation and its path or address, and wraps an [Errno]
// or [ErrClosed]. errors.Is gives the same answers on every system.
//
// # Panics
//
// A panic in a callback stops the loop once the other callbacks of that
// iteration have run, and the Run or Close call then panics with a
// [*PanicError]. The loop can be run again. runtime.Goexit in a callback, as in
// testing.T.FailNow, cannot be contained: the loop closes its handles, runs no
// more callbacks, leaks its memory and counts as closed.
package uv
