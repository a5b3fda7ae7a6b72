#include "uvgo.h"

// The detail of a file watcher's UVGO_FIRED.
typedef struct {
  const char* name;
  int events;
  const uv_stat_t* previous;
  const uv_stat_t* current;
} uvgo_fs_change;

int uvgo_fs_event_new(uintptr_t loop, uintptr_t id, uintptr_t* out);
int uvgo_fs_event_start(uintptr_t handle, const char* path, int recursive);
int uvgo_fs_poll_new(uintptr_t loop, uintptr_t id, uintptr_t* out);
int uvgo_fs_poll_start(uintptr_t handle, const char* path, unsigned interval);
