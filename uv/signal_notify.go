package uv

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// ignoredSignals counts the handles that watch each signal that the program was ignoring
// when the first of them started.
var ignoredSignals = struct {
	sync.Mutex
	watchers map[syscall.Signal]int
}{watchers: map[syscall.Signal]int{}}

// notifySignal is signal.Notify, and returns a function that undoes it. If the program
// was ignoring the signal, that function has it ignored again. signal.Stop does so only
// for SIGHUP and SIGINT, and any other would then end the program.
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
