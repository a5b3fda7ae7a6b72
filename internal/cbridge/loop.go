package cbridge

/*
#cgo nocallback uvgo_loop_stop
#cgo nocallback uvgo_loop_alive
#cgo nocallback uvgo_loop_now
#cgo nocallback uvgo_loop_wake
#cgo nocallback uvgo_loop_set_held
#cgo nocallback uvgo_loop_set_later
#include "loop.h"
*/
import "C"

import (
	"runtime"
	"unsafe"
)

// ReadBufferSize is the most that one read can deliver.
const ReadBufferSize = 64 << 10

// A RunMode is a uv_run_mode.
type RunMode int

// The modes of [Loop.Run].
const (
	RunDefault RunMode = C.UV_RUN_DEFAULT
	RunOnce    RunMode = C.UV_RUN_ONCE
	RunNoWait  RunMode = C.UV_RUN_NOWAIT
)

// A Loop is a uv_loop_t with the helper handles that every loop has.
type Loop struct {
	c  C.uintptr_t
	id uintptr
	// ReadBuffer is where every stream of the loop reads. It is pinned Go
	// memory, so a caller that keeps it too long sees wrong bytes at worst.
	ReadBuffer []byte
	pins       runtime.Pinner
	vectors    []vector
	vectorPins runtime.Pinner
}

// NewLoop makes a loop that sends its events to receiver. The loop stays
// reachable until Free, because collecting a Pinner that is in use is fatal.
func NewLoop(receiver Receiver) (*Loop, int) {
	l := &Loop{ReadBuffer: make([]byte, ReadBufferSize)}
	l.id = addReceiver(receiver, l)
	l.pins.Pin(&l.ReadBuffer[0])
	var address C.uintptr_t
	if code := C.uvgo_loop_new(C.uintptr_t(l.id), cBytes(l.ReadBuffer), ReadBufferSize, &address); code < 0 {
		l.release()
		return nil, int(code)
	}
	l.c = address
	return l, 0
}

// Free closes the loop, whose handles must be closed or closing and whose
// requests must have ended. If it fails, nothing is freed.
func (l *Loop) Free() int {
	code := int(C.uvgo_loop_free(l.c))
	if code == 0 {
		l.release()
	}
	return code
}

func (l *Loop) release() {
	l.pins.Unpin()
	removeReceiver(l.id)
}

// Run is uv_run. It reports whether the loop is still alive.
func (l *Loop) Run(mode RunMode) bool { return C.uvgo_loop_run(l.c, C.int(mode)) != 0 }

// Enter delivers [EventEnter] from C, at the depth of any other callback.
func (l *Loop) Enter() { C.uvgo_loop_enter(l.c) }

// Stop is uv_stop.
func (l *Loop) Stop() { C.uvgo_loop_stop(l.c) }

// Alive is uv_loop_alive.
func (l *Loop) Alive() bool { return C.uvgo_loop_alive(l.c) != 0 }

// Now is uv_now.
func (l *Loop) Now() uint64 { return uint64(C.uvgo_loop_now(l.c)) }

// Wake asks for an [EventWake]. Any thread may call it, but not during or
// after Free.
func (l *Loop) Wake() { C.uvgo_loop_wake(l.c) }

// SetHeld says whether the loop should stay alive to wait for a Wake.
func (l *Loop) SetHeld(held bool) { C.uvgo_loop_set_held(l.c, cBool(held)) }

// SetLater turns [EventLater] on or off. While on, it is delivered before each
// poll, and the loop neither blocks nor dies.
func (l *Loop) SetLater(on bool) { C.uvgo_loop_set_later(l.c, cBool(on)) }

// cBytes passes p as char*. As void*, a slice of an array inside a struct with
// pointers would fail cgo's check.
func cBytes(p []byte) *C.char { return (*C.char)(unsafe.Pointer(unsafe.SliceData(p))) }
