#include "metrics.h"

#include "newer.h"

void uvgo_measure_idle_time(uintptr_t loop) { uv_loop_configure((uv_loop_t*)loop, UV_METRICS_IDLE_TIME); }

uint64_t uvgo_idle_time(uintptr_t loop) { return uv_metrics_idle_time((uv_loop_t*)loop); }

int uvgo_read_metrics(uintptr_t loop, uvgo_metrics* out) {
  typedef int (*metrics_info)(uv_loop_t*, uvgo_metrics*);
  metrics_info read = (metrics_info)UVGO_SINCE_45(uv_metrics_info);
  return read == NULL ? UV_ENOSYS : read((uv_loop_t*)loop, out);
}

int uvgo_poll_timeout(uintptr_t loop) { return uv_backend_timeout((uv_loop_t*)loop); }
