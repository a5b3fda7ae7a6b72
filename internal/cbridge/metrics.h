#include "uvgo.h"

// uv_metrics_t, which headers before 1.45 lack.
typedef struct {
  uint64_t iterations;
  uint64_t events;
  uint64_t events_waiting;
  uint64_t reserved[13];
} uvgo_metrics;

void uvgo_measure_idle_time(uintptr_t loop);
uint64_t uvgo_idle_time(uintptr_t loop);
int uvgo_read_metrics(uintptr_t loop, uvgo_metrics* out);
int uvgo_poll_timeout(uintptr_t loop);
