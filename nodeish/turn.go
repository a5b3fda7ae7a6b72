package nodeish

import (
	"time"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/internal/runconfig"
)

// pacing is the state with which the runtime controls libuv's poll, through a
// [cbridge.Pacer]. The runtime runs its timers itself and not in libuv's timers phase,
// whose place in an iteration differs between libuv's versions.
type pacing struct {
	pacer  cbridge.Pacer
	closed bool
	// armedFor is the wake-up for which the pacer was last armed.
	armedFor millis
	// plannedFor is the wake-up that was known when this turn began.
	plannedFor millis
	// forced makes this turn happen, and not block.
	forced bool
	// mayWait says whether this turn's poll may block.
	mayWait bool
	// nesting counts the callbacks in progress. Only the outermost is followed
	// by a checkpoint.
	nesting int
}

// runUntilDry runs the loop until nothing keeps it alive, and the beforeExit listeners
// add nothing that does.
func (rt *Runtime) runUntilDry() {
	for !rt.stopped() {
		if rt.alive() {
			rt.runTimersIfDue()
			rt.pacing.forced = !rt.alive() // there is always one turn
			for !rt.stopped() && rt.turn() {
			}
		}
		if rt.stopped() {
			return
		}
		rt.enter(rt.emitBeforeExit)
		if !rt.stopped() && !rt.alive() && rt.core.Driver.Seal() {
			rt.ending.natural = true
			return
		}
	}
}

// turn runs poll, check, close and timers, and reports whether the loop is
// still alive.
func (rt *Runtime) turn() bool {
	p := &rt.pacing
	rt.planWakeUp()
	rt.pace()
	p.pacer.Apply()
	p.mayWait = !p.forced && rt.immediates.referenced == 0
	rt.observer.enterPhase(phasePoll)
	busy := rt.core.Driver.Step(cbridge.RunOnce) && !p.pacer.KeepingAlive()
	p.forced = false
	if rt.core.Exposed && rt.needsCheckpoint() {
		rt.enter(rt.catchUp)
		busy = false
	}
	if rt.runTimersIfDue() {
		busy = false
	}
	rt.observer.enterPhase(phaseNone)
	rt.endTurn()
	return busy || rt.alive()
}

func (rt *Runtime) endTurn() {
	rt.meter.countTurn(rt.pacing.mayWait || rt.immediates.withdrawn)
	rt.pacing.mayWait, rt.immediates.withdrawn = false, false
	rt.ticks.trim()
	rt.microtasks.trim()
	rt.immediates.trim()
}

func (rt *Runtime) hasReferencedWork() bool {
	return rt.timers.referenced > 0 || rt.immediates.referenced > 0
}

func (rt *Runtime) alive() bool {
	if rt.hasReferencedWork() {
		return true
	}
	rt.pace()
	rt.pacing.pacer.Apply()
	return rt.loop.Alive() || rt.postEndedWatches()
}

// pace tells the pacer what the queues need from the next poll. If a timer has been set
// since the turn began that is due before the planned wake-up, this poll must not block,
// because only the next turn sets the alarm for it.
func (rt *Runtime) pace() {
	p := &rt.pacing
	if !p.closed {
		hurry := p.forced || rt.halted || rt.immediates.referenced > 0 || rt.timers.wakeUp < p.plannedFor
		p.pacer.Want(p.forced || rt.hasReferencedWork(), hurry, !rt.immediates.empty())
	}
}

// planWakeUp limits the coming poll to the time when timers are next due.
func (rt *Runtime) planWakeUp() {
	p, wakeUp := &rt.pacing, rt.timers.wakeUp
	p.plannedFor = wakeUp
	if p.forced || rt.immediates.referenced > 0 || p.pacer.Armed() && p.armedFor == wakeUp && rt.onRealClock() {
		return
	}
	limit := time.Duration(-1)
	if wakeUp != never {
		// A virtual clock must not jump to the next timer while a goroutine is still
		// bringing the news that a context has ended.
		if !rt.onRealClock() && rt.postEndedWatches() {
			return
		}
		limit = rt.clock.Until(wakeUp.duration())
	}
	switch {
	case limit > 0:
		p.armedFor = wakeUp
		p.pacer.Arm(int64((limit-1)/time.Millisecond) + 1)
	case limit == 0:
		p.forced = true
	case p.pacer.Armed():
		p.pacer.Arm(-1)
	}
}

func (rt *Runtime) onRealClock() bool {
	_, ok := rt.clock.(*runconfig.RealClock)
	return ok
}

// interruptPoll makes the loop notice that Run's context has ended.
func (rt *Runtime) interruptPoll() {
	_ = rt.loop.Post(func() {}) // refused only if the loop is past polling
}

// enter runs f through a call into C and back, so that it is at the same depth as
// libuv's callbacks. Coroutines can be made and resumed only there.
func (rt *Runtime) enter(f func()) {
	rt.pacing.nesting++
	rt.core.Current = rt.core.Root
	rt.core.Enter(f)
	rt.leave()
	if p := rt.core.TakePanic(); p != nil {
		panic((*PanicError)(p)) // users' panics are caught long before this
	}
}

// leave is called at the end of work that the runtime began by itself, such as the
// immediates, before control returns to libuv.
func (rt *Runtime) leave() {
	rt.core.Current = rt.core.Root
	rt.observer.rest()
	rt.pacing.nesting--
}

// hook is a Runtime with the methods of [loopcore.Hook], which its loop calls around
// each callback.
type hook Runtime

func (h *hook) Before() bool {
	rt := (*Runtime)(h)
	if rt.stopped() {
		rt.pace()
		return false
	}
	rt.pacing.nesting++
	if rt.observer != nil {
		rt.observer.beginEvent()
	}
	return true
}

func (h *hook) After(p *loopcore.Panic) {
	rt := (*Runtime)(h)
	rt.observer.end()
	if p != nil {
		rt.throw(p)
	} else if rt.pacing.nesting == 1 && rt.needsCheckpoint() {
		rt.checkpoint()
	}
	if rt.pacing.nesting--; rt.pacing.nesting == 0 {
		rt.observer.rest()
	}
	rt.pace()
}

func (h *hook) Uncaught(p *loopcore.Panic) { (*Runtime)(h).throw(p) }

func (h *hook) Prepare() {
	rt := (*Runtime)(h)
	rt.pacing.nesting++
	rt.catchUp()
	rt.leave()
}

func (h *hook) Check() {
	rt := (*Runtime)(h)
	rt.pacing.nesting++
	rt.observer.enterPhase(phaseCheck)
	rt.runImmediates()
	rt.leave()
}

func (h *hook) Abandon() {
	rt := (*Runtime)(h)
	rt.finishCoroutines()
	rt.coroutines.resumeGoexit()
}
