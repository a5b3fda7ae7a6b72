package uv

import (
	"io/fs"
	"math"
	"runtime"
	"strings"
	"time"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// tempSuffix is what libuv replaces with random characters.
const tempSuffix = "XXXXXX"

var (
	errFileTooLarge = refuse(EFBIG, "the file is larger than 1 GiB; open it and read it in parts")
	errUnknownFlag  = refuse(EINVAL, "a flag is unknown")
)

// ReadFile reads a whole file in one trip to the pool, whatever size the file
// reports. data belongs to done. A file of more than [MaxBufferSize] bytes fails
// with [EFBIG].
func ReadFile(loop *Loop, path string, done func(data []byte, err error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpReadFile, Path: path, Size: MaxBufferSize}, bytesOutcome(done), nil)
}

// Unlink removes a file or link, but not a directory (uv_fs_unlink).
func Unlink(loop *Loop, path string, done func(error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpUnlink, Path: path}, errorOutcome(done), nil)
}

// Mkdir makes a directory, whose parent must exist (uv_fs_mkdir). Windows
// ignores perm.
func Mkdir(loop *Loop, path string, perm fs.FileMode, done func(error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpMkdir, Path: path, Mode: nativeMode(perm)}, errorOutcome(done), nil)
}

// MkdirTemp makes a directory that only its owner may use, named prefix and six
// random characters (uv_fs_mkdtemp). prefix includes the parent.
func MkdirTemp(loop *Loop, prefix string, done func(path string, err error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpMkdtemp, Path: prefix + tempSuffix}, pathOutcome(done), nil)
}

// Rmdir removes an empty directory (uv_fs_rmdir).
func Rmdir(loop *Loop, path string, done func(error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpRmdir, Path: path}, errorOutcome(done), nil)
}

// Rename moves oldPath to newPath, replacing a file that is there (uv_fs_rename).
func Rename(loop *Loop, oldPath, newPath string, done func(error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpRename, Path: oldPath, NewPath: newPath}, errorOutcome(done), nil)
}

// A CopyFlag changes what [CopyFile] does. Flags combine with |.
type CopyFlag uint8

const (
	// CopyExclusive fails with [EEXIST] instead of replacing a file.
	CopyExclusive CopyFlag = cbridge.CopyExclusive
	// CopyClone shares the source's blocks, where the file system can.
	CopyClone CopyFlag = cbridge.CopyClone
	// CopyCloneOnly is like CopyClone, but fails where it cannot.
	CopyCloneOnly CopyFlag = cbridge.CopyCloneOnly
)

// CopyFile copies a file's contents and permissions (uv_fs_copyfile). If it fails
// after opening target, it removes target.
func CopyFile(loop *Loop, source, target string, flags CopyFlag, done func(error)) (Request, error) {
	call := cbridge.Call{Op: cbridge.OpCopyFile, Path: source, NewPath: target, Flags: int(flags)}
	return loop.submit(&call, errorOutcome(done), checkFlags(flags, CopyExclusive|CopyClone|CopyCloneOnly))
}

// An AccessMode is what [Access] asks for. Modes combine with |.
type AccessMode uint8

// The access modes. Windows checks only AccessWrite, and treats the others as
// AccessExists.
const (
	AccessExists  AccessMode = 0
	AccessExecute AccessMode = 1
	AccessWrite   AccessMode = 2
	AccessRead    AccessMode = 4
)

// Access fails unless the process may use path in every way that mode names
// (uv_fs_access).
func Access(loop *Loop, path string, mode AccessMode, done func(error)) (Request, error) {
	call := cbridge.Call{Op: cbridge.OpAccess, Path: path, Mode: int(mode)}
	return loop.submit(&call, errorOutcome(done), checkFlags(mode, AccessRead|AccessWrite|AccessExecute))
}

// Chmod sets a file's permissions (uv_fs_chmod). Windows uses only the bit that
// lets the owner write.
func Chmod(loop *Loop, path string, mode fs.FileMode, done func(error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpChmod, Path: path, Mode: nativeMode(mode)}, errorOutcome(done), nil)
}

// Chown sets a file's owner and group, leaving alone one that is -1
// (uv_fs_chown). On Windows it does nothing.
func Chown(loop *Loop, path string, uid, gid int, done func(error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpChown, Path: path, UID: uid, GID: gid}, errorOutcome(done), checkOwner(uid, gid))
}

// Lchown is like [Chown], but changes a symbolic link itself (uv_fs_lchown).
func Lchown(loop *Loop, path string, uid, gid int, done func(error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpLchown, Path: path, UID: uid, GID: gid}, errorOutcome(done), checkOwner(uid, gid))
}

// Chtimes sets when a file was last read and changed (uv_fs_utime), to the
// microsecond, or on Windows to within two. A zero time keeps its present value.
func Chtimes(loop *Loop, path string, atime, mtime time.Time, done func(error)) (Request, error) {
	call, invalid := timesCall(cbridge.OpUtime, path, atime, mtime)
	return loop.submit(&call, errorOutcome(done), invalid)
}

// Lchtimes is like [Chtimes], but changes a symbolic link itself (uv_fs_lutime).
func Lchtimes(loop *Loop, path string, atime, mtime time.Time, done func(error)) (Request, error) {
	call, invalid := timesCall(cbridge.OpLutime, path, atime, mtime)
	return loop.submit(&call, errorOutcome(done), invalid)
}

// Link makes newPath a hard link to oldPath (uv_fs_link).
func Link(loop *Loop, oldPath, newPath string, done func(error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpLink, Path: oldPath, NewPath: newPath}, errorOutcome(done), nil)
}

// A SymlinkFlag tells Windows what kind of link [Symlink] makes. Zero is a link
// to a file. Other systems have one kind.
type SymlinkFlag uint8

const (
	// SymlinkDir makes a link to a directory.
	SymlinkDir SymlinkFlag = cbridge.SymlinkDir
	// SymlinkJunction makes a junction, which needs no privilege, to a directory
	// named by its absolute path.
	SymlinkJunction SymlinkFlag = cbridge.SymlinkJunction
)

// Symlink makes path a symbolic link to target (uv_fs_symlink).
func Symlink(loop *Loop, target, path string, flags SymlinkFlag, done func(error)) (Request, error) {
	call := cbridge.Call{Op: cbridge.OpSymlink, Path: target, NewPath: path, Flags: int(flags)}
	return loop.submit(&call, errorOutcome(done), checkFlags(flags, SymlinkDir|SymlinkJunction))
}

// Readlink finds the target of a symbolic link (uv_fs_readlink).
func Readlink(loop *Loop, path string, done func(target string, err error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpReadlink, Path: path}, pathOutcome(done), nil)
}

// Realpath finds the absolute path, free of links, of a file that exists
// (uv_fs_realpath).
func Realpath(loop *Loop, path string, done func(resolved string, err error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpRealpath, Path: path}, pathOutcome(done), nil)
}

func checkPath(path string) error {
	switch {
	case strings.IndexByte(path, 0) >= 0:
		return refuse(EINVAL, "the path holds a NUL byte")
	case runtime.GOOS == "windows" && strings.Contains(path, "\U0010FFFF"):
		return refuse(EINVAL, "libuv cannot convert U+10FFFF in a path") // libuv 1.47 to 1.51 would abort
	}
	return nil
}

func checkFlags[T ~uint8](flags, known T) error {
	if flags&^known != 0 {
		return errUnknownFlag
	}
	return nil
}

func checkOwner(uid, gid int) error {
	if min(uid, gid) < -1 || int64(max(uid, gid)) > math.MaxUint32 {
		return refuse(EINVAL, "a user or group ID is out of range")
	}
	return nil
}

func timesCall(op cbridge.Op, path string, atime, mtime time.Time) (cbridge.Call, error) {
	call := cbridge.Call{Op: op, Path: path, Atime: fileSeconds(atime), Mtime: fileSeconds(mtime)}
	if atime.IsZero() {
		call.Flags |= cbridge.KeepAtime
	}
	if mtime.IsZero() {
		call.Flags |= cbridge.KeepMtime
	}
	if min(atime.Year(), mtime.Year()) < 0 || max(atime.Year(), mtime.Year()) > 9999 {
		return call, refuse(EINVAL, "a time is outside the years 0 to 9999")
	}
	return call, nil
}

// fileSeconds converts t to the floating-point seconds that libuv takes. libuv rounds
// down to a microsecond, so the result errs slightly upward.
func fileSeconds(t time.Time) float64 {
	whole, fraction := float64(t.Unix()), float64(t.Nanosecond()/1000)/1e6
	if fraction == 0 {
		return whole
	}
	seconds := whole + fraction + 1e-9
	if seconds-whole < fraction+5e-10 {
		return math.Nextafter(seconds, math.Inf(1))
	}
	return seconds
}
