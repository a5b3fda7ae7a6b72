package uv

import (
	"cmp"
	"math"
	"os"
	"strconv"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// Scheduling priorities. Unix also has every number between them, and Windows
// rounds to one of these.
const (
	PriorityLow         = 19
	PriorityBelowNormal = 10
	PriorityNormal      = 0
	PriorityAboveNormal = -7
	PriorityHigh        = -14
	PriorityHighest     = -20
)

var errBadProcessID = refuse(EINVAL, "the process ID is out of range")

// Priority returns the scheduling priority of a process, or of this one if pid
// is zero (uv_os_getpriority). Any goroutine may call it.
func Priority(pid int) (int, error) {
	if pid < 0 || pid > math.MaxInt32 {
		return 0, opError("get priority", strconv.Itoa(pid), errBadProcessID)
	}
	priority, code := cbridge.Priority(cmp.Or(pid, os.Getpid()))
	return priority, opError("get priority", strconv.Itoa(pid), errorOf(code))
}

// SetPriority sets the scheduling priority of every thread of a process, or of
// this one if pid is zero (uv_os_setpriority). Raising it takes privileges. Any
// goroutine may call it.
func SetPriority(pid, priority int) error {
	var err error
	switch {
	case pid < 0 || pid > math.MaxInt32:
		err = errBadProcessID
	case priority < PriorityHighest || priority > PriorityLow:
		err = refuse(EINVAL, "the priority must be from -20 to 19")
	default:
		err = setProcessPriority(cmp.Or(pid, os.Getpid()), priority)
	}
	return opError("set priority", strconv.Itoa(pid), err)
}
