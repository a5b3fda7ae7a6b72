//go:build linux

package main

import (
	"errors"
	"slices"
	"time"

	"github.com/uvgo-dev/uvgo/bench/internal/load"
	"github.com/uvgo-dev/uvgo/bench/internal/server"
)

const (
	// slice is how long one of the servers that run together has the load.
	slice = 50 * time.Millisecond
	// compilerWarmUp is for Node alone, which is several times slower until V8 has
	// compiled its code. Every other server is measured from its first request.
	compilerWarmUp = 500 * time.Millisecond
	// slowRounds is the mostRounds of a benchmark whose turns are long, or whose ratios
	// are far from their targets.
	slowRounds = 7
)

const cpuPerRequest, requestRate, p99 = 0, 1, 2

var requestMetrics = []metric{
	cpuPerRequest: {name: "CPU µs/request", decimals: 2},
	requestRate:   {name: "requests/s"},
	p99:           {name: "p99 ms", decimals: 2},
}

// requestBenchmark is the usual kind: servers that run together, each with 128 connections.
func requestBenchmark(name, title string, protocol func() load.Protocol, contenders []contender, targets ...target) benchmark {
	return benchmark{
		name: name, title: title, metrics: requestMetrics, sizes: []int{128},
		contenders: contenders, targets: targets, measure: requests(protocol), together: true,
	}
}

func substitute(line []string, placeholder, value string) []string {
	line = slices.Clone(line)
	line[slices.Index(line, placeholder)] = value
	return line
}

// underLoad starts a server and connects to it, for as long as f runs.
func (h *harness) underLoad(line []string, connections int, protocol func() load.Protocol,
	f func(*server.Server, *load.Clients) ([]float64, error),
) ([]float64, error) {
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
	if err := s.Settle(); err != nil {
		return nil, err
	}
	return f(s, clients)
}

func requests(protocol func() load.Protocol) measurer {
	return func(h *harness, line []string, connections int) ([]float64, error) {
		return h.underLoad(line, connections, protocol, func(s *server.Server, clients *load.Clients) ([]float64, error) {
			return h.timeRequests(s, clients.Run)
		})
	}
}

// A loader puts a load on a server for about so long.
type loader func(time.Duration) (load.Result, error)

// repeated makes a loader of a step that cannot be cut short.
func repeated(step func() (load.Result, error)) loader {
	return func(duration time.Duration) (total load.Result, err error) {
		start := time.Now()
		for err == nil && (total.Requests == 0 || time.Since(start) < duration) {
			var result load.Result
			result, err = step()
			total.Add(result)
		}
		total.Elapsed = time.Since(start)
		return total, err
	}
}

func (h *harness) warm(run loader) (err error) {
	if h.warmUp > 0 {
		_, err = run(h.warmUp)
	}
	return err
}

// timeRequests returns the values of requestMetrics. It reads the server's CPU time
// before the first request and after the last, so what is used between slices counts too.
func (h *harness) timeRequests(s *server.Server, run loader) ([]float64, error) {
	if err := h.warm(run); err != nil {
		return nil, err
	}
	parts, giveWay := 1, func() {}
	if h.giveWay != nil {
		parts, giveWay = max(int(h.duration/slice), 1), h.giveWay
	}
	giveWay() // until the round's other servers have started
	before, errBefore := s.CPU()
	var total load.Result
	for range parts {
		result, err := run(h.duration / time.Duration(parts))
		if err != nil {
			return nil, err
		}
		total.Add(result)
		giveWay()
	}
	after, errAfter := s.CPU()
	requests := float64(total.Requests)
	return []float64{
		cpuPerRequest: (after - before).Seconds() * 1e6 / requests,
		requestRate:   requests / total.Elapsed.Seconds(),
		p99:           milliseconds(total.Latency(0.99)),
	}, errors.Join(errBefore, errAfter)
}
