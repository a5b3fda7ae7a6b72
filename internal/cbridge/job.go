package cbridge

/*
#cgo nocallback uvgo_reserve
#cgo nocallback uvgo_job_submit
#cgo nocallback uvgo_job_free
#include "job.h"
*/
import "C"

import (
	"runtime"
	"runtime/cgo"
	"unsafe"
)

// An Op says what a [Job] does. Most are the uv_fs call of the same name.
type Op uint8

// The operations.
const (
	OpOpen        Op = C.UVGO_OP_OPEN
	OpClose       Op = C.UVGO_OP_CLOSE
	OpRead        Op = C.UVGO_OP_READ     // at an offset, it goes on until the buffer is full
	OpWrite       Op = C.UVGO_OP_WRITE    // goes on until all is written
	OpReadFile    Op = C.UVGO_OP_READFILE // open, fstat, read at most Size bytes, close
	OpSendFile    Op = C.UVGO_OP_SENDFILE
	OpTrySendFile Op = C.UVGO_OP_TRYSENDFILE // from File to Socket, without waiting for room
	OpStat        Op = C.UVGO_OP_STAT
	OpLstat       Op = C.UVGO_OP_LSTAT
	OpFstat       Op = C.UVGO_OP_FSTAT
	OpStatfs      Op = C.UVGO_OP_STATFS
	OpUnlink      Op = C.UVGO_OP_UNLINK
	OpMkdir       Op = C.UVGO_OP_MKDIR
	OpMkdtemp     Op = C.UVGO_OP_MKDTEMP
	OpMkstemp     Op = C.UVGO_OP_MKSTEMP
	OpRmdir       Op = C.UVGO_OP_RMDIR
	OpScandir     Op = C.UVGO_OP_SCANDIR
	OpOpendir     Op = C.UVGO_OP_OPENDIR
	OpReaddir     Op = C.UVGO_OP_READDIR
	OpClosedir    Op = C.UVGO_OP_CLOSEDIR
	OpRename      Op = C.UVGO_OP_RENAME
	OpFsync       Op = C.UVGO_OP_FSYNC
	OpFdatasync   Op = C.UVGO_OP_FDATASYNC
	OpFtruncate   Op = C.UVGO_OP_FTRUNCATE
	OpCopyFile    Op = C.UVGO_OP_COPYFILE
	OpAccess      Op = C.UVGO_OP_ACCESS
	OpChmod       Op = C.UVGO_OP_CHMOD
	OpFchmod      Op = C.UVGO_OP_FCHMOD
	OpUtime       Op = C.UVGO_OP_UTIME
	OpFutime      Op = C.UVGO_OP_FUTIME
	OpLutime      Op = C.UVGO_OP_LUTIME
	OpLink        Op = C.UVGO_OP_LINK
	OpSymlink     Op = C.UVGO_OP_SYMLINK
	OpReadlink    Op = C.UVGO_OP_READLINK
	OpRealpath    Op = C.UVGO_OP_REALPATH
	OpChown       Op = C.UVGO_OP_CHOWN
	OpFchown      Op = C.UVGO_OP_FCHOWN
	OpLchown      Op = C.UVGO_OP_LCHOWN
	OpRandom      Op = C.UVGO_OP_RANDOM
	OpWork        Op = C.UVGO_OP_WORK
)

// A Call is an operation and its arguments. Each operation reads only the
// fields that its libuv function takes.
type Call struct {
	Op            Op
	Path, NewPath string
	File, Source  FD
	Dir           Dir
	Socket        Descriptor
	Flags, Mode   int
	UID, GID      int
	Offset        int64 // or CurrentPosition
	Size          int64
	Atime, Mtime  float64
	Bytes         []byte // copied by OpWrite; pinned and filled by OpRead and OpRandom
	Work          func() // runs on a new goroutine, while a pool thread waits
}

// CurrentPosition is the offset of a sequential read or write.
const CurrentPosition = -1

// A Job is one trip to the thread pool. The zero value is ready for Prepare,
// and so is a job after Reset, which keeps its C memory until Free.
type Job struct {
	c    *C.uvgo_job
	pins runtime.Pinner
	work cgo.Handle
}

// maxKeptBytes is the most buffer memory that a job keeps for its next use.
const maxKeptBytes = 32 << 10

// Prepare stores call in the job. Once the job's buffers have grown, it does so
// without entering C. Reset must follow, even if it fails.
func (j *Job) Prepare(call *Call) int {
	if j.c == nil {
		block := C.malloc(C.sizeof_uvgo_job)
		clear(unsafe.Slice((*byte)(block), C.sizeof_uvgo_job))
		j.c = (*C.uvgo_job)(block)
	}
	c := j.c
	c.op, c.file, c.source = C.int(call.Op), C.int(call.File), C.int(call.Source)
	c.flags, c.mode, c.uid, c.gid = C.int(call.Flags), C.int(call.Mode), C.int(call.UID), C.int(call.GID)
	c.offset, c.size = C.int64_t(call.Offset), C.int64_t(call.Size)
	c.atime, c.mtime = C.double(call.Atime), C.double(call.Mtime)
	c.object, c.count, c.out.size = C.uintptr_t(call.Dir), 0, 0

	switch call.Op {
	case OpWork:
		j.work = cgo.NewHandle(call.Work)
		c.object = C.uintptr_t(j.work)
	case OpRead, OpRandom:
		c.size = C.int64_t(len(call.Bytes))
		if len(call.Bytes) > 0 {
			j.pins.Pin(&call.Bytes[0])
			c.object = C.uintptr_t(uintptr(unsafe.Pointer(&call.Bytes[0])))
		}
	case OpTrySendFile:
		c.object = C.uintptr_t(call.Socket)
	case OpWrite:
		if !j.sizeInput(len(call.Bytes)) {
			return ENOMEM
		}
		copy(view(&c.in), call.Bytes)
	default:
		if !j.sizeInput(len(call.Path) + len(call.NewPath) + 2) {
			return ENOMEM
		}
		in := append(append(view(&c.in)[:0], call.Path...), 0)
		_ = append(append(in, call.NewPath...), 0)
	}
	return 0
}

func (j *Job) sizeInput(size int) bool {
	const least = 256
	in := &j.c.in
	if C.size_t(size) > in.capacity && C.uvgo_reserve(in, C.size_t(max(size, least))) < 0 {
		return false
	}
	in.size = C.size_t(size)
	return true
}

func view(b *C.uvgo_bytes) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(b.base)), b.size) }

func (j *Job) address() C.uintptr_t { return C.uintptr_t(uintptr(unsafe.Pointer(j.c))) }

// Submit is uv_queue_work. The job's status arrives as id's [EventDone].
func (j *Job) Submit(l *Loop, id ID) PoolRequest {
	l.StartPool()
	if j.work != 0 {
		expectWork()
	}
	C.uvgo_job_submit(l.c, j.address(), C.uintptr_t(id))
	return PoolRequest(j.address())
}

// Run does the job on the calling thread, and returns its status.
func (j *Job) Run() int { return int(C.uvgo_job_run(j.address())) }

// Count returns how many bytes were moved, even by a job that then failed.
func (j *Job) Count() int64 { return int64(j.c.count) }

// Output returns the path or the file contents that the job produced. It is C
// memory, valid until Reset.
func (j *Job) Output() []byte { return view(&j.c.out) }

// Unpin lets go of the Go values that the job was given. Its results stay.
func (j *Job) Unpin() {
	j.pins.Unpin()
	if j.work != 0 {
		j.work.Delete()
		j.work = 0
	}
}

// Reset readies a job that is not on the pool for another Prepare.
func (j *Job) Reset() {
	j.Unpin()
	if j.c.in.capacity+j.c.out.capacity > maxKeptBytes {
		j.Free()
	}
}

// Free is like Reset, and gives the C memory back.
func (j *Job) Free() {
	j.Unpin()
	if j.c != nil {
		C.uvgo_job_free(j.address())
		j.c = nil
	}
}
