//go:build unix

package uv

import (
	"math"
)

// nativeOpenFlags passes on the system's own flags, such as syscall.O_NOFOLLOW.
func nativeOpenFlags(flag int) (int, error) {
	if flag < 0 || flag > math.MaxInt32 {
		return 0, errUnknownFlag
	}
	return flag, nil
}

func watchablePath(path string) string { return path }
