#include "uvgo.h"

enum { UVGO_MAX_STDIO = 255 };  // Windows' limit

typedef struct {
  int flags;  // uv_stdio_flags
  // A new pipe handle for UV_CREATE_PIPE. For UV_INHERIT_FD, a descriptor, which
  // stays the caller's.
  uintptr_t source;
} uvgo_stdio;

// Returns libuv's result, and the process id on success. Calls must not overlap.
int uvgo_spawn(uintptr_t loop, uintptr_t id, uv_process_options_t* options, const uvgo_stdio* stdio, uintptr_t* out);

int uvgo_process_kill(uintptr_t process, int signal);

// uv_spawn, with what the system needs around it in a Go program.
int uvgo_spawn_beside_go(uv_loop_t* loop, uv_process_t* process, const uv_process_options_t* options);

// Whether libuv has collected the child's status, after which its id may be a
// stranger's. That is some time before the exit callback.
int uvgo_process_reaped(uintptr_t process);
