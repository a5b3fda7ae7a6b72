package files

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

func statusAt(dir int, name string, flags int) (Status, error) {
	var s unix.Statx_t
	if err := unix.Statx(dir, name, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &s); err != nil {
		return Status{}, err
	}
	at := func(t unix.StatxTimestamp) time.Time { return time.Unix(t.Sec, int64(t.Nsec)) }
	return Status{
		Dev: unix.Mkdev(s.Dev_major, s.Dev_minor), Mode: uint64(s.Mode), Nlink: uint64(s.Nlink), UID: uint64(s.Uid), GID: uint64(s.Gid),
		Rdev: unix.Mkdev(s.Rdev_major, s.Rdev_minor), BlockSize: uint64(s.Blksize), Ino: s.Ino, Size: s.Size, Blocks: s.Blocks,
		Accessed: at(s.Atime), Modified: at(s.Mtime), Changed: at(s.Ctime), Born: at(s.Btime),
	}, nil
}

func statusOf(file *os.File) (status Status, err error) {
	err = control(file, func(fd uintptr) (err error) {
		status, err = statusAt(int(fd), "", unix.AT_EMPTY_PATH)
		return err
	})
	return status, err
}

// processUmask does not call umask, which can only read the mask by changing it.
func processUmask() int {
	mask := 0o022
	status, _ := os.ReadFile("/proc/self/status")
	_, line, _ := strings.Cut(string(status), "\nUmask:")
	_, _ = fmt.Sscanf(line, "%o", &mask) // without /proc the usual mask stays
	return mask
}
