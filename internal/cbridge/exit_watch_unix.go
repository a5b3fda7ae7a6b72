//go:build unix

package cbridge

/*
#include "exit_watch.h"
*/
import "C"

// OpenPIDFD returns a descriptor that is readable once the child has ended. Only
// Linux has one, from 5.3.
func OpenPIDFD(pid int) (Descriptor, bool) {
	fd := C.uvgo_open_pidfd(C.int(pid))
	return Descriptor(fd), fd >= 0
}

// AwaitExit holds its thread until the child has ended, and leaves its status uncollected.
func AwaitExit(pid int) { C.uvgo_is_child(C.int(pid), 1) }

// IsChild reports whether pid is a child whose status has yet to be collected. If it is
// not, the id may by now belong to an unrelated process.
func IsChild(pid int) bool { return C.uvgo_is_child(C.int(pid), 0) != 0 }

// NewExitWatch makes an active handle whose [EventFired] follows all the I/O of
// each poll in which d is readable. The caller closes d after the handle.
func NewExitWatch(l *Loop, id ID, d Descriptor) (Handle, int) {
	var h C.uintptr_t
	code := C.uvgo_exit_watch_new(l.c, C.uintptr_t(id), C.int(d), &h)
	return Handle(h), int(code)
}

// DiscardExitWatch is like Close, but no [EventClosed] follows.
func (h Handle) DiscardExitWatch() { C.uvgo_exit_watch_discard(C.uintptr_t(h)) }
