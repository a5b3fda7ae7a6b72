#include "loop.h"

#include "descriptors.h"
#include "readable.h"

static void on_wake(uv_async_t* wake) {
  uvgo_read_noted(wake->loop);
  uvgo_deliver(wake->loop, 0, UVGO_WAKE, 0, NULL);
}

static void on_later(uv_idle_t* later) { uvgo_deliver(later->loop, 0, UVGO_LATER, 0, NULL); }

static void on_upkeep(uv_prepare_t* upkeep) {
  uvgo_loop* loop = (uvgo_loop*)upkeep->loop;
  if (loop->clock_is_stale) {
    loop->clock_is_stale = 0;
    uv_update_time(&loop->uv);
  }
}

void uvgo_lend_read_buffer(uv_handle_t* handle, size_t suggested, uv_buf_t* buf) {
  (void)suggested;
  uvgo_loop* loop = (uvgo_loop*)handle->loop;
  buf->base = loop->read_buffer;
  buf->len = loop->read_buffer_size;
}

int uvgo_loop_new(uintptr_t id, char* read_buffer, size_t size, uintptr_t* out) {
  uvgo_fill_stdio();
  int err = uvgo_check_fds_for_loop();
  if (err < 0) return err;
  uvgo_loop* loop = calloc(1, sizeof *loop);
  if (loop == NULL) return UV_ENOMEM;
  err = uv_loop_init(&loop->uv);
  if (err == 0) {
    err = uv_async_init(&loop->uv, &loop->wake, on_wake);
    if (err < 0) uv_loop_close(&loop->uv);
  }
  if (err < 0) {
    free(loop);
    return err;
  }
  loop->id = id;
  loop->read_buffer = read_buffer;
  loop->read_buffer_size = size;
  uv_unref((uv_handle_t*)&loop->wake);
  uv_idle_init(&loop->uv, &loop->later);
  uv_check_init(&loop->uv, &loop->exits);
  uv_prepare_init(&loop->uv, &loop->upkeep);
  uv_prepare_start(&loop->upkeep, on_upkeep);
  uv_unref((uv_handle_t*)&loop->upkeep);
  uvgo_readable_open(loop);
  *out = (uintptr_t)loop;
  return 0;
}

int uvgo_loop_free(uintptr_t address) {
  uvgo_loop* loop = (uvgo_loop*)address;
  uv_close((uv_handle_t*)&loop->wake, NULL);
  uv_close((uv_handle_t*)&loop->later, NULL);
  uv_close((uv_handle_t*)&loop->exits, NULL);
  uv_close((uv_handle_t*)&loop->upkeep, NULL);
  uvgo_readable_close(loop);
  if (loop->is_exposed) {
    // A C library's handles may never close, so give them some iterations
    // but do not wait.
    for (int turns = 64; turns > 0 && uv_run(&loop->uv, UV_RUN_NOWAIT) != 0; turns--) {
    }
  } else {
    // A leftover uv_stop ends the first run before it has done anything.
    while (uv_run(&loop->uv, UV_RUN_DEFAULT) != 0) {
    }
  }
  int err = uv_loop_close(&loop->uv);
  if (err < 0) return err;
  free(loop->batch_buffer);
  free(loop);
  return 0;
}

int uvgo_loop_run(uintptr_t loop, int mode) {
  int alive = uv_run((uv_loop_t*)loop, (uv_run_mode)mode);
  return alive;
}

void uvgo_loop_enter(uintptr_t loop) { uvgo_deliver((uv_loop_t*)loop, 0, UVGO_ENTER, 0, NULL); }

void uvgo_loop_stop(uintptr_t loop) { uv_stop((uv_loop_t*)loop); }

int uvgo_loop_alive(uintptr_t loop) { return uv_loop_alive((uv_loop_t*)loop); }

uint64_t uvgo_loop_now(uintptr_t loop) { return uv_now((uv_loop_t*)loop); }

void uvgo_loop_wake(uintptr_t loop) { uv_async_send(&((uvgo_loop*)loop)->wake); }

void uvgo_loop_set_held(uintptr_t loop, int held) {
  (held ? uv_ref : uv_unref)((uv_handle_t*)&((uvgo_loop*)loop)->wake);
}

void uvgo_loop_set_later(uintptr_t loop, int on) {
  uv_idle_t* later = &((uvgo_loop*)loop)->later;
  if (on) {
    uv_idle_start(later, on_later);
  } else {
    uv_idle_stop(later);
  }
}
