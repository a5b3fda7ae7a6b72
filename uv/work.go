package uv

import (
	"errors"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

var errWorkExited = errors.New("the function called runtime.Goexit")

// QueueWork runs work off the loop, taking up one of the pool's threads until it
// returns, and then done on the loop (uv_queue_work). work runs on a goroutine of
// its own and must not touch the loop, except through Post.
//
// done gets work's own error unwrapped. A panic in work arrives as an error that
// wraps a [*PanicError], and runtime.Goexit as an error too.
func QueueWork(loop *Loop, work func() error, done func(error)) (Request, error) {
	var invalid error
	if work == nil {
		invalid = errNilCallback
	}
	w := &workOutcome{work: work, done: done}
	return loop.submit(&cbridge.Call{Op: cbridge.OpWork, Work: w.run}, w, invalid)
}

type workOutcome struct {
	work func() error
	done func(error)
	err  error
}

func (w *workOutcome) run() {
	w.err = opError("work", "", errWorkExited) // it stays only if work never returns
	if p := loopcore.Protect(func() { w.err = w.work() }); p != nil {
		w.err = opError("work", "", (*PanicError)(p))
	}
}

func (w *workOutcome) missing() bool { return w.done == nil }

func (w *workOutcome) deliver(j *job, _ int64, err error) {
	j.loop.complete(j.scope, w.done, firstError(err, w.err))
}

// Random fills p with bytes from the system's secure generator (uv_random). A
// pool thread does it, so leave p alone until done runs.
func Random(loop *Loop, p []byte, done func(error)) (Request, error) {
	invalid := checkBuffer(p)
	if done == nil {
		invalid = errNilCallback
	}
	return loop.submit(&cbridge.Call{Op: cbridge.OpRandom, Bytes: p}, errorOutcome(done), invalid)
}
