package uv

import (
	"io/fs"
	"math"
	"os"
	"time"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// A File is an open file on a loop (uv_file). It does not keep the loop alive,
// and must be closed, by its own Close or by the loop's. A copy, like a zero
// value, behaves as a closed file.
//
// A file's requests run in the order in which they were made, each after the last has
// finished; only ReadAt and [TCP.TrySendFile] may overlap. A read of a pipe that has no
// data therefore delays the file's other requests and occupies a pool thread: use a
// [Pipe] for that.
type File struct {
	descriptor
	appends bool
}

var (
	errNegativeOffset = refuse(EINVAL, "the offset is negative")
	errNegativeSize   = refuse(EINVAL, "the size is negative")
)

// Open opens a file as [os.OpenFile] does (uv_fs_open): flag is made of the
// os.O_ constants, and perm is the mode of a file that it creates.
func Open(loop *Loop, path string, flag int, perm fs.FileMode, done func(f *File, err error)) (Request, error) {
	flags, invalid := nativeOpenFlags(flag)
	if flag&os.O_WRONLY != 0 && flag&os.O_RDWR != 0 {
		invalid = refuse(EINVAL, "O_WRONLY and O_RDWR exclude each other")
	}
	var result outcome = fileOutcome(done)
	if flag&os.O_APPEND != 0 {
		result = appendingFileOutcome(done)
	}
	return loop.submit(&cbridge.Call{Op: cbridge.OpOpen, Path: path, Flags: flags, Mode: nativeMode(perm)}, result, invalid)
}

// CreateTemp makes a file that only its owner may use, named prefix and six
// random characters, and opens it for reading and writing (uv_fs_mkstemp).
// prefix includes the directory. [File.Name] gives the path.
func CreateTemp(loop *Loop, prefix string, done func(f *File, err error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpMkstemp, Path: prefix + tempSuffix}, fileOutcome(done), nil)
}

// AdoptFile makes a File of a duplicate of file's descriptor or handle
// (uv_open_osfhandle). The two share a position, and each must be closed.
func AdoptFile(loop *Loop, file *os.File) (*File, error) {
	if file == nil {
		return nil, opError("adopt file", "", refuse(EINVAL, "the file is nil"))
	}
	f := &File{}
	err := loop.checkAccepting()
	if err == nil {
		f.fd, err = duplicateFile(file)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "adopt", Path: file.Name(), Err: err}
	}
	f.appends = f.fd.Appends()
	f.init(loop, loop.core.Capture(), file.Name())
	return f, nil
}

func duplicateFile(file *os.File) (fd cbridge.FD, err error) {
	var code int
	raw, err := file.SyscallConn() // Fd would make the file blocking
	if err != nil || raw.Control(func(descriptor uintptr) { fd, code = cbridge.AdoptFile(descriptor) }) != nil {
		return 0, ErrClosed
	}
	return fd, errorOf(code)
}

// Name returns the path by which the file was opened. Any goroutine may call it.
func (f *File) Name() string { return f.name }

// Close closes the file once its earlier requests have finished (uv_fs_close).
// It cannot be cancelled, and done may be nil. Every later call, to Close too,
// fails with [ErrClosed].
func (f *File) Close(done func(error)) error { return f.close(cbridge.OpClose, done) }

// Read reads up to len(p) bytes from the current position (uv_fs_read). At the
// end of the file done gets 0 and [io.EOF]. A pool thread fills p, so leave it
// alone until done runs.
func (f *File) Read(p []byte, done func(n int, err error)) (Request, error) {
	call := cbridge.Call{Op: cbridge.OpRead, Bytes: p, Offset: cbridge.CurrentPosition}
	return f.submit(&call, readOutcome(done), checkBuffer(p))
}

// ReadAt is like Read, but starts at offset, leaves the position alone, and
// fills p: a shorter count comes with an error, such as [io.EOF].
func (f *File) ReadAt(p []byte, offset int64, done func(n int, err error)) (Request, error) {
	call := cbridge.Call{Op: cbridge.OpRead, Bytes: p, Offset: offset}
	return f.submit(&call, readOutcome(done), firstError(checkBuffer(p), checkRange(offset, int64(len(p)))))
}

// Write writes all of p at the current position (uv_fs_write): a shorter count
// comes with an error. It does not keep p, and done may be nil.
func (f *File) Write(p []byte, done func(n int, err error)) (Request, error) {
	call := cbridge.Call{Op: cbridge.OpWrite, Bytes: p, Offset: cbridge.CurrentPosition}
	return f.submit(&call, writeOutcome(done), checkBuffer(p))
}

// WriteAt is like Write, but starts at offset and leaves the position alone. It
// fails with [EINVAL] on a file opened with O_APPEND.
func (f *File) WriteAt(p []byte, offset int64, done func(n int, err error)) (Request, error) {
	invalid := firstError(checkBuffer(p), checkRange(offset, int64(len(p))))
	if f.appends {
		invalid = refuse(EINVAL, "a file opened with O_APPEND cannot be written at an offset")
	}
	return f.submit(&cbridge.Call{Op: cbridge.OpWrite, Bytes: p, Offset: offset}, writeOutcome(done), invalid)
}

// SendFile writes count bytes of source, from offset on, at f's current position
// (uv_fs_sendfile), or fewer if source ends first. It leaves source's position
// alone, and takes its turn among the requests of both files. done may be nil.
func (f *File) SendFile(source *File, offset, count int64, done func(n int64, err error)) (Request, error) {
	about := label{op: cbridge.OpSendFile, newPath: f.name}
	if source != nil {
		about.path = source.name
	}
	err := ErrClosed
	if f.open() {
		err = f.loop.checkSource(source)
	}
	if err == nil && source == f {
		err = refuse(EINVAL, "the source must be another file")
	}
	if err := firstError(err, checkRange(offset, 0), checkSize(count)); err != nil {
		return Request{}, about.fail(err)
	}
	call := cbridge.Call{Op: about.op, File: f.fd, Source: source.fd, Offset: offset, Size: min(count, math.MaxInt64-offset)}
	j, err := f.loop.newJob(&call, about, sendOutcome(done))
	if err != nil {
		return Request{}, err
	}
	j.awaited = 2
	f.own(j)
	f.enqueue(j, false)
	source.enqueue(j, false)
	return Request{f.loop, j.id}, nil
}

func (l *Loop) checkSource(source *File) error {
	switch {
	case source == nil:
		return refuse(EINVAL, "the source is nil")
	case source.loop != nil && source.loop != l:
		return refuse(EINVAL, "the source belongs to another loop")
	case !source.open():
		return ErrClosed
	}
	return nil
}

// Stat is like the function [Stat] (uv_fs_fstat).
func (f *File) Stat(done func(fi fs.FileInfo, err error)) (Request, error) {
	return f.submit(&cbridge.Call{Op: cbridge.OpFstat}, statOutcome(done), nil)
}

// Sync commits the file's contents and metadata to storage (uv_fs_fsync).
func (f *File) Sync(done func(error)) (Request, error) {
	return f.submit(&cbridge.Call{Op: cbridge.OpFsync}, errorOutcome(done), nil)
}

// SyncData is like Sync, but may leave out metadata that reading does not need
// (uv_fs_fdatasync).
func (f *File) SyncData(done func(error)) (Request, error) {
	return f.submit(&cbridge.Call{Op: cbridge.OpFdatasync}, errorOutcome(done), nil)
}

// Truncate cuts the file to size, or fills it up with zeros (uv_fs_ftruncate).
func (f *File) Truncate(size int64, done func(error)) (Request, error) {
	return f.submit(&cbridge.Call{Op: cbridge.OpFtruncate, Size: size}, errorOutcome(done), checkSize(size))
}

// Chmod is like the function [Chmod] (uv_fs_fchmod).
func (f *File) Chmod(mode fs.FileMode, done func(error)) (Request, error) {
	return f.submit(&cbridge.Call{Op: cbridge.OpFchmod, Mode: nativeMode(mode)}, errorOutcome(done), nil)
}

// Chown is like the function [Chown] (uv_fs_fchown).
func (f *File) Chown(uid, gid int, done func(error)) (Request, error) {
	return f.submit(&cbridge.Call{Op: cbridge.OpFchown, UID: uid, GID: gid}, errorOutcome(done), checkOwner(uid, gid))
}

// Chtimes is like the function [Chtimes] (uv_fs_futime).
func (f *File) Chtimes(atime, mtime time.Time, done func(error)) (Request, error) {
	call, invalid := timesCall(cbridge.OpFutime, "", atime, mtime)
	return f.submit(&call, errorOutcome(done), invalid)
}

func checkBuffer(p []byte) error {
	if len(p) > MaxBufferSize {
		return errTooLarge
	}
	return nil
}

func checkSize(size int64) error {
	if size < 0 {
		return errNegativeSize
	}
	return nil
}

func checkRange(offset, size int64) error {
	switch {
	case offset < 0:
		return errNegativeOffset
	case offset > math.MaxInt64-size:
		return refuse(EINVAL, "the range ends past the largest offset")
	}
	return nil
}
