package uv

import (
	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// An Idle calls a function once in each iteration, before the poll, and keeps
// the poll from waiting while it is started (uv_idle_t).
type Idle struct{ phaseWatcher }

// A Prepare calls a function once in each iteration, just before the poll
// (uv_prepare_t).
type Prepare struct{ phaseWatcher }

// A Check calls a function once in each iteration, just after the poll
// (uv_check_t).
type Check struct{ phaseWatcher }

// NewIdle makes a stopped Idle (uv_idle_init).
func NewIdle(loop *Loop) (*Idle, error) {
	idle := &Idle{}
	if err := idle.initPhase(loop, "idle", cbridge.Idle); err != nil {
		return nil, err
	}
	return idle, nil
}

// NewPrepare makes a stopped Prepare (uv_prepare_init).
func NewPrepare(loop *Loop) (*Prepare, error) {
	prepare := &Prepare{}
	if err := prepare.initPhase(loop, "prepare", cbridge.Prepare); err != nil {
		return nil, err
	}
	return prepare, nil
}

// NewCheck makes a stopped Check (uv_check_init).
func NewCheck(loop *Loop) (*Check, error) {
	check := &Check{}
	if err := check.initPhase(loop, "check", cbridge.Check); err != nil {
		return nil, err
	}
	return check, nil
}

type phaseWatcher struct {
	handle
	kind string
	f    func()
}

func (w *phaseWatcher) initPhase(loop *Loop, kind string, watcherType cbridge.WatcherType) error {
	w.kind = kind
	return w.init(loop, w, kind, watcherType.New)
}

// Start calls f in each iteration until Stop (uv_idle_start, uv_prepare_start,
// uv_check_start). Starting again replaces f.
func (w *phaseWatcher) Start(f func()) error {
	if err := w.checkStart("start", f == nil); err != nil {
		return err
	}
	w.f, w.scope = f, w.loop.core.Capture()
	w.c.StartWatcher()
	return nil
}

// Stop ends the calls (uv_idle_stop, uv_prepare_stop, uv_check_stop).
func (w *phaseWatcher) Stop() {
	if w.open() {
		w.c.StopWatcher()
	}
}

func (w *phaseWatcher) notify(cbridge.Event) { w.loop.core.Invoke(w.scope, w.f) }

func (w *phaseWatcher) describe() loopcore.Resource { return w.resource(w.kind, "") }
