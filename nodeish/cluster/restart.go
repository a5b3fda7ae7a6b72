package cluster

import (
	"errors"
	"fmt"
	"os"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// ErrStopped means that the cluster is stopping, or has stopped.
var ErrStopped = errors.New("cluster: the cluster has been stopped")

// Restart replaces the workers one by one. Each is stopped only once its successor
// listens on every address that it does. A worker process runs the program that is on
// disk by then. The promise is fulfilled when the old workers have ended.
//
// If a successor fails, or does not listen within [Options.StartTimeout], the promise
// rejects and the remaining workers stay. A call during a restart makes another follow
// it. Cancelling does not stop a restart. With no workers it rejects with
// [errors.ErrUnsupported].
func (p *Primary) Restart() *nodeish.Promise[nodeish.Void] {
	op := nodeish.NewOperation[nodeish.Void](p.rt)
	switch {
	case !op.Pending():
	case p.solo != nil:
		op.Settle(nodeish.Void{}, fmt.Errorf("cluster: there are no workers to restart: %w", errors.ErrUnsupported))
	default:
		p.restarts = append(p.restarts, op)
		if !p.restarting {
			p.restarting = true
			// In a tick, because Options.Primary runs before there are workers.
			p.within(func() { p.rt.NextTick(func() { nodeish.Spawn(p.rt, p.runRestarts) }) })
		}
	}
	return op.Promise()
}

func (p *Primary) runRestarts() error {
	for len(p.restarts) > 0 {
		ops := p.restarts
		p.restarts = nil
		settle := func(_ []nodeish.Void, err error) {
			for _, op := range ops {
				op.Settle(nodeish.Void{}, err)
			}
		}
		if ends, err := p.replaceAll(); err != nil {
			settle(nil, err)
		} else {
			nodeish.All(p.rt, ends...).OnSettled(settle)
		}
	}
	p.restarting = false
	return nil
}

// replaceAll replaces each worker in turn. It does not wait for the old ones to end, but
// returns promises for that.
func (p *Primary) replaceAll() (ends []*nodeish.Promise[nodeish.Void], err error) {
	for _, s := range p.slots {
		if s.finished || p.stopping {
			continue
		}
		successor, err := p.awaitSuccessor(s)
		switch {
		case p.stopping:
			return nil, ErrStopped
		case err != nil:
			return nil, fmt.Errorf("restart given up: %w", err)
		}
		s.timer.Clear()
		old := s.worker
		s.worker, s.backoff, s.finished = successor, 0, false
		if old != nil {
			old.Stop()
			ends = append(ends, old.ended)
		}
		p.announceAll()
	}
	if p.stopping {
		return nil, ErrStopped
	}
	return ends, nil
}

func (p *Primary) awaitSuccessor(s *slot) (*Worker, error) {
	w, err := p.launch(s)
	if err != nil {
		return nil, err
	}
	ready, resolve, reject := nodeish.NewPromise[*Worker](p.rt)
	timer := p.rt.SetTimeout(p.job.StartTimeout, func() {
		w.Stop()
		reject(fmt.Errorf("cluster: worker %d (pid %d) did not listen within %v: %w", w.id, w.pid, p.job.StartTimeout, os.ErrDeadlineExceeded))
	})
	defer timer.Clear()
	w.progress = func(err error) {
		if err != nil {
			reject(err)
		} else if w.covers(s.worker) {
			w.progress = nil
			resolve(w)
		}
	}
	return ready.Await()
}
