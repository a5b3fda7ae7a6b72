//go:build cgo && (amd64 || arm64)

package cbridge

import (
	"syscall"
	"unsafe"
)

// CanSendDirect says whether [SendDirect] exists on this system.
const CanSendDirect = true

// SendDirect does what uv_try_write does on a connected socket whose write
// queue is empty, with one system call and no crossing into C. After a system
// call the processor mispredicts each return, so the frames that this saves
// count. p must not be empty.
func SendDirect(fd int, p []byte) int {
	sent, _, errno := syscall.RawSyscall6(syscall.SYS_SENDTO, uintptr(fd),
		uintptr(unsafe.Pointer(&p[0])), uintptr(len(p)), syscall.MSG_DONTWAIT|syscall.MSG_NOSIGNAL, 0, 0)
	switch errno {
	case 0:
		return int(sent)
	case syscall.EINTR, syscall.ENOBUFS:
		return EAGAIN
	default:
		return -int(errno)
	}
}
