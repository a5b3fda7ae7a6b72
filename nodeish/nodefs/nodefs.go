// Package nodefs is Node's fs module: file operations that run on libuv's thread
// pool and return promises.
//
// Every failure rejects the promise. Errors are those of package uv, so they
// match [fs.ErrNotExist] and the like. When the current context ends, a promise
// rejects with its cause at once; work that the pool has begun still happens.
package nodefs

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// ReadFile reads a whole file of up to [uv.MaxBufferSize] bytes (fs.readFile).
func ReadFile(rt *nodeish.Runtime, path string) *nodeish.Promise[[]byte] {
	return request(rt, path, uv.ReadFile)
}

// Stat describes a file, following symbolic links (fs.stat).
func Stat(rt *nodeish.Runtime, path string) *nodeish.Promise[fs.FileInfo] {
	return request(rt, path, uv.Stat)
}

// request makes a promise of one pool request, whose result needs no disposal.
func request[T any](rt *nodeish.Runtime, path string, start func(*uv.Loop, string, func(T, error)) (uv.Request, error)) *nodeish.Promise[T] {
	op := nodeish.NewOperation[T](rt)
	if op.Pending() {
		req, err := start(rt.Loop(), path, func(value T, err error) { op.Settle(value, err) })
		if err != nil {
			var zero T
			op.Settle(zero, err)
		}
		op.OnCancel(func() { req.Cancel() })
	}
	return op.Promise()
}

// WriteFile replaces the contents of a file with data, and creates it with perm
// if need be (fs.writeFile). It does not keep data. Like [os.WriteFile] it is not
// atomic: a failure or cancellation can leave the file partly written.
func WriteFile(rt *nodeish.Runtime, path string, data []byte, perm fs.FileMode) *nodeish.Promise[nodeish.Void] {
	op := nodeish.NewOperation[nodeish.Void](rt)
	if op.Pending() {
		w := &fileWriter{op: op, rest: bytes.Clone(data)}
		req, err := uv.Open(rt.Loop(), path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, perm, w.opened)
		if err != nil {
			w.finish(err)
		}
		op.OnCancel(func() { req.Cancel() })
	}
	return op.Promise()
}

// writeChunk bounds how long one write holds a pool thread after a cancellation.
const writeChunk = 4 << 20

type fileWriter struct {
	op   *nodeish.Operation[nodeish.Void]
	file *uv.File
	rest []byte
}

func (w *fileWriter) opened(file *uv.File, err error) {
	if err != nil {
		w.finish(err)
		return
	}
	w.file = file
	w.wrote(0, nil)
}

func (w *fileWriter) wrote(n int, err error) {
	w.rest = w.rest[n:]
	if err == nil && len(w.rest) > 0 && w.op.Pending() {
		if _, err = w.file.Write(w.rest[:min(len(w.rest), writeChunk)], w.wrote); err == nil {
			return
		}
	}
	closed := func(closeErr error) { w.finish(cmp.Or(err, closeErr)) }
	if refusal := w.file.Close(closed); refusal != nil {
		closed(refusal)
	}
}

func (w *fileWriter) finish(err error) { w.op.Settle(nodeish.Void{}, err) }
