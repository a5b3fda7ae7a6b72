package uv

import (
	"time"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// Go and libuv each open some descriptors at their first need, and end the process
// if they cannot. A busy server may have none left by then, so they are opened now.
func init() {
	startGoPoller()
	if checkLibrary() == nil {
		cbridge.MakeSharedDescriptors()
	}
}

// startGoPoller uses a timer, because the runtime makes its poller for the first
// one. Otherwise that is often the garbage collector's, at any later time.
func startGoPoller() {
	const most = 3 // a poller and a pipe
	if cbridge.CheckFreeDescriptors(most) == 0 {
		time.AfterFunc(time.Hour, func() {}).Stop()
	}
}

// prepareForShortage is called for each new loop, which shows that there is room.
// Package time reads the local zone once, and keeps UTC for good if it cannot, as
// when a server's first log line is about EMFILE. That does not happen in init,
// since main may still set TZ.
func prepareForShortage() {
	startGoPoller()
	_ = time.Local.String()
}

// shortage returns [EMFILE] or [ENFILE] if there are too few free descriptors to
// trust a look-up. The C library reports a file or socket that it could not open as
// a name that does not exist.
func shortage() error { return errorOf(cbridge.CheckFreeDescriptors(cbridge.ResolverDescriptors)) }
