package uv

import (
	"time"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// Go and libuv each open some descriptors when they first need them, and end the process
// if they cannot. A busy server may have none left by then, so they are opened at
// start-up.
func init() {
	startGoPoller()
	if checkLibrary() == nil {
		cbridge.MakeSharedDescriptors()
	}
}

// startGoPoller has Go's runtime open its poller, which it does for its first timer.
// Otherwise that timer is often the garbage collector's, at any later time.
func startGoPoller() {
	const most = 3 // a poller and a pipe
	if cbridge.CheckFreeDescriptors(most) == 0 {
		time.AfterFunc(time.Hour, func() {}).Stop()
	}
}

// prepareForShortage is called after a loop has been made, when descriptors are known to
// be free. It also loads the local time zone. Package time tries that only once, and
// uses UTC from then on if it cannot open the file, as when a server's first log line is
// about EMFILE. It cannot be done in init, since main may still set TZ.
func prepareForShortage() {
	startGoPoller()
	_ = time.Local.String()
}

// shortage returns [EMFILE] or [ENFILE] if there are too few free descriptors to
// trust a look-up. The C library reports a file or socket that it could not open as
// a name that does not exist.
func shortage() error { return errorOf(cbridge.CheckFreeDescriptors(cbridge.ResolverDescriptors)) }
