//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/uvgo-dev/uvgo/bench/internal/load"
	"github.com/uvgo-dev/uvgo/bench/internal/server"
)

const (
	// steadyRounds is the mostRounds of memory, which hardly changes from round to round.
	steadyRounds = 3
	// workers can hold the largest size between them, with 20,000 descriptors each.
	workers = 8
	// heldByOne is how many connections one process of the load holds.
	heldByOne = 10_000
)

var memoryMetrics = []metric{{name: "bytes/connection"}, {name: "goroutines/connection", decimals: 2, published: true}}

func memoryBenchmarks() []benchmark {
	secure := idleMemory("memory-tls", "HTTPS", 4000, []contender{httpsPeer("nodehttp", "nodehttp"), httpsPeer("net/http", "nethttp")}, httpsRequests,
		target{who: "nodehttp", atMost: 0.5, of: "net/http"},
		// None for a connection, though a pool may keep those of the 64 handshakes that ran at once.
		target{who: "nodehttp", metric: 1, atMost: 0.02})
	secure.metrics, secure.measure = memoryMetrics, growth(httpsRequests, memoryAndGoroutines)
	return []benchmark{
		idleMemory("memory-tcp", "TCP", 10_000, echoServers, load.NewEcho, target{who: "uv", atMost: 600}, target{who: "nodenet", atMost: 800}),
		idleMemory("memory-http", "HTTP", 10_000, slices.Concat(helloServers, []contender{peer("ServeMux", "nodehttp", "mux").against("net/http")}),
			helloRequests(1), target{who: "nodehttp", atMost: 1000}, target{who: "ServeMux", atMost: 1000}),
		idleMemory("memory-ws", "WebSocket", 10_000, webSocketEchoServers, load.NewWebSocketEcho,
			target{who: "websocket", atMost: 1400}, target{who: "websocket", atMost: 1100}),
		secure,
		{
			name: "memory-workers", title: fmt.Sprintf("Idle WebSocket connections on %d worker processes", workers),
			metrics: memoryMetrics[:1], sizes: []int{20_000, 50_000, 150_000}, sizeName: "connections",
			contenders: []contender{{name: "websocket", prepare: example("wsecho", "-addr", server.FreeAddr, "-workers", strconv.Itoa(workers))}},
			targets:    []target{{who: "websocket", atMost: 1.1, ofSize: 50_000}},
			measure:    growthOfWorkers, mostRounds: 1,
		},
	}
}

func idleMemory(name, kind string, connections int, contenders []contender, protocol func() load.Protocol, targets ...target) benchmark {
	return benchmark{
		name: name, title: fmt.Sprintf("Each of %s idle %s connections", count(connections), kind),
		metrics: memoryMetrics[:1], sizes: []int{connections}, contenders: contenders, targets: targets,
		measure: growth(protocol, memory), mostRounds: steadyRounds,
	}
}

// A gauge reads what a server holds.
type gauge func(*server.Server) ([]float64, error)

func memory(s *server.Server) ([]float64, error) {
	bytes, err := s.Memory()
	return []float64{float64(bytes)}, err
}

func memoryAndGoroutines(s *server.Server) ([]float64, error) {
	values, errMemory := memory(s)
	goroutines, err := s.Goroutines()
	return append(values, float64(goroutines)), errors.Join(errMemory, err)
}

// An opener opens connections to a server, has each make one request, and keeps them
// until release is called.
type opener func(s *server.Server, connections int) (release func() error, err error)

// perConnection measures how much a server grows when open adds connections to a first
// hundred. No collection is forced, so garbage counts.
func (h *harness) perConnection(line []string, connections int, protocol func() load.Protocol, read gauge, open opener) ([]float64, error) {
	return h.underLoad(line, 100, protocol, func(s *server.Server, first *load.Clients) ([]float64, error) {
		_, errFirst := first.Run(0)
		before, errBefore := read(s)
		release, errOpen := open(s, connections)
		values, errAfter := read(s)
		for i := range values {
			values[i] = (values[i] - before[i]) / float64(connections)
		}
		return values, errors.Join(errFirst, errBefore, errOpen, errAfter, release())
	})
}

func growth(protocol func() load.Protocol, read gauge) measurer {
	return func(h *harness, line []string, connections int) ([]float64, error) {
		return h.perConnection(line, connections, protocol, read, func(s *server.Server, connections int) (func() error, error) {
			clients, err := load.Dial(s.Addr, connections, protocol)
			if err != nil {
				return func() error { return nil }, err
			}
			_, err = clients.Run(0)
			return func() error { clients.Close(); return nil }, err
		})
	}
}

// growthOfWorkers spreads the load over several processes, each with its own address.
func growthOfWorkers(h *harness, line []string, connections int) ([]float64, error) {
	current := *h
	current.checkout = ".." // the load is the same for a baseline
	holder, err := goProgram("./internal/load/hold")(&current)
	if err != nil {
		return nil, err
	}
	return h.perConnection(line, connections, load.NewWebSocketEcho, memory, func(s *server.Server, connections int) (release func() error, err error) {
		var stops []func() error
		for i := 0; i < connections/heldByOne && err == nil; i++ {
			var stop func() error
			stop, err = h.hold(append(holder, fmt.Sprint("127.0.1.", i+1), s.Addr.String(), strconv.Itoa(heldByOne)))
			if stop != nil {
				stops = append(stops, stop)
			}
		}
		return func() (err error) {
			for _, stop := range stops {
				err = errors.Join(err, stop())
			}
			return err
		}, err
	})
}

// hold starts internal/load/hold, and waits until it has its connections.
func (h *harness) hold(line []string) (stop func() error, err error) {
	cmd := server.Pinned([]int{h.loadCore}, line)
	input, output, err := server.StartPiped(cmd)
	if err != nil {
		return nil, err
	}
	_, err = bufio.NewReader(output).ReadString('\n')
	return func() error { return errors.Join(input.Close(), cmd.Wait()) }, err
}
