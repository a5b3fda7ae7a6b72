//go:build linux || darwin || freebsd || dragonfly

package files

import "golang.org/x/sys/unix"

//nolint:unconvert // the types differ between systems
func spaceAt(path string) (Space, error) {
	var s unix.Statfs_t
	err := unix.Statfs(path, &s)
	return Space{uint64(s.Type), uint64(s.Bsize), uint64(s.Blocks), uint64(s.Bfree), uint64(s.Bavail), uint64(s.Files), uint64(s.Ffree)}, err
}
