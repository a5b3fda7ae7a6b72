package nodefs

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// A File is an open file (FileHandle). It must be closed, and does not keep the
// loop alive. Its operations run in the order of their calls, so they need not be
// awaited one by one.
type File struct {
	rt     *nodeish.Runtime
	file   *uv.File
	closed *nodeish.Promise[nodeish.Void]
}

// Open opens a file as [os.OpenFile] does (fsPromises.open). If it is cancelled too
// late to stop that, the file is closed again.
func Open(rt *nodeish.Runtime, path string, flag int, perm fs.FileMode) *nodeish.Promise[*File] {
	discard := func(f *File) { _ = f.file.Close(nil) } // only a closing loop refuses, and closes it itself
	return request(rt, discard, func(done func(*File, error)) (uv.Request, error) {
		return uv.Open(rt.Loop(), path, flag, perm, func(file *uv.File, err error) {
			done(&File{rt: rt, file: file}, err)
		})
	})
}

// Adopt makes a File of a duplicate of file, such as one that [os.Root] opened.
// The two share a position, and each must be closed.
func Adopt(rt *nodeish.Runtime, file *os.File) (*File, error) {
	adopted, err := uv.AdoptFile(rt.Loop(), file)
	if err != nil {
		return nil, err
	}
	return &File{rt: rt, file: adopted}, nil
}

// Name returns the path by which the file was opened.
func (f *File) Name() string { return f.file.Name() }

// Handle returns the file underneath, as for [uv.StdioFile]. Do not close it.
func (f *File) Handle() *uv.File { return f.file }

// Read gives up to n bytes from the current position, or rejects with [io.EOF] at
// the end. A Read that is cancelled may still move the position.
func (f *File) Read(n int) *nodeish.Promise[[]byte] { return f.read(n, f.file.Read) }

// ReadAt gives the n bytes from offset on, or fewer if the file ends first, and
// leaves the position alone. It rejects with [io.EOF] if there are none.
func (f *File) ReadAt(n int, offset int64) *nodeish.Promise[[]byte] {
	return f.read(n, func(p []byte, done func(int, error)) (uv.Request, error) { return f.file.ReadAt(p, offset, done) })
}

// read makes its own buffer: a pool thread may fill it after the promise has been cancelled.
func (f *File) read(n int, start func([]byte, func(int, error)) (uv.Request, error)) *nodeish.Promise[[]byte] {
	return request(f.rt, nil, func(done func([]byte, error)) (uv.Request, error) {
		if n < 0 || n > uv.MaxBufferSize {
			return uv.Request{}, &fs.PathError{Op: "read", Path: f.Name(), Err: uv.EINVAL}
		}
		p := make([]byte, n)
		return start(p, func(got int, err error) {
			if got > 0 && errors.Is(err, io.EOF) {
				err = nil
			}
			done(p[:got], err)
		})
	})
}

// Write writes all of p at the current position. It does not keep p.
func (f *File) Write(p []byte) *nodeish.Promise[nodeish.Void] {
	return action(f.rt, func(done func(error)) (uv.Request, error) {
		return f.file.Write(p, func(_ int, err error) { done(err) })
	})
}

// WriteAt is like Write, but starts at offset and leaves the position alone. It
// rejects with [uv.EINVAL] on a file opened with O_APPEND.
func (f *File) WriteAt(p []byte, offset int64) *nodeish.Promise[nodeish.Void] {
	return action(f.rt, func(done func(error)) (uv.Request, error) {
		return f.file.WriteAt(p, offset, func(_ int, err error) { done(err) })
	})
}

// Stat describes the file.
func (f *File) Stat() *nodeish.Promise[fs.FileInfo] { return request(f.rt, nil, f.file.Stat) }

// Truncate cuts the file to size, or fills it up with zeros.
func (f *File) Truncate(size int64) *nodeish.Promise[nodeish.Void] {
	return action(f.rt, func(done func(error)) (uv.Request, error) { return f.file.Truncate(size, done) })
}

// Chmod is like the function [Chmod].
func (f *File) Chmod(mode fs.FileMode) *nodeish.Promise[nodeish.Void] {
	return action(f.rt, func(done func(error)) (uv.Request, error) { return f.file.Chmod(mode, done) })
}

// Chown is like the function [Chown].
func (f *File) Chown(uid, gid int) *nodeish.Promise[nodeish.Void] {
	return action(f.rt, func(done func(error)) (uv.Request, error) { return f.file.Chown(uid, gid, done) })
}

// Chtimes is like the function [Chtimes].
func (f *File) Chtimes(atime, mtime time.Time) *nodeish.Promise[nodeish.Void] {
	return action(f.rt, func(done func(error)) (uv.Request, error) { return f.file.Chtimes(atime, mtime, done) })
}

// Sync commits the file to storage.
func (f *File) Sync() *nodeish.Promise[nodeish.Void] { return action(f.rt, f.file.Sync) }

// Close closes the file once its earlier operations have finished; later ones
// reject with [fs.ErrClosed]. It ignores the context, so it is safe to defer. Every
// call returns the same promise.
func (f *File) Close() *nodeish.Promise[nodeish.Void] {
	if f.rt.Closed() {
		return nodeish.Rejected[nodeish.Void](f.rt, nodeish.ErrClosed)
	}
	if f.closed == nil {
		closed, resolve, reject := nodeish.NewPromise[nodeish.Void](f.rt)
		f.closed = closed
		closeFile(f.file, func(err error) {
			if err != nil {
				reject(err)
			} else {
				resolve(nodeish.Void{})
			}
		})
	}
	return f.closed
}
