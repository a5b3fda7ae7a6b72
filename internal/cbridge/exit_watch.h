// How a loop on Unix learns that a child has ended, with no signal handler.
#include "uvgo.h"

// Returns a descriptor that is readable once the child has ended, or an error if
// the system has no such thing.
int uvgo_open_pidfd(int pid);

// Reports whether pid is a child whose status has yet to be collected. If wait is
// set, it first waits for the child to end.
int uvgo_is_child(int pid, int wait);

// Makes a started poll handle on fd, which stays the caller's.
int uvgo_exit_watch_new(uintptr_t loop, uintptr_t id, int fd, uintptr_t* out);
void uvgo_exit_watch_discard(uintptr_t watch);
