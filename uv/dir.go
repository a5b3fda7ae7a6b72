package uv

import (
	"io/fs"
	"os"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// ReadDir lists a directory, sorted by name and without "." and ".."
// (uv_fs_scandir). An entry's Info method asks the system and blocks, as in
// package os; on a loop, prefer [Lstat].
func ReadDir(loop *Loop, path string, done func(entries []fs.DirEntry, err error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpScandir, Path: path}, entriesOutcome(done), nil)
}

// A Dir is a directory that is open for listing a part at a time (uv_dir_t). Like
// a [File], it must be closed, and its requests run one after another.
type Dir struct{ descriptor }

// OpenDir opens a directory (uv_fs_opendir).
func OpenDir(loop *Loop, path string, done func(d *Dir, err error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpOpendir, Path: path}, dirOutcome(done), nil)
}

// Name returns the path by which the directory was opened. Any goroutine may
// call it.
func (d *Dir) Name() string { return d.name }

// Read lists the next n entries, or as many as are left, in the system's order
// (uv_fs_readdir). When none are left, done gets [io.EOF].
func (d *Dir) Read(n int, done func(entries []fs.DirEntry, err error)) (Request, error) {
	var invalid error
	if n < 1 {
		invalid = refuse(EINVAL, "at least one entry must be asked for")
	}
	return d.submit(&cbridge.Call{Op: cbridge.OpReaddir, Path: d.name, Size: int64(n)}, entriesOutcome(done), invalid)
}

// Close is like [File.Close] (uv_fs_closedir).
func (d *Dir) Close(done func(error)) error { return d.close(cbridge.OpClosedir, done) }

type dirEntry struct {
	dir, name string
	kind      fs.FileMode
}

func (e *dirEntry) Name() string      { return e.name }
func (e *dirEntry) IsDir() bool       { return e.kind.IsDir() }
func (e *dirEntry) Type() fs.FileMode { return e.kind }
func (e *dirEntry) String() string    { return fs.FormatDirEntry(e) }

func (e *dirEntry) Info() (fs.FileInfo, error) {
	path := e.dir + string(os.PathSeparator) + e.name // Join would resolve ".." across a link
	var lstat cbridge.Job
	defer lstat.Free()
	code := lstat.Prepare(&cbridge.Call{Op: cbridge.OpLstat, Path: path})
	if code == 0 {
		code = lstat.Run()
	}
	if code < 0 {
		return nil, label{op: cbridge.OpLstat, path: path}.fail(Errno(code))
	}
	return &fileInfo{path, lstat.Stat()}, nil
}
