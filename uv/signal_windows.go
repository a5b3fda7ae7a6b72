package uv

import (
	"sync/atomic"
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

const (
	// SIGBREAK is Ctrl-Break. It exists only on Windows.
	SIGBREAK = syscall.Signal(21)
	// SIGWINCH says that the console's size has changed.
	SIGWINCH = syscall.Signal(28)
)

const lastSignal = SIGWINCH

func (s *Signal) watch(sig syscall.Signal, arrived *atomic.Bool) (stop func(), err error) {
	switch sig {
	case syscall.SIGINT, syscall.SIGTERM: // libuv would take Ctrl-C away from os/signal
		return s.relay(sig, arrived), nil
	case syscall.SIGHUP, SIGBREAK, SIGWINCH:
		stop, code := cbridge.WatchConsoleSignal(s.loop.core.Native, s.id, int(sig))
		return stop, errorOf(code)
	}
	return nil, refuse(EINVAL, "Windows never sends the signal")
}
