package uv

import (
	"time"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A Timer calls a function after a delay, once or repeatedly (uv_timer_t).
//
// Durations are rounded up to whole milliseconds, and negative ones count as
// zero. The clock drops fractions of a millisecond, so a timer can fire that
// much early.
type Timer struct {
	handle
	f      func()
	repeat time.Duration
}

// NewTimer makes a stopped timer (uv_timer_init).
func NewTimer(loop *Loop) (*Timer, error) {
	t := &Timer{}
	if err := t.init(loop, t, "timer", cbridge.Timer.New); err != nil {
		return nil, err
	}
	return t, nil
}

// Start calls f when timeout has passed from now, and then every repeat unless
// that is zero (uv_timer_start). It replaces an earlier Start.
func (t *Timer) Start(timeout, repeat time.Duration, f func()) error {
	if err := t.checkStart("start timer", f == nil); err != nil {
		return err
	}
	t.f, t.repeat = f, repeat
	t.arm(timeout)
	return nil
}

func (t *Timer) arm(timeout time.Duration) {
	t.scope = t.loop.core.Capture()
	delay := milliseconds(timeout)
	// Before 1.48, libuv keeps running timers for as long as any is due. A timer that is
	// started from a timer's callback could so keep the loop from ever polling. There it
	// waits at least 1 ms, and the loop's clock is not moved until the poll.
	starves := t.loop.inTimer && !cbridge.LoadedVersion.AtLeast(48)
	if starves {
		delay = max(delay, 1)
	}
	t.c.StartTimer(delay, milliseconds(t.repeat), starves)
}

// Stop keeps the timer from firing until it is started again (uv_timer_stop).
func (t *Timer) Stop() {
	if t.open() {
		t.c.StopWatcher()
	}
}

// Again restarts a repeating timer with its repeat as the timeout, and leaves
// any other alone (uv_timer_again). It fails with [EINVAL] before Start.
func (t *Timer) Again() error {
	if !t.open() {
		return opError("restart timer", "", ErrClosed)
	}
	if t.f == nil {
		return opError("restart timer", "", refuse(EINVAL, "the timer was never started"))
	}
	if t.repeat > 0 {
		t.arm(t.repeat)
	}
	return nil
}

// SetRepeat changes the interval that follows the next firing
// (uv_timer_set_repeat). In the timer's own callback, the next firing has been
// scheduled already.
func (t *Timer) SetRepeat(repeat time.Duration) {
	if t.open() {
		t.repeat = repeat
		t.c.SetTimerRepeat(milliseconds(repeat))
	}
}

// Repeat returns the interval, or zero if the timer does not repeat or is
// closed (uv_timer_get_repeat).
func (t *Timer) Repeat() time.Duration {
	if !t.open() {
		return 0
	}
	return fromMilliseconds(milliseconds(t.repeat))
}

// DueIn returns the time until the timer fires, or zero if it is overdue or
// stopped (uv_timer_get_due_in).
func (t *Timer) DueIn() time.Duration {
	if !t.open() {
		return 0
	}
	return fromMilliseconds(t.c.TimerDueIn())
}

func (t *Timer) notify(cbridge.Event) {
	t.loop.inTimer = true
	t.loop.core.Invoke(t.scope, t.f)
	t.loop.inTimer = false
}

func (t *Timer) describe() loopcore.Resource { return t.resource("timer", "") }

func milliseconds(d time.Duration) uint64 {
	if d <= 0 {
		return 0
	}
	return uint64((d-1)/time.Millisecond) + 1
}

func fromMilliseconds(ms uint64) time.Duration {
	const longest = uint64(1<<63-1) / uint64(time.Millisecond)
	return time.Duration(min(ms, longest)) * time.Millisecond
}
