#include "pipe.h"

#include "descriptors.h"
#include "handle.h"
#include "private.h"
#include "stream.h"

#define HAS_SIZED_NAMES (UV_VERSION_HEX >= 0x012e00)

int uvgo_pipe_new(uintptr_t loop, uintptr_t id, int ipc, uintptr_t* out) {
  uv_pipe_t* pipe = uvgo_new(sizeof *pipe, id);
  if (pipe == NULL) return UV_ENOMEM;
  uvgo_before_stream_init((uv_loop_t*)loop);
  return uvgo_handle_made(pipe, uv_pipe_init((uv_loop_t*)loop, pipe, ipc), out);
}

static int bind_name(uv_pipe_t* pipe, const char* name, size_t size) {
#if HAS_SIZED_NAMES
  return uv_pipe_bind2(pipe, name, size, 0);
#else
  (void)size;
  return uv_pipe_bind(pipe, name);
#endif
}

int uvgo_pipe_bind(uintptr_t address, const char* name, size_t size, int instances) {
  uv_pipe_t* pipe = (uv_pipe_t*)address;
  uvgo_fill_stdio();
  uvgo_pipe_allow_listening(pipe);
  unsigned flags = uvgo_pipe_flags(pipe);
  if (instances > 0) uv_pipe_pending_instances(pipe, instances);
  int err = bind_name(pipe, name, size);
  if (err < 0) uvgo_pipe_restore_flags(pipe, flags);
  return err;
}

int uvgo_pipe_connect(uintptr_t pipe, uintptr_t id, const char* name, size_t size) {
  uv_connect_t* request = uvgo_new(sizeof *request, id);
  if (request == NULL) return UV_ENOMEM;
  uvgo_fill_stdio();
#if HAS_SIZED_NAMES
  if (name[0] == '\0') {
    int err = uv_pipe_connect2(request, (uv_pipe_t*)pipe, name, size, 0, uvgo_on_connected);
    if (err < 0) free(request);
    return err;
  }
#endif
  (void)size;
  uv_pipe_connect(request, (uv_pipe_t*)pipe, name, uvgo_on_connected);
  return 0;
}

int uvgo_pipe_name(uintptr_t pipe, int remote, char* buffer, size_t size) {
  int err = (remote ? uv_pipe_getpeername : uv_pipe_getsockname)((uv_pipe_t*)pipe, buffer, &size);
  return err < 0 ? err : (int)size;
}

int uvgo_pipe_chmod(uintptr_t pipe, int readable, int writable) {
  return uv_pipe_chmod((uv_pipe_t*)pipe, (readable ? UV_READABLE : 0) | (writable ? UV_WRITABLE : 0));
}

int uvgo_pipe_pending_count(uintptr_t pipe) { return uv_pipe_pending_count((uv_pipe_t*)pipe); }
