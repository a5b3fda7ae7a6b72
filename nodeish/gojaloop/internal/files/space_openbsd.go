package files

import "golang.org/x/sys/unix"

func spaceAt(path string) (Space, error) {
	var s unix.Statfs_t
	err := unix.Statfs(path, &s)
	return Space{0, uint64(s.F_bsize), s.F_blocks, s.F_bfree, uint64(s.F_bavail), s.F_files, s.F_ffree}, err
}
