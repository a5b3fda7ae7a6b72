package cbridge

/*
#include "child.h"
*/
import "C"

import (
	"runtime"
	"syscall"
	"unsafe"
)

// A ChildStdio is one of a child's descriptors. The zero value is none.
type ChildStdio struct{ c C.uvgo_stdio }

// CreatedStdio connects the child to pipe, which must be new.
func CreatedStdio(pipe Handle, childReads, childWrites bool) ChildStdio {
	flags := C.UV_CREATE_PIPE | cBool(childReads)*C.UV_READABLE_PIPE | cBool(childWrites)*C.UV_WRITABLE_PIPE
	return ChildStdio{C.uvgo_stdio{flags: flags, source: C.uintptr_t(pipe)}}
}

// InheritedStdio gives the child a duplicate of d.
func InheritedStdio(d Descriptor) ChildStdio {
	return ChildStdio{C.uvgo_stdio{flags: C.UV_INHERIT_FD, source: C.uintptr_t(d)}}
}

// Spawn is uv_spawn, and returns the process id or an error code. The handle's
// [EventFired] carries the exit code, or the fatal signal negated.
func Spawn(l *Loop, id ID, o *SpawnOptions, stdio []ChildStdio) (Handle, int) {
	var pins runtime.Pinner
	defer pins.Unpin()
	options := o.native(&pins, len(stdio))

	// Without the lock, the child could inherit a handle that another goroutine is
	// making for a different child.
	syscall.ForkLock.Lock()
	defer syscall.ForkLock.Unlock()
	var h C.uintptr_t
	code := C.uvgo_spawn(l.c, C.uintptr_t(id), options, (*C.uvgo_stdio)(unsafe.Pointer(unsafe.SliceData(stdio))), &h)
	return Handle(h), int(code)
}

// Kill is uv_process_kill.
func (h Handle) Kill(signal int) int { return int(C.uvgo_process_kill(C.uintptr_t(h), C.int(signal))) }
