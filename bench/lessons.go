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
			metrics: []metric{{name: "requests/s"}, {name: "CPU µs/request", decimals: 1}, {name: "memory MB", decimals: 1}}, sizes: sizes, sizeName: "clients",
			contenders: []contender{
				// The rest would not fit in the listener's backlog.
				{name: "one at a time", prepare: cProgram("models", "serial"), largest: 1000},
				{name: "a process each", prepare: cProgram("models", "processes"), largest: 1000},
				{name: "a thread each", prepare: cProgram("models", "threads")},
				{name: "event loop", prepare: echoExample},
			},
			measure: slowClients,
		},
		{
			name: "readiness", title: "Finding the one ready descriptor among idle ones",
			metrics: []metric{{name: "ns/event"}}, sizes: sizes, sizeName: "idle descriptors",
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
		if _, err := clients.Run(3 * thinkTime); err != nil { // until every client is under way
			return nil, err
		}
		values, errRun := h.timeRequests(s, clients.Run)
		memory, errMemory := s.Memory()
		if err := errors.Join(errRun, errMemory); err != nil {
			return nil, err
		}
		return []float64{values[requestRate], values[cpuPerRequest], float64(memory) / 1e6}, nil
	})
}
