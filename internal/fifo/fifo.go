// Package fifo is a queue from which any item can be removed in constant time, as
// a wait that is cancelled must be.
package fifo

import "iter"

// A Queue holds items in the order pushed. The zero value is empty.
type Queue[T any] struct {
	first *Item[T] // of a ring
}

// An Item is a place in a queue.
type Item[T any] struct {
	Value      T
	prev, next *Item[T] // nil once it has left
}

// Empty reports whether the queue has no items.
func (q *Queue[T]) Empty() bool { return q.first == nil }

// First returns the oldest item, or nil.
func (q *Queue[T]) First() *Item[T] { return q.first }

// Push adds value behind the others.
func (q *Queue[T]) Push(value T) *Item[T] {
	item := &Item[T]{Value: value}
	if q.first == nil {
		item.prev, item.next, q.first = item, item, item
	} else {
		item.prev, item.next = q.first.prev, q.first
		item.prev.next, item.next.prev = item, item
	}
	return item
}

// PushFront adds value ahead of the others.
func (q *Queue[T]) PushFront(value T) *Item[T] {
	q.first = q.Push(value)
	return q.first
}

// After returns the item behind one of q's, or nil if that is the last or has left.
func (q *Queue[T]) After(item *Item[T]) *Item[T] {
	if item.next == q.first {
		return nil
	}
	return item.next
}

// All yields the values in order. The loop may remove the item that it is at, and no other.
func (q *Queue[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for item := q.first; item != nil; {
			next := q.After(item)
			if !yield(item.Value) {
				return
			}
			item = next
		}
	}
}

// Pop removes the oldest item and returns its value. The queue must not be empty.
func (q *Queue[T]) Pop() T {
	item := q.first
	q.Remove(item)
	return item.Value
}

// Remove takes out an item that was pushed on q, unless it has left already.
func (q *Queue[T]) Remove(item *Item[T]) {
	switch {
	case item.next == nil:
		return
	case item.next == item:
		q.first = nil
	case q.first == item:
		q.first = item.next
	}
	item.prev.next, item.next.prev = item.next, item.prev
	item.prev, item.next = nil, nil
}
