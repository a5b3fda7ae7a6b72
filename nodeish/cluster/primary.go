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

	"github.com/uvgo-dev/uvgo/internal/fifo"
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
	workers          []*Worker // those that have yet to exit
	listeners        fifo.Queue[*listener]
	byAddress        map[address]*fifo.Queue[*listener]
	lastID, lastConn int

	crowded            map[*listener]struct{} // those at which connections wait
	waiting            int                    // how many connections wait, at all listeners
	unserved           int                    // how many were closed because no worker was left for them
	reserve            reserve
	shortage, overflow spell

	restarts             []*nodeish.Operation[nodeish.Void] // calls of Restart that have yet to begin
	restarting, stopping bool
	impatient            bool  // a second signal has come
	finishing            bool  // the last worker has ended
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
	listened bool // one of its workers has listened
	finished bool // its worker ended by itself
}

func (j *job) runPrimary(ctx context.Context) error {
	p := &Primary{job: j, byAddress: map[address]*fifo.Queue[*listener]{}, crowded: map[*listener]struct{}{}}
	p.reserve.primary = p
	defer p.reserve.closeSpares()
	var options []nodeish.Option
	if j.Workers == 0 {
		options = j.runtime
	} else if !j.InProcess {
		// Ask only once. On Linux the answer follows the running file if that is
		// renamed, and a restart should run the new program at the old path.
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
	if p.solo != nil {
		if !p.stopping {
			p.solo.start()
		}
		return
	}
	defer p.reserve.lend()() // one loan covers the start of every worker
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
		switch {
		case !signalled:
		case p.solo != nil:
			p.solo.abort(errKilled)
		case p.finishing:
			p.exitLeaving(errKilled)
		default:
			p.killAll()
			p.impatient = true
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

// owned reports whether the runtime is open, and panics if the caller is not on its
// loop.
func (p *Primary) owned() bool { return !p.rt.Closed() }

// within runs f under the primary's own context, so that workers and timers do not
// inherit a caller's short-lived one.
func (p *Primary) within(f func()) { p.rt.RunWith(p.ctx, f) }

func (p *Primary) launch(s *slot) (*Worker, error) {
	p.lastID++
	w := &Worker{
		primary: p, slot: s, id: p.lastID, started: p.rt.Now(),
		shares: map[int]*listener{}, seats: map[*listener]*fifo.Item[member]{},
		latest: map[address]*listener{}, passed: map[int]passage{},
	}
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
	if w.progress != nil { // a restart failed: close the addresses that only the new worker used
		for l := range p.listeners.All() {
			if l.bound && !l.announced && l.members.Empty() {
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
	p.announceAll()
}

// announce reports an address once every worker listens on it.
func (p *Primary) announce(l *listener) {
	missing := func(s *slot) bool { return !s.finished && !l.has(s.worker) }
	if !l.announced && !l.closed && !l.members.Empty() && !slices.ContainsFunc(p.slots, missing) {
		l.announced = true
		p.emitListening(l.name())
	}
}

func (p *Primary) announceAll() {
	for _, l := range slices.Collect(p.listeners.All()) { // an OnListening function may close them
		p.announce(l)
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
// could not be replaced, a failed accept, a primary or worker that has run out of
// descriptors, connections that were closed unserved, or a restart by SIGHUP that was
// given up. With no listener it goes to package log.
func (p *Primary) OnError(f func(err error)) (remove func()) {
	return p.onError.On(p.rt, f)
}
