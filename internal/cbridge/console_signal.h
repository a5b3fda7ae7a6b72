// libuv's own signal handles, which are safe beside Go only on Windows.
#include "uvgo.h"

// Starts a watcher that fires as id, and does not keep the loop alive.
int uvgo_console_signal_start(uintptr_t loop, uintptr_t id, int signal, uintptr_t* out);
void uvgo_console_signal_stop(uintptr_t watcher);
