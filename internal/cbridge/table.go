package cbridge

import (
	"iter"
	"math/bits"
)

// An ID names an entry of a [Table], and fits in the data field of a libuv
// object. Its low bits are a slot and the rest is that slot's generation, so
// an ID kept after its entry was removed finds nothing. No entry has ID zero.
type ID uintptr

const (
	slotBits = 16 + bits.UintSize/4
	slotMask = 1<<slotBits - 1
)

// A Table holds the Go side of one loop's handles and requests, so that C
// needs no Go pointer. The zero value is empty. It is not safe for concurrent
// use.
type Table[T any] struct {
	slots []slot[T]
	free  []ID // the next ID of each vacant slot
}

type slot[T any] struct {
	id    ID // zero while vacant
	value T
}

// Add stores value and returns its ID.
func (t *Table[T]) Add(value T) ID {
	if last := len(t.free) - 1; last >= 0 {
		id := t.free[last]
		t.free = t.free[:last]
		t.slots[id&slotMask] = slot[T]{id, value}
		return id
	}
	id := nextGeneration(ID(len(t.slots)))
	t.slots = append(t.slots, slot[T]{id, value})
	return id
}

// Get returns the value stored under id, or the zero T if there is none.
func (t *Table[T]) Get(id ID) (value T) {
	if i := int(id & slotMask); i < len(t.slots) && t.slots[i].id == id {
		value = t.slots[i].value
	}
	return value
}

// Remove is like Get, and also deletes the entry.
func (t *Table[T]) Remove(id ID) (value T) {
	if i := int(id & slotMask); id != 0 && i < len(t.slots) && t.slots[i].id == id {
		value = t.slots[i].value
		t.slots[i] = slot[T]{}
		t.free = append(t.free, nextGeneration(id))
	}
	return value
}

// Len returns the number of entries.
func (t *Table[T]) Len() int { return len(t.slots) - len(t.free) }

// All yields the entries. The table may change meanwhile: a removed entry is
// skipped, and a new one may be.
func (t *Table[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := range len(t.slots) {
			if t.slots[i].id != 0 && !yield(t.slots[i].value) {
				return
			}
		}
	}
}

func nextGeneration(id ID) ID {
	id += 1 << slotBits
	if id>>slotBits == 0 {
		id += 1 << slotBits
	}
	return id
}
