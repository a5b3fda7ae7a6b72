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
	pages []*[pageSlots]slot[T] // so that growing copies no slots, and leaves no garbage
	used  int                   // slots that have ever had an entry
	free  []ID                  // the next ID of each vacant slot
}

const pageSlots = 128

type slot[T any] struct {
	id    ID // zero while vacant
	value T
}

// Add stores value and returns its ID.
func (t *Table[T]) Add(value T) ID {
	var id ID
	if last := len(t.free) - 1; last >= 0 {
		id, t.free = t.free[last], t.free[:last]
	} else {
		if t.used%pageSlots == 0 {
			t.pages = append(t.pages, new([pageSlots]slot[T]))
		}
		id = nextGeneration(ID(t.used))
		t.used++
	}
	*t.slot(id) = slot[T]{id, value}
	return id
}

// slot returns the place that id names, or nil if the table has never been that large.
func (t *Table[T]) slot(id ID) *slot[T] {
	if page := int(id & slotMask / pageSlots); page < len(t.pages) {
		return &t.pages[page][id%pageSlots]
	}
	return nil
}

// Get returns the value stored under id, or the zero T if there is none.
func (t *Table[T]) Get(id ID) (value T) {
	if s := t.slot(id); s != nil && s.id == id {
		value = s.value
	}
	return value
}

// Remove is like Get, and also deletes the entry.
func (t *Table[T]) Remove(id ID) (value T) {
	if s := t.slot(id); id != 0 && s != nil && s.id == id {
		value, *s = s.value, slot[T]{}
		t.free = append(t.free, nextGeneration(id))
	}
	return value
}

// Len returns the number of entries.
func (t *Table[T]) Len() int { return t.used - len(t.free) }

// All yields the entries. The table may change meanwhile: a removed entry is
// skipped, and a new one may be.
func (t *Table[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := range t.used {
			if s := t.slot(ID(i)); s.id != 0 && !yield(s.value) {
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
