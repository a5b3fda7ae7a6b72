package uv

import (
	"io/fs"
	"path/filepath"
	"time"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// Stat describes the file at path, following links (uv_fs_stat). The result's
// Sys method returns a [*FileStat].
func Stat(loop *Loop, path string, done func(fi fs.FileInfo, err error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpStat, Path: path}, statOutcome(done), nil)
}

// Lstat is like [Stat], but describes a symbolic link itself (uv_fs_lstat).
func Lstat(loop *Loop, path string, done func(fi fs.FileInfo, err error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpLstat, Path: path}, statOutcome(done), nil)
}

// Statfs describes the file system that holds path (uv_fs_statfs).
func Statfs(loop *Loop, path string, done func(info FSInfo, err error)) (Request, error) {
	return loop.submit(&cbridge.Call{Op: cbridge.OpStatfs, Path: path}, statfsOutcome(done), nil)
}

// A FileStat holds what an [fs.FileInfo] has no method for (uv_stat_t). What the
// system does not record is zero.
type FileStat struct {
	Dev, Ino   uint64 // together they identify the file
	Mode       uint32 // type and permissions, in the bits that Unix uses
	Nlink      uint64
	UID, GID   int
	Rdev       uint64 // the device that a special file stands for
	BlockSize  int64  // the best size for a read or write
	Blocks     int64  // the space taken, in units of 512 bytes
	Flags, Gen uint64
	AccessTime time.Time
	ChangeTime time.Time // of the metadata
	BirthTime  time.Time // may be ChangeTime or the Unix epoch where it is unknown
}

// An FSInfo describes a file system (uv_statfs_t). What the system does not
// record is zero.
type FSInfo struct {
	Type               uint64
	BlockSize          uint64
	Blocks, FreeBlocks uint64
	AvailableBlocks    uint64 // free to a user without privileges
	Files, FreeFiles   uint64
}

type fileInfo struct {
	path string
	stat cbridge.Stat
}

func (fi *fileInfo) Name() string       { return filepath.Base(fi.path) }
func (fi *fileInfo) Size() int64        { return int64(fi.stat.Size) }
func (fi *fileInfo) Mode() fs.FileMode  { return fileMode(fi.stat.Mode) }
func (fi *fileInfo) ModTime() time.Time { return fi.stat.Mtime.Time() }
func (fi *fileInfo) IsDir() bool        { return fi.Mode().IsDir() }
func (fi *fileInfo) String() string     { return fs.FormatFileInfo(fi) }

func (fi *fileInfo) Sys() any {
	s := &fi.stat
	return &FileStat{
		Dev: s.Dev, Ino: s.Ino, Mode: uint32(s.Mode), Nlink: s.Nlink, UID: int(s.UID), GID: int(s.GID), Rdev: s.Rdev,
		BlockSize: int64(s.BlockSize), Blocks: int64(s.Blocks), Flags: s.Flags, Gen: s.Gen,
		AccessTime: s.Atime.Time(), ChangeTime: s.Ctime.Time(), BirthTime: s.Birthtime.Time(),
	}
}

// fileTypes is indexed by the top four bits of a Unix mode, which libuv uses on
// Windows too.
var fileTypes = [16]fs.FileMode{
	0: fs.ModeIrregular, 1: fs.ModeNamedPipe, 2: fs.ModeDevice | fs.ModeCharDevice, 4: fs.ModeDir,
	6: fs.ModeDevice, 10: fs.ModeSymlink, 12: fs.ModeSocket,
}

var specialModes = [...]struct {
	native uint64
	mode   fs.FileMode
}{{0o4000, fs.ModeSetuid}, {0o2000, fs.ModeSetgid}, {0o1000, fs.ModeSticky}}

func fileMode(native uint64) fs.FileMode {
	mode := fileTypes[native>>12&15] | fs.FileMode(native).Perm()
	for _, special := range specialModes {
		if native&special.native != 0 {
			mode |= special.mode
		}
	}
	return mode
}

func nativeMode(mode fs.FileMode) int {
	native := uint64(mode.Perm())
	for _, special := range specialModes {
		if mode&special.mode != 0 {
			native |= special.native
		}
	}
	return int(native)
}
