package nodehttp

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// workerRest is the longest that a goroutine waits for another call.
const workerRest = time.Second

// mostStarted is how many calls are collected before they run, even if the poll has more
// input. Otherwise ten thousand requests that arrive together would all be in memory at once.
const mostStarted = 128

// workers runs the http.Handlers of one runtime. Its goroutines are reused, because
// growing a new one's stack costs more than a short handler does.
//
// A goroutine that takes a call first recruits another for the rest of the queue, unless
// one is on its way. So no call waits for one that blocks, and yet a single goroutine
// gets through a run of quick ones.
type workers struct {
	rt *nodeish.Runtime

	// These belong to the loop.
	started, spare   []*call
	yielding         bool
	yieldF, catchUpF func() // method values, kept to save allocations

	mu         sync.Mutex
	wanted     sync.Cond
	queue      []*call
	taken      int // how many calls at the front of queue have been taken
	running    []*call
	idle       int
	recruiting bool
	dismissal  *time.Timer // the timer that ends idle goroutines; nil if it is not running
	dismissals int
	ended      bool    // the runtime has ended
	changed    []*call // for the loop to catch up with
	loopComes  bool    // the loop will look at changed without being woken
}

var runtimeWorkers nodeish.Local[workers]

func workersOf(rt *nodeish.Runtime) *workers {
	w := runtimeWorkers.Get(rt)
	if w.rt == nil {
		w.rt, w.wanted.L, w.yieldF, w.catchUpF = rt, &w.mu, w.yield, w.catchUp
		context.AfterFunc(rt.RootScope().Context(), w.end)
	}
	return w
}

// start runs c once this poll's input has been read, because that input may hold all of the
// request's body.
func (w *workers) start(c *call) {
	if w.started = append(w.started, c); len(w.started) == mostStarted {
		w.rt.RootScope().Run(func() { w.rt.NextTick(w.yieldF) })
	}
	w.yieldSoon()
}

func (w *workers) yieldSoon() {
	if !w.yielding {
		w.yielding = true
		w.rt.RootScope().Run(func() { w.rt.SetImmediate(w.yieldF) })
	}
}

// yield gives the loop's processor to the handlers that have work. Otherwise they would wait
// until Go's scheduler took the processor away from the loop, blocked in its next poll. The
// loop collects their output straight afterwards, so a handler that finishes in that time
// need not wake the loop, and needs no Hold to keep it alive.
func (w *workers) yield() {
	w.yielding = false
	w.mu.Lock()
	w.queue, w.taken = append(slices.Delete(w.queue, 0, w.taken), w.started...), 0
	w.loopComes = true
	w.recruit()
	w.mu.Unlock()
	runtime.Gosched()
	w.catchUp()
	for _, c := range w.started {
		if c.holds = !c.over; c.holds {
			c.hold.add(w.rt)
		}
	}
	clear(w.started)
	w.started = w.started[:0]
}

// tellLoop may be called from any goroutine.
func (w *workers) tellLoop(c *call) {
	w.mu.Lock()
	wake := !w.loopComes
	w.changed, w.loopComes = append(w.changed, c), true
	w.mu.Unlock()
	if wake {
		_ = w.rt.Post(w.catchUpF) // refused only if the runtime is ending, which fails every call
	}
}

func (w *workers) catchUp() {
	w.mu.Lock()
	calls := w.changed
	w.changed, w.loopComes = w.spare, false
	w.mu.Unlock()
	for _, c := range calls {
		c.catchUp()
	}
	clear(calls)
	w.spare = calls[:0]
}

// recruit sends for a goroutine if the queue needs one. The caller holds the lock.
func (w *workers) recruit() {
	if w.recruiting || w.taken == len(w.queue) {
		return
	}
	if w.recruiting = true; w.idle > 0 {
		w.idle--
		w.wanted.Signal()
	} else {
		go w.work()
	}
}

func (w *workers) work() {
	var c *call
	defer func() {
		if c != nil { // the handler called Goexit
			w.mu.Lock()
			w.forget(c)
			w.mu.Unlock()
		}
	}()
	for c = w.next(nil); c != nil; c = w.next(c) {
		c.run()
	}
}

// next waits for a call. It returns nil if the goroutine is no longer needed.
func (w *workers) next(finished *call) *call {
	w.mu.Lock()
	defer w.mu.Unlock()
	if finished != nil {
		w.forget(finished)
	} else {
		w.recruiting = false
	}
	for w.taken == len(w.queue) && !w.ended {
		if w.dismissal == nil {
			w.dismissal = time.AfterFunc(workerRest, w.dismiss)
		}
		round := w.dismissals
		w.idle++
		w.wanted.Wait()
		if w.dismissals != round {
			return nil
		}
		w.recruiting = false
	}
	if w.ended {
		return nil
	}
	c := w.queue[w.taken]
	w.queue[w.taken] = nil
	w.taken++
	c.slot, w.running = len(w.running), append(w.running, c)
	w.recruit()
	return c
}

// forget takes c out of running. The caller holds the lock.
func (w *workers) forget(c *call) {
	last := len(w.running) - 1
	w.running[c.slot], w.running[last].slot = w.running[last], c.slot
	w.running[last], w.running = nil, w.running[:last]
}

// dismiss ends the goroutines that are idle. One of them may just have been recruited,
// so it recruits anew.
func (w *workers) dismiss() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.dismissal != nil {
		w.dismissal.Stop()
	}
	w.dismissal, w.idle, w.recruiting = nil, 0, false
	w.dismissals++
	w.wanted.Broadcast()
	if !w.ended {
		w.recruit()
	}
}

// end runs when the runtime has ended. It fails the running calls, since the loop will
// deliver nothing more to them.
func (w *workers) end() {
	w.mu.Lock()
	w.ended = true
	running := slices.Clone(w.running)
	w.mu.Unlock()
	w.dismiss()
	for _, c := range running {
		c.abandon(aborted(nodeish.ErrClosed))
	}
}
