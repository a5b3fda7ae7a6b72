#include "child.h"

#include "adopt.h"
#include "handle.h"

static void on_exit_status(uv_process_t* process, int64_t code, int signal) {
  uvgo_deliver(process->loop, UVGO_ID(process), UVGO_FIRED, signal != 0 ? -signal : code, NULL);
}

static void clear_if_seen(uv_handle_t* handle, void* wanted) {
  if (*(uv_handle_t**)wanted == handle) *(uv_handle_t**)wanted = NULL;
}

// Whether a failed spawn leaves its handle on the loop depends on the release and
// on the failure.
static void discard_failed(uv_loop_t* loop, uv_handle_t* handle) {
  uv_handle_t* unlisted = handle;
  uv_walk(loop, clear_if_seen, &unlisted);
  if (unlisted != NULL) {
    free(handle);
  } else {
    uvgo_discard(handle);
  }
}

static int fill_container(uv_stdio_container_t* container, const uvgo_stdio* from) {
  if (from->flags & UV_INHERIT_FD) {
    uintptr_t copy;
    int file = uvgo_descriptor_dup(from->source, &copy);
    if (file == 0) file = uvgo_descriptor_to_file(copy);
    if (file < 0) return file;
    container->data.fd = file;
  } else {
    container->data.stream = (uv_stream_t*)from->source;
  }
  container->flags = (uv_stdio_flags)from->flags;
  return 0;
}

int uvgo_spawn(uintptr_t loop, uintptr_t id, uv_process_options_t* options, const uvgo_stdio* stdio, uintptr_t* out) {
  uv_process_t* process = uvgo_new(sizeof *process, id);
  if (process == NULL) return UV_ENOMEM;
  uv_stdio_container_t containers[UVGO_MAX_STDIO] = {0};
  int err = 0;
  for (int i = 0; i < options->stdio_count && err == 0; i++) err = fill_container(&containers[i], &stdio[i]);

  uv_process_options_t complete = *options;
  complete.stdio = containers;
  complete.exit_cb = on_exit_status;
  if (err == 0) err = uv_spawn((uv_loop_t*)loop, process, &complete);

  for (int i = 0; i < options->stdio_count; i++) {
    if (containers[i].flags & UV_INHERIT_FD) uvgo_close_uv_file(containers[i].data.fd);
  }
  if (err < 0) {
    discard_failed((uv_loop_t*)loop, (uv_handle_t*)process);
    return err;
  }
  *out = (uintptr_t)process;
  return uv_process_get_pid(process);
}

// libuv holds the process open until the handle closes, so its id is not reused.
int uvgo_process_kill(uintptr_t process, int signal) { return uv_process_kill((uv_process_t*)process, signal); }
