package nodenet

import (
	"time"

	"github.com/uvgo-dev/uvgo/internal/fifo"
	"github.com/uvgo-dev/uvgo/nodeish"
)

// A handshakeQueue spreads TLS handshakes over the turns of the loop. A step is the work
// that follows one read from the peer. It costs as much as twenty requests, so a thousand
// steps in one turn would keep every established connection waiting.
//
// Each turn runs one step, and more for up to an eighth of the time that the rest of
// the turn took. An idle loop turns so fast that this holds nothing back, and a very
// busy one still lets handshakes through.
type handshakeQueue struct {
	rt      *nodeish.Runtime
	waiting fifo.Queue[*handshake] // handshakes whose input has arrived
	running bool                   // steps are being run, or are set for the next turn
}

const handshakeShareOfTurn = 8

var handshakeQueues nodeish.Local[handshakeQueue]

// resumeInTurn has h go on once the handshakes ahead of it have had their step.
func (h *handshake) resumeInTurn() {
	q := handshakeQueues.Get(h.rt)
	q.waiting.Push(h)
	if !q.running {
		q.rt, q.running = h.rt, true
		h.rt.RootScope().Run(q.awaitTurn)
	}
}

// awaitTurn schedules steps for the next turn, and measures how long the loop takes to get
// there. It reads the real clock, because a virtual one stands still during work.
func (q *handshakeQueue) awaitTurn() {
	since := time.Now()
	q.rt.SetImmediate(func() {
		now := time.Now()
		q.runUntil(now.Add(now.Sub(since) / handshakeShareOfTurn))
	})
}

func (q *handshakeQueue) runUntil(deadline time.Time) {
	q.waiting.Pop().resume()
	// The step itself is a microtask, so the clock is checked in a later microtask, when the
	// step has run.
	q.rt.QueueMicrotask(func() {
		switch {
		case q.waiting.Empty():
			q.running = false
		case time.Now().Before(deadline):
			q.runUntil(deadline)
		default:
			q.awaitTurn()
		}
	})
}
