#include "child.h"

int uvgo_spawn_beside_go(uv_loop_t* loop, uv_process_t* process, const uv_process_options_t* options) {
  return uv_spawn(loop, process, options);
}

// libuv holds the process open until the handle closes, so its id is not reused.
int uvgo_process_reaped(uintptr_t process) {
  (void)process;
  return 0;
}
