package gojaloop

import (
	"errors"
	"io/fs"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/buffer"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/uv"
)

func (l *Loop) readFile(path string, done goja.Value) {
	complete(l, nodefs.ReadFile(l.rt, path), done, func(data []byte) goja.Value {
		return l.vm.ToValue(l.vm.NewArrayBuffer(data))
	})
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
