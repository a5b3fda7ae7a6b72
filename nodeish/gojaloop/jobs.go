package gojaloop

import (
	"errors"
	"iter"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node"
)

// jobs decides when goja runs its promise jobs. goja does so whenever its outermost call
// returns, which would be ahead of the ticks. So a coroutine starts one call into goja and
// is suspended inside it. Every other call is then nested in that one, and runs no jobs.
// When the checkpoint wants the jobs run, the coroutine lets its call return, and starts
// another.
type jobs struct {
	resume func() (struct{}, bool)
	stop   func()
	// failure is what cut the latest run of jobs short.
	failure error
}

var holdProgram = goja.MustCompile(node.Prefix+"jobs", "(park) => { park() }", true)

func (l *Loop) holdJobs() {
	value, err := l.vm.RunProgram(holdProgram)
	must(err)
	hold, _ := goja.AssertFunction(value)
	j := &l.jobs
	j.resume, j.stop = iter.Pull(func(yield func(struct{}) bool) {
		open, parked := true, false
		wait := func() { parked, open = true, yield(struct{}{}) }
		park := l.vm.ToValue(func(goja.FunctionCall) goja.Value {
			wait()
			return nil
		})
		for open {
			parked = false
			var err error
			if panicked := l.rt.Try(func() { _, err = hold(nil, park) }); panicked != nil {
				err = panicked
			}
			if j.failure == nil {
				j.failure = err
			}
			if !parked { // interrupted on the way in
				wait()
			}
		}
	})
	j.resume()
}

// engine gives a Loop the methods of [nodeish.Engine] without exporting them.
type engine Loop

func (e *engine) RunJobs() {
	l := (*Loop)(e)
	l.jobs.resume()
	if l.jobs.failure == nil {
		return
	}
	err := l.translate(l.jobs.failure)
	l.jobs.failure = nil
	if thrown, ok := errors.AsType[*Error](err); ok {
		thrown.uncatchable = true // goja has dropped the other jobs
	}
	if err != nil {
		panic(err)
	}
}

func (e *engine) ReportRejections() bool { return (*Loop)(e).reportRejections() }

func (e *engine) Close() {
	if e.jobs.stop == nil {
		return // New did not finish
	}
	e.ending.unwatch()
	e.vm.Interrupt(errEnded) // makes the open call drop the jobs that are left
	e.jobs.stop()
	e.vm.ClearInterrupt()
	e.host.Close()
}

// contextTracker gives a promise job the context of the code that asked for it.
type contextTracker Loop

func (t *contextTracker) Grab() any { return t.rt.Scope() }

func (t *contextTracker) Resumed(scope any) {
	if !t.rt.ReportUncaught(nil) { // Go code in an earlier job has ended the runtime
		t.vm.Interrupt(errEnded)
	}
	scope.(nodeish.Scope).Restore()
}

func (t *contextTracker) Exited() { t.rt.RootScope().Restore() }
