package cluster

import (
	"errors"
	"os"
	"sync"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// retryPeriod is how often the primary looks whether a shortage is over.
const retryPeriod = 20 * time.Millisecond

func isShortage(err error) bool { return errors.Is(err, uv.EMFILE) || errors.Is(err, uv.ENFILE) }

// A reserve is a set of descriptors that the primary keeps open so that connections
// cannot use them up. It accepts connections only while it holds the reserve. When all
// other descriptors have run out it closes these, which leaves room to start workers, to
// pass connections on, and for its own work.
type reserve struct {
	primary *Primary
	spares  []*os.File
	held    bool
	used    bool // it has been held before
	loans   int
	retry   *nodeish.Timer
}

// size returns how many descriptors to keep. It allows for a restart, during which each
// worker has a successor.
func (r *reserve) size() int {
	const base, perProcess, perLoop, most = 16, 2, 10, 256
	each := perProcess
	if r.primary.job.InProcess {
		each = perLoop
	}
	return min(base+each*r.primary.job.Workers, most, mostReserved())
}

// release frees the descriptors, and stops accepting until they can be had again.
func (r *reserve) release() {
	if r.held {
		r.closeSpares()
		r.setHeld(false)
		r.retryLater()
	}
}

// lend frees the descriptors until repay is called. Calling that twice is harmless.
func (r *reserve) lend() (repay func()) {
	r.loans++
	r.release()
	return sync.OnceFunc(func() {
		r.loans--
		r.take()
	})
}

func (r *reserve) retryLater() {
	r.retry.Clear()
	r.retry = r.primary.rt.SetTimeout(retryPeriod, func() {
		if r.primary.waiting > 0 && !r.primary.stopping { // accepting more would only lengthen the queue
			r.retryLater()
		} else {
			r.take()
		}
	}).Unref()
}

func (r *reserve) take() {
	if r.held || r.loans > 0 || r.primary.stopping {
		return
	}
	const margin = 2 // for a connection, and the duplicate that passes it on
	keep := r.size()
	if free := countFree(keep + margin); free < keep+margin {
		if r.connectionsMayLeave() {
			r.retryLater()
			return
		}
		keep = free / 2 // waiting would not help, so make do
	}
	for range keep {
		if spare, err := os.Open(os.DevNull); err == nil { // or another thread was quicker
			r.spares = append(r.spares, spare)
		}
	}
	r.retry.Clear()
	r.used = true
	r.setHeld(true)
}

// connectionsMayLeave reports whether connections may be holding descriptors of this
// process, so that waiting could free some.
func (r *reserve) connectionsMayLeave() bool {
	p := r.primary
	count := p.waiting
	for _, w := range p.workers {
		count += len(w.passed)
	}
	return count > 0 || r.used && p.job.InProcess
}

func (r *reserve) setHeld(held bool) {
	r.held = held
	for l := range r.primary.listeners.All() {
		l.server.SetAccepting(held)
	}
}

func (r *reserve) closeSpares() {
	for _, spare := range r.spares {
		spare.Close()
	}
	r.spares = nil
}
