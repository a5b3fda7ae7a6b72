package uv

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// ignoredSignals counts the watchers of each signal that was ignored before the first.
var ignoredSignals = struct {
	sync.Mutex
	watchers map[syscall.Signal]int
}{watchers: map[syscall.Signal]int{}}

// notifySignal is signal.Notify, and returns its undoing. signal.Stop alone would let
// a signal that the program had ignored end it, except for SIGHUP and SIGINT.
func notifySignal(signals chan os.Signal, sig syscall.Signal) (stop func()) {
	ignored := &ignoredSignals
	ignored.Lock()
	defer ignored.Unlock()
	wasIgnored := sig != syscall.SIGHUP && sig != syscall.SIGINT && (ignored.watchers[sig] > 0 || signal.Ignored(sig))
	signal.Notify(signals, sig)
	if !wasIgnored {
		return func() { signal.Stop(signals) }
	}
	ignored.watchers[sig]++
	return func() {
		ignored.Lock()
		defer ignored.Unlock()
		if ignored.watchers[sig]--; ignored.watchers[sig] == 0 {
			signal.Ignore(sig)
		}
		signal.Stop(signals)
	}
}
