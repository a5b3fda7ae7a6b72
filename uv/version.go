package uv

import (
	"fmt"
	"runtime"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// Version returns the release of the libuv that is running, such as "1.44.2"
// (uv_version_string).
func Version() string { return cbridge.VersionString() }

// Backend names the poller that loops use on this system: "epoll", "IOCP",
// "kqueue" or "event ports".
func Backend() string {
	switch runtime.GOOS {
	case "linux", "android":
		return "epoll"
	case "windows":
		return "IOCP"
	case "illumos", "solaris":
		return "event ports"
	default:
		return "kqueue"
	}
}

// checkLibrary refuses a shared library older than the headers, which may lack
// functions that were compiled in.
func checkLibrary() error {
	if wanted := cbridge.HeaderVersion.Minor(); !cbridge.LoadedVersion.AtLeast(wanted) {
		return refuse(ENOSYS, fmt.Sprintf(
			"this program was compiled for libuv 1.%d but loaded %s: upgrade libuv, or link with an rpath to the right one",
			wanted, Version()))
	}
	return nil
}
