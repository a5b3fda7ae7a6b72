#include "fswatch.h"

#include "descriptors.h"
#include "handle.h"

static void on_event(uv_fs_event_t* handle, const char* name, int events, int status) {
  uvgo_fs_change change = {.name = name, .events = events};
  uvgo_deliver(handle->loop, UVGO_ID(handle), UVGO_FIRED, status, &change);
}

static void on_polled(uv_fs_poll_t* handle, int status, const uv_stat_t* previous, const uv_stat_t* current) {
  uvgo_fs_change change = {.previous = previous, .current = current};
  uvgo_deliver(handle->loop, UVGO_ID(handle), UVGO_FIRED, status, &change);
}

int uvgo_fs_event_new(uintptr_t loop, uintptr_t id, uintptr_t* out) {
  uv_fs_event_t* handle = uvgo_new(sizeof *handle, id);
  if (handle == NULL) return UV_ENOMEM;
  return uvgo_handle_made(handle, uv_fs_event_init((uv_loop_t*)loop, handle), out);
}

int uvgo_fs_event_start(uintptr_t handle, const char* path, int recursive) {
  uvgo_fill_stdio();
  return uv_fs_event_start((uv_fs_event_t*)handle, on_event, path, recursive ? UV_FS_EVENT_RECURSIVE : 0);
}

int uvgo_fs_poll_new(uintptr_t loop, uintptr_t id, uintptr_t* out) {
  uv_fs_poll_t* handle = uvgo_new(sizeof *handle, id);
  if (handle == NULL) return UV_ENOMEM;
  return uvgo_handle_made(handle, uv_fs_poll_init((uv_loop_t*)loop, handle), out);
}

int uvgo_fs_poll_start(uintptr_t handle, const char* path, unsigned interval) {
  return uv_fs_poll_start((uv_fs_poll_t*)handle, on_polled, path, interval);
}
