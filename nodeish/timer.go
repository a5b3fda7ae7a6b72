package nodeish

import (
	"math"
	"time"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A Timer is a timeout or an interval. Its methods do nothing on a nil Timer.
type Timer struct {
	rt         *Runtime
	f          func() // nil once cleared
	scope      *loopcore.Scope
	prev, next *Timer
	start      millis
	delay      millis
	repeats    bool
	referenced bool
	active     bool // waiting or firing
	listed     bool // in the list for its delay
}

// SetTimeout runs f once, when delay has passed (setTimeout). As in Node, the
// fraction of a millisecond is dropped, and a delay below 1 ms or above 2³¹−1 ms
// (24.8 days) becomes 1 ms. The clock counts whole milliseconds too, so f can run
// up to one early. Timers of equal delay run in the order set.
func (rt *Runtime) SetTimeout(delay time.Duration, f func()) *Timer {
	if !rt.accepts("SetTimeout", f == nil) {
		return &Timer{}
	}
	return rt.newTimer(nodeDelay(delay), false, f)
}

// SetInterval runs f every period until the timer is cleared (setInterval). The
// period is adjusted as by [Runtime.SetTimeout], and counts from the start of the
// previous call. Missed periods are not made up.
func (rt *Runtime) SetInterval(period time.Duration, f func()) *Timer {
	if !rt.accepts("SetInterval", f == nil) {
		return &Timer{}
	}
	return rt.newTimer(nodeDelay(period), true, f)
}

// Sleep returns a promise that is fulfilled by a timer after d, or rejected when
// the current context ends. Unlike SetTimeout it has no longest delay.
func (rt *Runtime) Sleep(d time.Duration) *Promise[Void] {
	op := NewOperation[Void](rt)
	if op.Pending() {
		ctx := rt.Context()
		op.OnCancel(rt.newTimer(unlimitedDelay(d), false, func() { op.Settle(Void{}, endOf(ctx)) }).Clear)
	}
	return op.Promise()
}

func nodeDelay(d time.Duration) millis {
	if d > math.MaxInt32*time.Millisecond {
		return 1
	}
	return unlimitedDelay(d)
}

func unlimitedDelay(d time.Duration) millis { return max(millis(d/time.Millisecond), 1) }

func (rt *Runtime) newTimer(delay millis, repeats bool, f func()) *Timer {
	t := &Timer{rt: rt, f: f, scope: rt.capture(), delay: delay, repeats: repeats, referenced: true}
	t.schedule(rt.readClock())
	return t
}

func (t *Timer) owned() bool { return t != nil && t.rt != nil && t.rt.core.Owned() }

// Clear stops the timer for good (clearTimeout, clearInterval). It works up to
// the moment of the call, and from the timer's own callback.
func (t *Timer) Clear() {
	if !t.owned() {
		return
	}
	t.f, t.scope = nil, nil
	if !t.active {
		return
	}
	t.unlink()
	t.setState(false, t.referenced)
	if t.referenced { // Node keeps the list of an unreferenced timer, and so its expiry
		t.rt.timers.dropIfEmpty(t.delay)
	}
}

// Refresh starts the delay again from now, and returns t. It re-arms a timeout
// that has fired, but not a timer that was cleared.
func (t *Timer) Refresh() *Timer {
	if t.owned() && t.f != nil {
		t.schedule(t.rt.readClock())
	}
	return t
}

// Ref undoes Unref, and returns t. It sets a flag, not a count.
func (t *Timer) Ref() *Timer {
	if t.owned() {
		t.setState(t.active, true)
	}
	return t
}

// Unref lets the loop end although t is waiting, and returns t. It still fires
// if something else keeps the loop alive.
func (t *Timer) Unref() *Timer {
	if t.owned() {
		t.setState(t.active, false)
	}
	return t
}

// HasRef reports the flag that Ref and Unref set, also after t has fired.
func (t *Timer) HasRef() bool { return t.owned() && t.referenced }

func (t *Timer) setState(active, referenced bool) {
	if t.active && t.referenced {
		t.rt.timers.referenced--
	}
	t.active, t.referenced = active, referenced
	if active && referenced {
		t.rt.timers.referenced++
	}
}

// schedule moves t to the tail of the list for its delay.
func (t *Timer) schedule(start millis) {
	t.unlink()
	t.start = start
	t.setState(true, t.referenced)
	list := t.rt.timers.listFor(t.delay, start)
	t.listed, t.prev = true, list.tail
	if list.tail == nil {
		list.head = t
	} else {
		list.tail.next = t
	}
	list.tail = t
}

func (t *Timer) unlink() {
	if !t.listed {
		return
	}
	t.listed = false
	if t.prev == nil {
		t.rt.timers.find(t.delay).head = t.next
	} else {
		t.prev.next = t.next
	}
	if t.next == nil {
		t.rt.timers.find(t.delay).tail = t.prev
	} else {
		t.next.prev = t.prev
	}
	t.prev, t.next = nil, nil
}

// fire is where every timer runs.
func (t *Timer) fire() (returned bool) {
	rt := t.rt
	t.unlink()
	if t.f == nil {
		return true
	}
	var start millis
	if t.repeats {
		start, rt.timers.repeating = rt.readClock(), t
	}
	rt.core.Current = t.scope
	rt.observer.begin(queueTimer)
	p := loopcore.Protect(t.f)
	rt.observer.end()
	switch {
	case t.repeats && t.f != nil:
		t.schedule(start)
		rt.timers.repeating = nil
	case !t.listed: // not refreshed
		t.setState(false, t.referenced)
	}
	if p != nil {
		rt.throw(p)
	}
	return p == nil
}
