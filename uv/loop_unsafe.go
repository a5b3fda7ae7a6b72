package uv

import (
	"strings"
	"unsafe"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// UnsafePointer returns the loop's uv_loop_t*, for a C library that runs on a
// libuv loop, or nil if the loop is closed. It is the one way around this
// package's checks, and what C does with it can crash the program.
//
// The library must be linked with the same libuv, and used on the loop's
// goroutine only. It may add handles and requests, which keep Run from returning
// like any others, and may use the loop's data field. It must not run or close
// the loop, touch handles that it did not make, or use uv_signal_t or uv_spawn,
// whose signal handlers crash Go programs. Its callbacks come into Go through
// [Loop.Enter].
//
// Have the library close its handles, and let its requests finish, before
// [Loop.Close]. Close neither waits for them nor closes them: if any is left it
// fails with [EBUSY], the loop counts as closed, and its memory and descriptors
// stay allocated so that the library's pointers remain valid.
func (l *Loop) UnsafePointer() unsafe.Pointer {
	if !l.owned() {
		return nil
	}
	l.core.Exposed = true
	return l.core.Native.Expose()
}

// Enter runs f at once as one of the loop's own callbacks. When a C library calls back,
// put it around whatever may panic or uses the loop: no panic then unwinds through C, and
// Run or Close panics instead, as for any callback. Run and Close fail inside f.
//
// It returns [ErrClosed], and does not call f, if the loop is closed. So keep outside it
// what must happen in any case, such as noting that C has freed something. On the loop of a
// nodeish runtime, see that package's Runtime.Enter, which also takes a context.
func (l *Loop) Enter(f func()) error {
	switch {
	case !l.owned():
		return opError("enter", "loop", ErrClosed)
	case f == nil:
		return opError("enter", "loop", errNilCallback)
	}
	wasRunning := l.running
	l.running = true
	ran := l.core.Admit(nil, f)
	if l.running = wasRunning; !ran {
		return opError("enter", "loop", ErrClosed)
	}
	return nil
}

// free frees the C loop, once everything in the table has ended.
func (l *Loop) free() error {
	code := l.core.Native.Free()
	if code != cbridge.EBUSY {
		return errorOf(code)
	}
	left := "a request"
	if names := l.core.Native.ForeignHandles(); len(names) > 0 {
		left = "handles (" + strings.Join(names, ", ") + ")"
	}
	return refuse(EBUSY, "a C library has left "+left+" on the loop")
}
