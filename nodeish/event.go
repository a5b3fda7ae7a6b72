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

type listenerList[T any] struct {
	rt    *Runtime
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
	if e.list == nil {
		e.list = &listenerList[T]{rt: rt}
	}
	list := e.list
	if list.rt != rt {
		panic(misuse("On", "the event belongs to another runtime"))
	}
	l := &listener[T]{f, len(list.slots)}
	list.slots = append(list.slots, l)
	list.live++
	return func() {
		if !rt.Closed() && l.index >= 0 {
			list.remove(l)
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

// Emit calls each listener with value, at once and under the current context, and
// reports whether there was any. A listener's panic passes to the caller. Give an
// error that nobody has heard to [Runtime.ReportUncaught].
func (e *Event[T]) Emit(value T) (heard bool) {
	for f := range e.All() {
		heard = true
		f(value)
	}
	return heard
}

// All yields the listeners, for an emitter that treats each on its own, such as
// by giving it a copy. It yields none once the runtime is closed.
func (e *Event[T]) All() iter.Seq[func(T)] {
	return func(yield func(func(T)) bool) {
		if e.list == nil || e.list.rt.Closed() {
			return
		}
		e.list.lent = true
		for _, l := range e.list.slots {
			if l != nil && !yield(l.f) {
				return
			}
		}
	}
}

// Len returns the number of listeners.
func (e *Event[T]) Len() int {
	if e.list == nil {
		return 0
	}
	return int(e.list.live)
}

func (list *listenerList[T]) remove(l *listener[T]) {
	if list.lent || len(list.slots) > 2*int(list.live) {
		list.compact()
	}
	list.slots[l.index], l.index = nil, -1
	list.live--
}

// compact moves the listeners to new slots, with no gaps.
func (list *listenerList[T]) compact() {
	slots := make([]*listener[T], 0, list.live)
	for _, l := range list.slots {
		if l != nil {
			l.index = len(slots)
			slots = append(slots, l)
		}
	}
	list.slots, list.lent = slots, false
}
