package main

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"strings"
	"syscall"
	"time"

	"github.com/uvgo-dev/uvgo/uv"
)

const (
	maxHead   = 16 << 10
	chunkSize = 256 << 10
	patience  = 30 * time.Second // for the request, and then for each chunk
)

// An exchange answers one request and closes its connection.
type exchange struct {
	root  *os.Root
	conn  *uv.TCP
	timer *uv.Timer
	head  []byte
	file  *uv.File
	chunk []byte
	left  int64 // bytes of the file still to send
}

func serve(conn *uv.TCP, root *os.Root) {
	timer, err := uv.NewTimer(conn.Loop())
	if err != nil {
		conn.Close(nil)
		return
	}
	x := &exchange{root: root, conn: conn, timer: timer}
	x.check(errors.Join(timer.Start(patience, patience, x.close), conn.SetNoDelay(true), conn.ReadStart(x.readHead)))
}

// check ends the exchange if err is not nil, and reports whether it goes on.
func (x *exchange) check(err error) bool {
	if err != nil {
		x.close()
	}
	return err == nil
}

func (x *exchange) close() {
	x.timer.Close(nil)
	x.conn.Close(nil)
	if x.file != nil {
		_ = x.file.Close(nil) // it fails only the second time
	}
}

func (x *exchange) readHead(p []byte, err error) {
	if !x.check(err) {
		return
	}
	x.head = append(x.head, p[:min(len(p), maxHead-len(x.head))]...)
	switch {
	case bytes.Contains(x.head, []byte("\n\r\n")) || bytes.Contains(x.head, []byte("\n\n")):
		x.conn.ReadStop()
		x.route()
	case len(x.head) == maxHead:
		x.conn.ReadStop()
		x.refuse(http.StatusRequestHeaderFieldsTooLarge)
	}
}

func (x *exchange) route() {
	request, err := http.ReadRequest(bufio.NewReader(bytes.NewReader(x.head)))
	switch {
	case err != nil || strings.ContainsRune(request.URL.Path, 0):
		x.refuse(http.StatusBadRequest)
	case request.Method != http.MethodGet && request.Method != http.MethodHead:
		x.refuse(http.StatusMethodNotAllowed)
	default:
		name := strings.TrimPrefix(request.URL.Path, "/")
		if name == "" || strings.HasSuffix(name, "/") {
			name += "index.html"
		}
		x.open(name, request.Method == http.MethodGet)
	}
}

// open lets os.Root find the file, on the pool. Checking a path and then opening
// it would leave a moment in which a link could be swapped in.
func (x *exchange) open(name string, withBody bool) {
	var file *os.File
	var info fs.FileInfo
	_, err := uv.QueueWork(x.conn.Loop(), func() (err error) {
		// Without O_NONBLOCK, a FIFO would hold the thread until it had a writer.
		if file, err = x.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil {
			info, err = file.Stat()
		}
		return err
	}, func(err error) {
		defer file.Close()
		if err == nil && !info.Mode().IsRegular() {
			err = fs.ErrNotExist
		}
		if err == nil {
			x.file, err = uv.AdoptFile(x.conn.Loop(), file)
		}
		if err != nil {
			x.refuse(statusOf(err))
			return
		}
		if withBody {
			x.left, x.chunk = info.Size(), make([]byte, min(info.Size(), chunkSize))
		}
		x.respond(http.StatusOK, cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream"), info.Size())
	})
	x.check(err)
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return http.StatusNotFound
	case errors.Is(err, syscall.EMFILE):
		return http.StatusServiceUnavailable
	}
	return http.StatusForbidden
}

func (x *exchange) refuse(status int) { x.respond(status, "text/plain", 0) }

func (x *exchange) respond(status int, contentType string, length int64) {
	head := fmt.Appendf(nil, "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %d\r\nAllow: GET, HEAD\r\nConnection: close\r\n\r\n",
		status, http.StatusText(status), contentType, length)
	x.check(x.conn.Write(head, x.readChunk))
}

// readChunk runs when the last write has gone, so the client sets the pace.
func (x *exchange) readChunk(err error) {
	if !x.check(errors.Join(err, x.timer.Again())) {
		return
	}
	if x.left == 0 {
		// Closing with input unread would reset the connection and lose the end
		// of the response, so the client closes first.
		x.check(errors.Join(x.conn.Shutdown(nil), x.conn.ReadStart(func(_ []byte, err error) { x.check(err) })))
		return
	}
	_, err = x.file.Read(x.chunk[:min(x.left, chunkSize)], x.writeChunk)
	x.check(err)
}

func (x *exchange) writeChunk(n int, err error) {
	if x.check(err) {
		x.left -= int64(n)
		x.check(x.conn.Write(x.chunk[:n], x.readChunk))
	}
}
