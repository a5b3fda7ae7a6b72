#ifndef UVGO_POOL_H
#define UVGO_POOL_H

#include "uvgo.h"

// Starts libuv's threads. Call it once, before anything is given to the pool.
void uvgo_pool_start(uintptr_t loop);

// Counts a request into (1) or out of (-1) the pool, and returns the new total
// of all loops.
long uvgo_pool_count(long change);

int uvgo_cancel(uintptr_t request);

#endif
