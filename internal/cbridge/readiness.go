package cbridge

/*
#include "readiness.h"
*/
import "C"

// The values of uv_poll_event.
const (
	PollReadable    = C.UV_READABLE
	PollWritable    = C.UV_WRITABLE
	PollDisconnect  = C.UV_DISCONNECT
	PollPrioritized = C.UV_PRIORITIZED
)

// NewPoll is uv_poll_init_socket, which on Unix is uv_poll_init. d stays the
// caller's, who closes it after the handle. The handle's [EventFired] carries
// the events.
func NewPoll(l *Loop, id ID, d Descriptor) (Handle, int) {
	var h C.uintptr_t
	code := C.uvgo_poll_new(l.c, C.uintptr_t(id), C.uintptr_t(d), &h)
	return Handle(h), int(code)
}

// StartPoll is uv_poll_start.
func (h Handle) StartPoll(events int) int {
	return int(C.uvgo_poll_start(C.uintptr_t(h), C.int(events)))
}

// StopPoll is uv_poll_stop.
func (h Handle) StopPoll() { C.uvgo_poll_stop(C.uintptr_t(h)) }
