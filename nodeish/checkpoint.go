package nodeish

import "github.com/uvgo-dev/uvgo/internal/loopcore"

// NextTick runs f once the current callback has returned, ahead of microtasks
// (process.nextTick). Ticks that keep adding ticks starve the loop. Once exit
// listeners have begun, f is dropped.
func (rt *Runtime) NextTick(f func()) {
	if rt.accepts("NextTick", f == nil) && !rt.ending.exiting {
		rt.ticks.push(rt.newTask(queueTick, funcJob(f)))
	}
}

// QueueMicrotask runs f after the waiting ticks, in one queue with promise
// handlers (queueMicrotask).
func (rt *Runtime) QueueMicrotask(f func()) {
	if rt.accepts("QueueMicrotask", f == nil) {
		rt.microtasks.push(rt.newTask(queueMicrotask, funcJob(f)))
	}
}

// An Engine is an interpreter with promises of its own, such as a JavaScript engine. Its
// methods are called on the loop, at a point where they may start and resume coroutines
// of iter.Pull.
type Engine interface {
	// RunJobs runs the engine's promise jobs until none is left. Each
	// checkpoint calls it whenever the runtime's microtasks have run out. A
	// panic is an uncaught error, after which it is called again.
	RunJobs()
	// ReportRejections announces the engine's late-handled and then its
	// unhandled rejections, and reports whether there were any. Each checkpoint
	// calls it when no tick or job is left, and starts over if there were. A
	// panic is an uncaught error, and ends the checkpoint.
	ReportRejections() bool
	// Close is called once, after exit listeners and suspended async functions.
	Close()
}

// SetEngine makes e take part in every checkpoint from now on. It panics if the
// runtime already has an engine.
func (rt *Runtime) SetEngine(e Engine) {
	switch {
	case !rt.core.Owned():
	case e == nil:
		panic(misuse("SetEngine", "the engine is nil"))
	case rt.engine != nil:
		panic(misuse("SetEngine", "the runtime already has an engine"))
	default:
		rt.checkDepth("SetEngine") // an engine may make coroutines
		rt.engine = e
	}
}

// needsCheckpoint reports whether a checkpoint has anything to do. It is small enough to
// be inlined, which saves hot paths a call.
func (rt *Runtime) needsCheckpoint() bool {
	return !rt.ticks.empty() || !rt.microtasks.empty() || rt.engine != nil || rt.rejections.waiting()
}

// checkpoint runs ticks, microtasks and rejection reports until none is left.
// It reports false if a panic or the runtime's end cut it short.
func (rt *Runtime) checkpoint() (completed bool) {
	for {
		if !rt.ticks.empty() {
			if p := rt.drain(&rt.ticks); p != nil {
				rt.throw(p)
				return false
			}
		}
		if !rt.microtasks.empty() || rt.engine != nil {
			rt.runMicrotasks()
		}
		switch {
		case rt.stopped():
			return false
		case !rt.ticks.empty():
			continue
		case !rt.rejections.waiting() && rt.engine == nil:
			return true
		}
		reported := false
		if !rt.guard(func() { reported = rt.reportRejections() }) {
			return false
		}
		if !reported {
			return true
		}
	}
}

func (rt *Runtime) runMicrotasks() {
	for !rt.stopped() {
		if p := rt.drain(&rt.microtasks); p != nil {
			rt.throw(p)
			continue
		}
		if rt.engine == nil || rt.stopped() || rt.guard(rt.engine.RunJobs) && rt.microtasks.empty() {
			return
		}
	}
}

// drain is where every tick and microtask runs. It stops at the first panic.
func (rt *Runtime) drain(q *taskQueue) (p *loopcore.Panic) {
	defer func() { p = loopcore.Recovered(recover()) }()
	for !q.empty() && !rt.stopped() {
		q.compact()
		t := q.pop()
		rt.core.Current = t.scope
		if f, ok := t.job.(funcJob); ok { // saves an indirect call for the commonest job
			f()
		} else {
			t.job.run()
		}
	}
	return nil
}
