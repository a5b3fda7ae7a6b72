#include "watcher.h"

#include "handle.h"
#include "readable.h"

static void fire(uv_handle_t* handle) { uvgo_deliver(handle->loop, UVGO_ID(handle), UVGO_FIRED, 0, NULL); }
static void on_timer(uv_timer_t* handle) { fire((uv_handle_t*)handle); }
static void on_idle(uv_idle_t* handle) { fire((uv_handle_t*)handle); }
static void on_prepare(uv_prepare_t* handle) { fire((uv_handle_t*)handle); }
static void on_check(uv_check_t* handle) { fire((uv_handle_t*)handle); }

static void on_async(uv_async_t* handle) {
  uvgo_read_noted(handle->loop);
  fire((uv_handle_t*)handle);
}

static int init(uv_loop_t* loop, int type, void* handle) {
  switch (type) {
    case UV_TIMER: return uv_timer_init(loop, handle);
    case UV_IDLE: return uv_idle_init(loop, handle);
    case UV_PREPARE: return uv_prepare_init(loop, handle);
    case UV_CHECK: return uv_check_init(loop, handle);
    case UV_ASYNC: return uv_async_init(loop, handle, on_async);
    default: return UV_EINVAL;
  }
}

int uvgo_watcher_new(uintptr_t loop, int type, uintptr_t id, uintptr_t* out) {
  void* handle = uvgo_new(uv_handle_size((uv_handle_type)type), id);
  if (handle == NULL) return UV_ENOMEM;
  return uvgo_handle_made(handle, init((uv_loop_t*)loop, type, handle), out);
}

void uvgo_watcher_start(uintptr_t handle) {
  switch (((uv_handle_t*)handle)->type) {
    case UV_IDLE: uv_idle_start((uv_idle_t*)handle, on_idle); break;
    case UV_PREPARE: uv_prepare_start((uv_prepare_t*)handle, on_prepare); break;
    case UV_CHECK: uv_check_start((uv_check_t*)handle, on_check); break;
    default: break;
  }
}

void uvgo_watcher_stop(uintptr_t handle) {
  switch (((uv_handle_t*)handle)->type) {
    case UV_TIMER: uv_timer_stop((uv_timer_t*)handle); break;
    case UV_IDLE: uv_idle_stop((uv_idle_t*)handle); break;
    case UV_PREPARE: uv_prepare_stop((uv_prepare_t*)handle); break;
    case UV_CHECK: uv_check_stop((uv_check_t*)handle); break;
    default: break;
  }
}

void uvgo_async_send(uintptr_t handle) { uv_async_send((uv_async_t*)handle); }

// How many milliseconds the loop's cached clock is behind.
static uint64_t clock_lag(uv_loop_t* loop) {
  uint64_t now = uv_hrtime() / 1000000;
  return now > uv_now(loop) ? now - uv_now(loop) : 0;
}

void uvgo_timer_start(uintptr_t handle, uint64_t timeout, uint64_t repeat, int keep_clock) {
  uv_timer_t* timer = (uv_timer_t*)handle;
  if (keep_clock) {
    timeout += clock_lag(timer->loop);
    ((uvgo_loop*)timer->loop)->clock_is_stale = 1;
  } else {
    uv_update_time(timer->loop);
  }
  uv_timer_start(timer, on_timer, timeout, repeat);
}

void uvgo_timer_set_repeat(uintptr_t handle, uint64_t repeat) { uv_timer_set_repeat((uv_timer_t*)handle, repeat); }

uint64_t uvgo_timer_due_in(uintptr_t handle) {
  uv_timer_t* timer = (uv_timer_t*)handle;
  uint64_t due_in = uv_is_active((uv_handle_t*)timer) ? uv_timer_get_due_in(timer) : 0;
  uint64_t lag = clock_lag(timer->loop);
  return due_in > lag ? due_in - lag : 0;
}
