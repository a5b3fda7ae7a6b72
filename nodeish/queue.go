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

type taskQueue = ring[task]

// A ring is a FIFO queue. An item keeps its position, which no other ever has.
type ring[T any] struct {
	slots      []T    // a power of two of them
	head, tail uint64 // positions
}

const (
	smallestRing    = 64
	largestKeptRing = 1 << 17
)

func (q *ring[T]) empty() bool { return q.head == q.tail }

func (q *ring[T]) at(position uint64) *T { return &q.slots[position&uint64(len(q.slots)-1)] }

func (q *ring[T]) push(item T) {
	if q.tail-q.head == uint64(len(q.slots)) {
		q.grow()
	}
	q.slots[q.tail&uint64(len(q.slots)-1)] = item
	q.tail++
}

func (q *ring[T]) pop() T {
	slot := &q.slots[q.head&uint64(len(q.slots)-1)]
	var none T
	item := *slot
	*slot = none
	q.head++
	return item
}

func (q *ring[T]) grow() {
	old := *q
	q.slots = make([]T, max(smallestRing, 2*len(old.slots)))
	for position := q.head; position < q.tail; position++ {
		*q.at(position) = *old.at(position)
	}
}

// trim gives back the memory that a burst needed.
func (q *ring[T]) trim() {
	if len(q.slots) > largestKeptRing && q.empty() {
		q.slots = nil
	}
}
