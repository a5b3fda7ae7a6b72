package nodeish

import "iter"

// An Event holds the listeners behind an On… method, which get a T each time it
// is emitted. The zero value has none, and takes one word. It belongs to the
// runtime of its first listener, and must not be copied after that.
//
// Listeners run in the order added. As in Node, adding or removing one while the
// event is being emitted takes effect from the next time. Both cost amortised
// constant time.
type Event[T any] struct{ list *listenerList[T] }

// A listenerList stores its oldest listener in a field, and needs a slice only for the
// others. Most events have just one listener, and a server has several events for each
// connection, so this saves much memory.
type listenerList[T any] struct {
	rt     *Runtime
	oldest func(T)            // nil once removed
	later  *laterListeners[T] // nil until there is a second
}

type laterListeners[T any] struct {
	slots []*listener[T] // nil where one was removed
	live  int32
	// lent means that a caller of All may still be reading slots, so that a removal
	// must work on a copy. That costs no more than the reading did.
	lent bool
}

type listener[T any] struct {
	f     func(T)
	index int // in slots, or -1 once removed
}

// On adds f, and returns a function that removes it and may be called twice. It
// panics if f is nil, or if the event belongs to another runtime.
func (e *Event[T]) On(rt *Runtime, f func(T)) (remove func()) {
	if f == nil {
		panic(nilFunctionError("On"))
	}
	if rt.Closed() {
		return func() {}
	}
	if e.list != nil && e.list.rt != rt {
		panic(misuse("On", "the event belongs to another runtime"))
	}
	if e.Len() == 0 { // a new list, so that an old remove function cannot reach f
		e.list = &listenerList[T]{rt: rt, oldest: f}
		return e.list.removeOldest
	}
	if e.list.later == nil {
		e.list.later = new(laterListeners[T])
	}
	later := e.list.later
	l := &listener[T]{f, len(later.slots)}
	later.slots = append(later.slots, l)
	later.live++
	return func() {
		if !rt.Closed() && l.index >= 0 {
			later.remove(l)
		}
	}
}

// Notify is [Event.On] for a listener that has no use for the value.
func (e *Event[T]) Notify(rt *Runtime, f func()) (remove func()) {
	if f == nil {
		panic(nilFunctionError("On"))
	}
	return e.On(rt, func(T) { f() })
}

// Emit calls each listener with value, at once and under the current context, and reports
// whether there was any. A listener's panic passes to the caller. If value is an error and
// there was no listener, pass it to [Runtime.ReportUncaught].
func (e *Event[T]) Emit(value T) (heard bool) {
	for f := range e.All() {
		heard = true
		f(value)
	}
	return heard
}

// All yields the listeners, for code that calls them one by one, for example to give each
// its own copy of the value. It yields none once the runtime is closed.
func (e *Event[T]) All() iter.Seq[func(T)] {
	return func(yield func(func(T)) bool) {
		if e.list == nil || e.list.rt.Closed() {
			return
		}
		var slots []*listener[T]
		if later := e.list.later; later != nil {
			later.lent, slots = true, later.slots
		}
		if f := e.list.oldest; f != nil && !yield(f) {
			return
		}
		for _, l := range slots {
			if l != nil && !yield(l.f) {
				return
			}
		}
	}
}

// Len returns the number of listeners.
func (e *Event[T]) Len() (n int) {
	if e.list != nil && e.list.oldest != nil {
		n = 1
	}
	if e.list != nil && e.list.later != nil {
		n += int(e.list.later.live)
	}
	return n
}

func (list *listenerList[T]) removeOldest() {
	if !list.rt.Closed() {
		list.oldest = nil
	}
}

func (list *laterListeners[T]) remove(l *listener[T]) {
	if list.lent || len(list.slots) > 2*int(list.live) {
		list.compact()
	}
	list.slots[l.index], l.index = nil, -1
	list.live--
}

// compact moves the listeners to new slots, with no gaps.
func (list *laterListeners[T]) compact() {
	slots := make([]*listener[T], 0, list.live)
	for _, l := range list.slots {
		if l != nil {
			l.index = len(slots)
			slots = append(slots, l)
		}
	}
	list.slots, list.lent = slots, false
}
