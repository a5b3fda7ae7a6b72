package nodeish

import (
	"context"
	"time"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/internal/runconfig"
	"github.com/uvgo-dev/uvgo/internal/thread"
	"github.com/uvgo-dev/uvgo/uv"
)

// A Runtime is one event loop with Node's queues. [Run] makes it. Once Run has
// returned, whatever is scheduled on it is dropped.
type Runtime struct {
	core *loopcore.Core
	// halted means that nothing but exit listeners may run any more.
	halted bool
	// cancellable is false if Run's context can never end.
	cancellable bool
	debug       bool
	observer    *observer
	ticks       taskQueue
	microtasks  taskQueue
	rejections  rejections
	emptyRest   promiseRest
	engine      Engine
	immediates  immediateQueue
	timers      timerLists
	coroutines  coroutines
	watches     map[<-chan struct{}]*watchGroup
	// lastWatchGroup numbers the groups in watches.
	lastWatchGroup uint64

	pacing pacing
	ending ending

	loop   *uv.Loop
	clock  runconfig.Clock
	ctx    context.Context // ends with Run's context, or when the runtime does
	cancel context.CancelCauseFunc
	done   chan struct{}
	meter  meter
	locals map[any]any // from each *Local[T] to its *T
}

// An Option changes how [Run] works.
type Option func(*settings)

// settings keeps the internal package out of Option's declaration.
type settings = runconfig.Config

// WithDebug makes the runtime record the line that makes each promise, callback, handle,
// request and [Runtime.Hold], for [RejectionError] and [Runtime.ActiveResources]. Each
// then costs a walk of the stack, which makes ticks and promises much slower.
func WithDebug() Option { return func(c *runconfig.Config) { c.Debug = true } }

// Run calls main on a new runtime, and runs the loop on the calling goroutine
// until nothing keeps it alive, [Runtime.Exit] is called, an error goes uncaught
// or ctx ends. Then each suspended [Promise.Await] returns [ErrClosed], so that
// deferred calls run, and every handle is closed.
//
// Run never ends the process. An uncaught error or a non-zero exit code comes
// back as an [*ExitError]. If ctx ends, exit listeners run, functions started by
// [Go] are not waited for, a request stuck on the thread pool gets one second,
// and Run returns context.Cause(ctx). If a callback calls runtime.Goexit, as
// t.Fatal does, the runtime is closed and the calling goroutine exits.
func Run(ctx context.Context, main func(rt *Runtime), options ...Option) error {
	switch {
	case ctx == nil:
		return misuse("Run", "the context is nil")
	case main == nil:
		return misuse("Run", "the function is nil")
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	var config runconfig.Config
	for _, option := range options {
		if option != nil {
			option(&config)
		}
	}
	// A coroutine that called Goexit is finished after the loop has let go of
	// the thread, and needs it still locked.
	defer thread.Lock().Unlock()
	rt, err := newRuntime(ctx, config)
	if err != nil {
		return err
	}
	defer close(rt.done)
	defer rt.cancel(ErrClosed)
	defer context.AfterFunc(rt.ctx, rt.interruptPoll)() // ctx ends first, and the loop asks rt.ctx
	defer rt.meter.stop()
	defer func() { _ = rt.observer.finish() }() // after Goexit there is no caller to return the error to

	if config.Supervisor != nil {
		config.Supervisor.Starting((*inspector)(rt))
	}
	rt.enter(func() {
		rt.callback(phaseStart, queueMain, func() { main(rt) })
		rt.checkpoint()
	})
	rt.runUntilDry()
	rt.enter(rt.emitExit)
	if config.Supervisor != nil && len(rt.coroutines.exited) == 0 {
		config.Supervisor.Ending(rt.ending.result())
	}
	return rt.close()
}

func newRuntime(ctx context.Context, config runconfig.Config) (*Runtime, error) {
	loop, err := uv.NewLoop()
	if err != nil {
		return nil, err
	}
	core := loopcore.Of(loop)
	pacer, ok := core.Native.NewPacer()
	if !ok {
		return nil, joinErrors(&uv.OpError{Op: "new runtime", Err: uv.ENOMEM}, loop.Close())
	}
	rt := &Runtime{
		core: core, loop: loop, clock: config.Clock,
		cancellable: ctx.Done() != nil,
		done:        make(chan struct{}),
		locals:      map[any]any{},
		watches:     map[<-chan struct{}]*watchGroup{},
		timers:      timerLists{byDuration: map[millis]*timerList{}, wakeUp: never},
		pacing:      pacing{pacer: pacer},
		coroutines:  coroutines{depth: core.Depth() + 1},
	}
	rt.emptyRest.rt = rt
	if rt.clock == nil {
		clock := runconfig.RealClock(time.Now())
		rt.clock = &clock
	}
	rt.ctx, rt.cancel = context.WithCancelCause(ctx)
	core.Root = &loopcore.Scope{Core: core, Context: rt.ctx}
	core.Current, core.Hook = core.Root, (*hook)(rt)
	rt.observe(config)
	rt.meter.begin(core.Native)
	return rt, nil
}

// stuckRequestGrace is how long a runtime that ends early waits for the pool.
const stuckRequestGrace = time.Second

// close finishes the coroutines from inside a call from C, where they were made, and
// then closes the loop from outside any.
func (rt *Runtime) close() error {
	rt.enter(rt.finishCoroutines)
	rt.pacing.pacer.Close()
	rt.pacing.closed = true

	grace := context.Background()
	if !rt.ending.natural {
		var stop context.CancelFunc
		grace, stop = context.WithTimeout(grace, stuckRequestGrace)
		defer stop()
	}
	rt.meter.stop()
	closeErr := rt.core.Driver.Close(grace)
	if len(rt.coroutines.exited) > 0 {
		cbridge.Bounce(rt.coroutines.resumeGoexit)
	}
	return joinErrors(rt.ending.result(), joinErrors(rt.ending.lateErrors...), closeErr, rt.observer.finish())
}

// Loop returns the runtime's loop. The callbacks of handles and requests made on
// it get a checkpoint and a context like any other. The runtime alone runs and
// closes it. Any goroutine may call Loop.
func (rt *Runtime) Loop() *uv.Loop { return rt.loop }

// Closed reports whether the runtime has ended and closed its loop, or is nil. If
// it has not and the caller is another goroutine, Closed panics as any other call
// would. So a module begins each of its methods with it.
func (rt *Runtime) Closed() bool { return rt == nil || !rt.core.Owned() }

// IsCurrent reports whether the caller may use the runtime: it is open, and the caller
// is on its loop. Any goroutine may call it, to choose between a direct call and
// [Runtime.Post].
func (rt *Runtime) IsCurrent() bool { return rt.core.OnOwner() }

// Now returns the present time on the clock that drives the timers.
func (rt *Runtime) Now() time.Time {
	rt.core.Owned()
	return rt.clock.Start().Add(rt.clock.Elapsed())
}

// stopped reports whether the runtime has halted. It asks the context itself,
// so that a cancellation from a callback takes effect before the next one.
func (rt *Runtime) stopped() bool {
	return rt.halted || rt.cancellable && rt.haltIfCancelled()
}

func (rt *Runtime) haltIfCancelled() bool {
	if rt.ctx.Err() == nil {
		return false
	}
	rt.halted = true
	if !rt.ending.exiting {
		rt.ending.cancelled = context.Cause(rt.ctx)
	}
	return true
}

// accepts is called first by every method that is given a function. It reports whether
// the runtime is still open, and panics if the caller is not on the loop or the function
// is nil.
func (rt *Runtime) accepts(call string, functionIsNil bool) bool {
	if functionIsNil {
		panic(nilFunctionError(call))
	}
	return rt.core.Owned()
}
