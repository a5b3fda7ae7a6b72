package cbridge

/*
#include "adopt.h"
*/
import "C"

// A Descriptor is a file descriptor on Unix, and a HANDLE or SOCKET on Windows.
// A function that opens a handle on one takes it over, and closes it on failure.
type Descriptor uintptr

// The results of [Descriptor.Kind].
const (
	KindUnknown = C.UV_UNKNOWN_HANDLE
	KindFile    = C.UV_FILE
	KindPipe    = C.UV_NAMED_PIPE
	KindTCP     = C.UV_TCP
	KindUDP     = C.UV_UDP
	KindTTY     = C.UV_TTY
)

// Dup returns a duplicate that children do not inherit, numbered 3 or more.
func (d Descriptor) Dup() (Descriptor, int) {
	var out C.uintptr_t
	code := C.uvgo_descriptor_dup(C.uintptr_t(d), &out)
	return Descriptor(out), int(code)
}

// Close closes d.
func (d Descriptor) Close() { C.uvgo_descriptor_close(C.uintptr_t(d)) }

// Kind is uv_guess_handle, and on Windows also knows sockets.
func (d Descriptor) Kind() int { return int(C.uvgo_descriptor_kind(C.uintptr_t(d))) }

// CheckPollable fails for a descriptor on which the poller would abort.
func (d Descriptor) CheckPollable() int { return int(C.uvgo_descriptor_check_pollable(C.uintptr_t(d))) }

// InheritedDescriptor takes over a descriptor that came from the parent process.
// Calls must not overlap.
func InheritedDescriptor(number int) (Descriptor, int) {
	var out C.uintptr_t
	code := C.uvgo_descriptor_inherited(C.int(number), &out)
	return Descriptor(out), int(code)
}

// PipePair is uv_pipe. The reading end comes first.
func PipePair() ([2]Descriptor, int) {
	var out [2]C.uintptr_t
	code := C.uvgo_pipe_pair(&out[0])
	return [2]Descriptor{Descriptor(out[0]), Descriptor(out[1])}, int(code)
}

// SocketPair is uv_socketpair.
func SocketPair() ([2]Descriptor, int) {
	var out [2]C.uintptr_t
	code := C.uvgo_socket_pair(&out[0])
	return [2]Descriptor{Descriptor(out[0]), Descriptor(out[1])}, int(code)
}

// Descriptor is uv_fileno. The result still belongs to the handle.
func (h Handle) Descriptor() (Descriptor, int) {
	var out C.uintptr_t
	code := C.uvgo_fileno(C.uintptr_t(h), &out)
	return Descriptor(out), int(code)
}

// Descriptor is uv_get_osfhandle. The result still belongs to the file.
func (fd FD) Descriptor() Descriptor { return Descriptor(C.uvgo_file_descriptor(C.uv_file(fd))) }

// OpenTCP is uv_tcp_open.
func (h Handle) OpenTCP(d Descriptor) int {
	return int(C.uvgo_tcp_open(C.uintptr_t(h), C.uintptr_t(d)))
}
