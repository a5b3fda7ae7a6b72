package nodeish

import (
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// Node's exit codes for an uncaught error, and for a throw from its listener.
const (
	codeUncaught       = 1
	codeListenerFailed = 7
)

// ending holds the state of a runtime's end, and the listeners for it.
type ending struct {
	monitors, uncaught Event[error]
	beforeExit, exit   Event[int]

	code    int
	codeSet bool
	natural bool // it ended because nothing kept the loop alive
	exiting bool // exit listeners have begun
	// silenced means that no further exit listener may run.
	silenced  bool
	reporting bool // uncaught-error listeners are running
	fatal     error
	cancelled error
	// lateErrors are uncaught errors that came after the runtime had stopped, too late
	// for any listener. Run returns them.
	lateErrors []error
}

func (e *ending) result() error {
	switch code := e.code & 0xff; {
	case e.cancelled != nil:
		return joinErrors(e.cancelled, e.fatal)
	case code != 0 || e.fatal != nil:
		return &ExitError{Code: code, Err: e.fatal}
	}
	return nil
}

// OnUncaught calls f with each error that nothing else caught, which then no
// longer ends the runtime ('uncaughtException'). err is a [*PanicError], a
// [*RejectionError], or what was given to [Runtime.ReportUncaught]. If f panics,
// the runtime ends with code 7 and without its exit listeners.
func (rt *Runtime) OnUncaught(f func(err error)) (remove func()) {
	return rt.ending.uncaught.On(rt, f)
}

// OnUncaughtMonitor is like [Runtime.OnUncaught], but f runs first and does not
// keep the runtime from ending ('uncaughtExceptionMonitor').
func (rt *Runtime) OnUncaughtMonitor(f func(err error)) (remove func()) {
	return rt.ending.monitors.On(rt, f)
}

// OnBeforeExit calls f with the exit code each time that nothing keeps the loop alive
// ('beforeExit'). If f leaves work that keeps the loop alive, the loop goes on.
func (rt *Runtime) OnBeforeExit(f func(code int)) (remove func()) {
	return rt.ending.beforeExit.On(rt, f)
}

// OnExit calls f with the exit code when the runtime ends ('exit'). f may still change
// the code. Nothing that it schedules runs, except microtasks if the runtime is ending
// because nothing kept it alive.
func (rt *Runtime) OnExit(f func(code int)) (remove func()) {
	return rt.ending.exit.On(rt, f)
}

// Exit ends the runtime with the given code. Unlike process.exit it returns: the
// current callback goes on, and after it only exit listeners run. From an exit
// listener, it skips the remaining ones.
func (rt *Runtime) Exit(code int) {
	if !rt.core.Owned() || rt.ending.silenced || rt.halted && !rt.ending.exiting {
		return // the first reason to end stands
	}
	rt.SetExitCode(code)
	rt.halted, rt.ending.silenced = true, rt.ending.exiting
}

// SetExitCode sets the code with which the runtime will end (process.exitCode).
// Only its low eight bits reach [ExitError].
func (rt *Runtime) SetExitCode(code int) {
	e := &rt.ending
	if rt.core.Owned() && !e.silenced && (!rt.halted || e.exiting) {
		e.code, e.codeSet = code, true
	}
}

// ExitCode returns the code with which the runtime would end now.
func (rt *Runtime) ExitCode() int {
	rt.core.Owned()
	return rt.ending.code
}

// ReportUncaught treats err as an error that nothing caught: it goes to the
// [Runtime.OnUncaught] listeners at once. If there is none, the runtime ends after
// the current callback, with code 1. It reports whether the runtime goes on. A nil
// err is ignored. From one of those listeners, it counts as that listener's panic.
func (rt *Runtime) ReportUncaught(err error) (survived bool) {
	if !rt.core.Owned() {
		return false
	}
	e := &rt.ending
	switch {
	case err == nil:
	case rt.stopped():
		e.lateErrors = append(e.lateErrors, err)
	case e.reporting:
		rt.failListener(err)
	default:
		rt.report(err)
	}
	return !rt.halted
}

func (rt *Runtime) report(err error) {
	e := &rt.ending
	heard := false
	e.reporting = true
	p := loopcore.Protect(func() {
		notify(rt, &e.monitors, err)
		heard = e.uncaught.Len() > 0
		notify(rt, &e.uncaught, err)
	})
	e.reporting = false
	switch {
	case p != nil:
		rt.failListener(joinErrors((*PanicError)(p), err))
	case rt.halted:
	case heard:
		rt.SetImmediate(func() {}) // one more turn runs the ticks that the panic left queued
	default:
		if !e.exiting || !e.codeSet {
			e.code = codeUncaught
		}
		rt.halted, e.fatal = true, err
	}
}

func (rt *Runtime) failListener(err error) {
	e := &rt.ending
	rt.halted, e.silenced = true, true
	e.code, e.fatal = codeListenerFailed, joinErrors(e.fatal, err)
}

// Try calls f at once, and returns its panic as a [*PanicError], or else nil. A module
// puts it around a user's function whose panic must not unwind through the module's own
// code.
func (rt *Runtime) Try(f func()) error {
	rt.accepts("Try", f == nil)
	if p := loopcore.Protect(f); p != nil {
		return (*PanicError)(p)
	}
	return nil
}

func (rt *Runtime) throw(p *loopcore.Panic) { rt.ReportUncaught((*PanicError)(p)) }

// guard calls f, and reports its panic as an uncaught error.
func (rt *Runtime) guard(f func()) (returned bool) {
	p := loopcore.Protect(f)
	if p != nil {
		rt.throw(p)
	}
	return p == nil
}

// notify calls listeners until one of them ends the runtime.
func notify[T any](rt *Runtime, event *Event[T], value T) {
	for f := range event.All() {
		if rt.halted {
			return
		}
		f(value)
	}
}

func (rt *Runtime) emitBeforeExit() {
	if rt.callback(phaseEnd, queueBeforeExit, func() { notify(rt, &rt.ending.beforeExit, rt.ending.code) }) {
		rt.checkpoint()
	}
}

func (rt *Runtime) emitExit() {
	e := &rt.ending
	e.exiting = true
	code := e.code
	returned := rt.callback(phaseEnd, queueExit, func() {
		for f := range e.exit.All() {
			if !e.silenced {
				f(code)
			}
		}
	})
	if returned {
		rt.checkpoint()
	}
	e.silenced = true
}
