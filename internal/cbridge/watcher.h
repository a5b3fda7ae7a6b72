// The handles that only fire: timer, idle, prepare, check and async.
#include "uvgo.h"

int uvgo_watcher_new(uintptr_t loop, int type, uintptr_t id, uintptr_t* out);
void uvgo_watcher_start(uintptr_t handle);
void uvgo_watcher_stop(uintptr_t handle);
void uvgo_async_send(uintptr_t handle);
void uvgo_timer_start(uintptr_t handle, uint64_t timeout, uint64_t repeat, int keep_clock);
void uvgo_timer_set_repeat(uintptr_t handle, uint64_t repeat);
uint64_t uvgo_timer_due_in(uintptr_t handle);
