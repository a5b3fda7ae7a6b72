// Package emit holds the listener list behind every On… method.
package emit

import (
	"iter"
	"slices"
)

// A List holds the listeners of one event, whose function type is F. The zero
// value is empty. It is not safe for concurrent use.
type List[F any] struct {
	// listeners is only appended to or replaced, so All needs no copy.
	listeners []*F
}

// Add appends f, and returns a function that removes it and may be called twice.
func (l *List[F]) Add(f F) (remove func()) {
	listener := &f
	l.listeners = append(l.listeners, listener)
	return func() {
		if i := slices.Index(l.listeners, listener); i >= 0 {
			l.listeners = slices.Concat(l.listeners[:i], l.listeners[i+1:])
		}
	}
}

// Len returns the number of listeners.
func (l *List[F]) Len() int { return len(l.listeners) }

// Clear removes every listener.
func (l *List[F]) Clear() { l.listeners = nil }

// All yields the listeners in the order added. As in Node, adding or removing
// one meanwhile takes effect from the next event.
func (l *List[F]) All() iter.Seq[F] {
	return func(yield func(F) bool) {
		for _, listener := range l.listeners {
			if !yield(*listener) {
				return
			}
		}
	}
}
