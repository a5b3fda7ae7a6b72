//go:build unix

package cluster

import (
	"math"
	"os"
	"syscall"
)

// countFree counts the free descriptors, up to most. It takes no more than two at a
// time, so that other threads do not run out because of it.
func countFree(most int) (free int) {
	null, err := syscall.Open(os.DevNull, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return 0
	}
	defer func() { _ = syscall.Close(null) }()
	fd := uintptr(null)
	for free = 1; free < most; free++ {
		var code syscall.Errno
		fd, _, code = syscall.Syscall(syscall.SYS_FCNTL, uintptr(null), syscall.F_DUPFD_CLOEXEC, fd+1)
		if code == syscall.ENOSYS { // OpenBSD: only a failure to accept will show a shortage
			return most
		} else if code != 0 {
			break
		}
		_ = syscall.Close(int(fd))
	}
	return free
}

// mostReserved leaves three quarters of the process's descriptors for other things.
func mostReserved() int {
	var limit syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // it fails only for a bad argument
	return int(min(limit.Cur/4, math.MaxInt32))
}
