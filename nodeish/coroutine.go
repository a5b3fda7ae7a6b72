package nodeish

import "iter"

// mostIdleCoroutines bounds the finished coroutines kept for reuse.
const mostIdleCoroutines = 128

// coroutines holds a runtime's async functions. They are iter.Pull coroutines,
// which run on the thread that resumes them.
type coroutines struct {
	current *coroutine
	newest  *coroutine // the head of the list of those with a function in progress
	idle    []*coroutine
	exited  []*coroutine // paused at the very end of runtime.Goexit
	// depth is the number of calls from C under which all of them are made and
	// resumed. Go treats a switch at any other as a fatal error.
	depth   int
	closing bool
}

type coroutine struct {
	rt           *Runtime
	body         job
	next         func() (Void, bool)
	stop         func()
	yield        func(Void) bool
	older, newer *coroutine
	// isMicrotask means that suspending returns straight to the microtask queue.
	isMicrotask bool
	refusals    int
	awaitsAt    string // set when debugging
}

// atBaseDepth reports whether the caller is at coroutines.depth, the only place where
// coroutines can be made and switched. It is not in a callback that a C library or
// another loop has nested inside one of ours.
func (rt *Runtime) atBaseDepth() bool { return rt.core.Depth() == rt.coroutines.depth }

func (rt *Runtime) checkDepth(call string) {
	if !rt.atBaseDepth() {
		panic(misuse(call, "called in a callback of another loop or of a C library; move the work to a function of Async or NextTick"))
	}
}

func (rt *Runtime) startCoroutine(body job) {
	if !rt.atBaseDepth() {
		rt.QueueMicrotask(func() { rt.startCoroutine(body) })
		return
	}
	cs := &rt.coroutines
	var co *coroutine
	if last := len(cs.idle) - 1; last >= 0 {
		co, cs.idle[last] = cs.idle[last], nil
		cs.idle = cs.idle[:last]
	} else {
		co = &coroutine{rt: rt}
		co.next, co.stop = iter.Pull(co.serve)
	}
	co.body, co.older = body, cs.newest
	if cs.newest != nil {
		cs.newest.newer = co
	}
	cs.newest = co
	co.resume(false)
}

func (co *coroutine) unlink() {
	if co.newer == nil {
		co.rt.coroutines.newest = co.older
	} else {
		co.newer.older = co.older
	}
	if co.older != nil {
		co.older.newer = co.newer
	}
	co.older, co.newer = nil, nil
}

// serve runs one function after another.
func (co *coroutine) serve(yield func(Void) bool) {
	rt, cs := co.rt, &co.rt.coroutines
	co.yield = yield
	if o := rt.observer; o != nil && o.watchdog != nil {
		defer o.watchdog.enrol()()
	}
	defer func() {
		if co.body == nil {
			return
		}
		// Bodies recover their panics, so this is runtime.Goexit. iter.Pull would pass
		// it on to the goroutine that resumed this one, which would unwind through
		// libuv. So it is paused here until libuv's frames have left the stack.
		co.unlink()
		cs.exited = append(cs.exited, co)
		rt.halted, rt.ending.silenced = true, true
		yield(Void{})
	}()
	for {
		co.body.run()
		co.body = nil
		co.unlink()
		if cs.closing || len(cs.idle) == mostIdleCoroutines {
			return
		}
		cs.idle = append(cs.idle, co)
		if !yield(Void{}) {
			return
		}
	}
}

// run makes a coroutine the job that follows an Await.
func (co *coroutine) run() { co.resume(true) }

func (co *coroutine) resume(isMicrotask bool) {
	rt := co.rt
	outer, scope := rt.coroutines.current, rt.core.Current
	rt.coroutines.current, co.isMicrotask = co, isMicrotask
	co.next()
	rt.coroutines.current, rt.core.Current = outer, scope
}

func (co *coroutine) suspend() {
	scope := co.rt.core.Current
	co.yield(Void{})
	co.rt.core.Current = scope
}

// finishCoroutines resumes every suspended function, the newest first, so that it can
// return. It then ends the idle coroutines and the engine, which must likewise happen at
// the depth of a callback.
func (rt *Runtime) finishCoroutines() {
	cs := &rt.coroutines
	rt.halted, rt.ending.silenced, cs.closing = true, true, true
	rt.cancel(ErrClosed)
	for cs.newest != nil {
		cs.newest.resume(false)
	}
	for _, co := range cs.idle {
		co.stop()
	}
	cs.idle = nil
	rt.dropWatches()
	if engine := rt.engine; engine != nil {
		rt.engine = nil
		rt.guard(engine.Close)
	}
}

// resumeGoexit lets the paused calls of Goexit go on. iter.Pull passes each on to the
// calling goroutine, so if there is any, resumeGoexit does not return.
func (cs *coroutines) resumeGoexit() {
	for _, co := range cs.exited {
		defer co.next()
	}
	cs.exited = nil
}
