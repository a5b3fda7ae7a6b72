//go:build linux

package main

import (
	"errors"
	"time"

	"github.com/uvgo-dev/uvgo/bench/internal/load"
	"github.com/uvgo-dev/uvgo/bench/internal/server"
)

// thinkTime is how long a slow client waits between a reply and its next request.
const thinkTime = 100 * time.Millisecond

// lessons are the comparisons that show why event loops exist.
func lessons() []benchmark {
	sizes := []int{10, 100, 1000, 10_000}
	return []benchmark{
		{
			name: "models", title: "Four ways to serve clients that each send ten requests a second",
			metrics: []metric{{"requests/s", 0}, {"CPU µs/request", 1}, {"memory MB", 1}}, sizes: sizes, sizeName: "clients",
			contenders: []contender{
				// The rest would not fit in the listener's backlog.
				{name: "one at a time", prepare: cProgram("models", "serial"), largest: 1000},
				{name: "a process each", prepare: cProgram("models", "processes"), largest: 1000},
				{name: "a thread each", prepare: cProgram("models", "threads")},
				{name: "event loop", prepare: uvEcho.prepare},
			},
			measure: slowClients,
		},
		{
			name: "readiness", title: "Finding the one ready descriptor among idle ones",
			metrics: []metric{{"ns/event", 0}}, sizes: sizes, sizeName: "idle descriptors",
			contenders: []contender{
				{name: "busy read", prepare: cProgram("readiness", "read")},
				{name: "select", prepare: cProgram("readiness", "select"), largest: 1000}, // FD_SETSIZE
				{name: "poll", prepare: cProgram("readiness", "poll")},
				{name: "epoll", prepare: cProgram("readiness", "epoll")},
			},
			measure: selfTimed,
		},
	}
}

func slowClients(h *harness, line []string, connections int) ([]float64, error) {
	return h.underLoad(line, connections, load.NewEcho, func(s *server.Server, clients *load.Clients) ([]float64, error) {
		clients.Think = thinkTime
		values, errRun := h.timeRequests(s, clients)
		memory, errMemory := s.Memory()
		if err := errors.Join(errRun, errMemory); err != nil {
			return nil, err
		}
		return []float64{values[1], values[cpuPerRequest], float64(memory) / 1e6}, nil
	})
}
