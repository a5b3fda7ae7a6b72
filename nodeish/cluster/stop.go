package cluster

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// Stop shuts the cluster down gracefully (disconnect). It stops accepting, hands out
// the connections that wait, and calls [Worker.Stop] on each worker.
//
// When the last has ended, the primary's own work has [Options.StopTimeout] to finish:
// file operations, writes, look-ups, connects, children, functions started by
// [nodeish.Go], calls of [nodeish.Runtime.Hold] that are not yet released, and whatever
// these start in turn. Then [Run] returns, with an error if any is left, or if a
// connection found no worker. It does not wait for timers, servers, watchers or idle
// connections, nor for what has been unreferenced.
func (p *Primary) Stop() {
	if !p.owned() || p.stopping {
		return
	}
	p.stopAccepting()
	if p.solo != nil {
		p.within(p.solo.stop)
		return
	}
	for _, s := range p.slots {
		s.timer.Clear()
	}
	for _, w := range p.workers {
		w.setDeadline()
	}
	p.stopServedWorkers()
	p.endIfDone()
}

func (p *Primary) stopAccepting() {
	p.stopping = true
	for _, l := range slices.Collect(p.listeners.All()) {
		l.close()
	}
}

// stopServedWorkers stops each worker for which no connection waits. One on its way
// counts as waiting, since it comes back if its worker has no room.
func (p *Primary) stopServedWorkers() {
	for _, w := range p.workers {
		if !w.stopping && len(w.passed) == 0 && !p.needs(w) {
			w.Stop()
		}
	}
}

func (p *Primary) needs(w *Worker) bool {
	for l := range p.crowded {
		if l.has(w) {
			return true
		}
	}
	return false
}

func (p *Primary) endIfDone() {
	unfinished := func(s *slot) bool { return !s.finished }
	if p.finishing || len(p.workers) > 0 || !p.stopping && slices.ContainsFunc(p.slots, unfinished) {
		return
	}
	p.stopAccepting()
	p.finishing = true
	p.reserve.release()
	p.within(func() {
		p.rt.SetImmediate(func() { // after the promises that wait
			p.awaitOwnWork()
			agentOf(p.rt).stop()
		})
	})
}

// awaitOwnWork ends the runtime once it has no work in progress. No event says when that
// is, so it checks repeatedly, at growing intervals.
func (p *Primary) awaitOwnWork() {
	const longestPause = 32 * time.Millisecond
	limit, began := p.job.StopTimeout, p.rt.Now()
	pause, wasQuiet := time.Millisecond, false
	var look func()
	look = func() {
		quiet := len(p.ownWork()) == 0
		switch {
		case p.impatient:
			p.exitLeaving(errKilled)
		case quiet && wasQuiet: // the poll in between brought nothing, such as a child's last output
			p.exitLeaving(nil)
		case quiet:
			p.rt.SetImmediate(func() { p.rt.SetImmediate(look) })
		case p.rt.Now().Sub(began) >= limit:
			p.exitLeaving(fmt.Errorf("it did not stop within %v: %w", limit, os.ErrDeadlineExceeded))
		default:
			p.rt.SetTimeout(pause, look)
			pause = min(2*pause, longestPause)
		}
		wasQuiet = quiet
	}
	p.rt.SetImmediate(look)
}

// ownWork lists what will end by itself, as opposed to what only waits for events.
func (p *Primary) ownWork() []nodeish.Resource {
	return slices.DeleteFunc(p.rt.ActiveResources(), func(r nodeish.Resource) bool {
		switch r.Kind {
		case "timeout", "interval", "timer", "tcp", "pipe", "udp", "tty", "poll",
			"signal", "fs event", "fs poll", "async", "idle", "prepare", "check":
			return true
		}
		return false
	})
}

// exitLeaving ends the runtime. If cause is not nil, any work that is still in progress
// is named in Run's error, along with cause.
func (p *Primary) exitLeaving(cause error) {
	const mostNamed = 5
	if err := p.takeUnserved(); err != nil {
		p.err = errors.Join(p.err, err)
	}
	if left := p.ownWork(); cause != nil && len(left) > 0 {
		named := left[:min(len(left), mostNamed)]
		p.err = errors.Join(p.err, fmt.Errorf("cluster: the primary left work unfinished (%d, such as %q): %w", len(left), named, cause))
	}
	p.rt.Exit(p.rt.ExitCode())
}
