package cbridge

/*
#cgo nocallback uvgo_pacer_new
#cgo nocallback uvgo_pacer_close
#cgo nocallback uvgo_pacer_apply
#cgo nocallback uvgo_pacer_arm
#include "pacer.h"
*/
import "C"

import "unsafe"

// A Pacer is how package nodeish tells libuv about the timers and immediates that it
// keeps in Go: whether they keep the loop alive, and how long the next poll may block.
// The loop must be run with [RunOnce]. Go writes most of this straight into C memory, so
// most iterations need no extra call into C.
type Pacer struct{ c *C.uvgo_pacer }

// NewPacer adds a pacer to l, and reports false if memory has run out. Call it before
// any user's prepare handle is started on the loop.
func (l *Loop) NewPacer() (Pacer, bool) {
	c := C.uvgo_pacer_new(l.c)
	return Pacer{c}, c != nil
}

func (p Pacer) address() C.uintptr_t { return C.uintptr_t(uintptr(unsafe.Pointer(p.c))) }

// Close closes the pacer's handles. It must not be used again.
func (p Pacer) Close() { C.uvgo_pacer_close(p.address()) }

// Want says whether the loop must stay alive, whether the next poll must not
// block, and whether [EventCheck] must follow it.
func (p Pacer) Want(keepAlive, hurry, check bool) {
	p.c.keep_alive, p.c.hurry, p.c.check = cFlag(keepAlive), cFlag(hurry), cFlag(check)
}

// Apply makes the keepAlive that was given to Want take effect now. Otherwise it takes
// effect just before the next poll.
func (p Pacer) Apply() {
	if p.c.keep_alive != p.c.keeping_alive {
		C.uvgo_pacer_apply(p.address())
	}
}

// KeepingAlive reports whether the pacer is among what keeps the loop alive.
func (p Pacer) KeepingAlive() bool { return p.c.keeping_alive != 0 }

// Arm sets an alarm that ends the poll after so many milliseconds, in place of any
// earlier alarm. A negative number only cancels that one.
func (p Pacer) Arm(milliseconds int64) { C.uvgo_pacer_arm(p.address(), C.int64_t(milliseconds)) }

// Armed reports whether the time given to Arm has yet to come.
func (p Pacer) Armed() bool { return p.c.armed != 0 }

// Bounce calls f through C like [Loop.Enter], but needs no loop. f may call
// runtime.Goexit.
func Bounce(f func()) {
	id := addReceiver(bounced(f), nil)
	defer removeReceiver(id)
	C.uvgo_bounce(C.uintptr_t(id))
}

type bounced func()

func (f bounced) Receive(Event) {
	defer ForgetFrames()
	f()
}

func cFlag(b bool) C.uint8_t {
	if b {
		return 1
	}
	return 0
}
