// What every shim shares: the loop, and the way back into Go.
#ifndef UVGO_H
#define UVGO_H

#if !__has_include(<uv.h>)
#error "uvgo cannot find libuv's uv.h: run ./build.sh in uvgo's checkout, or install libuv (apt install libuv1-dev, brew install libuv)"
#endif

// This header is compiled over a hundred times in a build. Most of windows.h,
// and the vector intrinsics that it brings, would make that five times slower.
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#ifndef __clang__
#define _X86INTRIN_H_INCLUDED
#endif
#endif

#include <stdint.h>
#include <stdlib.h>
#include <uv.h>

#if UV_VERSION_HEX < 0x012c02
#error "uvgo needs libuv 1.44.2 or later: upgrade libuv, or run ./build.sh in uvgo's checkout with LIBUV_SRC naming a newer release"
#endif

// Why C is calling Go. event.go describes each kind.
enum {
  UVGO_ENTER,
  UVGO_WAKE,
  UVGO_LATER,
  UVGO_PREPARE,
  UVGO_CHECK,
  UVGO_FOREIGN,
  UVGO_READABLE,
  UVGO_CLOSED,
  UVGO_DONE,
  UVGO_FIRED,
  UVGO_READ,
  UVGO_CONNECTION
};

typedef struct uvgo_readable uvgo_readable;
typedef struct uvgo_exit_watch uvgo_exit_watch;

typedef struct {
  uv_loop_t uv;  // first, so that a uv_loop_t* is also a uvgo_loop*
  uintptr_t id;
  uv_async_t wake;      // lets other goroutines interrupt the poll
  uv_idle_t later;      // runs completions that needed no waiting
  uv_prepare_t upkeep;  // updates a stale clock before each poll; never enters Go
  uv_check_t exits;     // reports the children that the poll found ended
  uvgo_exit_watch *first_exit, *last_exit;
  char* read_buffer;    // pinned Go memory
  size_t read_buffer_size;
  uvgo_readable* readable;  // NULL if libuv does all the reading
  char* batch_buffer;  // made when a UDP handle first asks for batches
  int is_exposed;      // a C library may have put handles on the loop
  int clock_is_stale;  // upkeep must update the loop's clock before the next poll
  int has_spare_fd;  // see uvgo_before_stream_init
} uvgo_loop;

// The data field of every handle and request holds its table ID.
#define UVGO_ID(object) ((uintptr_t)(object)->data)

// Implemented in Go. detail is C memory, or NULL, and is valid during the call.
extern void uvgoDeliver(uintptr_t loop, uintptr_t id, int kind, int64_t status, void* detail);

static inline void uvgo_deliver(uv_loop_t* loop, uintptr_t id, int kind, int64_t status, void* detail) {
  uvgoDeliver(((uvgo_loop*)loop)->id, id, kind, status, detail);
}

// Allocates a zeroed handle or request that carries id. A handle is freed by
// uvgo_close, or by free if its init function failed.
static inline void* uvgo_new(size_t size, uintptr_t id) {
  void** object = calloc(1, size);
  if (object != NULL) *object = (void*)id;  // data comes first in both
  return object;
}

// A uv_alloc_cb that lends the loop's one read buffer.
void uvgo_lend_read_buffer(uv_handle_t* handle, size_t suggested, uv_buf_t* buf);

#endif
