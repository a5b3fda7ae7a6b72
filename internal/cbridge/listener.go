package cbridge

/*
#include "listener.h"
*/
import "C"

// MaxBacklog is the system's longest queue of waiting connections.
const MaxBacklog = C.SOMAXCONN

// A Listener accepts a stream's connections. On Unix it tries again by itself
// after a failure, and the stream's own handle is not active.
type Listener uintptr

// Listen stands for uv_listen. Each connection or failure is an [EventConnection].
func (h Handle) Listen(backlog int) (Listener, int) {
	var listener C.uintptr_t
	code := C.uvgo_listen(C.uintptr_t(h), C.int(backlog), &listener)
	return Listener(listener), int(code)
}

// Accept stands for uv_accept. Call it once for each [EventConnection] that does not
// carry an error, during that event.
func (l Listener) Accept(client Handle) int {
	return int(C.uvgo_accept(C.uintptr_t(l), C.uintptr_t(client)))
}

// SetRef says whether the listener keeps the loop alive.
func (l Listener) SetRef(ref bool) { C.uvgo_listener_set_ref(C.uintptr_t(l), cBool(ref)) }

// SetPaused stops or restarts the events, except on Windows, where Accept can be put off instead.
func (l Listener) SetPaused(paused bool) { C.uvgo_listener_set_paused(C.uintptr_t(l), cBool(paused)) }

// Close ends the listener. Call it just before closing the stream.
func (l Listener) Close() { C.uvgo_listener_close(C.uintptr_t(l)) }
