package process

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/uvgo-dev/uvgo/uv"
)

// threadTimes asks Linux itself, which answers whatever the version of libuv.
func threadTimes(*uv.Loop) (user, system time.Duration, err error) {
	var u unix.Rusage
	err = unix.Getrusage(unix.RUSAGE_THREAD, &u)
	return time.Duration(u.Utime.Nano()), time.Duration(u.Stime.Nano()), err
}
