package cbridge

/*
#include "console_signal.h"
*/
import "C"

// WatchConsoleSignal is uv_signal_start. Until stop is called, id gets an
// [EventFired] that carries the signal. It does not keep the loop alive.
func WatchConsoleSignal(l *Loop, id ID, signal int) (stop func(), code int) {
	var watcher C.uintptr_t
	if code := C.uvgo_console_signal_start(l.c, C.uintptr_t(id), C.int(signal), &watcher); code < 0 {
		return nil, int(code)
	}
	return func() { C.uvgo_console_signal_stop(watcher) }, 0
}
