package uv

import (
	"os"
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
