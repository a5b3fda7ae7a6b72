//go:build linux

package server

import (
	"errors"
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

// Settle waits, for two seconds at most, until the server has next to nothing to do.
// Its work on starting and on accepting connections is then over.
func (s *Server) Settle() error {
	const glance = 4 * time.Millisecond
	previous := -time.Hour
	for start := time.Now(); time.Since(start) < 2*time.Second; time.Sleep(glance) {
		used, err := s.CPU()
		if err != nil || used-previous < glance/10 {
			return err
		}
		previous = used
	}
	return nil
}

// Goroutines asks a server that is built on package job how many goroutines it has.
func (s *Server) Goroutines() (count int, err error) {
	if _, err := fmt.Fprintln(s.stdin); err != nil {
		return 0, err
	}
	s.stdout.Scan()
	_, err = fmt.Sscan(s.stdout.Text(), &count)
	return count, err
}

func (s *Server) sum(read func(pid int) (int64, error)) (int64, error) {
	total, err := read(s.cmd.Process.Pid)
	if err != nil {
		return 0, err
	}
	threads, err := Threads(s.cmd.Process.Pid)
	for _, thread := range threads {
		// A thread that has ended meanwhile has no list, and no children.
		children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%d/children", s.cmd.Process.Pid, thread))
		for child := range strings.FieldsSeq(string(children)) {
			pid, errPid := strconv.Atoi(child)
			value, errRead := read(pid)
			total, err = total+value, errors.Join(err, errPid, errRead)
		}
	}
	return total, err
}

// Threads lists the ids of a process's threads.
func Threads(pid int) ([]int, error) {
	entries, err := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	ids := make([]int, len(entries))
	for i := 0; i < len(ids) && err == nil; i++ {
		ids[i], err = strconv.Atoi(entries[i].Name())
	}
	return ids, err
}
