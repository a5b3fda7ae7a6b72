//go:build amd64 || arm64

package direct

import "syscall"

// Available says whether the functions work on this system.
const Available = true

// Send is send(2).
func Send(fd int32, p []byte) int {
	return transfer(syscall.SYS_SENDTO, fd, p, syscall.MSG_DONTWAIT|syscall.MSG_NOSIGNAL)
}

// Receive is recv(2).
func Receive(fd int32, p []byte) int {
	return transfer(syscall.SYS_RECVFROM, fd, p, syscall.MSG_DONTWAIT)
}

//go:noescape
func transfer(call uintptr, fd int32, p []byte, flags uintptr) int
