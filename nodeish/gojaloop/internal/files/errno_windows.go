package files

import (
	"errors"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/uvgo-dev/uvgo/uv"
)

// systemErrno gives a failure the code that it has in Node.
func systemErrno(err error) (uv.Errno, bool) {
	errno, _ := errors.AsType[syscall.Errno](err)
	switch errno {
	case windows.ERROR_INVALID_NAME, windows.ERROR_BAD_PATHNAME, windows.ERROR_DIRECTORY, windows.ERROR_INVALID_DRIVE, windows.ERROR_INVALID_REPARSE_DATA:
		return uv.ENOENT, true
	case windows.ERROR_ACCESS_DENIED, windows.ERROR_PRIVILEGE_NOT_HELD:
		return uv.EPERM, true
	case windows.ERROR_SHARING_VIOLATION, windows.ERROR_LOCK_VIOLATION, windows.ERROR_PIPE_BUSY:
		return uv.EBUSY, true
	case windows.ERROR_DIR_NOT_EMPTY:
		return uv.ENOTEMPTY, true
	case windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL:
		return uv.ENOSPC, true
	case windows.ERROR_FILENAME_EXCED_RANGE:
		return uv.ENAMETOOLONG, true
	case windows.ERROR_NOT_SAME_DEVICE:
		return uv.EXDEV, true
	case windows.ERROR_CANT_RESOLVE_FILENAME, syscall.ELOOP:
		return uv.ELOOP, true
	case windows.ERROR_TOO_MANY_OPEN_FILES:
		return uv.EMFILE, true
	case windows.ERROR_WRITE_PROTECT:
		return uv.EROFS, true
	case windows.ERROR_INVALID_HANDLE:
		return uv.EBADF, true
	case windows.ERROR_BROKEN_PIPE, windows.ERROR_NO_DATA:
		return uv.EPIPE, true
	case windows.ERROR_NOT_SUPPORTED:
		return uv.ENOTSUP, true
	case windows.ERROR_INVALID_PARAMETER, windows.ERROR_NOT_A_REPARSE_POINT, windows.ERROR_NEGATIVE_SEEK, syscall.EINVAL:
		return uv.EINVAL, true
	case syscall.EISDIR:
		return uv.EISDIR, true
	}
	return 0, false
}
