//go:build openbsd || dragonfly

package files

import (
	"time"

	"golang.org/x/sys/unix"
)

// birthOf returns the time of the last change, as libuv does where the system tells no other.
func birthOf(s *unix.Stat_t) time.Time { return time.Unix(s.Ctim.Unix()) }
