package nodeish

import "github.com/uvgo-dev/uvgo/internal/loopcore"

// An Immediate is a callback waiting for the check phase. Its methods do nothing
// on a nil Immediate.
type Immediate struct {
	rt         *Runtime
	f          func() // nil once it has started or been cleared
	scope      *loopcore.Scope
	prev, next *Immediate
	batch      uint32
	referenced bool
}

// immediateQueue holds the batch that is running, followed by the next one.
type immediateQueue struct {
	head, tail *Immediate
	nextBatch  uint32
	referenced int
	// withdrawn means that one was cleared or unreferenced in this turn, which
	// may therefore have waited after all.
	withdrawn bool
	// unused is the rest of a block. An Immediate lets go of its callback within
	// a turn, so one that is kept holds on to nothing but its block.
	unused []Immediate
}

const immediatesPerBlock = 64

// SetImmediate runs f in the next check phase, which follows the poll for I/O
// (setImmediate). One that is set during a check phase waits for the next turn.
func (rt *Runtime) SetImmediate(f func()) *Immediate {
	if !rt.accepts("SetImmediate", f == nil) {
		return &Immediate{}
	}
	q := &rt.immediates
	if len(q.unused) == 0 {
		q.unused = make([]Immediate, immediatesPerBlock)
	}
	im := &q.unused[0]
	q.unused = q.unused[1:]
	im.rt, im.f, im.scope, im.prev, im.batch, im.referenced = rt, f, rt.capture(), q.tail, q.nextBatch, true
	if q.tail == nil {
		q.head = im
	} else {
		q.tail.next = im
	}
	q.tail = im
	q.referenced++
	return im
}

func (im *Immediate) waiting() bool {
	return im != nil && im.rt != nil && im.rt.core.Owned() && im.f != nil
}

// Clear keeps the callback from running, unless it has started (clearImmediate).
func (im *Immediate) Clear() {
	if im.waiting() {
		im.rt.immediates.withdrawn = true
		im.rt.immediates.remove(im)
	}
}

// Ref undoes Unref, and returns im.
func (im *Immediate) Ref() *Immediate {
	if im.waiting() && !im.referenced {
		im.referenced = true
		im.rt.immediates.referenced++
	}
	return im
}

// Unref lets the loop block or end although im is waiting, and returns im. It
// keeps its place, and runs if a check phase happens anyway.
func (im *Immediate) Unref() *Immediate {
	if im.HasRef() {
		im.referenced = false
		im.rt.immediates.referenced--
		im.rt.immediates.withdrawn = true
	}
	return im
}

// HasRef reports whether im is waiting and keeps the loop alive.
func (im *Immediate) HasRef() bool { return im.waiting() && im.referenced }

func (q *immediateQueue) remove(im *Immediate) {
	if im.prev == nil {
		q.head = im.next
	} else {
		im.prev.next = im.next
	}
	if im.next == nil {
		q.tail = im.prev
	} else {
		im.next.prev = im.prev
	}
	if im.referenced {
		q.referenced--
	}
	*im = Immediate{rt: im.rt}
}

func (q *immediateQueue) takeBatch() { q.nextBatch++ }

func (q *immediateQueue) batchRemains() bool { return q.head != nil && q.head.batch != q.nextBatch }

// runImmediates is the check phase.
func (rt *Runtime) runImmediates() {
	q := &rt.immediates
	rt.checkpoint() // for the ticks that a panic left behind
	q.takeBatch()
	for q.batchRemains() && !rt.stopped() {
		// After a panic Node goes on with no checkpoint, and with a new batch if
		// this one is used up.
		completed := rt.runImmediate(q.head) && (!q.batchRemains() || rt.checkpoint())
		if !completed && !q.batchRemains() {
			q.takeBatch()
		}
	}
	rt.checkpoint()
}

func (rt *Runtime) runImmediate(im *Immediate) (returned bool) {
	f := im.f
	rt.core.Current = im.scope
	rt.immediates.remove(im)
	rt.observer.begin(queueImmediate)
	returned = rt.guard(f)
	rt.observer.end()
	return returned
}
