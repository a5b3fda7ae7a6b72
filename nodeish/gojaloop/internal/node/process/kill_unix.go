//go:build unix

package process

import (
	"errors"
	"syscall"

	"github.com/uvgo-dev/uvgo/uv"
)

// kill returns 0 if it has sent the signal.
func kill(pid int, signal syscall.Signal) uv.Errno {
	errno, _ := errors.AsType[syscall.Errno](syscall.Kill(pid, signal))
	return -uv.Errno(errno)
}
