package nodeish

import "github.com/uvgo-dev/uvgo/internal/loopcore"

// An Immediate names a callback that waits for the check phase. Copies name the
// same one, and the methods of the zero value do nothing.
type Immediate struct {
	rt       *Runtime
	position uint64
}

type immediateSlot struct {
	f          func() // nil once cleared
	scope      *loopcore.Scope
	referenced bool
}

// immediateQueue holds the batch that is running, followed by the next one. The
// slot at its head is never a cleared one.
type immediateQueue struct {
	ring[immediateSlot]
	batchEnd   uint64
	referenced int
	// withdrawn means that an immediate was cleared or unreferenced in this turn. The
	// poll may then have blocked although the turn began with one waiting.
	withdrawn bool
}

// SetImmediate runs f in the next check phase, which follows the poll for I/O
// (setImmediate). One that is set during a check phase waits for the next turn.
func (rt *Runtime) SetImmediate(f func()) Immediate {
	if !rt.accepts("SetImmediate", f == nil) {
		return Immediate{}
	}
	q := &rt.immediates
	q.push(immediateSlot{f, rt.capture(), true})
	q.referenced++
	return Immediate{rt, q.tail - 1}
}

// slot is nil once the callback has started or been cleared.
func (im Immediate) slot() *immediateSlot {
	if im.rt == nil || !im.rt.core.Owned() || im.position < im.rt.immediates.head {
		return nil
	}
	if slot := im.rt.immediates.at(im.position); slot.f != nil {
		return slot
	}
	return nil
}

// Clear keeps the callback from running, unless it has started (clearImmediate).
func (im Immediate) Clear() {
	if slot := im.slot(); slot != nil {
		im.rt.immediates.withdrawn = true
		im.rt.immediates.remove(slot)
	}
}

// Ref undoes Unref, and returns im.
func (im Immediate) Ref() Immediate {
	if slot := im.slot(); slot != nil && !slot.referenced {
		slot.referenced = true
		im.rt.immediates.referenced++
	}
	return im
}

// Unref lets the loop block or end although im is waiting, and returns im. It
// keeps its place, and runs if a check phase happens anyway.
func (im Immediate) Unref() Immediate {
	if slot := im.slot(); slot != nil && slot.referenced {
		slot.referenced = false
		im.rt.immediates.referenced--
		im.rt.immediates.withdrawn = true
	}
	return im
}

// HasRef reports whether im is waiting and keeps the loop alive.
func (im Immediate) HasRef() bool {
	slot := im.slot()
	return slot != nil && slot.referenced
}

func (q *immediateQueue) remove(slot *immediateSlot) {
	if slot.referenced {
		q.referenced--
	}
	*slot = immediateSlot{}
	for !q.empty() && q.at(q.head).f == nil {
		q.head++
	}
}

func (q *immediateQueue) takeBatch() { q.batchEnd = q.tail }

func (q *immediateQueue) batchRemains() bool { return q.head < q.batchEnd }

// runImmediates is the check phase.
func (rt *Runtime) runImmediates() {
	q := &rt.immediates
	rt.checkpoint() // for the ticks that a panic left behind
	q.takeBatch()
	for q.batchRemains() && !rt.stopped() {
		completed, p := rt.runBatch()
		if p != nil {
			rt.throw(p)
			rt.observer.end()
		}
		// After a panic Node goes on with no checkpoint, and with a new batch if
		// this one is used up.
		if !completed && !q.batchRemains() {
			q.takeBatch()
		}
	}
	rt.checkpoint()
}

// runBatch is where every immediate runs. It stops at the first panic. If that came from
// an immediate it is returned, and if it came from a checkpoint between two it has been
// reported already.
func (rt *Runtime) runBatch() (completed bool, p *loopcore.Panic) {
	defer func() { p = loopcore.Recovered(recover()) }()
	for q := &rt.immediates; q.batchRemains() && !rt.stopped(); {
		slot := q.at(q.head)
		f := slot.f
		rt.core.Current = slot.scope
		q.remove(slot)
		rt.observer.begin(queueImmediate)
		f()
		rt.observer.end()
		if q.batchRemains() && rt.needsCheckpoint() && !rt.checkpoint() {
			return false, nil
		}
	}
	return true, nil
}
