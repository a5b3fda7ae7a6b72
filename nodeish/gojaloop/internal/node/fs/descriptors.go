package fs

import (
	"math"
	"math/big"
	"sync"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/files"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

func descriptorAt(a host.Args, i int) int { return int(a.Int(i, -1, math.MaxInt32)) }

// positionAt takes a number or a bigint. -1 stands for the file's own position.
func positionAt(a host.Args, i int) int64 {
	if goja.IsBigInt(a.Value(i)) {
		return a.Value(i).Export().(*big.Int).Int64()
	}
	return a.Int(i, -1, 1<<53)
}

// fileWork is work on the file whose descriptor is argument 1.
type fileWork func(*files.System, *files.File) (result, error)

// onFile finds the file at once, so that the work is not led to another that gets its number.
func (b *binding) onFile(prepare func(host.Args) fileWork) operation {
	return func(a host.Args) work {
		file, err := b.Files.Descriptor(descriptorAt(a, 1))
		if err != nil {
			return func(*files.System) (result, error) { return nil, err }
		}
		perform := prepare(a)
		return func(s *files.System) (result, error) { return perform(s, file) }
	}
}

func (b *binding) descriptorOperations() map[string]operation {
	return map[string]operation{
		"open": func(a host.Args) work {
			path, flag, mode := pathAt(a, 1), openFlag(int(a.Int(2, math.MinInt32, math.MaxInt32))), modeAt(a, 3)
			return func(s *files.System) (result, error) {
				fd, err := s.Open(path, flag, mode)
				return b.plain(fd), err
			}
		},
		"opendir": func(a host.Args) work {
			path := pathAt(a, 1)
			return func(s *files.System) (result, error) {
				fd, err := s.OpenDir(path)
				return b.plain(fd), err
			}
		},
		"close": func(a host.Args) work {
			fd := descriptorAt(a, 1)
			return func(s *files.System) (result, error) { return nil, s.CloseDescriptor(fd) }
		},
		"read":  b.onFile(b.read),
		"write": b.onFile(b.write),
		"readAll": b.onFile(func(a host.Args) fileWork {
			size := a.Int(2, 0, files.MaxFileSize)
			return func(s *files.System, f *files.File) (result, error) {
				data, err := f.ReadAll(s.Context(), size)
				return func() goja.Value { return b.ArrayBuffer(data) }, err
			}
		}),
		"readEntries": b.onFile(func(a host.Args) fileWork {
			count, raw := int(a.Int(2, 1, math.MaxInt32)), a.Bool(3)
			return func(_ *files.System, f *files.File) (result, error) {
				entries, err := f.ReadDir(count)
				return b.entries(entries, raw), err
			}
		}),
		"fstat": b.onFile(func(a host.Args) fileWork {
			bigint := a.Bool(2)
			return func(_ *files.System, f *files.File) (result, error) {
				status, err := f.Status()
				return b.status(status, bigint), err
			}
		}),
		"fsync": b.onFile(func(host.Args) fileWork {
			return func(_ *files.System, f *files.File) (result, error) { return nil, f.Sync() }
		}),
		"ftruncate": b.onFile(func(a host.Args) fileWork {
			size := a.Int(2, 0, 1<<53)
			return func(_ *files.System, f *files.File) (result, error) { return nil, f.Truncate(size) }
		}),
		"fchmod": b.onFile(func(a host.Args) fileWork {
			mode := modeAt(a, 2)
			return func(_ *files.System, f *files.File) (result, error) { return nil, f.Chmod(mode) }
		}),
		"fchown": b.onFile(func(a host.Args) fileWork {
			uid, gid := idAt(a, 2), idAt(a, 3)
			return func(_ *files.System, f *files.File) (result, error) { return nil, f.Chown(uid, gid) }
		}),
		"futime": b.onFile(func(a host.Args) fileWork {
			accessed, modified := timeAt(a, 2), timeAt(a, 3)
			return func(_ *files.System, f *files.File) (result, error) { return nil, f.SetTimes(accessed, modified) }
		}),
	}
}

// chunkSize is that of a stream's reads.
const chunkSize = 64 << 10

var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// borrow returns memory for work off the loop, which must not use the script's.
func borrow(size int) (p []byte, giveBack func()) {
	if size > chunkSize || size < chunkSize/16 {
		return make([]byte, size), func() {}
	}
	chunk := chunks.Get().(*[chunkSize]byte)
	return chunk[:size], func() { chunks.Put(chunk) }
}

// spanAt returns the part of a Uint8Array that the next two arguments, offset and length, name.
func spanAt(a host.Args, i int) []byte {
	p := a.Bytes(i)
	p = p[a.Int(i+1, 0, int64(len(p))):]
	return p[:a.Int(i+2, 0, int64(len(p)))]
}

func (b *binding) read(a host.Args) fileWork {
	target, position, offLoop := spanAt(a, 2), positionAt(a, 5), a.Has(0)
	return func(s *files.System, f *files.File) (result, error) {
		if !offLoop {
			n, err := f.Read(s.Context(), target, position)
			return b.plain(n), err
		}
		own, giveBack := borrow(len(target))
		n, err := f.Read(s.Context(), own, position)
		return func() goja.Value {
			defer giveBack()
			return b.VM.ToValue(copy(target, own[:n]))
		}, err
	}
}

func (b *binding) write(a host.Args) fileWork {
	data, position, giveBack := spanAt(a, 2), positionAt(a, 5), func() {}
	perform := func(s *files.System, f *files.File) (result, error) {
		defer giveBack()
		n, err := f.Write(s.Context(), data, position)
		if n > 0 { // the next write meets the error again
			err = nil
		}
		return b.plain(n), err
	}
	if !a.Has(0) {
		return perform
	}
	if file, err := b.Files.Descriptor(descriptorAt(a, 1)); err == nil && file.WritesOnLoop() {
		r, err := perform(b.Files, file)
		return func(*files.System, *files.File) (result, error) { return r, err }
	}
	original := data
	data, giveBack = borrow(len(original))
	copy(data, original)
	return perform
}
