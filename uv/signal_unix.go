//go:build unix

package uv

import (
	"runtime"
	"sync/atomic"
	"syscall"
)

// SIGWINCH says that the terminal's size has changed. Unlike package syscall's,
// it exists on Windows too.
const SIGWINCH = syscall.SIGWINCH

const lastSignal = 64

func (s *Signal) watch(sig syscall.Signal, arrived *atomic.Bool) (stop func(), err error) {
	switch sig {
	case syscall.SIGKILL, syscall.SIGSTOP:
		return nil, refuse(EINVAL, "the signal cannot be caught")
	case syscall.SIGPROF, syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGILL, syscall.SIGTRAP:
		return nil, refuse(EINVAL, "the Go runtime needs the signal")
	}
	if runtime.GOOS == "linux" && sig >= 32 && sig <= 34 {
		return nil, refuse(EINVAL, "the C library needs the signal")
	}
	return s.relay(sig, arrived), nil
}
