package nodefs

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

// streamFile is the file under a stream, which may still be opening.
type streamFile struct {
	owner    stream.Stream
	file     *File // nil until it is open
	keepOpen bool
	opening  bool
	waiting  func() // runs once opening has ended
	onOpen   nodeish.Event[nodeish.Void]
}

// open begins to open the file. Like a socket, a stream ignores the end of the context,
// and is stopped with Destroy.
func (s *streamFile) open(path string, flag int, perm fs.FileMode) {
	rt := s.owner.Runtime()
	_, err := uv.Open(rt.Loop(), path, flag, perm, func(file *uv.File, err error) {
		s.opening = false
		if err != nil {
			s.owner.Destroy(err)
		} else {
			s.file = &File{rt: rt, file: file}
		}
		if s.waiting != nil {
			rt.NextTick(s.waiting)
		}
		if err == nil {
			s.onOpen.Emit(nodeish.Void{})
		}
	})
	if s.opening = err == nil; err != nil {
		s.owner.Destroy(err)
	}
}

// use calls f with the open file, unless the stream is destroyed first.
func (s *streamFile) use(f func(*uv.File) (uv.Request, error)) {
	if s.opening {
		s.waiting = func() { s.use(f) }
	} else if !s.owner.Destroyed() {
		if _, err := f(s.file.file); err != nil {
			s.owner.Destroy(err)
		}
	}
}

func (s *streamFile) destroy(err error, done func(error)) {
	s.waiting = nil
	switch {
	case s.opening:
		s.waiting = func() { s.destroy(err, done) }
	case s.file == nil || s.keepOpen:
		done(nil)
	default:
		s.close(done)
	}
}

func (s *streamFile) close(done func(error)) {
	s.file.Close().OnSettled(func(_ nodeish.Void, err error) { done(err) })
}

// ReadOptions say what a [ReadStream] reads. The zero value reads the whole file.
type ReadOptions struct {
	// Offset is the first byte to read.
	Offset int64
	// Length, if positive, is the most bytes to read.
	Length int64
	// HighWaterMark is also the size of a chunk. Below 1 it is [stream.DefaultHighWaterMark].
	HighWaterMark int
	// KeepOpen keeps [File.ReadStream] from closing the file (autoClose: false).
	KeepOpen bool
}

// A ReadStream reads a file, and closes it at the end or when it is destroyed.
type ReadStream struct {
	stream.Readable
	source     streamFile
	options    ReadOptions
	positional bool
	buffer     []byte
	bytesRead  int64
}

// NewReadStream opens a file and reads it (fs.createReadStream). A failure to open
// is the stream's error.
func NewReadStream(rt *nodeish.Runtime, path string, options ReadOptions) *ReadStream {
	s := newReadStream(rt, path, streamFile{}, options)
	s.positional = options.Offset > 0 // a FIFO has no positions
	if !s.Destroyed() {
		s.source.open(path, os.O_RDONLY, 0)
	}
	return s
}

// ReadStream reads the file as a stream. With an Offset or a Length it leaves the
// file's position alone; with neither it reads on from there.
func (f *File) ReadStream(options ReadOptions) *ReadStream {
	s := newReadStream(f.rt, f.Name(), streamFile{file: f, keepOpen: options.KeepOpen}, options)
	s.positional = options.Offset > 0 || options.Length > 0
	return s
}

func newReadStream(rt *nodeish.Runtime, path string, source streamFile, options ReadOptions) *ReadStream {
	if options.HighWaterMark < 1 {
		options.HighWaterMark = stream.DefaultHighWaterMark
	}
	s := &ReadStream{source: source, options: options}
	s.Readable, _ = stream.NewReadable(rt, stream.Config{Read: s.fill, Destroy: s.source.destroy, HighWaterMark: options.HighWaterMark})
	s.source.owner = s
	if options.Offset < 0 || options.Length < 0 {
		s.Destroy(&fs.PathError{Op: "read a negative range of", Path: path, Err: uv.EINVAL})
	}
	return s
}

func (s *ReadStream) fill(feed *stream.Feed) {
	size := int64(min(s.options.HighWaterMark, uv.MaxBufferSize))
	if s.options.Length > 0 {
		size = min(size, s.options.Length-s.bytesRead)
	}
	if size == 0 {
		feed.End()
		return
	}
	if s.buffer == nil {
		s.buffer = make([]byte, size)
	}
	done := func(n int, err error) {
		if n > 0 {
			feed.Push(s.take(n)) // if an error came with these bytes, the next read meets it again
		} else if errors.Is(err, io.EOF) {
			feed.End()
		} else {
			feed.Fail(err)
		}
	}
	s.source.use(func(file *uv.File) (uv.Request, error) {
		if s.positional {
			return file.ReadAt(s.buffer[:size], s.options.Offset+s.bytesRead, done)
		}
		return file.Read(s.buffer[:size], done)
	})
}

// take returns the n bytes that were just read. It copies a short chunk, which would
// otherwise keep a whole buffer alive.
func (s *ReadStream) take(n int) []byte {
	s.bytesRead += int64(n)
	chunk := s.buffer[:n]
	if n < len(s.buffer)/2 {
		return bytes.Clone(chunk)
	}
	s.buffer = nil
	return chunk
}

// OnOpen calls f once [NewReadStream] has opened the file.
func (s *ReadStream) OnOpen(f func()) (remove func()) {
	return s.source.onOpen.Notify(s.Runtime(), f)
}

// BytesRead returns how many bytes have been read from the file.
func (s *ReadStream) BytesRead() int64 { return s.bytesRead }

// WriteOptions say how a [WriteStream] writes. The zero value replaces the file.
type WriteOptions struct {
	// Flag is as for [Open], to which O_WRONLY is added. Zero means O_CREATE|O_TRUNC.
	Flag int
	// Perm is the mode of a new file. Zero means 0o666, less the umask.
	Perm fs.FileMode
	// Offset, if positive, is where writing starts. It does not go with O_APPEND.
	Offset int64
	// Sync commits the file to storage before the finish event (flush).
	Sync bool
	// HighWaterMark is in bytes. Below 1 it is [stream.DefaultHighWaterMark].
	HighWaterMark int
	// KeepOpen keeps [File.WriteStream] from closing the file (autoClose: false).
	KeepOpen bool
}

// A WriteStream writes a file, and closes it after End or when it is destroyed.
type WriteStream struct {
	stream.Writable
	target       streamFile
	byPath       bool
	syncs        bool
	offset       int64
	bytesWritten int64
}

// NewWriteStream opens a file and writes it (fs.createWriteStream). Writes may
// begin at once. A failure to open is the stream's error. The file is closed
// before the finish event.
func NewWriteStream(rt *nodeish.Runtime, path string, options WriteOptions) *WriteStream {
	s := newWriteStream(rt, path, streamFile{}, options)
	flag := cmp.Or(options.Flag, os.O_CREATE|os.O_TRUNC)
	if flag&os.O_RDWR == 0 {
		flag |= os.O_WRONLY
	}
	if !s.Destroyed() {
		s.target.open(path, flag, cmp.Or(options.Perm, 0o666))
	}
	return s
}

// WriteStream writes the file as a stream, from its position unless there is an
// Offset. Flag and Perm are not used.
func (f *File) WriteStream(options WriteOptions) *WriteStream {
	return newWriteStream(f.rt, f.Name(), streamFile{file: f, keepOpen: options.KeepOpen}, options)
}

func newWriteStream(rt *nodeish.Runtime, path string, target streamFile, options WriteOptions) *WriteStream {
	s := &WriteStream{target: target, offset: options.Offset, syncs: options.Sync, byPath: target.file == nil}
	s.Writable = stream.NewWritable(rt, stream.Config{
		Write: s.write, Final: s.final, Destroy: s.target.destroy, HighWaterMark: options.HighWaterMark,
	})
	s.target.owner = s
	if options.Offset < 0 {
		s.Destroy(&fs.PathError{Op: "write at a negative offset of", Path: path, Err: uv.EINVAL})
	}
	return s
}

func (s *WriteStream) write(p []byte, done func(error)) {
	wrote := func(n int, err error) {
		s.bytesWritten += int64(n)
		if err == nil && n < len(p) {
			s.write(p[n:], done)
		} else {
			done(err)
		}
	}
	s.target.use(func(file *uv.File) (uv.Request, error) {
		part := p[:min(len(p), writeChunk)]
		if s.offset > 0 {
			return file.WriteAt(part, s.offset+s.bytesWritten, wrote)
		}
		return file.Write(part, wrote)
	})
}

// final runs before the finish event. It syncs the file if that was asked for, and
// closes it if the stream opened it. stream.Pipe settles at the finish event, and its
// caller must hear if closing fails, and may want to execute the file at once.
func (s *WriteStream) final(done func(error)) {
	synced := func(err error) {
		if err == nil && s.byPath {
			s.target.close(done)
		} else {
			done(err)
		}
	}
	s.target.use(func(file *uv.File) (uv.Request, error) {
		if s.syncs {
			return file.Sync(synced)
		}
		synced(nil)
		return uv.Request{}, nil
	})
}

// OnOpen calls f once [NewWriteStream] has opened the file.
func (s *WriteStream) OnOpen(f func()) (remove func()) {
	return s.target.onOpen.Notify(s.Runtime(), f)
}

// BytesWritten returns how many bytes have been written to the file.
func (s *WriteStream) BytesWritten() int64 { return s.bytesWritten }
