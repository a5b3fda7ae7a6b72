package cbridge

/*
#include "child.h"
#include "sigchld.h"
*/
import "C"

import (
	"runtime"
	"syscall"
	"unsafe"
)

// MaxStdio is the most descriptors that a child can be given.
const MaxStdio = C.UVGO_MAX_STDIO

// SIGCHLDIgnored is the code of a spawn whose exit could never be seen.
const SIGCHLDIgnored = C.UVGO_SIGCHLD_IGNORED

// The values of uv_process_flags.
const (
	ProcessSetUID   = C.UV_PROCESS_SETUID
	ProcessSetGID   = C.UV_PROCESS_SETGID
	ProcessDetached = C.UV_PROCESS_DETACHED
	ProcessHide     = C.UV_PROCESS_WINDOWS_HIDE
	ProcessVerbatim = C.UV_PROCESS_WINDOWS_VERBATIM_ARGUMENTS
)

// A ChildStdio is one of a child's descriptors. The zero value is none.
type ChildStdio struct{ c C.uvgo_stdio }

// CreatedStdio connects the child to pipe, which must be new.
func CreatedStdio(pipe Handle, childReads, childWrites bool) ChildStdio {
	flags := C.UV_CREATE_PIPE | cBool(childReads)*C.UV_READABLE_PIPE | cBool(childWrites)*C.UV_WRITABLE_PIPE
	return ChildStdio{C.uvgo_stdio{flags: flags, source: C.uintptr_t(pipe)}}
}

// InheritedStdio gives the child a duplicate of d.
func InheritedStdio(d Descriptor) ChildStdio {
	return ChildStdio{C.uvgo_stdio{flags: C.UV_INHERIT_FD, source: C.uintptr_t(d)}}
}

// SpawnOptions is uv_process_options_t. No string may hold NUL.
type SpawnOptions struct {
	File      string
	Args, Env []string
	Dir       string
	Stdio     []ChildStdio
	Flags     uint
	UID, GID  uint32
}

// Spawn is uv_spawn, and returns the process id or an error code. The handle's
// [EventFired] carries the exit code, or the fatal signal negated.
func Spawn(l *Loop, id ID, o *SpawnOptions) (Handle, int) {
	var pins runtime.Pinner
	defer pins.Unpin()
	text := func(s string) *C.char {
		p := cBytes([]byte(s + "\x00"))
		pins.Pin(p)
		return p
	}
	list := func(texts []string) **C.char {
		out := make([]*C.char, len(texts)+1)
		for i, s := range texts {
			out[i] = text(s)
		}
		pins.Pin(&out[0])
		return &out[0]
	}
	options := C.uv_process_options_t{
		file: text(o.File), args: list(o.Args), env: list(o.Env),
		flags: C.uint(o.Flags), stdio_count: C.int(len(o.Stdio)),
		uid: C.uv_uid_t(o.UID), gid: C.uv_gid_t(o.GID),
	}
	if o.Dir != "" {
		options.cwd = text(o.Dir)
	}

	// Without the lock, a child could inherit what is being made for another.
	syscall.ForkLock.Lock()
	defer syscall.ForkLock.Unlock()
	var h C.uintptr_t
	code := C.uvgo_spawn(l.c, C.uintptr_t(id), &options, (*C.uvgo_stdio)(unsafe.Pointer(unsafe.SliceData(o.Stdio))), &h)
	return Handle(h), int(code)
}

// Kill is uv_process_kill.
func (h Handle) Kill(signal int) int { return int(C.uvgo_process_kill(C.uintptr_t(h), C.int(signal))) }

// Reaped reports whether the child's id may already be a stranger's.
func (h Handle) Reaped() bool { return C.uvgo_process_reaped(C.uintptr_t(h)) != 0 }
