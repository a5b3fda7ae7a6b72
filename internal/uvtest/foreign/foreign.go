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
  int fired;
} timer;

static void on_fire(void* t) { ((timer*)t)->fired++; }

static timer* start_timer(void* loop, uint64_t timeout) {
  timer* t = calloc(1, sizeof *t);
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
	"time"
	"unsafe"

	_ "github.com/uvgo-dev/uvgo/internal/cbridge" // links libuv
)

// A Timer is a uv_timer_t that package uv knows nothing of.
type Timer struct{ c *C.timer }

// StartTimer starts a timer on a uv_loop_t.
func StartTimer(loop unsafe.Pointer, timeout time.Duration) Timer {
	return Timer{C.start_timer(loop, C.uint64_t(timeout.Milliseconds()))}
}

// Fired reports whether the timer has fired.
func (t Timer) Fired() bool { return t.c.fired > 0 }

// Close closes the timer, which the loop then frees.
func (t Timer) Close() { C.close_timer(t.c) }

// HeapInUse returns the bytes that malloc has handed out, or zero where the C
// library does not say.
func HeapInUse() int { return int(C.heap_in_use()) }
