//go:build linux

package server

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// CPU returns the user and system time so far of the server and its children.
func (s *Server) CPU() (time.Duration, error) {
	total, err := s.sum(func(pid int) (int64, error) {
		const scheduledTime = 2 // what clock_getcpuclockid puts in the low bits
		var now unix.Timespec
		err := unix.ClockGettime(int32(^pid<<3|scheduledTime), &now)
		return now.Nano(), err
	})
	return time.Duration(total), err
}

// Memory returns the resident bytes of the server and its children that no file
// backs. Shared pages count once, and the kernel's own memory not at all.
func (s *Server) Memory() (int64, error) {
	return s.sum(func(pid int) (int64, error) {
		text, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		if err != nil {
			return 0, err
		}
		var kib int64
		_, rest, _ := strings.Cut(string(text), "Pss_Anon:")
		_, err = fmt.Sscan(rest, &kib)
		return kib << 10, err
	})
}

func (s *Server) sum(read func(pid int) (int64, error)) (int64, error) {
	pid := s.cmd.Process.Pid
	children, err := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", pid))
	if err != nil {
		return 0, err
	}
	total, err := read(pid)
	for child := range strings.FieldsSeq(string(children)) {
		var value int64
		if err == nil {
			pid, err = strconv.Atoi(child)
		}
		if err == nil {
			value, err = read(pid)
		}
		total += value
	}
	return total, err
}
