//go:build !linux

package process

import (
	"time"

	"github.com/uvgo-dev/uvgo/uv"
)

func threadTimes(loop *uv.Loop) (user, system time.Duration, err error) {
	u, err := loop.ResourceUsage()
	return u.UserTime, u.SystemTime, err
}
