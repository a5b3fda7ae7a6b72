package cbridge

/*
#cgo noescape uvgo_watcher_new
#cgo nocallback uvgo_watcher_new
#cgo nocallback uvgo_watcher_start
#cgo nocallback uvgo_watcher_stop
#cgo nocallback uvgo_async_send
#cgo nocallback uvgo_timer_start
#include "watcher.h"
*/
import "C"

// A WatcherType is a type of handle whose only event is [EventFired].
type WatcherType int

// The types of watcher.
const (
	Timer   WatcherType = C.UV_TIMER
	Idle    WatcherType = C.UV_IDLE
	Prepare WatcherType = C.UV_PREPARE
	Check   WatcherType = C.UV_CHECK
	Async   WatcherType = C.UV_ASYNC
)

// New is the type's init function.
func (t WatcherType) New(l *Loop, id ID) (Handle, int) {
	var h C.uintptr_t
	code := C.uvgo_watcher_new(l.c, C.int(t), C.uintptr_t(id), &h)
	return Handle(h), int(code)
}

// StartWatcher starts an idle, prepare or check handle.
func (h Handle) StartWatcher() { C.uvgo_watcher_start(C.uintptr_t(h)) }

// StopWatcher stops a timer, idle, prepare or check handle.
func (h Handle) StopWatcher() { C.uvgo_watcher_stop(C.uintptr_t(h)) }

// SendAsync is uv_async_send. Any thread may call it, but not during or after
// Close.
func (h Handle) SendAsync() { C.uvgo_async_send(C.uintptr_t(h)) }

// StartTimer is uv_timer_start, counting milliseconds from the present rather
// than from the loop's cached clock. It brings that clock up to date, or with
// keepClock leaves that until just before the next poll.
func (h Handle) StartTimer(timeout, repeat uint64, keepClock bool) {
	C.uvgo_timer_start(C.uintptr_t(h), C.uint64_t(timeout), C.uint64_t(repeat), cBool(keepClock))
}

// SetTimerRepeat is uv_timer_set_repeat.
func (h Handle) SetTimerRepeat(repeat uint64) {
	C.uvgo_timer_set_repeat(C.uintptr_t(h), C.uint64_t(repeat))
}

// TimerDueIn is uv_timer_get_due_in, from the present.
func (h Handle) TimerDueIn() uint64 { return uint64(C.uvgo_timer_due_in(C.uintptr_t(h))) }
