package files

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/uvgo-dev/uvgo/uv"
)

// ReadDir returns the entries of a folder, sorted by name.
func (s *System) ReadDir(path string) ([]Entry, error) { return s.list(path, reading) }

func (s *System) list(path string, need rights) ([]Entry, error) {
	dir, err := s.openDir(path, need)
	if err != nil {
		return nil, err
	}
	defer dir.release()
	entries, err := dir.ReadDir(-1)
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Name, b.Name) })
	return entries, err
}

// statusToWrite is Status for an operation that needs no right to read.
func (s *System) statusToWrite(path string, follow bool) (status Status, err error) {
	err = s.at("stat", path, writing, follow, func(p place) (err error) {
		status, err = p.status(follow)
		return err
	})
	return status, err
}

func trimSeparators(path string) string {
	return strings.TrimRightFunc(path, func(r rune) bool { return r == '/' || r == filepath.Separator })
}

// MkdirAll makes a folder and those above it. It returns the first that was missing,
// or nothing.
func (s *System) MkdirAll(path string, mode uint32) (first string, err error) {
	err = s.Mkdir(path, mode)
	parent, _ := filepath.Split(trimSeparators(path))
	if parent = trimSeparators(parent); errors.Is(err, uv.ENOENT) && parent != filepath.VolumeName(parent) {
		if first, err = s.MkdirAll(parent, mode); errors.Is(err, uv.EEXIST) {
			return "", failure("mkdir", path, uv.ENOTDIR)
		} else if err != nil {
			return "", err
		}
		err = s.Mkdir(path, mode)
	}
	if err == nil {
		return cmp.Or(first, path), nil
	}
	// A folder that is there already need not be writable.
	status, statErr := s.Status(path, true)
	if statErr != nil {
		status, _ = s.statusToWrite(path, true)
	}
	if status.IsDir() {
		return first, nil
	}
	return "", err
}

// MkdirTemp makes a private folder whose path is prefix and six random characters.
func (s *System) MkdirTemp(prefix string) (path string, err error) {
	const characters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	for range 100 {
		var suffix [6]byte
		for i := range suffix {
			suffix[i] = characters[rand.IntN(len(characters))]
		}
		path = prefix + string(suffix[:])
		if err = s.Mkdir(path, 0o700); !errors.Is(err, uv.EEXIST) {
			break
		}
	}
	return path, err
}

// Remove removes a file, or with recursive a folder and all below it. It follows no
// link. It fails with EISDIR for a folder without recursive, and with ENOENT only if
// path itself is missing.
func (s *System) Remove(path string, recursive bool) error {
	status, err := s.statusToWrite(path, false)
	if err != nil {
		return err
	}
	if status.IsDir() && !recursive {
		return failure("rm", path, uv.EISDIR)
	}
	return s.removeTree(path, status.IsDir())
}

func (s *System) removeTree(path string, isDir bool) error {
	if s.ctx.Err() != nil {
		return failure("rm", path, uv.ECANCELED)
	}
	if !isDir {
		return unlessGone(s.Unlink(path))
	}
	err := s.Rmdir(path)
	if !errors.Is(err, fs.ErrExist) {
		return unlessGone(err)
	}
	entries, err := s.list(path, writing)
	if err != nil {
		return unlessGone(err)
	}
	for _, entry := range entries {
		if err := s.removeTree(path+separator+entry.Name, entry.Type == TypeDir); err != nil {
			return err
		}
	}
	return unlessGone(s.Rmdir(path))
}

func unlessGone(err error) error {
	if errors.Is(err, uv.ENOENT) {
		return nil
	}
	return err
}

// CopyFile copies a file's content and mode. With exclusive, to must not exist.
func (s *System) CopyFile(from, to string, exclusive bool) error {
	source, err := s.open(from, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	defer source.release()
	original, err := source.Status()
	if err != nil {
		return err
	}
	if original.IsDir() {
		return failure("copyfile", from, uv.EISDIR)
	}
	flag := os.O_WRONLY | os.O_CREATE
	if exclusive {
		flag |= os.O_EXCL
	}
	target, err := s.open(to, flag, uint32(original.Mode))
	if err != nil {
		return err
	}
	return failure("copyfile", to, cmp.Or(s.copy(source, target, original), target.Close()))
}

func (s *System) copy(source, target *File, original Status) error {
	existing, err := target.Status()
	if err != nil || existing.Dev == original.Dev && existing.Ino == original.Ino {
		return err
	}
	if !target.mayBlock {
		if err := cmp.Or(target.Truncate(0), target.Chmod(uint32(original.Mode))); err != nil {
			return err
		}
	}
	if source.disk != nil && !source.mayBlock && !target.mayBlock {
		for s.ctx.Err() == nil { // the kernel copies, where it can
			if _, err := io.CopyN(target.disk, source.disk, 32<<20); err != nil {
				_, err = withoutEOF(0, err)
				return err
			}
		}
	}
	chunk := make([]byte, 64<<10)
	for s.ctx.Err() == nil {
		n, err := source.Read(s.ctx, chunk, -1)
		if n == 0 {
			return err
		}
		if _, err := target.Write(s.ctx, chunk[:n], -1); err != nil {
			return err
		}
	}
	return uv.ECANCELED
}
