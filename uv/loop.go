package uv

import (
	"context"
	"time"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A Loop is an event loop (uv_loop_t). Make one with [NewLoop], and do not
// copy it.
type Loop struct {
	link
	self  *Loop // tells a zero or copied Loop from a real one
	core  *loopcore.Core
	table table

	inbox inbox
	later laterQueue
	// spareRequests recycles stream requests, so that a write allocates nothing.
	spareRequests []*streamRequest
	spareJobs     []*job
	// borrowedModes is kept here so that other handles do not pay for it.
	borrowedModes map[*handle]borrowedMode
	// watchedFDs holds the numbers that open handles of NewPollFD were given.
	watchedFDs map[uintptr]struct{}

	running bool
	stopped bool
	closing bool
	inTimer bool
}

type link = loopcore.Link

// An entry is a handle, request or open file in a loop's table.
type entry interface {
	// notify handles an event. A request is removed from the table before it gets its
	// EventDone.
	notify(cbridge.Event)
	// shut begins to end the entry: it closes a handle or file, and cancels a
	// request if it can. It runs no callback and may be called twice.
	shut()
	describe() loopcore.Resource
}

var (
	errRunning = refuse(EBUSY, "the loop is running; call this once Run has returned")
	errDriven  = refuse(EBUSY, "the loop belongs to a nodeish runtime, which runs and closes it")
)

// NewLoop makes a loop (uv_loop_init) and locks the calling goroutine, its
// owner, to its thread until [Loop.Close].
func NewLoop() (*Loop, error) {
	if err := checkLibrary(); err != nil {
		return nil, opError("new loop", "", err)
	}
	l := &Loop{}
	core, code := loopcore.New((*hidden)(l), (*hidden)(l))
	if code < 0 {
		return nil, opError("new loop", "", Errno(code))
	}
	l.self, l.core, l.link = l, core, loopcore.NewLink(core)
	l.table.core = core
	prepareForShortage()
	return l, nil
}

// Run runs callbacks until nothing keeps the loop alive or [Loop.Stop] is
// called (uv_run with UV_RUN_DEFAULT). It fails with [EBUSY] in a callback.
func (l *Loop) Run() error {
	if err := l.checkDrivable("run"); err != nil {
		return err
	}
	// libuv does not know of a Post or Hold that another goroutine makes while uv_run is
	// in progress, so uv_run may return early. Then run it again.
	for l.step(cbridge.RunDefault) && !l.stopped {
	}
	return nil
}

// RunOnce runs one iteration, waiting for an event if none is ready
// (UV_RUN_ONCE), and reports whether the loop is still alive. A signal can end
// the wait, so it may return without having run a callback.
func (l *Loop) RunOnce() (alive bool, err error) {
	if err := l.checkDrivable("run"); err != nil {
		return false, err
	}
	return l.step(cbridge.RunOnce), nil
}

// RunNoWait is like [Loop.RunOnce] but never waits (UV_RUN_NOWAIT).
func (l *Loop) RunNoWait() (alive bool, err error) {
	if err := l.checkDrivable("run"); err != nil {
		return false, err
	}
	return l.step(cbridge.RunNoWait), nil
}

// Stop makes the current Run return at the end of this iteration (uv_stop).
// Outside Run, and on a nodeish runtime's loop, it does nothing.
func (l *Loop) Stop() {
	if l.owned() && l.running && !l.closing && l.core.Hook == nil {
		l.stopped = true
		l.core.Native.Stop()
	}
}

// Alive reports whether Run has anything to wait for: an active, referenced handle, a
// closing one, a request, a function given to [Loop.Post] or an unreleased [Loop.Hold]
// (uv_loop_alive).
func (l *Loop) Alive() bool {
	if !l.owned() {
		return false
	}
	l.syncHeld()
	return l.core.Native.Alive()
}

// Now returns the loop's monotonic clock (uv_now), in whole milliseconds from
// an arbitrary start. It is cached, and advances when the loop polls or a
// timer starts. A closed loop returns zero.
func (l *Loop) Now() time.Duration {
	if !l.owned() {
		return 0
	}
	return time.Duration(l.core.Native.Now()) * time.Millisecond
}

// owned reports whether the loop is open, and panics if the caller is not on its thread.
// Call it before any other use of the loop's state.
func (l *Loop) owned() bool { return l.self == l && l.core.Owned() }

// checkAccepting returns why the loop cannot take a new handle or request.
func (l *Loop) checkAccepting() error {
	switch {
	case l == nil:
		return errNilLoop
	case !l.owned() || l.closing:
		return ErrClosed
	}
	return nil
}

func (l *Loop) checkDrivable(op string) error {
	switch {
	case !l.owned():
		return opError(op, "loop", ErrClosed)
	case l.core.Hook != nil:
		return opError(op, "loop", errDriven)
	case l.running:
		return opError(op, "loop", errRunning)
	}
	return nil
}

func (l *Loop) step(mode cbridge.RunMode) (alive bool) {
	l.running, l.stopped = true, false
	l.syncHeld()
	alive = l.core.Native.Run(mode)
	if l.syncHeld() {
		alive = l.core.Native.Alive()
	}
	l.running = false
	repanic(l.core.TakePanic())
	return alive
}

// hidden is a Loop with the methods that package loopcore needs. They are on a type of
// their own so that users cannot call them.
type hidden Loop

func (h *hidden) Dispatch(event cbridge.Event) {
	l := (*Loop)(h)
	if event.Kind == cbridge.EventReadable {
		l.readAll(event.Readable())
		return
	}
	if l.table.sites != nil {
		l.table.announce(event.ID)
	}
	switch event.Kind {
	case cbridge.EventWake:
		l.runPosted()
	case cbridge.EventLater:
		l.runLater()
	case cbridge.EventClosed:
		l.table.Remove(event.ID).(closable).closed()
	case cbridge.EventDone:
		l.table.Remove(event.ID).notify(event)
	default:
		l.table.Get(event.ID).notify(event)
	}
}

func (h *hidden) Abandon()                        { (*Loop)(h).abandon() }
func (h *hidden) Step(mode cbridge.RunMode) bool  { return (*Loop)(h).step(mode) }
func (h *hidden) Seal() bool                      { return h.inbox.sealIfQuiet() }
func (h *hidden) Close(ctx context.Context) error { return (*Loop)(h).close(ctx) }
