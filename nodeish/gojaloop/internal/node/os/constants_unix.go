//go:build unix

package os

import (
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

func errorNumbers(yield func(string, int) bool) {
	const beyondAll = 256
	for errno := range syscall.Errno(beyondAll) {
		if name := unix.ErrnoName(errno); name != "" && !yield(name, int(errno)) {
			return
		}
	}
	// These may share their number with another name.
	_ = yield("EAGAIN", int(unix.EAGAIN)) && yield("EWOULDBLOCK", int(unix.EWOULDBLOCK)) &&
		yield("ENOTSUP", int(unix.ENOTSUP)) && yield("EOPNOTSUPP", int(unix.EOPNOTSUPP))
}

func signalNumbers(yield func(string, int) bool) {
	const firstRealTime = 32
	for signal := range syscall.Signal(firstRealTime) {
		if name := unix.SignalName(signal); name != "" && !yield(name, int(signal)) {
			return
		}
	}
	if yield("SIGABRT", int(unix.SIGABRT)) && yield("SIGIOT", int(unix.SIGABRT)) && runtime.GOOS == "linux" {
		yield("SIGPOLL", int(unix.SIGIO))
	}
}
