package cbridge

/*
#include "child.h"
*/
import "C"

import "runtime"

// MaxStdio is the most descriptors that a child can be given.
const MaxStdio = C.UVGO_MAX_STDIO

// The values of uv_process_flags.
const (
	ProcessSetUID   = C.UV_PROCESS_SETUID
	ProcessSetGID   = C.UV_PROCESS_SETGID
	ProcessDetached = C.UV_PROCESS_DETACHED
	ProcessHide     = C.UV_PROCESS_WINDOWS_HIDE
	ProcessVerbatim = C.UV_PROCESS_WINDOWS_VERBATIM_ARGUMENTS
)

// SpawnOptions is uv_process_options_t. No string may hold NUL.
type SpawnOptions struct {
	File      string
	Args, Env []string
	Dir       string
	Flags     uint
	UID, GID  uint32
}

func (o *SpawnOptions) native(pins *runtime.Pinner, stdioCount int) *C.uv_process_options_t {
	options := &C.uv_process_options_t{
		file: pinText(pins, o.File), args: pinList(pins, o.Args), env: pinList(pins, o.Env),
		flags: C.uint(o.Flags), stdio_count: C.int(stdioCount),
		uid: C.uv_uid_t(o.UID), gid: C.uv_gid_t(o.GID),
	}
	if o.Dir != "" {
		options.cwd = pinText(pins, o.Dir)
	}
	return options
}

func pinText(pins *runtime.Pinner, s string) *C.char {
	p := cBytes([]byte(s + "\x00"))
	pins.Pin(p)
	return p
}

// pinList makes an array of C strings that ends in NULL.
func pinList(pins *runtime.Pinner, texts []string) **C.char {
	list := make([]*C.char, len(texts)+1)
	for i, s := range texts {
		list[i] = pinText(pins, s)
	}
	pins.Pin(&list[0])
	return &list[0]
}
