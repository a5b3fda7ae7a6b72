package nodeish

import (
	"fmt"
	"io"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/internal/runconfig"
	"github.com/uvgo-dev/uvgo/internal/tracefile"
)

// WithTrace writes the run to w as Chrome trace-event JSON. The trace has the phases,
// each callback with its queue and an arrow from where it was scheduled, and the
// requests in flight. It implies [WithDebug].
//
// w is written on the loop, through a buffer that is flushed before Run returns.
// If a write fails the program goes on, and Run returns the error.
func WithTrace(w io.Writer) Option {
	return func(c *runconfig.Config) { c.Trace = w }
}

// Mark puts a named moment in the trace (performance.mark). Without [WithTrace]
// it does nothing.
func (rt *Runtime) Mark(name string) {
	if rt.core.Owned() && rt.observer != nil && rt.observer.trace != nil {
		rt.observer.trace.Mark(name)
	}
}

// A queue is where a callback waited, and a phase is a part of a turn.
type (
	queue string
	phase string
)

const (
	queueMain       queue = "main"
	queueTick       queue = "tick"
	queueMicrotask  queue = "microtask"
	queueTimer      queue = "timer"
	queueImmediate  queue = "immediate"
	queueIO         queue = "I/O"
	queueClose      queue = "close"
	queueBeforeExit queue = "beforeExit"
	queueExit       queue = "exit"

	phaseNone   phase = ""
	phaseStart  phase = "start"
	phasePoll   phase = "poll"
	phaseCheck  phase = "check"
	phaseClose  phase = "close"
	phaseTimers phase = "timers"
	phaseEnd    phase = "end"
)

// An observer follows the callbacks of a runtime that is debugged, traced or
// watched. Other runtimes have a nil one, and pay only for testing that.
type observer struct {
	core     *loopcore.Core
	trace    *tracefile.Writer // or nil
	watchdog *watchdog         // or nil

	phase    phase
	depth    int               // of callbacks in progress
	source   loopcore.Resource // the handle or request whose event is being handled
	requests map[cbridge.ID]func()
	activity runconfig.Activity
}

func (rt *Runtime) observe(config runconfig.Config) {
	rt.debug = config.Debug || config.Trace != nil
	if !rt.debug && config.BlockLimit <= 0 {
		return
	}
	o := &observer{core: rt.core}
	rt.observer = o
	if rt.debug {
		rt.loop.RecordSites()
		rt.core.Observer = o
	}
	if config.Trace != nil {
		o.trace, o.requests = tracefile.NewWriter(config.Trace, "event loop"), map[cbridge.ID]func(){}
	}
	if config.BlockLimit > 0 {
		o.watchdog = newWatchdog(config.BlockLimit, config.BlockLog)
	}
}

// finish stops the watchdog and ends the trace. It may be called twice.
func (o *observer) finish() error {
	if o == nil {
		return nil
	}
	if o.watchdog != nil {
		o.watchdog.rest()
		o.watchdog.logging.Wait()
	}
	trace := o.trace
	if trace == nil {
		return nil
	}
	for _, end := range o.requests { // requests that never completed
		end()
	}
	o.trace, o.requests = nil, nil
	if err := trace.Close(); err != nil {
		return fmt.Errorf("nodeish: writing the trace: %w", err)
	}
	return nil
}

// capture returns the scope to store with a timer or immediate.
func (rt *Runtime) capture() *loopcore.Scope {
	if rt.debug {
		return rt.observer.stamp()
	}
	return rt.core.Current
}

// stamp returns a copy of the current scope that records the present line and time.
func (o *observer) stamp() *loopcore.Scope {
	if o.core.Current == nil {
		return nil
	}
	origin := &loopcore.Origin{Site: o.core.Site()}
	if o.trace != nil {
		origin.At = o.trace.Now()
	}
	return &loopcore.Scope{Core: o.core, Context: o.core.Current.Context, Origin: origin}
}

// observedTask is kept out of line so that newTask is inlined.
//
//go:noinline
func (rt *Runtime) observedTask(q queue, j job) task {
	o := rt.observer
	if o.trace != nil {
		j = &tracedJob{o, q, j}
	}
	return task{j, o.stamp()}
}

// A tracedJob wraps a job to put it in the trace, so that the queues need not test for
// tracing at each job.
type tracedJob struct {
	observer *observer
	queue    queue
	job      job
}

func (j *tracedJob) run() {
	j.observer.beginSlice(j.queue, string(j.queue), "")
	defer j.observer.end()
	j.job.run()
}

// enterPhase ends the phase in progress, if it is another, and begins p.
func (o *observer) enterPhase(p phase) {
	if o != nil {
		o.tracePhase(p)
	}
}

func (o *observer) tracePhase(p phase) {
	if o.trace == nil || o.phase == p {
		return
	}
	if o.phase != phaseNone {
		o.trace.End()
	}
	if o.phase = p; p != phaseNone {
		o.trace.Begin("phase", string(p)+" phase", tracefile.Args{})
	}
}

// begin is called before each callback other than a tick or microtask, once that
// callback's scope is current.
func (o *observer) begin(q queue) {
	if o != nil {
		o.beginCallback(q, string(q), "")
	}
}

var eventNames = map[cbridge.EventKind]string{
	cbridge.EventWake: "post", cbridge.EventLater: "completion", cbridge.EventForeign: "C callback",
	cbridge.EventClosed: " close", cbridge.EventRead: " read", cbridge.EventConnection: " accept",
}

// beginEvent is begin for a callback of package uv.
func (o *observer) beginEvent() {
	q := queueIO
	if o.core.Event == cbridge.EventClosed {
		q = queueClose
	}
	o.beginCallback(q, o.source.Kind+eventNames[o.core.Event], o.source.Subject)
}

func (o *observer) beginCallback(q queue, name, subject string) {
	o.activity.Callbacks++
	o.core.Cause = ""
	if o.watchdog != nil && o.depth == 0 {
		o.watchdog.watch(q, o.core.Current.Site())
	}
	o.beginSlice(q, name, subject)
}

func (o *observer) beginSlice(q queue, name, subject string) {
	o.depth++
	if o.trace == nil {
		return
	}
	scope := o.core.Current
	o.trace.Begin(string(q), name, tracefile.Args{Subject: subject, Site: scope.Site()})
	if scope.Origin != nil {
		o.trace.Arrow(scope.Origin.At)
	}
}

// end is called after a callback, and before its checkpoint.
func (o *observer) end() {
	if o != nil {
		o.endSlice()
	}
}

func (o *observer) endSlice() {
	o.depth--
	if o.trace != nil {
		o.trace.End()
	}
}

// rest tells the watchdog that a callback and its checkpoint are over, and that libuv
// may now wait.
func (o *observer) rest() {
	if o != nil && o.watchdog != nil {
		o.watchdog.rest()
	}
}

// Capture implements [loopcore.Observer], as do the methods below.
func (o *observer) Capture() *loopcore.Scope {
	o.activity.IO++
	return o.stamp()
}

func (o *observer) Dispatching(source loopcore.Resource) {
	o.activity.IO++
	o.source = source
	if o.core.Event == cbridge.EventClosed && o.phase != phaseEnd {
		o.tracePhase(phaseClose)
	}
}

func (o *observer) Requested(id cbridge.ID, r loopcore.Resource) {
	if o.trace == nil {
		return
	}
	category := "request"
	if r.Class == loopcore.PoolRequest {
		category = "pool"
	}
	o.requests[id] = o.trace.BeginAsync(category, r.Kind, tracefile.Args{Subject: r.Subject, Site: r.Site})
}

func (o *observer) Completed(id cbridge.ID) {
	if end := o.requests[id]; end != nil {
		delete(o.requests, id)
		end()
	}
}

// callback runs the main function, or the beforeExit or exit listeners, and shows them
// to the observer. A panic is an uncaught error.
func (rt *Runtime) callback(p phase, q queue, f func()) (returned bool) {
	rt.observer.enterPhase(p)
	rt.observer.begin(q)
	returned = rt.guard(f)
	rt.observer.end()
	return returned
}
