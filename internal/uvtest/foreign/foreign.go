// Package foreign plays a C library that runs on a libuv loop, since a test
// file cannot import "C". It declares the little of libuv that it needs, and
// leaves the linking to package cbridge.
package foreign

/*
#include <stdint.h>
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

int uv_timer_init(void* loop, void* timer);
int uv_timer_start(void* timer, void (*fire)(void*), uint64_t timeout, uint64_t repeat);
void uv_close(void* handle, void (*closed)(void*));

typedef struct {
  void* uv[128];  // more room than any uv_timer_t needs
  uintptr_t callback;
} timer;

void foreignCallBack(uintptr_t callback);

static void call_back(uintptr_t callback) { foreignCallBack(callback); }

static void on_fire(void* t) { call_back(((timer*)t)->callback); }

static timer* start_timer(void* loop, uint64_t timeout, uintptr_t callback) {
  timer* t = calloc(1, sizeof *t);
  t->callback = callback;
  uv_timer_init(loop, t);
  uv_timer_start(t, on_fire, timeout, 0);
  return t;
}

static void close_timer(timer* t) { uv_close(t, free); }

static size_t heap_in_use(void) {
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
  struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
#else
  return 0;
#endif
}
*/
import "C"

import (
	"runtime/cgo"
	"time"
	"unsafe"

	_ "github.com/uvgo-dev/uvgo/internal/cbridge" // links libuv
)

// A Timer is a uv_timer_t that package uv knows nothing of.
type Timer struct {
	c        *C.timer
	callback cgo.Handle
}

// StartTimer starts a timer on a uv_loop_t, which calls f straight from C.
func StartTimer(loop unsafe.Pointer, timeout time.Duration, f func()) Timer {
	callback := cgo.NewHandle(f)
	return Timer{C.start_timer(loop, C.uint64_t(timeout.Milliseconds()), C.uintptr_t(callback)), callback}
}

// Close closes the timer, which the loop then frees.
func (t Timer) Close() {
	C.close_timer(t.c)
	t.callback.Delete()
}

// Call calls f through C, as a library does that calls back at once.
func Call(f func()) {
	callback := cgo.NewHandle(f)
	defer callback.Delete()
	C.call_back(C.uintptr_t(callback))
}

// HeapInUse returns the bytes that malloc has handed out, or zero where the C
// library does not say.
func HeapInUse() int { return int(C.heap_in_use()) }
