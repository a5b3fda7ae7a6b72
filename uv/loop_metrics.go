package uv

import "time"

// Metrics counts a loop's work since it was made (uv_metrics_t).
type Metrics struct {
	Iterations uint64 // turns of the loop
	Events     uint64 // events that the poller has reported
	// EventsWaiting counts the events that were ready before the loop polled. The count
	// is meaningful only after [Loop.MeasureIdleTime].
	EventsWaiting uint64
}

// Metrics returns the loop's counters (uv_metrics_info). It fails with [ENOSYS]
// before libuv 1.45.
func (l *Loop) Metrics() (Metrics, error) {
	if !l.owned() {
		return Metrics{}, opError("get metrics", "", ErrClosed)
	}
	metrics, code := l.core.Native.Metrics()
	return Metrics(metrics), opError("get metrics", "", errorOf(code))
}

// MeasureIdleTime starts the measurement that [Loop.IdleTime] reports, which cannot be
// stopped again (uv_loop_configure with UV_METRICS_IDLE_TIME). It costs a system call
// each time that the loop goes to sleep.
func (l *Loop) MeasureIdleTime() {
	if l.owned() {
		l.core.Native.MeasureIdleTime()
	}
}

// IdleTime returns how long the loop has slept in its poller since
// [Loop.MeasureIdleTime] (uv_metrics_idle_time). Over a period, one minus its
// share of the time is Node's event loop utilization. A closed loop returns zero.
func (l *Loop) IdleTime() time.Duration {
	if !l.owned() {
		return 0
	}
	return time.Duration(l.core.Native.IdleTime())
}

// PollTimeout returns how long the loop would sleep if it polled now
// (uv_backend_timeout). limited is false if only an event would wake it.
func (l *Loop) PollTimeout() (timeout time.Duration, limited bool) {
	if !l.owned() {
		return 0, true
	}
	l.syncHeld()
	ms := l.core.Native.PollTimeout()
	return time.Duration(max(ms, 0)) * time.Millisecond, ms >= 0
}
