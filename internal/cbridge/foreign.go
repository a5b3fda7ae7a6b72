package cbridge

/*
#include "foreign.h"
*/
import "C"

import "unsafe"

// Expose returns the uv_loop_t. From now on Free waits for nothing, and fails
// with EBUSY if a handle or request is left.
func (l *Loop) Expose() unsafe.Pointer {
	l.StartPool() // else the library might start it, with signals unblocked
	return C.uvgo_loop_expose(l.c)
}

// ForeignHandles names the types of the first few handles that made Free fail.
func (l *Loop) ForeignHandles() []string {
	var list [10]*C.char
	names := make([]string, C.uvgo_foreign_handles(l.c, &list[0], C.int(len(list))))
	for i := range names {
		names[i] = C.GoString(list[i])
	}
	return names
}
