#include "readiness.h"

#include "handle.h"

static void on_ready(uv_poll_t* poll, int status, int events) {
  uvgo_deliver(poll->loop, UVGO_ID(poll), UVGO_FIRED, status < 0 ? status : events, NULL);
}

int uvgo_poll_new(uintptr_t loop, uintptr_t id, uintptr_t descriptor, uintptr_t* out) {
  uv_poll_t* poll = uvgo_new(sizeof *poll, id);
  if (poll == NULL) return UV_ENOMEM;
  return uvgo_handle_made(poll, uv_poll_init_socket((uv_loop_t*)loop, poll, (uv_os_sock_t)descriptor), out);
}

int uvgo_poll_start(uintptr_t poll, int events) { return uv_poll_start((uv_poll_t*)poll, events, on_ready); }

void uvgo_poll_stop(uintptr_t poll) { uv_poll_stop((uv_poll_t*)poll); }
