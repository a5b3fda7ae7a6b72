package nodefs

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

const separator = string(os.PathSeparator)

// ReadDir lists a directory, sorted by name (fs.readdir with withFileTypes). An
// entry's Info method blocks the loop; prefer [Lstat].
func ReadDir(rt *nodeish.Runtime, path string) *nodeish.Promise[[]fs.DirEntry] {
	return query(rt, path, uv.ReadDir)
}

// Mkdir makes a directory, whose parent must exist (fs.mkdir).
func Mkdir(rt *nodeish.Runtime, path string, perm fs.FileMode) *nodeish.Promise[nodeish.Void] {
	return action(rt, func(done func(error)) (uv.Request, error) {
		return uv.Mkdir(rt.Loop(), path, perm, done)
	})
}

// Rmdir removes an empty directory (fs.rmdir).
func Rmdir(rt *nodeish.Runtime, path string) *nodeish.Promise[nodeish.Void] {
	return action(rt, func(done func(error)) (uv.Request, error) {
		return uv.Rmdir(rt.Loop(), path, done)
	})
}

// MkdirTemp makes a directory named prefix and six random characters, and gives its
// path (fs.mkdtemp). prefix includes the parent. If it is cancelled too late to
// stop that, the directory is removed again.
func MkdirTemp(rt *nodeish.Runtime, prefix string) *nodeish.Promise[string] {
	discard := func(path string) { _, _ = uv.Rmdir(rt.Loop(), path, nil) } // the promise has its error already
	return request(rt, discard, func(done func(string, error)) (uv.Request, error) {
		return uv.MkdirTemp(rt.Loop(), prefix, done)
	})
}

// MkdirAll makes a directory and the parents that it lacks (fs.mkdir with
// recursive). It succeeds if the directory exists.
func MkdirAll(rt *nodeish.Runtime, path string, perm fs.FileMode) *nodeish.Promise[nodeish.Void] {
	return inSteps(rt, func() error { return mkdirAll(rt, path, perm) })
}

// inSteps runs f as an async function. If the context has ended, its cause replaces f's
// result. f forgives some errors by their codes, and could mistake a cause that is
// itself a file error for one of those.
func inSteps(rt *nodeish.Runtime, f func() error) *nodeish.Promise[nodeish.Void] {
	return nodeish.Spawn(rt, func() error {
		err := f()
		return cmp.Or(context.Cause(rt.Context()), err)
	})
}

func mkdirAll(rt *nodeish.Runtime, path string, perm fs.FileMode) error {
	_, err := Mkdir(rt, path, perm).Await()
	if parent, base := split(path); errors.Is(err, uv.ENOENT) && parent != "" && base != "" {
		if err := mkdirAll(rt, parent, perm); errors.Is(err, uv.EEXIST) { // Windows says ENOENT below a file
			return &fs.PathError{Op: "mkdir", Path: path, Err: uv.ENOTDIR}
		} else if err != nil {
			return err
		}
		_, err = Mkdir(rt, path, perm).Await()
	}
	if err == nil {
		return nil
	}
	// Systems refuse a directory that exists in several ways, such as EROFS.
	if info, statErr := Stat(rt, path).Await(); statErr == nil && info.IsDir() {
		return nil
	}
	return err
}

// split cuts off the last element. Cleaning the path instead would change what
// ".." means after a link.
func split(path string) (parent, base string) {
	return filepath.Split(strings.TrimRight(filepath.FromSlash(path), separator))
}

// RemoveAll removes path and everything in it (fs.rm with recursive and force). It
// succeeds if there is no such path, and removes links without following them. After
// a failure it removes what else it can, and rejects with the first. It refuses a
// root, and a path that ends in "." or "..", with [uv.EINVAL].
//
// Like Node's, it works with paths and not with open directories, so do not use it on a
// tree in which somebody untrusted can swap a directory for a link meanwhile.
func RemoveAll(rt *nodeish.Runtime, path string) *nodeish.Promise[nodeish.Void] {
	parent, base := split(path)
	if base == "" || base == "." || base == ".." {
		return nodeish.Rejected[nodeish.Void](rt, &fs.PathError{Op: "remove", Path: path, Err: uv.EINVAL})
	}
	return inSteps(rt, func() error { return removeAll(rt, parent+base) })
}

func removeAll(rt *nodeish.Runtime, path string) error {
	_, err := Unlink(rt, path).Await()
	if ignoreMissing(err) == nil {
		return nil
	}
	// Each system refuses a directory with an error of its own.
	if info, statErr := Lstat(rt, path).Await(); statErr != nil {
		return ignoreMissing(statErr)
	} else if !info.IsDir() {
		return err
	}
	entries, err := ReadDir(rt, path).Await()
	if err != nil {
		if _, rmdirErr := Rmdir(rt, path).Await(); rmdirErr == nil { // unreadable, but empty
			return nil
		}
		return ignoreMissing(err)
	}
	for _, entry := range entries {
		err = cmp.Or(err, removeAll(rt, path+separator+entry.Name()))
		if rt.Context().Err() != nil {
			break
		}
	}
	if err != nil {
		return err
	}
	_, err = Rmdir(rt, path).Await()
	return ignoreMissing(err)
}

func ignoreMissing(err error) error {
	if errors.Is(err, uv.ENOENT) {
		return nil
	}
	return err
}
