package uv

import (
	"os"
	"sync/atomic"
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A Signal calls a function when the process gets a signal. It stands for
// uv_signal_t, whose handlers would crash a Go program on Unix, and is built on
// os/signal: channels given to signal.Notify get the signal too, and
// signal.Reset or signal.Ignore silences the handle until it is stopped and
// started again. Signals that arrive close together may share one call.
//
// Windows has os.Interrupt (Ctrl-C), SIGTERM (closing, logoff or shutdown), SIGHUP
// (the console is closing), SIGBREAK and [SIGWINCH]. While SIGHUP or SIGBREAK is
// watched, os/signal does not see that event.
type Signal struct {
	handle // an async handle, which is referenced only while started

	watching     syscall.Signal // zero while stopped
	stopWatching func()
	arrived      *atomic.Bool
	f            func(os.Signal)
	once         bool
	unreferenced bool
}

var errUnknownSignal = refuse(EINVAL, "this system has no such signal")

// NewSignal makes a stopped signal handle (uv_signal_init).
func NewSignal(loop *Loop) (*Signal, error) {
	s := &Signal{}
	if err := s.init(loop, s, "signal", cbridge.Async.New); err != nil {
		return nil, err
	}
	s.syncRef()
	return s, nil
}

// Start calls f each time sig arrives, in place of the signal's default action
// (uv_signal_start). Starting again replaces both. It fails with [EINVAL] for a
// signal that cannot be caught or that Go needs: SIGKILL, SIGSTOP, SIGPROF and
// the faults, such as SIGSEGV.
func (s *Signal) Start(sig os.Signal, f func(os.Signal)) error { return s.start(sig, f, false) }

// StartOnce is like Start, but stops the handle before the first call
// (uv_signal_start_oneshot).
func (s *Signal) StartOnce(sig os.Signal, f func(os.Signal)) error { return s.start(sig, f, true) }

func (s *Signal) start(sig os.Signal, f func(os.Signal), once bool) error {
	const op = "watch signal"
	if err := s.checkStart(op, f == nil); err != nil {
		return err
	}
	number, ok := sig.(syscall.Signal)
	if !ok || number < 1 || number > lastSignal {
		return opError(op, "", errUnknownSignal)
	}
	if number != s.watching {
		arrived := new(atomic.Bool)
		stop, err := s.watch(number, arrived)
		if err != nil {
			return opError(op, number.String(), err)
		}
		s.stop()
		s.watching, s.stopWatching, s.arrived = number, stop, arrived
	}
	s.f, s.once, s.scope = f, once, s.loop.core.Capture()
	s.syncRef()
	return nil
}

// relay wakes the loop for each sig that os/signal delivers. No wake-up follows
// the return of stop, so the handle can then be closed.
func (s *Signal) relay(sig syscall.Signal, arrived *atomic.Bool) (stop func()) {
	async := s.c
	signals, ended := make(chan os.Signal, 1), make(chan struct{})
	stopNotifying := notifySignal(signals, sig)
	go func() {
		defer close(ended)
		for range signals {
			arrived.Store(true)
			async.SendAsync()
		}
	}()
	return func() {
		stopNotifying()
		close(signals)
		<-ended
	}
}

// Stop stops watching (uv_signal_stop). If nothing else watches the signal, its
// default action applies again, or it is ignored if it was before.
func (s *Signal) Stop() {
	if s.open() {
		s.stop()
		s.syncRef()
	}
}

func (s *Signal) stop() {
	if s.watching != 0 {
		s.stopWatching()
		s.watching, s.stopWatching, s.arrived, s.f = 0, nil, nil, nil
	}
}

// Active reports whether the handle is started.
func (s *Signal) Active() bool { return s.open() && s.watching != 0 }

// Ref lets the handle keep the loop alive while it is started, as a new one does.
func (s *Signal) Ref() { s.setUnreferenced(false) }

// Unref lets Run return although the handle is started.
func (s *Signal) Unref() { s.setUnreferenced(true) }

// HasRef reports whether the handle is open and referenced.
func (s *Signal) HasRef() bool { return s.open() && !s.unreferenced }

func (s *Signal) setUnreferenced(unreferenced bool) {
	if s.open() {
		s.unreferenced = unreferenced
		s.syncRef()
	}
}

func (s *Signal) syncRef() { s.c.SetRef(s.watching != 0 && !s.unreferenced) }

func (s *Signal) notify(event cbridge.Event) {
	// Ignore a wake-up that is left over from an earlier Start. A real signal has set
	// arrived or, if it comes from libuv's own watcher on Windows, is in the event's
	// status.
	if s.watching == 0 || !s.arrived.Swap(false) && event.Status != int64(s.watching) {
		return
	}
	f, sig := s.f, s.watching
	if s.once {
		s.Stop()
	}
	s.loop.core.Invoke(s.scope, func() { f(sig) })
}

func (s *Signal) shut() {
	s.stop()
	s.handle.shut()
}

func (s *Signal) describe() loopcore.Resource {
	if s.watching == 0 {
		return s.resource("signal", "")
	}
	return s.resource("signal", s.watching.String())
}
