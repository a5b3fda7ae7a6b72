package files

import "golang.org/x/sys/unix"

func spaceAt(path string) (Space, error) {
	var s unix.Statvfs_t
	err := unix.Statvfs(path, &s)
	return Space{0, uint64(s.Bsize), s.Blocks, s.Bfree, s.Bavail, s.Files, s.Ffree}, err
}
