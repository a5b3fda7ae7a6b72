package cbridge

/*
#cgo nocallback uvgo_cancel
#include "pool.h"
*/
import "C"

import (
	"sync"
	"sync/atomic"
)

var pool struct {
	mu      sync.Mutex
	started atomic.Bool // written under mu
}

// StartPool starts the process's thread pool unless it is running. It must
// precede anything that could make libuv start the pool by itself.
func (l *Loop) StartPool() {
	BeforePool(func() {
		C.uvgo_pool_start(l.c)
		pool.started.Store(true)
	})
}

// BeforePool calls f, and keeps the pool from starting meanwhile. If the pool has
// started already, it reports false and does not call f.
func BeforePool(f func()) bool {
	if pool.started.Load() {
		return false
	}
	pool.mu.Lock()
	defer pool.mu.Unlock()
	if pool.started.Load() {
		return false
	}
	f()
	return true
}

// A PoolRequest is the address of a uv_req_t that was given to the pool. It is
// valid until its [EventDone].
type PoolRequest uintptr

// Cancel is uv_cancel. It must not be called again once it has succeeded.
func (r PoolRequest) Cancel() bool { return C.uvgo_cancel(C.uintptr_t(r)) == 0 }
