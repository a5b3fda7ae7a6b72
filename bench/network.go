//go:build linux

package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/uvgo-dev/uvgo/bench/internal/load"
	"github.com/uvgo-dev/uvgo/bench/internal/server"
)

const warmUp = 300 * time.Millisecond

var requestMetrics = []metric{{"CPU µs/request", "%.2f"}, {"requests/s", "%.0f"}, {"p99 ms", "%.2f"}}

func echoBenchmark(connections int) benchmark {
	return benchmark{
		name:    fmt.Sprintf("echo-%d", connections),
		title:   fmt.Sprintf("TCP request and reply of 64 bytes, %d connections", connections),
		metrics: requestMetrics,
		contenders: []contender{
			{"C", cProgram("echo")},
			{"uv", example("echo", "-addr", server.FreeAddr)},
			{"gnet", goProgram("./peers/gnet-echo", "-addr", server.FreeAddr)},
			{"net", goProgram("./peers/net-echo")},
			{"uvnet", goProgram("./peers/uvnet-echo")},
		},
		measure: measureRequests(connections, load.NewEcho),
	}
}

// measureRequests returns the values of requestMetrics for a server under load.
func measureRequests(connections int, protocol func() load.Protocol) func(*harness, []string) ([]float64, error) {
	return func(h *harness, line []string) ([]float64, error) {
		s, err := server.Start(h.serverCore, line)
		if err != nil {
			return nil, err
		}
		defer s.Stop()
		clients, err := load.Dial(s.Addr, connections, protocol)
		if err != nil {
			return nil, err
		}
		defer clients.Close()
		if _, err := clients.Run(warmUp); err != nil {
			return nil, err
		}
		before, errBefore := s.CPU()
		result, errRun := clients.Run(h.duration)
		after, errAfter := s.CPU()
		requests := float64(result.Requests)
		return []float64{
			(after - before).Seconds() * 1e6 / requests,
			requests / result.Elapsed.Seconds(),
			result.P99.Seconds() * 1e3,
		}, errors.Join(errBefore, errRun, errAfter)
	}
}
