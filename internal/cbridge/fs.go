package cbridge

/*
#include "fs_system.h"
*/
import "C"

import (
	"iter"
	"runtime"
	"strings"
	"time"
)

// An FD is a uv_file. On Windows it belongs to the C runtime, and is no HANDLE.
type FD int

// A Dir is the address of a uv_dir_t.
type Dir uintptr

// The flags of a [Call].
const (
	OpenReadOnly  = C.UV_FS_O_RDONLY
	OpenWriteOnly = C.UV_FS_O_WRONLY
	OpenReadWrite = C.UV_FS_O_RDWR
	OpenAppend    = C.UV_FS_O_APPEND
	OpenCreate    = C.UV_FS_O_CREAT
	OpenExclusive = C.UV_FS_O_EXCL
	OpenSync      = C.UV_FS_O_SYNC
	OpenTruncate  = C.UV_FS_O_TRUNC

	CopyExclusive = C.UV_FS_COPYFILE_EXCL
	CopyClone     = C.UV_FS_COPYFILE_FICLONE
	CopyCloneOnly = C.UV_FS_COPYFILE_FICLONE_FORCE

	SymlinkDir      = C.UV_FS_SYMLINK_DIR
	SymlinkJunction = C.UV_FS_SYMLINK_JUNCTION

	KeepAtime = C.UVGO_KEEP_ATIME
	KeepMtime = C.UVGO_KEEP_MTIME
)

// AdoptFile makes an FD of a duplicate of a descriptor or HANDLE.
func AdoptFile(descriptor uintptr) (FD, int) {
	result := C.uvgo_fs_adopt(C.uintptr_t(descriptor))
	return FD(result), min(int(result), 0)
}

// Appends reports whether the file is known to be open for appending.
func (fd FD) Appends() bool { return C.uvgo_fs_appends(C.int(fd)) != 0 }

// A Stat is a uv_stat_t.
type Stat struct {
	Dev, Ino, Mode, Nlink, UID, GID, Rdev uint64
	Size, BlockSize, Blocks, Flags, Gen   uint64
	Atime, Mtime, Ctime, Birthtime        Timespec
}

// A Timespec is a uv_timespec_t.
type Timespec struct{ sec, nsec int64 }

// Time converts t.
func (t Timespec) Time() time.Time { return time.Unix(t.sec, t.nsec) }

func goTimespec(t C.uv_timespec_t) Timespec {
	sec := int64(t.tv_sec)
	if runtime.GOOS == "windows" {
		sec = int64(uint32(sec)) // only the low 32 bits are kept; see uvgo_seconds
	}
	return Timespec{sec, int64(t.tv_nsec)}
}

func goStat(s *C.uv_stat_t) Stat {
	return Stat{
		Dev: uint64(s.st_dev), Ino: uint64(s.st_ino), Mode: uint64(s.st_mode), Nlink: uint64(s.st_nlink),
		UID: uint64(s.st_uid), GID: uint64(s.st_gid), Rdev: uint64(s.st_rdev),
		Size: uint64(s.st_size), BlockSize: uint64(s.st_blksize), Blocks: uint64(s.st_blocks),
		Flags: uint64(s.st_flags), Gen: uint64(s.st_gen),
		Atime: goTimespec(s.st_atim), Mtime: goTimespec(s.st_mtim),
		Ctime: goTimespec(s.st_ctim), Birthtime: goTimespec(s.st_birthtim),
	}
}

// Stat returns the result of a stat operation.
func (j *Job) Stat() Stat { return goStat(&j.c.stat) }

// Statfs returns the first seven fields of a uv_statfs_t, in their order.
func (j *Job) Statfs() (fields [7]uint64) {
	for i, field := range j.c.statfs {
		fields[i] = uint64(field)
	}
	return fields
}

// Dir returns the result of [OpOpendir].
func (j *Job) Dir() Dir { return Dir(j.c.object) }

// direntModes gives the type bits of a Stat's Mode for each uv_dirent_type_t.
var direntModes = [...]uint64{
	C.UV_DIRENT_FIFO: 0o010000, C.UV_DIRENT_CHAR: 0o020000, C.UV_DIRENT_DIR: 0o040000, C.UV_DIRENT_BLOCK: 0o060000,
	C.UV_DIRENT_FILE: 0o100000, C.UV_DIRENT_LINK: 0o120000, C.UV_DIRENT_SOCKET: 0o140000,
}

// Entries yields the Count names that a directory operation found, each with
// the type bits of a Stat's Mode.
func (j *Job) Entries() iter.Seq2[string, uint64] {
	return func(yield func(string, uint64) bool) {
		for packed := string(j.Output()); packed != ""; {
			name, rest, _ := strings.Cut(packed[1:], "\x00")
			if !yield(name, direntModes[packed[0]]) {
				return
			}
			packed = rest
		}
	}
}
