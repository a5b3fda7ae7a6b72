package process

import (
	"cmp"
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/uvgo-dev/uvgo/uv"
)

// kill returns 0 if it has succeeded. Windows has no signals to send: as in Node, those
// that would end a process do so outright, and 0 asks whether it exists.
func kill(pid int, signal syscall.Signal) uv.Errno {
	const stillActive = 259
	switch signal {
	case 0, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGKILL, syscall.SIGTERM:
	default:
		if signal < 0 || signal > uv.SIGWINCH {
			return uv.EINVAL
		}
		return uv.ENOSYS
	}
	process, err := windows.OpenProcess(windows.PROCESS_TERMINATE|windows.PROCESS_QUERY_INFORMATION, false, uint32(cmp.Or(pid, os.Getpid())))
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		return uv.ESRCH
	} else if err != nil {
		return uv.EPERM
	}
	defer windows.CloseHandle(process) //nolint:errcheck // it fails only for a bad handle
	var status uint32
	if windows.GetExitCodeProcess(process, &status) == nil && status != stillActive {
		return uv.ESRCH
	}
	if signal != 0 && windows.TerminateProcess(process, 1) != nil {
		return uv.EPERM
	}
	return 0
}
