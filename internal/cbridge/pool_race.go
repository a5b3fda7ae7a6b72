//go:build race

package cbridge

/*
#include <stdio.h>
#include "pool.h"

// A program built with -race ends through C's exit. libuv's destructor then joins the
// pool's threads, and would wait for ever for a blocked request.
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
