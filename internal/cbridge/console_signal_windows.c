#include "console_signal.h"

#include "handle.h"

static void on_signal(uv_signal_t* watcher, int signal) {
  if (!uv_is_closing((uv_handle_t*)watcher)) uvgo_deliver(watcher->loop, UVGO_ID(watcher), UVGO_FIRED, signal, NULL);
}

int uvgo_console_signal_start(uintptr_t loop, uintptr_t id, int signal, uintptr_t* out) {
  uv_signal_t* watcher = uvgo_new(sizeof *watcher, id);
  if (watcher == NULL) return UV_ENOMEM;
  uv_signal_init((uv_loop_t*)loop, watcher);  // cannot fail on Windows
  uv_unref((uv_handle_t*)watcher);
  int err = uv_signal_start(watcher, on_signal, signal);
  if (err < 0) {
    uvgo_discard((uv_handle_t*)watcher);
  } else {
    *out = (uintptr_t)watcher;
  }
  return err;
}

void uvgo_console_signal_stop(uintptr_t watcher) { uvgo_discard((uv_handle_t*)watcher); }
