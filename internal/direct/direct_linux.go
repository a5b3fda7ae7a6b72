//go:build (amd64 || arm64) && !uvgo_plain

package direct

import (
	"syscall"
	"unsafe"
)

// Available says whether the functions work in this build.
const Available = true

// Send is send(2).
func Send(fd int32, p []byte) int {
	return call(syscall.SYS_SENDTO, fd, unsafe.Pointer(unsafe.SliceData(p)), len(p), syscall.MSG_DONTWAIT|syscall.MSG_NOSIGNAL)
}

// Receive is recv(2).
func Receive(fd int32, p []byte) int {
	return call(syscall.SYS_RECVFROM, fd, unsafe.Pointer(unsafe.SliceData(p)), len(p), syscall.MSG_DONTWAIT)
}

// call makes a system call whose further arguments are zero.
//
//go:noescape
func call(number uintptr, fd int32, items unsafe.Pointer, count int, flags uintptr) int
