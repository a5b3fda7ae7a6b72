package cbridge

/*
#include "pipe.h"
*/
import "C"

// NewPipe is uv_pipe_init.
func NewPipe(l *Loop, id ID, ipc bool) (Handle, int) {
	var h C.uintptr_t
	code := C.uvgo_pipe_new(l.c, C.uintptr_t(id), cBool(ipc), &h)
	return Handle(h), int(code)
}

// OpenPipe is uv_pipe_open.
func (h Handle) OpenPipe(d Descriptor) int {
	return int(C.uvgo_pipe_open(C.uintptr_t(h), C.uintptr_t(d)))
}

// BindPipe is uv_pipe_bind, after uv_pipe_pending_instances if instances is not
// zero. name may start with NUL only with the headers of 1.46 or later.
func (h Handle) BindPipe(name string, instances int) int {
	return int(C.uvgo_pipe_bind(C.uintptr_t(h), cBytes([]byte(name+"\x00")), C.size_t(len(name)), C.int(instances)))
}

// ConnectPipe is uv_pipe_connect, for a name that BindPipe would take.
func (h Handle) ConnectPipe(id ID, name string) int {
	return int(C.uvgo_pipe_connect(C.uintptr_t(h), C.uintptr_t(id), cBytes([]byte(name+"\x00")), C.size_t(len(name))))
}

// PipeName is uv_pipe_getpeername or uv_pipe_getsockname.
func (h Handle) PipeName(remote bool) (string, int) {
	buf := make([]byte, 1024) // Windows allows 256 UTF-16 units, and Unix less
	size := int(C.uvgo_pipe_name(C.uintptr_t(h), cBool(remote), cBytes(buf), C.size_t(len(buf))))
	return string(buf[:max(size, 0)]), size
}

// ChmodPipe is uv_pipe_chmod.
func (h Handle) ChmodPipe(readable, writable bool) int {
	return int(C.uvgo_pipe_chmod(C.uintptr_t(h), cBool(readable), cBool(writable)))
}

// PendingCount is uv_pipe_pending_count.
func (h Handle) PendingCount() int { return int(C.uvgo_pipe_pending_count(C.uintptr_t(h))) }

// WriteHandle is uv_write2 of a copy of p. passed may be closed as soon as it
// returns.
func (h Handle) WriteHandle(id ID, p []byte, passed Handle) int {
	return int(C.uvgo_pipe_write_handle(C.uintptr_t(h), C.uintptr_t(id), cBytes(p), C.size_t(len(p)), C.uintptr_t(passed)))
}
