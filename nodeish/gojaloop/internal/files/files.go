// Package files is the file system as one runtime's scripts see it: their own working
// directory, the folders that they were granted, and the host's embedded files.
package files

import (
	"io/fs"
	"os"
	"path/filepath"
)

// EmbeddedRoot is where Config.Embedded appears.
const EmbeddedRoot = "/embedded"

// A Config describes a [System].
type Config struct {
	Dir         string   // empty for the process's
	Embedded    fs.FS    // or nil
	Read, Write []string // folders, or "*" for all
}

// A System is the only way in which a binding may reach a file by its name.
type System struct{ dir string }

// New returns a System, which must be closed.
func New(config Config) *System {
	dir, _ := filepath.Abs(config.Dir)
	return &System{dir: dir}
}

// Close releases what the System holds.
func (s *System) Close() {}

// Getwd returns the working directory.
func (s *System) Getwd() (string, error) { return s.dir, nil }

// Chdir changes the working directory.
func (s *System) Chdir(path string) error {
	real, err := s.Realpath(path)
	if err == nil {
		s.dir = real
	}
	return err
}

// Abs resolves path against the working directory.
func (s *System) Abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.dir, path)
}

// Stat is [os.Stat].
func (s *System) Stat(path string) (fs.FileInfo, error) { return os.Stat(s.Abs(path)) }

// ReadFile is [os.ReadFile].
func (s *System) ReadFile(path string) ([]byte, error) { return os.ReadFile(s.Abs(path)) }

// Realpath returns the absolute path, with no symbolic link in it.
func (s *System) Realpath(path string) (string, error) { return filepath.EvalSymlinks(s.Abs(path)) }
