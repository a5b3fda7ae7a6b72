package main

import (
	"context"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"log"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/uv"
)

// quietTime is the least time between two log lines about a lack of descriptors.
const quietTime = 10 * time.Second

type directory struct {
	rt         *nodeish.Runtime
	root       *os.Root
	recent     recent
	quietUntil time.Time
}

// serve answers 503 if any step lacks a descriptor.
func (d *directory) serve(req *nodehttp.Request, res *nodehttp.Response) error {
	err := d.respond(req, res)
	lack := shortage(err)
	if lack == nil || res.HeadersSent() {
		return err
	}
	if now := d.rt.Now(); now.After(d.quietUntil) {
		d.quietUntil = now.Add(quietTime)
		log.Printf("answering 503: %v", lack)
	}
	return reply(res, http.StatusServiceUnavailable, nodehttp.Field{Name: "Retry-After", Value: "1"})
}

// shortage returns uv.EMFILE or uv.ENFILE if err is a lack of descriptors, and otherwise
// nil. Unlike the errors of package os, those print their code's name.
func shortage(err error) error {
	switch {
	case errors.Is(err, syscall.EMFILE):
		return uv.EMFILE
	case errors.Is(err, syscall.ENFILE):
		return uv.ENFILE
	}
	return nil
}

func (d *directory) respond(req *nodehttp.Request, res *nodehttp.Response) error {
	if req.Method != http.MethodGet && req.Method != http.MethodHead {
		return reply(res, http.StatusMethodNotAllowed, nodehttp.Field{Name: "Allow", Value: "GET, HEAD"})
	}
	target, err := url.ParseRequestURI(req.Target)
	if err != nil || strings.ContainsRune(target.Path, 0) {
		return reply(res, http.StatusBadRequest)
	}
	name := strings.TrimPrefix(target.Path, "/")
	if f := d.recent.find(name); f != nil {
		defer f.release()
		return f.send(req, res)
	}
	asDirectory := name == "" || strings.HasSuffix(name, "/")
	found, err := nodeish.Go(d.rt, func(context.Context) (entry, error) {
		if !asDirectory {
			return d.open(name)
		}
		if index, err := d.open(name + "index.html"); err == nil && index.info.IsDir() {
			_ = index.file.Close() // nothing was written
		} else if !errors.Is(err, fs.ErrNotExist) {
			return index, err
		}
		return d.open(name + ".")
	}).Await()
	if shortage(err) != nil {
		return err
	} else if err != nil {
		return reply(res, statusOf(err))
	}
	defer found.file.Close()
	switch {
	case !found.info.IsDir():
		adopted, err := nodefs.Adopt(d.rt, found.file)
		if err != nil {
			return err
		}
		f := &file{File: adopted, users: 1}
		defer f.release()
		if err := f.load(); err != nil {
			return err
		}
		d.recent.keep(name, f)
		return f.send(req, res)
	case !asDirectory:
		return reply(res, http.StatusMovedPermanently, nodehttp.Field{Name: "Location", Value: link(path.Base(name)) + "/"})
	}
	page, err := nodeish.Go(d.rt, func(context.Context) ([]byte, error) { return listing(found.file, target.Path) }).Await()
	if err != nil {
		return err
	}
	return errors.Join(res.SetHeader("Content-Type", "text/html; charset=utf-8"), res.Send(page))
}

func reply(res *nodehttp.Response, status int, header ...nodehttp.Field) error {
	return errors.Join(res.WriteHead(status, header), res.Send(nil))
}

// An entry is an open directory or regular file.
type entry struct {
	file *os.File
	info fs.FileInfo
}

// open opens a file or directory, and blocks, so it must not run on the loop. It lets
// os.Root find the file, because checking a path and then opening it would leave a
// moment in which a link could be swapped in.
func (d *directory) open(name string) (entry, error) {
	// Without O_NONBLOCK, a FIFO would hold the thread until it had a writer.
	file, err := d.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return entry{}, err
	}
	info, err := file.Stat()
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return entry{}, errors.Join(fs.ErrNotExist, file.Close())
	}
	return entry{file, info}, nil
}

func statusOf(err error) int {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG) {
		return http.StatusNotFound
	}
	return http.StatusForbidden // os.Root exports no error for a path that escapes
}

// link returns the relative URL of name. It begins with "./", so that a colon in the
// name cannot be taken for the end of a scheme.
func link(name string) string { return "./" + url.PathEscape(name) }

// listing returns a page that lists dir. It blocks, so it must not run on the loop.
func listing(dir *os.File, title string) ([]byte, error) {
	entries, err := dir.ReadDir(0)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	page := fmt.Appendf(nil, "<!doctype html>\n<title>%s</title>\n<h1>%[1]s</h1>\n<ul>\n", html.EscapeString(title))
	for _, e := range entries {
		slash := ""
		if e.IsDir() {
			slash = "/"
		}
		page = fmt.Appendf(page, "<li><a href=\"%s\">%s</a>\n", html.EscapeString(link(e.Name())+slash), html.EscapeString(e.Name()+slash))
	}
	return append(page, "</ul>\n"...), err
}
