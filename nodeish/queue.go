package nodeish

import (
	"slices"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A job is the work of a tick or microtask. Promises and coroutines are jobs themselves,
// so that queueing them allocates no closure.
type job interface{ run() }

type funcJob func()

func (f funcJob) run() { f() }

// A task is a job with the scope in which it was scheduled.
type task struct {
	job   job
	scope *loopcore.Scope
}

// newTask is where every tick and microtask is made.
func (rt *Runtime) newTask(q queue, j job) task {
	if rt.debug {
		return rt.observedTask(q, j)
	}
	return task{j, rt.core.Current}
}

// largestKeptQueue is the most items whose memory an empty queue keeps.
const largestKeptQueue = 1 << 17

// A taskQueue is a FIFO queue. It grows by append, so that push is small enough to be inlined.
type taskQueue struct {
	tasks []task
	head  int // those before it have been taken
}

func (q *taskQueue) empty() bool { return len(q.tasks) == 0 }

func (q *taskQueue) push(t task) { q.tasks = append(q.tasks, t) }

func (q *taskQueue) pop() task {
	t := q.tasks[q.head]
	q.tasks[q.head] = task{}
	if q.head++; q.head == len(q.tasks) {
		q.tasks, q.head = q.tasks[:0], 0
	}
	return t
}

// compact reuses the room of the tasks that were taken, in a queue that never empties.
func (q *taskQueue) compact() {
	const worthMoving = 1024
	if q.head >= worthMoving && 2*q.head >= len(q.tasks) {
		q.tasks, q.head = slices.Delete(q.tasks, 0, q.head), 0
	}
}

// trim gives back the memory that a burst needed.
func (q *taskQueue) trim() {
	if cap(q.tasks) > largestKeptQueue && q.empty() {
		q.tasks = nil
	}
}
