package uv

import (
	"os"
	"path/filepath"
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

var openFlags = [...]struct{ flag, native int }{
	{os.O_WRONLY, cbridge.OpenWriteOnly},
	{os.O_RDWR, cbridge.OpenReadWrite},
	{os.O_APPEND, cbridge.OpenAppend},
	{os.O_CREATE, cbridge.OpenCreate},
	{os.O_EXCL, cbridge.OpenExclusive},
	{os.O_SYNC, cbridge.OpenSync},
	{os.O_TRUNC, cbridge.OpenTruncate},
	{syscall.O_CLOEXEC | syscall.O_NOCTTY | syscall.O_NONBLOCK, 0},
}

func nativeOpenFlags(flag int) (int, error) {
	native := cbridge.OpenReadOnly
	for _, known := range openFlags {
		if flag&known.flag != 0 {
			native |= known.native
			flag &^= known.flag
		}
	}
	if flag != 0 {
		return 0, errUnknownFlag
	}
	return native, nil
}

// watchablePath expands short (8.3) names. libuv asserts when the long name of a
// changed file does not begin with the watched path.
func watchablePath(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil || path == "" {
		return path
	}
	short, err := syscall.UTF16PtrFromString(absolute)
	if err != nil {
		return path
	}
	long := make([]uint16, syscall.MAX_LONG_PATH)
	if _, err := syscall.GetLongPathName(short, &long[0], syscall.MAX_LONG_PATH); err != nil {
		return path // libuv reports what is wrong with it
	}
	return syscall.UTF16ToString(long)
}
