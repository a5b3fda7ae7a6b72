package main

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/uv"
)

// headSize is how much of a file is kept in memory.
const headSize = 32 << 10

// A file is an open regular file, which requests share.
type file struct {
	*nodefs.File
	info  fs.FileInfo
	stat  *uv.FileStat
	head  []byte
	plain *answer // to a request with no range or condition
	users int
}

func (f *file) load() (err error) {
	if f.info, err = f.Stat().Await(); err != nil {
		return err
	}
	if f.info.Size() > 0 {
		f.head, err = f.ReadAt(int(min(f.info.Size(), headSize)), 0).Await()
	}
	f.stat, f.plain = f.info.Sys().(*uv.FileStat), f.answer(http.MethodGet, nil)
	return err
}

func (f *file) release() {
	if f.users--; f.users == 0 {
		f.Close()
	}
}

func (f *file) send(req *nodehttp.Request, res *nodehttp.Response) error {
	a := f.plain
	if slices.ContainsFunc(req.Header(), isCondition) {
		a = f.answer(req.Method, req.Header())
	}
	if err := res.WriteHead(a.status, a.fields); err != nil {
		return err
	}
	switch {
	case a.status >= http.StatusMultipleChoices:
		return res.Send(a.Bytes())
	case a.end <= int64(len(f.head)):
		return res.Send(f.head[a.start:a.end])
	}
	_, err := res.SendFile(f.File, a.start, a.end-a.start).Await()
	return err
}

func isCondition(f nodehttp.Field) bool {
	return strings.EqualFold(f.Name, "Range") || len(f.Name) > 3 && strings.EqualFold(f.Name[:3], "If-")
}

// An answer records what http.ServeContent says to a HEAD request.
type answer struct {
	bytes.Buffer // the text of an error
	header       http.Header
	fields       nodehttp.Header
	status       int
	start, end   int64
}

func (a *answer) Header() http.Header    { return a.header }
func (a *answer) WriteHeader(status int) { a.status = status }

// answer has http.ServeContent decide the status and the fields: the content type, the
// conditions and the range, which plainRange simplifies first.
func (f *file) answer(method string, fields nodehttp.Header) *answer {
	request := &http.Request{Method: http.MethodHead, Header: http.Header{}}
	for _, name := range []string{"If-Match", "If-None-Match", "If-Modified-Since", "If-Unmodified-Since", "If-Range"} {
		request.Header.Set(name, strings.Join(fields.Values(name), ", "))
	}
	now, modified := time.Now(), f.info.ModTime()
	if modified.After(now) {
		modified = now
	}
	// Ignore the range if If-Range is a date and the file was changed in this very
	// second, since it could change again and keep that date.
	_, notDate := http.ParseTime(fields.Get("If-Range"))
	if method == http.MethodGet && (notDate != nil || modified.Unix() < now.Unix()) {
		request.Header.Set("Range", plainRange(strings.Join(fields.Values("Range"), ", "), f.info.Size()))
	}
	a := &answer{header: http.Header{}, end: f.info.Size()}
	a.header.Set("ETag", fmt.Sprintf(`"%x-%x"`, f.info.ModTime().UnixNano(), f.info.Size()))
	http.ServeContent(a, request, f.info.Name(), modified, io.NewSectionReader(bytes.NewReader(f.head), 0, a.end))
	if _, err := fmt.Sscanf(a.header.Get("Content-Range"), "bytes %d-%d", &a.start, &a.end); err == nil {
		a.end++
	}
	for name := range a.header {
		a.fields.Add(name, a.header.Get(name))
	}
	return a
}
