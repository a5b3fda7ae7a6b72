package stream

import (
	"slices"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// Bounds on the write buffers that a runtime keeps for reuse.
const (
	newBufferSize    = 2 << 10
	largestKept      = 256 << 10
	mostSpareBuffers = 16
)

// A hub is what the streams of one runtime share.
type hub struct {
	rt    *nodeish.Runtime
	spare [][]byte

	joined    []*Base // streams that were written to in this callback
	flushTick func()  // the method value of flush, kept to save an allocation
	exiting   bool    // no tick will run any more
}

var hubs nodeish.Local[hub]

func hubOf(rt *nodeish.Runtime) *hub {
	h := hubs.Get(rt)
	if h.rt == nil {
		h.rt, h.flushTick = rt, h.flush
		rt.OnExit(func(int) {
			h.exiting = true
			h.flush()
		})
	}
	return h
}

// flush sends the buffered writes of each stream in h.joined. While it runs, a driver may
// add streams to that list, or panic.
func (h *hub) flush() {
	done := 0
	defer func() {
		if h.joined = slices.Delete(h.joined, 0, done); len(h.joined) > 0 {
			h.rt.NextTick(h.flushTick)
		}
	}()
	for done < len(h.joined) {
		s := h.joined[done]
		done++
		s.clear(joined)
		s.send()
		if len(s.unsent) == 0 { // AvailableBuffer may have taken a buffer that was never written to
			h.recycle(s.unsent)
			s.unsent = nil
		}
	}
}

// join has s send what it holds once this callback has returned.
func (h *hub) join(s *Base) {
	if s.is(joined) {
		return
	}
	if h.exiting {
		s.send()
		return
	}
	if len(h.joined) == 0 {
		h.rt.NextTick(h.flushTick)
	}
	s.set(joined)
	h.joined = append(h.joined, s)
}

func (h *hub) buffer() []byte {
	last := len(h.spare) - 1
	if last < 0 {
		return make([]byte, 0, newBufferSize)
	}
	p := h.spare[last]
	h.spare[last], h.spare = nil, h.spare[:last]
	return p
}

func (h *hub) recycle(p []byte) {
	if cap(p) > 0 && cap(p) <= largestKept && len(h.spare) < mostSpareBuffers {
		h.spare = append(h.spare, p[:0])
	}
}
