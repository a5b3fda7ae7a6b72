//go:build unix

package cbridge

/*
#include "pipe.h"
*/
import "C"

// TakePending removes the next descriptor that has arrived on an IPC pipe, which
// must be reading.
func (h Handle) TakePending() (Descriptor, int) {
	var out C.uintptr_t
	code := C.uvgo_pipe_take_pending(C.uintptr_t(h), &out)
	return Descriptor(out), int(code)
}
