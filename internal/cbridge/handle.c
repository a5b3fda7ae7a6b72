#include "handle.h"

#include "descriptors.h"

void uvgo_on_closed(uv_handle_t* handle) {
  uv_loop_t* loop = handle->loop;
  uintptr_t id = UVGO_ID(handle);
  free(handle);
  uvgo_deliver(loop, id, UVGO_CLOSED, 0, NULL);
}

int uvgo_handle_made(void* handle, int err, uintptr_t* out) {
  if (err < 0) {
    free(handle);
  } else {
    *out = (uintptr_t)handle;
  }
  return err;
}

static void close_handle(uv_handle_t* handle, uv_close_cb on_closed) {
  int stray = uvgo_stray_stdio(handle);
  uv_close(handle, on_closed);
  if (stray != -1) uvgo_vacate_stdio(stray);
}

static void on_discarded(uv_handle_t* handle) { free(handle); }

void uvgo_discard(uv_handle_t* handle) { close_handle(handle, on_discarded); }

void uvgo_close(uintptr_t handle) { close_handle((uv_handle_t*)handle, uvgo_on_closed); }

void uvgo_set_ref(uintptr_t handle, int ref) { (ref ? uv_ref : uv_unref)((uv_handle_t*)handle); }

int uvgo_has_ref(uintptr_t handle) { return uv_has_ref((uv_handle_t*)handle); }

int uvgo_is_active(uintptr_t handle) { return uv_is_active((uv_handle_t*)handle); }

int uvgo_buffer_size(uintptr_t handle, int send, int size) {
  int err = (send ? uv_send_buffer_size : uv_recv_buffer_size)((uv_handle_t*)handle, &size);
  return err < 0 ? err : size;
}
