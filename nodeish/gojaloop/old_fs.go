package gojaloop

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/buffer"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/uv"
)

// readFile opens, measures, reads and closes in a turn each, as Node 20 does. Scripts
// count on it to lose against an immediate, which nodefs.ReadFile's one trip may not.
func (l *Loop) readFile(path string, done goja.Value) {
	read := nodeish.Async(l.rt, func() ([]byte, error) {
		file, err := nodefs.Open(l.rt, path, os.O_RDONLY, 0).Await()
		if err != nil {
			return nil, err
		}
		data, err := readAll(file)
		_, closeErr := file.Close().Await()
		return data, cmp.Or(err, closeErr)
	})
	complete(l, read, done, func(data []byte) goja.Value { return l.vm.ToValue(l.vm.NewArrayBuffer(data)) })
}

func readAll(file *nodefs.File) ([]byte, error) {
	const chunkSize = 512 << 10
	info, err := file.Stat().Await()
	if err != nil {
		return nil, err
	}
	size := info.Size() // 0 if unknown
	data := []byte{}
	for size == 0 || int64(len(data)) < size {
		if max(size, int64(len(data))) > uv.MaxBufferSize {
			return nil, uv.EFBIG
		}
		chunk, err := file.Read(int(min(cmp.Or(size, chunkSize), chunkSize))).Await()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		data = append(data, chunk...)
	}
	return data, nil
}

func (l *Loop) writeFile(path string, data goja.Value, appends bool, mode uint32, done goja.Value) {
	write := nodefs.WriteFile
	if appends {
		write = nodefs.AppendFile
	}
	written := write(l.rt, path, l.bytesOf(data), fs.FileMode(mode).Perm())
	complete(l, written, done, func(nodeish.Void) goja.Value { return goja.Undefined() })
}

func (l *Loop) stat(path string, done goja.Value) {
	complete(l, nodefs.Stat(l.rt, path), done, func(info fs.FileInfo) goja.Value {
		s := info.Sys().(*uv.FileStat)
		return l.vm.NewArray(s.Dev, s.Mode, s.Nlink, s.UID, s.GID, s.Rdev, s.BlockSize, s.Ino, info.Size(), s.Blocks,
			milliseconds(s.AccessTime), milliseconds(info.ModTime()), milliseconds(s.ChangeTime), milliseconds(s.BirthTime))
	})
}

func milliseconds(t time.Time) float64 { return float64(t.Unix())*1e3 + float64(t.Nanosecond())/1e6 }

// complete calls done with null and p's value, or with its failure: libuv's number,
// name and text in an array, or else a GoError.
func complete[T any](l *Loop, p *nodeish.Promise[T], done goja.Value, convert func(T) goja.Value) {
	p.OnSettled(func(value T, err error) {
		if err == nil {
			l.Call(done, goja.Null(), convert(value))
		} else if errno, ok := errors.AsType[uv.Errno](err); ok {
			l.Call(done, l.vm.NewArray(int(errno), errno.Name(), strings.TrimSuffix(errno.Error(), " ("+errno.Name()+")")))
		} else {
			l.Call(done, l.vm.NewGoError(err))
		}
	})
}

// bytesOf returns the bytes of a string or a Uint8Array.
func (l *Loop) bytesOf(data goja.Value) []byte {
	return buffer.DecodeBytes(l.vm, data, goja.Undefined())
}

func hasEncoding(name string) bool { return buffer.StringCodecByName(name) != nil }
