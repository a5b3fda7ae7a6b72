package cbridge

/*
#include "metrics.h"
*/
import "C"

// Metrics is a uv_metrics_t.
type Metrics struct {
	Iterations    uint64
	Events        uint64
	EventsWaiting uint64
}

// MeasureIdleTime is uv_loop_configure with UV_METRICS_IDLE_TIME.
func (l *Loop) MeasureIdleTime() { C.uvgo_measure_idle_time(l.c) }

// IdleTime is uv_metrics_idle_time, in nanoseconds.
func (l *Loop) IdleTime() uint64 { return uint64(C.uvgo_idle_time(l.c)) }

// Metrics is uv_metrics_info.
func (l *Loop) Metrics() (Metrics, int) {
	var m C.uvgo_metrics
	code := C.uvgo_read_metrics(l.c, &m)
	return Metrics{uint64(m.iterations), uint64(m.events), uint64(m.events_waiting)}, int(code)
}

// PollTimeout is uv_backend_timeout.
func (l *Loop) PollTimeout() int { return int(C.uvgo_poll_timeout(l.c)) }
