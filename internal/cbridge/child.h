#include "uvgo.h"

enum { UVGO_MAX_STDIO = 255 };  // Windows' limit

#ifdef _WIN32

typedef struct {
  int flags;  // uv_stdio_flags
  // A new pipe handle for UV_CREATE_PIPE. For UV_INHERIT_FD, a descriptor, which
  // stays the caller's.
  uintptr_t source;
} uvgo_stdio;

// Returns libuv's result, and the process id on success. Calls must not overlap.
int uvgo_spawn(uintptr_t loop, uintptr_t id, uv_process_options_t* options, const uvgo_stdio* stdio, uintptr_t* out);

int uvgo_process_kill(uintptr_t process, int signal);

#else

// Starts a child without uv_spawn, which copies the address space and takes SIGCHLD
// over. It returns the process id or an error. Calls must not overlap.
//
// paths lists the files to try, and ends in NULL. options->args starts with an unused
// slot, in case a script must be given to /bin/sh. fds has options->stdio_count entries,
// at least three, and -1 stands for none.
int uvgo_start_child(const uv_process_options_t* options, char** paths, const int* fds);

// Reports whether SIGCHLD is ignored, in which case the system discards the status of
// every child.
int uvgo_sigchld_is_ignored(void);

#endif
