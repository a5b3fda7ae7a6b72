// Package files is the file system as one runtime's scripts see it: their own working
// directory, umask and descriptors, the folders that they were granted, and the host's
// embedded files.
//
// A path is checked twice. A walk of ours follows its links, from one granted folder to
// another too, and finds the folder in which it ends. The operation then goes through
// an [os.Root] of that folder, so a link that appears in between cannot lead out of it.
//
// An error is a [*Denial], or matches a [uv.Errno].
package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/uvgo-dev/uvgo/uv"
)

// EmbeddedRoot is where Config.Embedded appears.
const EmbeddedRoot = "/embedded"

const (
	onWindows = runtime.GOOS == "windows"
	separator = string(filepath.Separator)
)

// A Config describes a [System].
type Config struct {
	Dir            string    // empty for the process's
	Embedded       fs.FS     // or nil
	Read, Write    []string  // folders, or "*" for all
	Stdin          io.Reader // or nil
	Stdout, Stderr io.Writer
}

// A Denial is the refusal of something that the host has not granted.
type Denial struct {
	Permission string // such as "FileSystemRead" or "Signals"
	Resource   string // a path or the like, or empty
}

func (d *Denial) Error() string { return "no permission " + d.Permission + " " + d.Resource }

// A System is the only way in which a binding may reach a file by its name. Work on
// another goroutine uses a [System.Snapshot].
type System struct {
	dir    string
	dirErr error // why there is no dir
	umask  int   // or -1, while the process's applies
	// ctx ends the calls that block or take long.
	ctx         context.Context
	embedded    fs.FS
	grants      *grants // nil if everything is granted
	descriptors *table
}

// New returns a System, which must be closed. Its calls give up when ctx ends.
func New(ctx context.Context, config Config) *System {
	s := &System{umask: -1, ctx: ctx, embedded: config.Embedded, grants: newGrants(config.Read, config.Write)}
	s.descriptors = newTable(config, s.grants == nil)
	if s.isEmbedded(config.Dir) {
		s.dir, _ = os.Getwd() // for its drive
		s.dir = s.Abs(config.Dir)
	} else {
		s.dir, s.dirErr = canonical(config.Dir)
	}
	return s
}

// Snapshot returns a System that keeps the present working directory and umask, gives
// up when ctx ends, and shares the rest. Any goroutine may use it.
func (s *System) Snapshot(ctx context.Context) *System {
	snapshot := *s
	snapshot.ctx = ctx
	return &snapshot
}

// Context returns the context that ends the System's calls.
func (s *System) Context() context.Context { return s.ctx }

// Close closes the files that scripts left open.
func (s *System) Close() { s.descriptors.close() }

// Getwd returns the working directory.
func (s *System) Getwd() (string, error) { return s.dir, failure("getwd", "", s.dirErr) }

// Chdir changes the working directory, to one that may be read.
func (s *System) Chdir(path string) error {
	resolved, err := s.Realpath(path)
	if err != nil {
		return err
	}
	status, err := s.Status(resolved, true)
	if err != nil {
		return err
	}
	if !status.IsDir() {
		return failure("chdir", path, uv.ENOTDIR)
	}
	if err := s.Access(resolved, uv.AccessExecute); err != nil {
		return err
	}
	s.dir, s.dirErr = resolved, nil
	return nil
}

// Umask returns the permissions that new files and folders do not get.
func (s *System) Umask() int {
	if s.umask < 0 {
		return processUmask()
	}
	return s.umask
}

// SetUmask replaces the process's umask, for this System alone.
func (s *System) SetUmask(mask int) { s.umask = mask & 0o777 }

// masked returns the mode with which to create a file, and the permissions that the
// process's umask will take from it although ours does not.
func (s *System) masked(mode uint32) (created, lost uint32) {
	if s.umask < 0 {
		return mode, 0
	}
	created = mode &^ uint32(s.umask)
	return created, created & uint32(processUmask())
}

// Abs resolves path against the working directory, by its text alone.
func (s *System) Abs(path string) string {
	volume := filepath.VolumeName(path)
	switch {
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case volume == "" && path != "" && os.IsPathSeparator(path[0]):
		return filepath.Clean(filepath.VolumeName(s.dir) + path)
	case volume != "" && !sameName(volume, filepath.VolumeName(s.dir)):
		return filepath.Join(volume+separator, path[len(volume):])
	}
	return filepath.Join(s.dir, path[len(volume):])
}

// Stat is [os.Stat].
func (s *System) Stat(path string) (fs.FileInfo, error) {
	status, err := s.Status(path, true)
	if err != nil {
		return nil, err
	}
	return &fileInfo{filepath.Base(path), status}, nil
}

// ReadFile is [os.ReadFile], for at most [MaxFileSize] bytes.
func (s *System) ReadFile(path string) ([]byte, error) {
	file, err := s.open(path, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer file.release()
	data, err := file.ReadAll(s.ctx, file.sizeAtOpen)
	return data, failure("read", path, err)
}

// Realpath returns the absolute path, with no symbolic link in it.
func (s *System) Realpath(path string) (resolved string, err error) {
	err = s.at("realpath", path, reading, true, func(p place) error {
		if _, err := p.status(true); err != nil {
			return err
		}
		resolved = p.path
		if s.grants == nil && p.embedded == nil {
			resolved, err = resolve(p.path, true, nil)
		}
		return err
	})
	return resolved, err
}

// failure gives an error the form that the package promises.
func failure(op, path string, err error) error {
	if err == nil {
		return nil
	}
	if denial, ok := errors.AsType[*Denial](err); ok {
		return denial
	}
	return &fs.PathError{Op: op, Path: path, Err: errnoOf(err)}
}

func errnoOf(err error) uv.Errno {
	if errno, ok := errors.AsType[uv.Errno](err); ok {
		return errno
	}
	if errno, ok := systemErrno(err); ok {
		return errno
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return uv.ENOENT
	case errors.Is(err, fs.ErrExist):
		return uv.EEXIST
	case errors.Is(err, fs.ErrPermission):
		return uv.EACCES
	case errors.Is(err, fs.ErrInvalid):
		return uv.EINVAL
	case errors.Is(err, fs.ErrClosed):
		return uv.EBADF
	case errors.Is(err, io.ErrClosedPipe):
		return uv.EPIPE
	}
	return uv.EIO
}
