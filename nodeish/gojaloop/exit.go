package gojaloop

import (
	"context"
	"errors"
	"time"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// exitGrace is how long exit listeners may run once Run's context has ended.
const exitGrace = time.Second

// errEnded interrupts a script whose runtime has halted. No catch or finally
// block sees an interrupt.
var errEnded = errors.New("gojaloop: the runtime has ended")

// ending holds the state that connects the script's exit and uncaughtException events to the
// runtime's own.
type ending struct {
	exited  bool // process.exit has run the exit listeners
	unwatch func()
	// stopClaiming removes the listener that tells the runtime that the script
	// has dealt with the latest uncaught error.
	stopClaiming func()
}

func (l *Loop) followRuntime() {
	l.ending.stopClaiming = func() {}
	l.interruptOnCancel(0)
	l.rt.OnUncaughtMonitor(l.offerUncaught)
	l.rt.OnBeforeExit(func(code int) { l.callHook("beforeExit", l.vm.ToValue(code)) })
	l.rt.OnExit(l.emitExit)
}

// running reports whether callbacks may still run.
func (l *Loop) running() bool {
	return l.rt.RootScope().Context().Err() == nil && l.rt.ReportUncaught(nil)
}

// interruptOnCancel stops the script when grace has passed since Run's context ended.
func (l *Loop) interruptOnCancel(grace time.Duration) {
	unwanted, finished := make(chan struct{}), make(chan struct{})
	stop := context.AfterFunc(l.rt.RootScope().Context(), func() {
		defer close(finished)
		select {
		case <-time.After(grace):
			l.vm.Interrupt(errEnded)
		case <-unwanted:
		}
	})
	l.ending.unwatch = func() {
		if close(unwanted); !stop() {
			<-finished
		}
	}
}

// offerUncaught gives the script's listeners what JavaScript threw. Failures of
// Go code, and those that goja lets nobody catch, are left to the host.
func (l *Loop) offerUncaught(err error) {
	l.ending.stopClaiming()
	l.ending.stopClaiming = func() {}
	thrown, ok := thrownValue(err)
	if !ok {
		return
	}
	origin := "uncaughtException"
	if _, ok := errors.AsType[*nodeish.RejectionError](err); ok {
		origin = "unhandledRejection"
	}
	if l.callHook("uncaughtException", thrown, l.vm.ToValue(origin)).ToBoolean() {
		l.ending.stopClaiming = l.rt.OnUncaught(func(error) {})
	}
}

func (l *Loop) emitExit(code int) {
	if l.ending.exited {
		return
	}
	l.ending.unwatch()
	l.vm.ClearInterrupt()
	l.interruptOnCancel(exitGrace)
	l.callHook("exit", l.vm.ToValue(l.reportUnsettled(code)))
}

// exit is the last step of process.exit.
func (l *Loop) exit(code int) {
	l.ending.exited = true
	l.rt.Exit(code)
	l.vm.Interrupt(errEnded)
}

// callInJob calls a function given to queueMicrotask. It runs as one of goja's promise jobs,
// and a panic would make goja drop the others, so it reports a throw directly.
func (l *Loop) callInJob(function goja.Value) {
	f, _ := goja.AssertFunction(function)
	if _, err := f(goja.Undefined()); err != nil && !l.rt.ReportUncaught(l.translate(err)) {
		l.vm.Interrupt(errEnded)
	}
}
