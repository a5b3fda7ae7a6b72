//go:build race

package cbridge

/*
#include <stdio.h>
#include "pool.h"

// A race build leaves through C's exit, where libuv's destructor joins the
// pool's threads, and so would wait for a blocked request for ever.
#ifdef __GLIBC__
#include <unistd.h>

static void leave_busy_pool(int status, void* unused) {
  (void)unused;
  if (uvgo_pool_count(0) == 0) return;
  fflush(NULL);
  _exit(status);
}

static void hook_exit(void) { on_exit(leave_busy_pool, NULL); }
#else
static void hook_exit(void) {}
#endif
*/
import "C"

func init() { C.hook_exit() }
