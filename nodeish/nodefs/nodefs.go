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
	return query(rt, path, uv.ReadFile)
}

// Stat describes a file, following symbolic links (fs.stat).
func Stat(rt *nodeish.Runtime, path string) *nodeish.Promise[fs.FileInfo] {
	return query(rt, path, uv.Stat)
}

// WriteFile replaces the contents of a file with data, and creates it with perm
// if need be (fs.writeFile). It does not keep data. Like [os.WriteFile] it is not
// atomic: a failure or cancellation can leave the file partly written.
func WriteFile(rt *nodeish.Runtime, path string, data []byte, perm fs.FileMode) *nodeish.Promise[nodeish.Void] {
	return writeFile(rt, path, os.O_TRUNC, data, perm)
}

// AppendFile is like [WriteFile], but adds data to the end (fs.appendFile). Calls that
// overlap may append in any order. To keep the order, use a [WriteStream].
func AppendFile(rt *nodeish.Runtime, path string, data []byte, perm fs.FileMode) *nodeish.Promise[nodeish.Void] {
	return writeFile(rt, path, os.O_APPEND, data, perm)
}

func writeFile(rt *nodeish.Runtime, path string, flag int, data []byte, perm fs.FileMode) *nodeish.Promise[nodeish.Void] {
	op := nodeish.NewOperation[nodeish.Void](rt)
	if op.Pending() {
		w := &fileWriter{op: op, rest: bytes.Clone(data)}
		req, err := uv.Open(rt.Loop(), path, os.O_WRONLY|os.O_CREATE|flag, perm, w.opened)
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
	closeFile(w.file, func(closeErr error) { w.finish(cmp.Or(err, closeErr)) })
}

func (w *fileWriter) finish(err error) { w.op.Settle(nodeish.Void{}, err) }
