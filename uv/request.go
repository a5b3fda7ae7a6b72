package uv

import (
	"os"
	"strconv"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// A Request is an operation that was given to the thread pool. It is a small
// value that may be copied, kept or ignored. The zero value is a request that
// has completed.
type Request struct {
	loop *Loop
	id   cbridge.ID
}

// cancelable is implemented by the entries of a loop's table that a Request can name.
type cancelable interface{ cancel() bool }

// Cancel withdraws a request that no thread has begun (uv_cancel), and reports
// whether this call did so. Its callback then runs, later, with [ECANCELED].
// Cancel does nothing to a request that is running, cancelled or complete.
func (r Request) Cancel() bool {
	if r.loop == nil || !r.loop.owned() {
		return false
	}
	pending, ok := r.loop.table.Get(r.id).(cancelable)
	return ok && pending.cancel()
}

// poolTicket names a request that was given to the pool, so that it can be cancelled.
type poolTicket struct {
	c        cbridge.PoolRequest // zero until submitted
	canceled bool
}

func (t *poolTicket) cancel() bool {
	if t.canceled {
		return false // a second uv_cancel would queue the completion again
	}
	t.canceled = t.c.Cancel()
	return t.canceled
}

// SetThreadPoolSize sets how many threads, from 1 to 1024, run the requests of
// all loops. The default is 4. It sets UV_THREADPOOL_SIZE, which child processes
// inherit, and fails with [EBUSY] once the first request has started the pool.
// Any goroutine may call it.
func SetThreadPoolSize(threads int) error {
	const op, most = "set thread pool size", 1024
	size := strconv.Itoa(threads)
	if threads < 1 || threads > most {
		return opError(op, size, refuse(EINVAL, "the size must be from 1 to 1024"))
	}
	var err error
	if !cbridge.BeforePool(func() { err = os.Setenv("UV_THREADPOOL_SIZE", size) }) {
		err = refuse(EBUSY, "the pool has started; set its size before the first request")
	}
	return opError(op, size, err)
}
