package nodeish

import (
	"math"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// maxSpareTimers bounds the memory that a burst of cleared timers leaves behind.
const maxSpareTimers = 256

// A timerEntry is what a [Timer] names. Most timeouts are cleared, not fired, so
// a cleared entry serves the next timer.
type timerEntry struct {
	rt         *Runtime
	f          func() // nil once cleared
	scope      *loopcore.Scope
	prev, next *timerEntry
	start      millis
	delay      millis
	generation uint32 // counts the clearings
	repeats    bool
	referenced bool
	active     bool // waiting or firing
	listed     bool // in the list for its delay
}

func (rt *Runtime) newTimer(delay millis, repeats bool, f func()) Timer {
	t := rt.timers.spare
	if t == nil {
		t = &timerEntry{rt: rt}
	} else {
		rt.timers.spare, t.next = t.next, nil
		rt.timers.spares--
	}
	t.f, t.scope, t.delay, t.repeats, t.referenced = f, rt.capture(), delay, repeats, true
	t.schedule(rt.readClock())
	return Timer{entry: t, generation: t.generation}
}

func (t *timerEntry) clear() {
	ls := &t.rt.timers
	t.f, t.scope = nil, nil
	t.generation++
	if t.active {
		t.unlink()
		t.setState(false, t.referenced)
		if t.referenced { // Node keeps the list of an unreferenced timer, and so its expiry
			ls.dropIfEmpty(t.delay)
		}
	}
	// Keep the entry for reuse, unless timers are being run, since that code holds on to
	// an entry across callbacks, or unless its generation would wrap around.
	if !ls.inPass && t.generation != math.MaxUint32 && ls.spares < maxSpareTimers {
		t.next, ls.spare = ls.spare, t
		ls.spares++
	}
}

func (t *timerEntry) setState(active, referenced bool) {
	if t.active && t.referenced {
		t.rt.timers.referenced--
	}
	t.active, t.referenced = active, referenced
	if active && referenced {
		t.rt.timers.referenced++
	}
}

// schedule moves t to the tail of the list for its delay.
func (t *timerEntry) schedule(start millis) {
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

func (t *timerEntry) unlink() {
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
func (t *timerEntry) fire() (returned bool) {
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
	rt.timers.repeating = nil
	switch {
	case t.repeats && t.f != nil:
		t.schedule(start)
	case !t.listed: // not refreshed
		t.setState(false, t.referenced)
	}
	if p != nil {
		rt.throw(p)
	}
	return p == nil
}
