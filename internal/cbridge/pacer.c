#include "pacer.h"

static void apply(uvgo_pacer* pacer) {
  pacer->keeping_alive = pacer->keep_alive;
  (pacer->keep_alive ? uv_ref : uv_unref)((uv_handle_t*)&pacer->before);
}

// The alarm calls uv_stop, because before 1.45 a timer can fire just ahead of the poll,
// which would then block.
static void on_alarm(uv_timer_t* alarm) {
  ((uvgo_pacer*)alarm->data)->armed = 0;
  uv_stop(alarm->loop);
}

// libuv runs prepare handles in the reverse of the order in which they were started.
// This one was started before any user's, so it sees what their callbacks have asked
// for.
static void on_before(uv_prepare_t* before) {
  uvgo_pacer* pacer = before->data;
  if (((uvgo_loop*)before->loop)->is_exposed) uvgo_deliver(before->loop, 0, UVGO_PREPARE, 0, NULL);
  apply(pacer);
  if (pacer->hurry) uv_stop(before->loop);
}

static void on_after(uv_check_t* after) {
  if (((uvgo_pacer*)after->data)->check) uvgo_deliver(after->loop, 0, UVGO_CHECK, 0, NULL);
}

static void on_closed(uv_handle_t* handle) {
  uvgo_pacer* pacer = handle->data;
  if (--pacer->open_handles == 0) free(pacer);
}

uvgo_pacer* uvgo_pacer_new(uintptr_t address) {
  uv_loop_t* loop = (uv_loop_t*)address;
  uvgo_pacer* pacer = calloc(1, sizeof *pacer);
  if (pacer == NULL) return NULL;
  uv_timer_init(loop, &pacer->alarm);
  uv_prepare_init(loop, &pacer->before);
  uv_check_init(loop, &pacer->after);
  pacer->alarm.data = pacer->before.data = pacer->after.data = pacer;
  pacer->open_handles = 3;
  uv_prepare_start(&pacer->before, on_before);
  uv_check_start(&pacer->after, on_after);
  uv_unref((uv_handle_t*)&pacer->alarm);
  uv_unref((uv_handle_t*)&pacer->after);
  apply(pacer);
  return pacer;
}

void uvgo_pacer_close(uintptr_t address) {
  uvgo_pacer* pacer = (uvgo_pacer*)address;
  uv_close((uv_handle_t*)&pacer->alarm, on_closed);
  uv_close((uv_handle_t*)&pacer->before, on_closed);
  uv_close((uv_handle_t*)&pacer->after, on_closed);
}

void uvgo_pacer_apply(uintptr_t pacer) { apply((uvgo_pacer*)pacer); }

void uvgo_pacer_arm(uintptr_t address, int64_t milliseconds) {
  uvgo_pacer* pacer = (uvgo_pacer*)address;
  pacer->armed = milliseconds >= 0;
  if (pacer->armed) {
    uv_update_time(pacer->alarm.loop);
    uv_timer_start(&pacer->alarm, on_alarm, (uint64_t)milliseconds, 0);
  } else {
    uv_timer_stop(&pacer->alarm);
  }
}

void uvgo_bounce(uintptr_t receiver) { uvgoDeliver(receiver, 0, UVGO_ENTER, 0, NULL); }
