package files

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/uvgo-dev/uvgo/uv"
)

// A table holds a runtime's open files, each at the index that scripts know it by.
type table struct {
	mutex  sync.Mutex
	files  []*File
	closed bool
}

// standardStreams counts the descriptors that are the host's. No other file gets their numbers.
const standardStreams = 3

func newTable(config Config, changeable bool) *table {
	in := config.Stdin
	if in == nil {
		in = strings.NewReader("")
	}
	files := []*File{
		{reader: in, readable: true},
		{writer: config.Stdout, writable: true},
		{writer: config.Stderr, writable: true},
	}
	for _, f := range files {
		f.borrowed, f.mayBlock, f.changeable = true, true, changeable
		if f.disk, _ = f.reader.(*os.File); f.writable {
			f.disk, _ = f.writer.(*os.File)
		}
		if status, err := f.Status(); err == nil {
			f.mayBlock = status.mayBlock()
		}
	}
	return &table{files: files}
}

func (t *table) add(file *File) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.closed {
		file.release()
		return 0, uv.ECANCELED
	}
	if free := slices.Index(t.files[standardStreams:], nil); free >= 0 {
		t.files[standardStreams+free] = file
		return standardStreams + free, nil
	}
	t.files = append(t.files, file)
	return len(t.files) - 1, nil
}

func (t *table) get(fd int, remove bool) (*File, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if fd < 0 || fd >= len(t.files) || t.files[fd] == nil {
		return nil, uv.EBADF
	}
	file := t.files[fd]
	if remove {
		t.files[fd] = nil
	}
	return file, nil
}

func (t *table) close() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, file := range t.files {
		if file != nil {
			file.release()
		}
	}
	t.files, t.closed = nil, true
}

// Descriptor returns the file that scripts know as fd. 0, 1 and 2 are those of Config.
func (s *System) Descriptor(fd int) (*File, error) { return s.descriptors.get(fd, false) }

// CloseDescriptor closes fd. The host's streams stay open for the host.
func (s *System) CloseDescriptor(fd int) error {
	file, err := s.descriptors.get(fd, true)
	if err != nil {
		return err
	}
	return file.Close()
}

// Open opens a file with the flags of package os or syscall, and returns its descriptor.
func (s *System) Open(path string, flag int, mode uint32) (int, error) {
	file, err := s.open(path, flag, mode)
	if err != nil {
		return 0, err
	}
	return s.descriptors.add(file)
}

// OpenDir returns a descriptor for [File.ReadDir].
func (s *System) OpenDir(path string) (int, error) {
	dir, err := s.openDir(path, reading)
	if err != nil {
		return 0, err
	}
	return s.descriptors.add(dir)
}

func (s *System) openDir(path string, need rights) (*File, error) {
	dir := &File{}
	err := s.at("opendir", path, need, true, func(p place) error {
		status, err := p.status(true)
		switch {
		case err != nil:
		case !status.IsDir():
			err = uv.ENOTDIR
		case p.embedded != nil:
			dir.embedded, err = openEmbedded(p, status)
		default:
			dir.disk, err = p.openFile(os.O_RDONLY|openNonblocking, 0)
		}
		return err
	})
	return dir, err
}

func (s *System) open(path string, flag int, mode uint32) (*File, error) {
	if fd, ok := standardNames[path]; ok {
		return s.Descriptor(fd)
	}
	access := flag & (os.O_WRONLY | os.O_RDWR)
	file := &File{readable: access != os.O_WRONLY, writable: access != os.O_RDONLY, appends: flag&os.O_APPEND != 0}
	var need rights
	if file.readable {
		need = reading
	}
	if file.writable || flag&(os.O_CREATE|os.O_TRUNC) != 0 {
		need |= writing
	}
	follow := flag&openNoFollow == 0 && flag&(os.O_CREATE|os.O_EXCL) != os.O_CREATE|os.O_EXCL
	mode, lost := s.masked(mode & 0o7777)
	var special place
	err := s.at("open", path, need, follow, func(p place) error {
		status, err := p.status(follow)
		file.changeable, file.sizeAtOpen = p.rights&writing != 0, int64(status.Size)
		switch {
		case err != nil && p.embedded != nil:
			return err
		case p.embedded != nil:
			file.embedded, err = openEmbedded(p, status)
			return err
		case err != nil && flag&os.O_CREATE != 0 && endsInSeparator(path):
			return uv.EISDIR
		case status.Type() == TypeLink && flag&os.O_EXCL == 0:
			return uv.ELOOP
		case err == nil && status.mayBlock():
			if special = p; p.root != nil {
				special.root, err = p.root.OpenRoot(".")
			}
			return err
		}
		created := err != nil
		// Should a FIFO have taken the file's place by now, this call still does not block.
		if file.disk, err = p.openFile(flag|openNonblocking, mode); err == nil && created && lost != 0 {
			_ = file.disk.Chmod(fileMode(mode)) // a file system without modes has no umask either
		}
		return err
	})
	if err != nil || special.path == "" {
		return file, err
	}
	// A FIFO's open waits for its other end, and must not hold up the grants meanwhile.
	file.mayBlock, file.waits = true, flag&openNonblocking == 0
	file.disk, err = unlessEnded(s.ctx, func() (*os.File, error) {
		defer special.release()
		return special.openFile(flag, mode)
	}, func(late *os.File) { _ = late.Close() })
	return file, failure("open", path, err)
}

// readSome is r.Read, but returns 0 only at the end, which is no error.
func readSome(r io.Reader, p []byte) (int, error) { return withoutEOF(io.ReadAtLeast(r, p, 1)) }

func withoutEOF(n int, err error) (int, error) {
	if errors.Is(err, io.EOF) {
		return n, nil
	}
	return n, err
}
