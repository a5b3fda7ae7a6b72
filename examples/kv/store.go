package main

import (
	"math"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
)

const (
	never int64 = math.MaxInt64
	// A timer cannot wait longer than this many milliseconds.
	longestTimer = math.MaxInt32
)

// A store holds the keys, and removes each when its time has passed.
type store struct {
	rt      *nodeish.Runtime
	entries map[string]*entry
}

type entry struct {
	key      string
	value    []byte
	deadline int64 // in Unix milliseconds, or never
	timer    *nodeish.Timer
}

func (s *store) now() int64 { return s.rt.Now().UnixMilli() }

// find returns the key's entry, or nil. It checks the deadline, for a busy loop
// runs its timers late.
func (s *store) find(key []byte) *entry {
	e := s.entries[string(key)]
	if e != nil && e.deadline != never && s.now() > e.deadline {
		s.remove(e)
		return nil
	}
	return e
}

func (s *store) add(key []byte) *entry {
	e := &entry{key: string(key), deadline: never}
	s.entries[e.key] = e
	return e
}

func (s *store) remove(e *entry) {
	e.timer.Clear()
	delete(s.entries, e.key)
}

// expireAt replaces the entry's deadline. Timers are cheap enough for each key to
// have its own.
func (s *store) expireAt(e *entry, deadline int64) {
	e.timer.Clear()
	e.timer, e.deadline = nil, deadline
	if deadline == never {
		return
	}
	wait := time.Duration(min(deadline-s.now()+1, longestTimer)) * time.Millisecond
	e.timer = s.rt.SetTimeout(wait, func() {
		if s.now() > deadline {
			s.remove(e)
		} else {
			s.expireAt(e, deadline)
		}
	}).Unref()
}
