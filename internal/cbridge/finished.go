package cbridge

/*
#include "uvgo.h"

// The queue's type differs between libuv's versions, but it is always two links.
static uintptr_t uvgo_last_finished(uintptr_t address) {
  uv_loop_t* loop = (uv_loop_t*)address;
  uintptr_t links[2];
  uv_mutex_lock(&loop->wq_mutex);
  __builtin_memcpy(links, &loop->wq, sizeof links);
  uv_mutex_unlock(&loop->wq_mutex);
  return links[1] == (uintptr_t)&loop->wq ? 0 : links[1];
}
*/
import "C"

// LastFinished identifies the newest pool request that is done and waits for the next
// poll, or is zero. Tests wait on it, so that the order of callbacks does not depend on
// the pool's timing.
func (l *Loop) LastFinished() uintptr { return uintptr(C.uvgo_last_finished(l.c)) }
