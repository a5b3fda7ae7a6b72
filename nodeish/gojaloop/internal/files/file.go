package files

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/uvgo-dev/uvgo/uv"
)

// MaxFileSize is the most that is read at once, as in Node.
const MaxFileSize = math.MaxInt32

// A File is an open file, a folder, or one of the host's streams. Any goroutine may use
// it, but see [File.WritesOnLoop].
type File struct {
	// The first of these that is set serves.
	disk     *os.File
	embedded *embeddedFile
	reader   io.Reader
	writer   io.Writer

	readable, writable, appends bool
	changeable                  bool // its mode, owner and times may be set
	borrowed                    bool // the host closes it
	mayBlock                    bool
	waits                       bool // Go has made it non-blocking, unasked
	sizeAtOpen                  int64
	// exclusive guards the host's values, which need not be safe for concurrent use.
	exclusive sync.Mutex
}

// WritesOnLoop reports whether the file is one of the host's writers. The console uses
// those too, so only the loop may write to it.
func (f *File) WritesOnLoop() bool { return f.borrowed && f.writable }

// Disk returns the file as the system knows it, or nil. The File keeps it.
func (f *File) Disk() *os.File { return f.disk }

// Close closes the file, unless it is the host's.
func (f *File) Close() error {
	switch {
	case f.borrowed:
		return nil
	case f.disk != nil:
		return failure("close", "", f.disk.Close())
	}
	f.exclusive.Lock()
	defer f.exclusive.Unlock()
	return failure("close", "", f.embedded.Close())
}

// release closes a file when nobody is left to hear of a failure.
func (f *File) release() { _ = f.Close() }

// Read reads at position, or at the file's own if that is negative. It returns 0 at the
// end. If it blocks it gives up when ctx ends.
func (f *File) Read(ctx context.Context, p []byte, position int64) (n int, err error) {
	switch {
	case !f.readable:
		err = uv.EBADF
	case len(p) == 0:
	case f.mayBlock:
		own := make([]byte, min(len(p), 1<<20)) // a read that was given up may still end
		n, err = unlessEnded(ctx, func() (int, error) { return f.read(own, position) }, nil)
		copy(p, own[:n])
	default:
		n, err = f.read(p, position)
	}
	return n, failure("read", "", err)
}

func (f *File) read(p []byte, position int64) (int, error) {
	if f.disk != nil {
		return f.readDisk(p, position)
	}
	f.exclusive.Lock()
	defer f.exclusive.Unlock()
	if f.embedded != nil {
		return f.embedded.read(p, position)
	}
	if position >= 0 {
		return 0, uv.ESPIPE
	}
	return readSome(f.reader, p)
}

// ReadAll reads to the end, where it expects to be after size bytes. It fails with
// EFBIG beyond [MaxFileSize].
func (f *File) ReadAll(ctx context.Context, size int64) ([]byte, error) {
	const step = 16 << 20 // between two looks at ctx
	if size > MaxFileSize {
		return nil, uv.EFBIG
	}
	var full [][]byte
	total := 0
	for chunk := make([]byte, 0, size+512); ; {
		n, err := f.Read(ctx, chunk[len(chunk):min(cap(chunk), len(chunk)+step)], -1)
		chunk = chunk[:len(chunk)+n]
		switch total += n; {
		case err != nil:
			return nil, err
		case n == 0 && full == nil:
			return chunk, nil
		case n == 0:
			return slices.Concat(append(full, chunk)...), nil
		case total > MaxFileSize:
			return nil, uv.EFBIG
		case total > step && ctx.Err() != nil:
			return nil, uv.ECANCELED
		case len(chunk) == cap(chunk):
			full, chunk = append(full, chunk), make([]byte, 0, min(total, step))
		}
	}
}

// Write writes at position, or at the file's own if that is negative. It writes less
// than all only with an error. If it blocks it gives up when ctx ends, except in a writer
// of the host's that is no file, pipe or connection.
func (f *File) Write(ctx context.Context, p []byte, position int64) (n int, err error) {
	switch {
	case !f.writable:
		err = uv.EBADF
	case len(p) == 0:
	case f.disk == nil && position >= 0:
		err = uv.ESPIPE
	case f.disk == nil:
		n, err = f.writeToHost(ctx, p)
	case f.mayBlock:
		if position < 0 {
			n = f.writeIfReady(p)
		}
		if n < len(p) {
			rest, first := bytes.Clone(p[n:]), n
			n, err = unlessEnded(ctx, func() (int, error) { return f.writeDisk(rest, position) }, nil)
			n += first
		}
	default:
		n, err = f.writeDisk(p, position)
	}
	return n, failure("write", "", err)
}

// writeToHost calls an unknown writer on the caller's goroutine, since it may use the loop.
func (f *File) writeToHost(ctx context.Context, p []byte) (n int, err error) {
	switch f.writer.(type) {
	case *io.PipeWriter, net.Conn:
		own := bytes.Clone(p)
		n, err = unlessEnded(ctx, func() (int, error) { return f.writer.Write(own) }, nil)
	default:
		n, err = f.writer.Write(p)
	}
	if errors.Is(err, io.ErrClosedPipe) {
		err = uv.EPIPE
	}
	return n, err
}

// ReadDir returns up to count further entries of a folder, or all if count is negative.
func (f *File) ReadDir(count int) ([]Entry, error) {
	var dir fs.ReadDirFile
	if f.disk != nil && !f.borrowed {
		dir = f.disk
	} else if f.embedded != nil {
		dir, _ = f.embedded.File.(fs.ReadDirFile)
	}
	if dir == nil {
		return nil, uv.ENOTDIR
	}
	f.exclusive.Lock()
	defer f.exclusive.Unlock()
	found, err := dir.ReadDir(count)
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = entryOf(entry)
	}
	_, err = withoutEOF(0, err)
	return entries, failure("readdir", "", err)
}

// Status is fstat. A stream of the host's that is no file looks like a pipe.
func (f *File) Status() (Status, error) {
	switch {
	case f.disk != nil:
		status, err := statusOf(f.disk)
		return status, failure("fstat", "", err)
	case f.embedded != nil:
		return f.embedded.described, nil
	}
	never := time.Unix(0, 0)
	return Status{Mode: TypeFIFO | 0o600, Nlink: 1, BlockSize: 4096, Accessed: never, Modified: never, Changed: never, Born: never}, nil
}

// Sync is fsync.
func (f *File) Sync() error {
	if f.disk == nil {
		return uv.EINVAL
	}
	return failure("fsync", "", f.disk.Sync())
}

// Truncate is ftruncate.
func (f *File) Truncate(size int64) error {
	if !f.writable {
		return uv.EINVAL
	}
	return f.change(func() error { return f.disk.Truncate(size) })
}

// Chmod is fchmod.
func (f *File) Chmod(mode uint32) error {
	return f.change(func() error { return f.disk.Chmod(fileMode(mode)) })
}

// Chown is fchown. Windows has no such owners, and ignores it as Node does.
func (f *File) Chown(uid, gid int) error {
	return f.change(func() error {
		if onWindows {
			return nil
		}
		return f.disk.Chown(uid, gid)
	})
}

// SetTimes is futimes.
func (f *File) SetTimes(accessed, modified time.Time) error {
	return f.change(func() error { return setTimesOf(f.disk, accessed, modified) })
}

// change needs the right to write, since the system allows these calls on a file that
// was opened for reading.
func (f *File) change(apply func() error) error {
	switch {
	case f.embedded != nil:
		return uv.EROFS
	case f.disk == nil:
		return uv.EINVAL
	case !f.changeable:
		return writing.denial("")
	}
	return failure("change", "", apply())
}

// control calls f with the system's descriptor or handle.
func control(file *os.File, f func(uintptr) error) error {
	conn, err := file.SyscallConn()
	if err == nil && conn.Control(func(fd uintptr) { err = f(fd) }) != nil {
		return uv.EBADF
	}
	return err
}

// unlessEnded runs f, which may block for good, and stops waiting for it soon after ctx
// has ended. Should f succeed after that, discard gets its result.
func unlessEnded[T any](ctx context.Context, f func() (T, error), discard func(T)) (T, error) {
	// An exit listener runs after the end, and its output should still get through.
	const patience = 100 * time.Millisecond
	type result struct {
		value T
		err   error
	}
	results, abandoned := make(chan result), make(chan struct{})
	go func() {
		value, err := f()
		select {
		case results <- result{value, err}:
		case <-abandoned:
			if err == nil && discard != nil {
				discard(value)
			}
		}
	}()
	select {
	case r := <-results:
		return r.value, r.err
	case <-ctx.Done():
	}
	select {
	case r := <-results:
		return r.value, r.err
	case <-time.After(patience):
		close(abandoned)
		var none T
		return none, uv.ECANCELED
	}
}
