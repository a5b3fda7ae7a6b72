package main

import (
	"encoding/json"
	"fmt"
	"sort"
	"strings"
)

// A timeline is what the picture needs of a trace.
type timeline struct {
	callbacks []callback
	arrows    [][2]int // from the callback that scheduled to the one that ran
	pool      [][2]int // from the callback that asked to the one that got the answer
}

type callback struct {
	micros       float64
	phase        string
	queue, event string
	said         []string
}

// traceEvent is an element of Chrome's trace-event array.
type traceEvent struct {
	Type     string  `json:"ph"`
	Name     string  `json:"name"`
	Category string  `json:"cat"`
	Micros   float64 `json:"ts"`
	ID       int     `json:"id"`
}

func readTimeline(trace []byte) (*timeline, error) {
	var events []traceEvent
	if err := json.Unmarshal(trace, &events); err != nil {
		return nil, fmt.Errorf("reading the trace: %w", err)
	}
	t := &timeline{}
	var phase string
	turn := 0
	from := map[int]int{} // the callback in which an arrow or request began
	for _, e := range events {
		last := len(t.callbacks) - 1
		switch {
		case e.Type == "B" && e.Category == "phase":
			if phase = strings.TrimSuffix(e.Name, " phase"); phase == "poll" {
				turn++
			}
			if phase != "start" && phase != "end" {
				phase = fmt.Sprintf("turn %d: %s", turn, phase)
			}
		case e.Type == "B":
			t.callbacks = append(t.callbacks, callback{micros: e.Micros, phase: phase, queue: e.Category, event: e.Name})
		case e.Type == "i":
			t.callbacks[last].said = append(t.callbacks[last].said, e.Name)
		case e.Type == "s", e.Type == "b":
			from[e.ID] = t.callbackAt(e.Micros)
		case e.Type == "f":
			t.arrows = append(t.arrows, [2]int{from[e.ID], last})
		case e.Type == "e" && e.Category == "pool":
			t.pool = append(t.pool, [2]int{from[e.ID], last + 1})
		}
	}
	return t, nil
}

// callbackAt returns the last callback that had begun by the given time.
func (t *timeline) callbackAt(micros float64) int {
	return sort.Search(len(t.callbacks), func(i int) bool { return t.callbacks[i].micros > micros }) - 1
}
