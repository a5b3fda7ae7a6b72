package main

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// sendFile leaves types, ranges and conditions to http.ServeContent. That expects
// to block, and here it awaits instead, so the loop serves others meanwhile.
func sendFile(req *nodehttp.Request, res *nodehttp.Response, file *nodefs.File, info fs.FileInfo) error {
	request := &http.Request{Method: req.Method, Header: http.Header{}}
	for _, f := range req.Header() {
		request.Header.Add(f.Name, f.Value)
	}
	// Several ranges would be read from another goroutine. They get the whole file.
	if strings.Contains(request.Header.Get("Range"), ",") {
		request.Header.Del("Range")
	}
	w := &responseWriter{WriteCloser: stream.AwaitWriter(res.Body()), res: res, header: http.Header{}}
	w.header.Set("ETag", fmt.Sprintf(`"%x-%x"`, info.ModTime().UnixNano(), info.Size()))
	http.ServeContent(w, request, info.Name(), info.ModTime(), io.NewSectionReader(fileReader{file}, 0, info.Size()))
	return cmp.Or(w.err, w.Close()) // which fails if the body fell short
}

type fileReader struct{ file *nodefs.File }

func (r fileReader) ReadAt(p []byte, offset int64) (int, error) {
	chunk, err := r.file.ReadAt(len(p), offset).Await()
	if err == nil && len(chunk) < len(p) {
		err = io.EOF
	}
	return copy(p, chunk), err
}

type responseWriter struct {
	io.WriteCloser
	res    *nodehttp.Response
	header http.Header
	err    error
}

func (w *responseWriter) Header() http.Header { return w.header }

func (w *responseWriter) WriteHeader(status int) {
	var header nodehttp.Header
	for name := range w.header {
		header.Add(name, w.header.Get(name))
	}
	w.err = w.res.WriteHead(status, header)
}
