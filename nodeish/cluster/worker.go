package cluster

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/uvgo-dev/uvgo/internal/fifo"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// A link reaches a worker. Messages arrive in order, or not at all if it has gone.
type link interface {
	send(m message)
	// pass sends m with a duplicate of conn. It calls failed if that goes wrong for any
	// reason but that the worker has gone.
	pass(m message, conn uv.Stream, failed func(error))
	kill()
}

// A Worker is a process or a loop that runs the main function, as the primary sees
// it. It belongs to the primary's loop.
type Worker struct {
	primary *Primary
	slot    *slot
	link    link
	id, pid int
	started time.Time

	shares map[int]*listener // by the worker's number for the server
	// seats has the same listeners, each with the worker's place in that listener's
	// queue of members. The place is nil until the address is bound, and after the
	// worker has been withdrawn.
	seats map[*listener]*fifo.Item[member]
	// latest speeds up nextListener. For each address it has a listener such that the
	// worker has already asked for that one and for all older ones.
	latest map[address]*listener
	passed map[int]passage // connections that were sent to it and not yet acknowledged

	rest             *nodeish.Timer // nil unless it is passed over for want of descriptors
	shortage, losses spell

	stopping, gone bool
	killTimer      *nodeish.Timer
	// cause is why it was killed, and refusal is why its last Listen failed. Either
	// explains its end better than an exit status does.
	cause, refusal error
	// progress is set while a restart waits for this worker. It is called with nil each
	// time that the worker listens on an address, and with an error when the worker
	// ends.
	progress func(err error)
	// ended is fulfilled at the end, whatever the cause.
	ended       *nodeish.Promise[nodeish.Void]
	signalEnded func(nodeish.Void)
}

// ID returns the worker's number. They count from 1, and a replacement has a new one.
func (w *Worker) ID() int { return w.id }

// PID returns the id of the worker's process.
func (w *Worker) PID() int { return w.pid }

// Stop ends the worker gracefully (disconnect). It gets no more connections, its
// servers are closed, [OnStop] listeners run, and it is killed if it has not ended
// within [Options.StopTimeout]. It is then replaced.
func (w *Worker) Stop() {
	if w.primary.owned() && !w.stopping {
		w.withdraw()
		w.link.send(message{Kind: askStop})
	}
}

// Kill ends the worker at once, with its connections. It is then replaced. A worker
// in this process ends only when its running callback has returned.
func (w *Worker) Kill() {
	if w.primary.owned() {
		w.kill(nil)
	}
}

func (w *Worker) kill(cause error) {
	if !w.gone {
		w.cause = cmp.Or(cause, w.cause)
		w.withdraw()
		w.link.kill()
	}
}

// withdraw takes the worker out of service. Its listeners stay open for its successor.
func (w *Worker) withdraw() {
	if w.stopping {
		return
	}
	w.stopping = true
	w.leaveAll()
	w.setDeadline()
}

func (w *Worker) setDeadline() {
	if w.killTimer != nil {
		return
	}
	limit := w.primary.job.StopTimeout
	w.primary.within(func() {
		w.killTimer = w.primary.rt.SetTimeout(limit, func() {
			w.kill(fmt.Errorf("it did not stop within %v: %w", limit, os.ErrDeadlineExceeded))
		})
	})
}

func (w *Worker) leaveAll() {
	for _, l := range w.shares {
		l.remove(w)
	}
	w.primary.distribute(nil) // a closed listener may have nobody left
}

func (w *Worker) unshare(server int) {
	l := w.shares[server]
	l.remove(w)
	delete(w.shares, server)
	delete(w.seats, l)
	delete(w.latest, l.address)
}

func (w *Worker) receive(m message) {
	switch m.Kind {
	case askListen:
		w.primary.share(w, m.Server, *m.Request)
	case askUnlisten:
		if l := w.shares[m.Server]; l != nil {
			w.unshare(m.Server)
			if l.members.Empty() && !w.stopping {
				l.close()
			}
			l.distribute()
		}
	case tookConn:
		w.settle(m.Conn, true)
	case lostConn:
		w.lose(m.Conn, m.Err)
	case refusedConn:
		w.settle(m.Conn, false)
	case leaving:
		w.withdraw()
	}
}

// disconnected follows the worker's last message.
func (w *Worker) disconnected() {
	w.leaveAll()
	for _, id := range slices.Backward(slices.Sorted(maps.Keys(w.passed))) {
		w.settle(id, false)
	}
}

func (w *Worker) exited(err error) {
	voluntary := err == nil && !w.stopping
	w.stopping, w.gone = true, true
	w.killTimer.Clear()
	w.rest.Clear()
	if !w.young() {
		w.refusal = nil // it ran for long after that Listen failed, so that is not the cause
	}
	if cause := cmp.Or(w.cause, w.refusal); err != nil && cause != nil && !strings.Contains(err.Error(), cause.Error()) {
		err = fmt.Errorf("%w: %w", err, cause)
	}
	if err != nil {
		err = fmt.Errorf("cluster: worker %d (pid %d): %w", w.id, w.pid, err)
	}
	w.signalEnded(nodeish.Void{})
	if w.progress != nil {
		w.progress(cmp.Or(err, fmt.Errorf("cluster: worker %d (pid %d) ended before it listened", w.id, w.pid)))
	}
	w.primary.exited(w, err, voluntary)
}

func (w *Worker) young() bool { return w.primary.rt.Now().Sub(w.started) < longestBackoff }

// failedToStart reports whether the worker failed in a way that a replacement would too,
// as opposed to crashing.
func (w *Worker) failedToStart() bool {
	return !w.slot.listened || w.refusal != nil && w.id <= len(w.primary.slots)
}

// covers reports whether the worker listens on every address that old does.
func (w *Worker) covers(old *Worker) bool {
	if old == nil {
		return true
	}
	for l := range old.seats {
		if l.has(old) && !l.has(w) {
			return false
		}
	}
	return true
}
