package cluster

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// The wait before a dead worker is replaced doubles from firstBackoff to
// longestBackoff, and starts over after a worker that has lived that long.
const firstBackoff, longestBackoff = 100 * time.Millisecond, 10 * time.Second

// A Primary runs the workers and accepts their connections. It belongs to the loop
// of [Primary.Runtime]; other goroutines reach it with [nodeish.Call] or Post.
type Primary struct {
	rt         *nodeish.Runtime
	ctx        context.Context
	job        *job
	executable string
	loops      sync.WaitGroup

	slots            []*slot
	workers          []*Worker // that have yet to exit
	listeners        []*listener
	lastID, lastConn int

	restarts             []*nodeish.Operation[nodeish.Void] // that have yet to begin
	restarting, stopping bool
	solo                 *solo // nil if there are workers
	err                  error // for Run to return

	onStart     nodeish.Event[*Worker]
	onExit      nodeish.Event[workerExit]
	onListening nodeish.Event[string]
	onError     nodeish.Event[error]
}

type workerExit struct {
	worker *Worker
	err    error
}

// A slot is a place for one worker, which a succession of them fills.
type slot struct {
	worker   *Worker // nil while empty
	timer    *nodeish.Timer
	backoff  time.Duration
	listened bool // one of its workers has
	finished bool // its worker ended by itself
}

func (j *job) runPrimary(ctx context.Context) error {
	p := &Primary{job: j}
	var options []nodeish.Option
	if j.Workers == 0 {
		options = j.runtime
	} else if !j.InProcess {
		// Once, because on Linux the path would follow a program that is moved aside.
		var err error
		if p.executable, err = os.Executable(); err != nil {
			return fmt.Errorf("cluster: find this program: %w", err)
		}
	}
	defer p.loops.Wait()
	err := nodeish.Run(ctx, p.start, options...)
	if p.err == nil {
		return err
	}
	return errors.Join(p.err, err)
}

func (p *Primary) start(rt *nodeish.Runtime) {
	p.rt, p.ctx = rt, rt.Context()
	rt.OnExit(func(int) { p.killAll() })
	if p.job.Workers == 0 {
		p.solo = &solo{primary: p}
	}
	if !p.job.NoSignals {
		p.watchSignals()
	}
	if p.job.Primary != nil {
		p.job.Primary(p)
	}
	if p.solo != nil && !p.stopping {
		p.solo.start()
	}
	for len(p.slots) < p.job.Workers && !p.stopping {
		s := &slot{}
		p.slots = append(p.slots, s)
		p.fill(s)
	}
}

func (p *Primary) watchSignals() {
	signalled := false
	onSignal(p.rt, func() {
		p.Stop()
		if signalled && p.solo != nil {
			p.solo.abort(errKilled)
		} else if signalled {
			p.killAll()
		}
		signalled = true
	}, syscall.SIGINT, syscall.SIGTERM)
	if p.solo == nil && runtime.GOOS != "windows" { // where it means that the console is closing
		onSignal(p.rt, func() {
			p.Restart().OnSettled(func(_ nodeish.Void, err error) {
				if err != nil && !errors.Is(err, ErrStopped) {
					p.report(err)
				}
			})
		}, syscall.SIGHUP)
	}
}

// owned reports whether the runtime is open, and panics on a foreign goroutine.
func (p *Primary) owned() bool { return !p.rt.Closed() }

// within keeps a caller's short-lived context from sticking to a worker.
func (p *Primary) within(f func()) { p.rt.RunWith(p.ctx, f) }

func (p *Primary) launch(s *slot) (*Worker, error) {
	p.lastID++
	w := &Worker{primary: p, slot: s, id: p.lastID, started: p.rt.Now(), shares: map[int]*listener{}, passed: map[int]passage{}}
	w.ended, w.signalEnded, _ = nodeish.NewPromise[nodeish.Void](p.rt)
	start := startProcess
	if p.job.InProcess {
		start = startLoop
	}
	var err error
	if w.link, err = start(w); err != nil {
		return nil, fmt.Errorf("cluster: start a worker: %w", err)
	}
	p.workers = append(p.workers, w)
	p.rt.NextTick(func() {
		p.onStart.Emit(w)
	})
	return w, nil
}

func (p *Primary) fill(s *slot) {
	var err error
	switch s.worker, err = p.launch(s); {
	case err == nil:
	case s.listened:
		p.fillLater(s)
		p.report(err)
	default:
		p.fail(err)
	}
}

func (p *Primary) fillLater(s *slot) {
	s.backoff = min(max(2*s.backoff, firstBackoff), longestBackoff)
	s.timer = p.rt.SetTimeout(s.backoff, func() { p.fill(s) })
}

func (p *Primary) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.Stop()
}

func (p *Primary) exited(w *Worker, err error, voluntary bool) {
	p.workers = slices.DeleteFunc(p.workers, func(other *Worker) bool { return other == w })
	s, current := w.slot, w.slot.worker == w
	if current {
		s.worker = nil
	}
	if w.progress != nil { // a successor that failed leaves no address of its own behind
		for _, l := range p.listeners {
			if l.bound && !l.announced && len(l.members) == 0 {
				l.close()
			}
		}
	}
	switch {
	case err != nil && (p.stopping || current && w.failedToStart()):
		p.fail(err)
	case p.stopping || !current:
	case voluntary:
		s.finished = true
	default:
		if !w.young() {
			s.backoff = 0
		}
		p.fillLater(s)
	}
	defer p.endIfDone()
	if err != nil && !p.stopping && w.progress == nil { // else Run or Restart reports it
		p.report(err)
	}
	p.onExit.Emit(workerExit{w, err})
	p.announce()
}

func (p *Primary) endIfDone() {
	if len(p.workers) == 0 && (p.stopping || !slices.ContainsFunc(p.slots, func(s *slot) bool { return !s.finished })) {
		p.stopAccepting()
		p.rt.SetImmediate(func() { p.rt.Exit(p.rt.ExitCode()) }) // after the promises that wait
	}
}

// announce reports the addresses on which every worker now listens.
func (p *Primary) announce() {
	for _, l := range p.listeners {
		missing := func(s *slot) bool { return !s.finished && !l.has(s.worker) }
		if !l.announced && len(l.members) > 0 && !slices.ContainsFunc(p.slots, missing) {
			l.announced = true
			p.emitListening(l.address())
		}
	}
}

func (p *Primary) emitListening(address string) {
	p.onListening.Emit(address)
}

func (p *Primary) report(err error) {
	if p.onError.Len() == 0 {
		log.Print(err)
	}
	p.onError.Emit(err)
}

// Stop shuts the cluster down gracefully (disconnect). It stops accepting, hands out
// the connections that wait, and calls [Worker.Stop] on each worker. [Run] returns
// when the last has ended, whatever else is open on the primary's loop.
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
		w.Stop()
	}
	p.endIfDone()
}

func (p *Primary) stopAccepting() {
	p.stopping = true
	for _, l := range p.listeners {
		l.close()
	}
}

func (p *Primary) killAll() {
	for _, w := range p.workers {
		w.Kill()
	}
}

// Runtime returns the primary's runtime. Any goroutine may call it.
func (p *Primary) Runtime() *nodeish.Runtime { return p.rt }

// Workers returns the workers that have yet to exit, oldest first.
func (p *Primary) Workers() []*Worker {
	if !p.owned() {
		return nil
	}
	return slices.Clone(p.workers)
}

// OnStart calls f with each worker that has been started ('fork').
func (p *Primary) OnStart(f func(*Worker)) (remove func()) {
	return p.onStart.On(p.rt, f)
}

// OnExit calls f with each worker that has ended, and its error if it failed.
func (p *Primary) OnExit(f func(w *Worker, err error)) (remove func()) {
	if f == nil {
		panic(errors.New("cluster: the listener is nil"))
	}
	return p.onExit.On(p.rt, func(e workerExit) { f(e.worker, e.err) })
}

// OnListening calls f once for each shared address, when every worker listens on it.
// The address is "host:port", with the port that was chosen, or a pipe's path.
func (p *Primary) OnListening(f func(address string)) (remove func()) {
	return p.onListening.On(p.rt, f)
}

// OnError calls f with each failure that the cluster outlives: a worker that died or
// could not be replaced, a failed accept, or a restart by SIGHUP that was given up.
// With no listener it goes to package log.
func (p *Primary) OnError(f func(err error)) (remove func()) {
	return p.onError.On(p.rt, f)
}
