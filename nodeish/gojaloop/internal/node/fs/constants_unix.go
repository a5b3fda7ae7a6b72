//go:build unix

package fs

import "golang.org/x/sys/unix"

func systemConstants() []constant {
	return append([]constant{
		{"O_CREAT", unix.O_CREAT}, {"O_EXCL", unix.O_EXCL}, {"O_NOCTTY", unix.O_NOCTTY}, {"O_TRUNC", unix.O_TRUNC},
		{"O_APPEND", unix.O_APPEND}, {"O_DIRECTORY", unix.O_DIRECTORY}, {"O_NOFOLLOW", unix.O_NOFOLLOW}, {"O_SYNC", unix.O_SYNC},
		{"O_NONBLOCK", unix.O_NONBLOCK}, {"UV_FS_O_FILEMAP", 0},
	}, furtherConstants...)
}

// openFlag converts a script's flags to those of package os.
func openFlag(flag int) int { return flag }
