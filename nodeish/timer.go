package nodeish

import (
	"math"
	"time"
)

// MaxDelay is the longest delay or period of a timer: 24.8 days, as in Node. A longer one
// becomes 1 ms, so limit a duration that comes from elsewhere with min(d, MaxDelay).
const MaxDelay = math.MaxInt32 * time.Millisecond

// A Timer is a timeout or an interval. Its methods do nothing on a nil or zero Timer.
type Timer struct {
	entry      *timerEntry
	generation uint32 // equals the entry's generation until the timer is cleared
	referenced bool   // what HasRef reports once the timer is cleared
}

// SetTimeout runs f once, when delay has passed (setTimeout). As in Node, the fraction
// of a millisecond is dropped, and a delay below 1 ms or above [MaxDelay] becomes 1 ms.
// The clock counts whole milliseconds too, so f can run up to 1 ms early.
// Timers of equal delay run in the order set.
func (rt *Runtime) SetTimeout(delay time.Duration, f func()) *Timer {
	t := rt.setTimer("SetTimeout", delay, false, f)
	return &t
}

// SetInterval runs f every period until the timer is cleared (setInterval). The
// period is adjusted as by [Runtime.SetTimeout], and counts from the start of the
// previous call. Missed periods are not made up.
func (rt *Runtime) SetInterval(period time.Duration, f func()) *Timer {
	t := rt.setTimer("SetInterval", period, true, f)
	return &t
}

// setTimer keeps its callers small enough to be inlined, so that a Timer that is
// not stored stays on the stack.
func (rt *Runtime) setTimer(call string, delay time.Duration, repeats bool, f func()) Timer {
	if !rt.accepts(call, f == nil) {
		return Timer{}
	}
	return rt.newTimer(nodeDelay(delay), repeats, f)
}

// Sleep returns a promise that is fulfilled by a timer after d, or rejected when
// the current context ends. Unlike SetTimeout it has no longest delay.
func (rt *Runtime) Sleep(d time.Duration) *Promise[Void] {
	op := NewOperation[Void](rt)
	if op.Pending() {
		ctx := rt.Context()
		timer := rt.newTimer(unlimitedDelay(d), false, func() { op.Settle(Void{}, endOf(ctx)) })
		op.OnCancel(timer.Clear)
	}
	return op.Promise()
}

func nodeDelay(d time.Duration) millis {
	if d > MaxDelay {
		return 1
	}
	return unlimitedDelay(d)
}

func unlimitedDelay(d time.Duration) millis { return max(millis(d/time.Millisecond), 1) }

func (t *Timer) owned() bool { return t != nil && t.entry != nil && t.entry.rt.core.Owned() }

func (t *Timer) cleared() bool { return t.generation != t.entry.generation }

// Clear stops the timer for good (clearTimeout, clearInterval). It works up to
// the moment of the call, and from the timer's own callback.
func (t *Timer) Clear() {
	if t.owned() && !t.cleared() {
		t.referenced = t.entry.referenced
		t.entry.clear()
	}
}

// Refresh starts the delay again from now, and returns t. It re-arms a timeout
// that has fired, but not a timer that was cleared.
func (t *Timer) Refresh() *Timer {
	if t.owned() && !t.cleared() {
		t.entry.schedule(t.entry.rt.readClock())
	}
	return t
}

// Ref undoes Unref, and returns t. It sets a flag, not a count.
func (t *Timer) Ref() *Timer { return t.setReferenced(true) }

// Unref lets the loop end although t is waiting, and returns t. It still fires
// if something else keeps the loop alive.
func (t *Timer) Unref() *Timer { return t.setReferenced(false) }

func (t *Timer) setReferenced(referenced bool) *Timer {
	switch {
	case !t.owned():
	case t.cleared():
		t.referenced = referenced
	default:
		t.entry.setState(t.entry.active, referenced)
	}
	return t
}

// HasRef reports the flag that Ref and Unref set, also after t has fired or been cleared.
func (t *Timer) HasRef() bool {
	switch {
	case !t.owned():
		return false
	case t.cleared():
		return t.referenced
	}
	return t.entry.referenced
}
