package uv

import (
	"os"
	"strconv"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// setProcessPriority visits each thread, because on Linux a priority belongs to
// one. A second pass catches the threads that began during the first.
func setProcessPriority(pid, priority int) error {
	if code := cbridge.SetPriority(pid, priority); code < 0 {
		return Errno(code)
	}
	for range 2 {
		threads, _ := os.ReadDir("/proc/" + strconv.Itoa(pid) + "/task") // without it, libuv's effect stands
		for _, thread := range threads {
			id, err := strconv.Atoi(thread.Name())
			if err != nil {
				continue
			}
			if code := cbridge.SetPriority(id, priority); code < 0 && code != cbridge.ESRCH {
				return Errno(code)
			}
		}
	}
	return nil
}
