package cbridge

/*
#cgo nocallback uvgo_set_ref
#cgo nocallback uvgo_has_ref
#cgo nocallback uvgo_is_active
#include "handle.h"
*/
import "C"

// A Handle is the address of a uv_handle_t of any type. It is valid from its
// constructor until [EventClosed].
type Handle uintptr

// Close is uv_close.
func (h Handle) Close() { C.uvgo_close(C.uintptr_t(h)) }

// SetRef is uv_ref or uv_unref.
func (h Handle) SetRef(ref bool) { C.uvgo_set_ref(C.uintptr_t(h), cBool(ref)) }

// HasRef is uv_has_ref.
func (h Handle) HasRef() bool { return C.uvgo_has_ref(C.uintptr_t(h)) != 0 }

// Active is uv_is_active.
func (h Handle) Active() bool { return C.uvgo_is_active(C.uintptr_t(h)) != 0 }

// BufferSize is uv_send_buffer_size or uv_recv_buffer_size: it sets the size,
// or returns it if size is zero.
func (h Handle) BufferSize(send bool, size int) int {
	return int(C.uvgo_buffer_size(C.uintptr_t(h), cBool(send), C.int(size)))
}
