package nodeish

import (
	"container/heap"
	"math"
	"time"
)

// millis is a reading of the runtime's clock, or a delay, in whole milliseconds.
type millis int64

const never millis = math.MaxInt64

func (m millis) duration() time.Duration {
	return time.Duration(min(m, math.MaxInt64/millis(time.Millisecond))) * time.Millisecond
}

func (rt *Runtime) readClock() millis {
	rt.timers.latestReading = millis(rt.clock.Elapsed() / time.Millisecond)
	return rt.timers.latestReading
}

// A timerList holds the timers of one delay, oldest first. Its expiry is set when the
// list is made, and by each timers pass that visits it. As in Node, it does not change
// when the first timer is removed.
type timerList struct {
	head, tail *timerEntry
	delay      millis
	expiry     millis
	sequence   uint64 // breaks ties
	index      int    // in the heap
}

// timerLists orders lists, not timers, because Node does: it drains one due list
// before it looks at the next.
type timerLists struct {
	byDuration map[millis]*timerList
	byExpiry   listHeap
	// dropped is an empty list that counts as gone, but is left in byDuration and
	// byExpiry. That way setting and clearing one timer over and over neither allocates
	// a list nor changes the map.
	dropped       *timerList
	recent        *timerList  // the last list found, which saves a look-up in the map
	repeating     *timerEntry // an interval that is firing, and so in no list
	spare         *timerEntry // cleared entries, linked by next
	spares        int
	inPass        bool
	lastSequence  uint64
	wakeUp        millis // when a pass is next wanted
	latestReading millis
	referenced    int
	pass          func()
}

func (ls *timerLists) find(delay millis) *timerList {
	if ls.recent == nil || ls.recent.delay != delay {
		ls.recent = ls.byDuration[delay]
	}
	return ls.recent
}

func (ls *timerLists) listFor(delay, start millis) *timerList {
	list := ls.find(delay)
	switch list {
	case nil:
		list = &timerList{delay: delay}
		ls.byDuration[delay] = list
		ls.setExpiry(list, start+delay)
		heap.Push(&ls.byExpiry, list)
	case ls.dropped:
		ls.dropped = nil
		ls.setExpiry(list, start+delay)
		heap.Fix(&ls.byExpiry, list.index)
	default:
		return list
	}
	ls.wakeUp = min(ls.wakeUp, list.expiry)
	return list
}

func (ls *timerLists) setExpiry(list *timerList, expiry millis) {
	ls.lastSequence++
	list.expiry, list.sequence = expiry, ls.lastSequence
}

func (ls *timerLists) dropIfEmpty(delay millis) {
	list := ls.find(delay)
	if list == nil || list == ls.dropped || list.head != nil {
		return
	}
	if ls.dropped != nil {
		ls.forgetDropped()
	}
	ls.dropped = list
}

func (ls *timerLists) forgetDropped() {
	heap.Remove(&ls.byExpiry, ls.dropped.index)
	delete(ls.byDuration, ls.dropped.delay)
	ls.dropped.sequence, ls.dropped, ls.recent = 0, nil, nil
}

// earliest returns the list that expires first, or nil.
func (ls *timerLists) earliest() *timerList {
	if len(ls.byExpiry) > 0 && ls.byExpiry[0] == ls.dropped {
		ls.forgetDropped()
	}
	if len(ls.byExpiry) == 0 {
		return nil
	}
	return ls.byExpiry[0]
}

// runTimersIfDue runs a timers pass, which fires every timer that is due, if the time
// for one has come. It reports whether it did.
func (rt *Runtime) runTimersIfDue() bool {
	ls := &rt.timers
	if rt.stopped() || !rt.timersAreDue() {
		return false
	}
	if ls.pass == nil {
		ls.pass = rt.timersPass
	}
	rt.observer.enterPhase(phaseTimers)
	rt.enter(ls.pass)
	return true
}

func (rt *Runtime) timersAreDue() bool {
	return rt.timers.wakeUp != never && rt.readClock() >= rt.timers.wakeUp
}

func (rt *Runtime) timersPass() {
	ls := &rt.timers
	now := ls.latestReading
	ls.inPass = true
	// After a panic the pass starts over, with the same time.
	for !rt.stopped() && !rt.runDueLists(now) {
	}
	ls.inPass = false
	ls.wakeUp = never
	if list := ls.earliest(); list != nil {
		ls.wakeUp = max(list.expiry, ls.latestReading+1)
	}
	rt.checkpoint()
}

func (rt *Runtime) runDueLists(now millis) (completed bool) {
	for first := true; ; first = false {
		list := rt.timers.earliest()
		if list == nil || list.expiry > now {
			return true
		}
		sequence := list.sequence
		if !first && !rt.checkpoint() || !rt.runList(list, sequence, now) {
			return false
		}
	}
}

// runList fires the due timers of a list. If its sequence number changes, the
// list was dropped, and what it holds now belongs to a newer one.
func (rt *Runtime) runList(list *timerList, sequence uint64, now millis) (completed bool) {
	ls := &rt.timers
	for first := true; list.sequence == sequence && list != ls.dropped; first = false {
		t := list.head
		switch {
		case t == nil:
			ls.dropIfEmpty(list.delay)
		case t.start+list.delay > now:
			ls.setExpiry(list, t.start+list.delay)
			heap.Fix(&ls.byExpiry, list.index)
		case !first && !rt.checkpoint(), !t.fire():
			return false
		}
	}
	return true
}

type listHeap []*timerList

func (h listHeap) Len() int { return len(h) }

func (h listHeap) Less(i, j int) bool {
	a, b := h[i], h[j]
	return a.expiry < b.expiry || a.expiry == b.expiry && a.sequence < b.sequence
}

func (h listHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *listHeap) Push(x any) {
	list := x.(*timerList)
	list.index = len(*h)
	*h = append(*h, list)
}

func (h *listHeap) Pop() any {
	last := len(*h) - 1
	list := (*h)[last]
	(*h)[last] = nil
	*h = (*h)[:last]
	return list
}
