package nodefs

import (
	"io/fs"
	"os"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// Lstat is like [Stat], but describes a symbolic link itself (fs.lstat).
func Lstat(rt *nodeish.Runtime, path string) *nodeish.Promise[fs.FileInfo] {
	return query(rt, path, uv.Lstat)
}

// Statfs describes the file system that holds path (fs.statfs).
func Statfs(rt *nodeish.Runtime, path string) *nodeish.Promise[uv.FSInfo] {
	return query(rt, path, uv.Statfs)
}

// Access rejects unless the process may use path in every way that mode names (fs.access).
func Access(rt *nodeish.Runtime, path string, mode uv.AccessMode) *nodeish.Promise[nodeish.Void] {
	return action(rt, func(done func(error)) (uv.Request, error) {
		return uv.Access(rt.Loop(), path, mode, done)
	})
}

// Chmod sets a file's permissions (fs.chmod). Windows uses only the bit that lets
// the owner write.
func Chmod(rt *nodeish.Runtime, path string, mode fs.FileMode) *nodeish.Promise[nodeish.Void] {
	return action(rt, func(done func(error)) (uv.Request, error) {
		return uv.Chmod(rt.Loop(), path, mode, done)
	})
}

// Chown sets a file's owner and group, leaving alone one that is -1 (fs.chown).
// On Windows it does nothing.
func Chown(rt *nodeish.Runtime, path string, uid, gid int) *nodeish.Promise[nodeish.Void] {
	return action(rt, func(done func(error)) (uv.Request, error) {
		return uv.Chown(rt.Loop(), path, uid, gid, done)
	})
}

// Chtimes sets when a file was last read and changed (fs.utimes). A zero time keeps
// its present value.
func Chtimes(rt *nodeish.Runtime, path string, atime, mtime time.Time) *nodeish.Promise[nodeish.Void] {
	return action(rt, func(done func(error)) (uv.Request, error) {
		return uv.Chtimes(rt.Loop(), path, atime, mtime, done)
	})
}

// Rename moves oldPath to newPath, replacing a file that is there (fs.rename).
func Rename(rt *nodeish.Runtime, oldPath, newPath string) *nodeish.Promise[nodeish.Void] {
	return action(rt, func(done func(error)) (uv.Request, error) {
		return uv.Rename(rt.Loop(), oldPath, newPath, done)
	})
}

// CopyFile copies a file's contents and permissions (fs.copyFile). It replaces
// target, unless flags has [uv.CopyExclusive], and removes it if the copy fails part
// of the way. A directory is refused with [uv.EISDIR].
func CopyFile(rt *nodeish.Runtime, source, target string, flags uv.CopyFlag) *nodeish.Promise[nodeish.Void] {
	return nodeish.Spawn(rt, func() error {
		// libuv would find this out only once it had emptied the target.
		if info, err := Stat(rt, source).Await(); err == nil && info.IsDir() {
			return &os.LinkError{Op: "copy", Old: source, New: target, Err: uv.EISDIR}
		}
		_, err := action(rt, func(done func(error)) (uv.Request, error) {
			return uv.CopyFile(rt.Loop(), source, target, flags, done)
		}).Await()
		return err
	})
}

// Unlink removes a file or link, but not a directory (fs.unlink).
func Unlink(rt *nodeish.Runtime, path string) *nodeish.Promise[nodeish.Void] {
	return action(rt, func(done func(error)) (uv.Request, error) {
		return uv.Unlink(rt.Loop(), path, done)
	})
}

// Link makes newPath a hard link to oldPath (fs.link).
func Link(rt *nodeish.Runtime, oldPath, newPath string) *nodeish.Promise[nodeish.Void] {
	return action(rt, func(done func(error)) (uv.Request, error) {
		return uv.Link(rt.Loop(), oldPath, newPath, done)
	})
}

// Symlink makes path a symbolic link to target (fs.symlink). Only Windows reads
// flags, and needs them for a link to a directory.
func Symlink(rt *nodeish.Runtime, target, path string, flags uv.SymlinkFlag) *nodeish.Promise[nodeish.Void] {
	return action(rt, func(done func(error)) (uv.Request, error) {
		return uv.Symlink(rt.Loop(), target, path, flags, done)
	})
}

// Readlink finds the target of a symbolic link (fs.readlink).
func Readlink(rt *nodeish.Runtime, path string) *nodeish.Promise[string] {
	return query(rt, path, uv.Readlink)
}

// Realpath finds the absolute path, free of links, of a file that exists (fs.realpath).
func Realpath(rt *nodeish.Runtime, path string) *nodeish.Promise[string] {
	return query(rt, path, uv.Realpath)
}
