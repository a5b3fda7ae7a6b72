package flow

import (
	"github.com/uvgo-dev/uvgo/internal/loopcore"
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
	core  *loopcore.Core
	spare [][]byte

	joined  []*Stream // sockets that were written to in this callback
	flush   func()    // sends for them. It runs no listener, so the list cannot change under it.
	exiting bool      // no tick will run any more
}

func hubOf(rt *nodeish.Runtime) *hub {
	core := loopcore.Of(rt.Loop())
	if !core.Owned() {
		return &hub{rt: rt, core: core}
	}
	return loopcore.Local(core, func() *hub {
		h := &hub{rt: rt, core: core}
		h.flush = func() { // a method value would be one more frame across the system call
			for i, s := range h.joined {
				h.joined[i] = nil
				s.clear(joined)
				s.send()
			}
			h.joined = h.joined[:0]
		}
		rt.OnExit(func(int) {
			h.exiting = true
			h.flush()
		})
		return h
	})
}

// join has s send what it holds once this callback has returned.
func (h *hub) join(s *Stream) {
	if h.exiting {
		s.send()
		return
	}
	if len(h.joined) == 0 {
		h.rt.NextTick(h.flush)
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

// Buffer lends an empty scratch buffer, which may be grown by append.
func (c Control) Buffer() []byte { return c.s.hub.buffer() }

// Recycle takes back what Buffer lent.
func (c Control) Recycle(p []byte) { c.s.hub.recycle(p) }
