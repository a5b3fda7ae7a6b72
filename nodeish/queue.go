package nodeish

import "github.com/uvgo-dev/uvgo/internal/loopcore"

// A job is the work of a tick or microtask. Promises and coroutines are jobs
// themselves, which spares them a closure.
type job interface{ run() }

type funcJob func()

func (f funcJob) run() { f() }

// A task is a job with the scope in which it was scheduled.
type task struct {
	job   job
	scope *loopcore.Scope
}

// newTask is where every microtask is made.
func (rt *Runtime) newTask(j job) task {
	if rt.debug {
		return rt.observedMicrotask(j)
	}
	return task{j, rt.core.Current}
}

// taskQueue is a FIFO ring whose size is a power of two.
type taskQueue struct {
	ring       []task
	head, tail uint // only ever grow
}

const (
	smallestRing    = 64
	largestKeptRing = 1 << 17
)

func (q *taskQueue) empty() bool { return q.head == q.tail }

func (q *taskQueue) hasRoom() bool { return q.tail-q.head < uint(len(q.ring)) }

func (q *taskQueue) push(t task) {
	if !q.hasRoom() {
		q.grow()
	}
	q.put(t)
}

// put is the part of push that can be inlined. It needs room.
func (q *taskQueue) put(t task) {
	q.ring[q.tail&uint(len(q.ring)-1)] = t
	q.tail++
}

func (q *taskQueue) pop() task {
	slot := &q.ring[q.head&uint(len(q.ring)-1)]
	t := *slot
	*slot = task{}
	q.head++
	return t
}

func (q *taskQueue) grow() {
	ring := make([]task, max(smallestRing, 2*len(q.ring)))
	first := q.head & uint(max(len(q.ring), 1)-1)
	n := copy(ring, q.ring[first:])
	copy(ring[n:], q.ring[:first])
	q.head, q.tail, q.ring = 0, uint(len(q.ring)), ring
}

// trim gives back the memory that a burst needed.
func (q *taskQueue) trim() {
	if len(q.ring) > largestKeptRing && q.empty() {
		*q = taskQueue{}
	}
}
