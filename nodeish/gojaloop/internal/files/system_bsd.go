//go:build unix && !linux

package files

import (
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

func statusAt(dir int, name string, flags int) (Status, error) {
	var s unix.Stat_t
	err := unix.Fstatat(dir, name, &s, flags)
	return convertStatus(&s), err
}

func statusOf(file *os.File) (Status, error) {
	var s unix.Stat_t
	err := control(file, func(fd uintptr) error { return unix.Fstat(int(fd), &s) })
	return convertStatus(&s), err
}

func convertStatus(s *unix.Stat_t) Status {
	return Status{
		Dev: uint64(s.Dev), Mode: uint64(s.Mode), Nlink: uint64(s.Nlink), UID: uint64(s.Uid), GID: uint64(s.Gid),
		Rdev: uint64(s.Rdev), BlockSize: uint64(s.Blksize), Ino: s.Ino, Size: uint64(s.Size), Blocks: uint64(s.Blocks),
		Accessed: time.Unix(s.Atim.Unix()), Modified: time.Unix(s.Mtim.Unix()), Changed: time.Unix(s.Ctim.Unix()), Born: birthOf(s),
	}
}

// processUmask looks at a new folder, since umask can only read the mask by changing it.
func processUmask() int {
	const usual = 0o022
	dir, err := os.MkdirTemp("", "umask")
	if err != nil {
		return usual
	}
	defer func() { _ = os.RemoveAll(dir) }()
	probe := filepath.Join(dir, "probe")
	_ = os.Mkdir(probe, 0o777) // Stat tells of a failure
	info, err := os.Stat(probe)
	if err != nil {
		return usual
	}
	return int(0o777 &^ info.Mode().Perm())
}
