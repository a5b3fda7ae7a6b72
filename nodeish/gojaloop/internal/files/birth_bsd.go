//go:build darwin || freebsd || netbsd

package files

import (
	"time"

	"golang.org/x/sys/unix"
)

func birthOf(s *unix.Stat_t) time.Time { return time.Unix(s.Btim.Unix()) }
