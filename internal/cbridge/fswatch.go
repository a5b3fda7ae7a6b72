package cbridge

/*
#include "fswatch.h"
*/
import "C"

// The bits of a file event.
const (
	FileRenamed = C.UV_RENAME
	FileChanged = C.UV_CHANGE
)

// NewFSEvent is uv_fs_event_init.
func NewFSEvent(l *Loop, id ID) (Handle, int) {
	var h C.uintptr_t
	code := C.uvgo_fs_event_new(l.c, C.uintptr_t(id), &h)
	return Handle(h), int(code)
}

// StartFSEvent is uv_fs_event_start. A handle may be started only once.
func (h Handle) StartFSEvent(path string, recursive bool) int {
	return int(C.uvgo_fs_event_start(C.uintptr_t(h), cText(path), cBool(recursive)))
}

// FileEvent returns what an fs_event handle saw. The name may be empty.
func (e Event) FileEvent() (name string, events int) {
	change := (*C.uvgo_fs_change)(e.detail)
	return C.GoString(change.name), int(change.events)
}

// NewFSPoll is uv_fs_poll_init.
func NewFSPoll(l *Loop, id ID) (Handle, int) {
	l.StartPool()
	var h C.uintptr_t
	code := C.uvgo_fs_poll_new(l.c, C.uintptr_t(id), &h)
	return Handle(h), int(code)
}

// StartFSPoll is uv_fs_poll_start. A handle may be started only once.
func (h Handle) StartFSPoll(path string, milliseconds uint32) int {
	return int(C.uvgo_fs_poll_start(C.uintptr_t(h), cText(path), C.unsigned(milliseconds)))
}

// PolledStats returns what an fs_poll handle saw. One that is unknown is zero.
func (e Event) PolledStats() (previous, current Stat) {
	change := (*C.uvgo_fs_change)(e.detail)
	return goStat(change.previous), goStat(change.current)
}
