#include "uvgo.h"

// descriptor stays the caller's, who closes it after the handle.
int uvgo_poll_new(uintptr_t loop, uintptr_t id, uintptr_t descriptor, uintptr_t* out);
int uvgo_poll_start(uintptr_t poll, int events);
void uvgo_poll_stop(uintptr_t poll);
