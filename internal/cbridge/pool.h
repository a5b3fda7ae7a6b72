#ifndef UVGO_POOL_H
#define UVGO_POOL_H

#include "uvgo.h"

// Starts libuv's threads. Call it once, before anything is given to the pool.
void uvgo_pool_start(uintptr_t loop);

#ifdef __linux__
// Gives the calling pool thread a scheduling policy that suits short jobs. Nothing
// can inherit it, because our jobs start no thread or child and never enter Go.
void uvgo_pool_be_patient(void);
// Undoes that for good, because the jobs of a C library may do any of those things.
void uvgo_pool_share(void);
#else
#define uvgo_pool_be_patient() ((void)0)
#define uvgo_pool_share() ((void)0)
#endif

// Counts a request into (1) or out of (-1) the pool, and returns the new total
// of all loops.
long uvgo_pool_count(long change);

int uvgo_cancel(uintptr_t request);

#endif
