//go:build linux

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/uvgo-dev/uvgo/bench/internal/load"
	"github.com/uvgo-dev/uvgo/bench/internal/server"
)

const (
	warmUp = 300 * time.Millisecond
	// Servers that run together are measured for a slice at a time. Each slice has a
	// lead-in, in which caches fill and Go's monitor thread settles after the pause.
	slice, leadIn = 50 * time.Millisecond, 20 * time.Millisecond
	greeting      = "Hello, World!"
	// These stand in a command line for the backend's address, and for the
	// folder that is served.
	backendAddr, servedDir = "{backend}", "{dir}"
)

const cpuPerRequest, p99 = 0, 2

var requestMetrics = []metric{cpuPerRequest: {"CPU µs/request", 2}, {"requests/s", 0}, p99: {"p99 ms", 2}}

var (
	uvEcho      = contender{name: "uv", prepare: example("echo", "-addr", server.FreeAddr)}
	cEcho       = contender{name: "C", prepare: cProgram("echo")}
	echoServers = []contender{
		cEcho,
		uvEcho,
		{name: "nodenet", prepare: goProgram("./peers/nodenet-echo")},
		{name: "gnet", prepare: goProgram("./peers/gnet-echo", "-addr", server.FreeAddr)},
		{name: "net", prepare: goProgram("./peers/net-echo")},
		{name: "Node", prepare: nodeProgram("echo")},
		{name: "uvnet", prepare: goProgram("./peers/uvnet-echo")},
	}
	helloServers = []contender{
		{name: "nodehttp", prepare: example("hello", "-addr", server.FreeAddr)},
		{name: "fasthttp", prepare: goProgram("./peers/fasthttp-hello")},
		{name: "net/http", prepare: goProgram("./peers/nethttp-hello")},
		{name: "Node", prepare: nodeProgram("hello")},
	}
)

func serverBenchmarks() []benchmark {
	return []benchmark{
		echo(128), echo(10_000),
		hello("http-hello", 1), hello("http-pipelined", 16),
		idleMemory("memory-tcp", "TCP", echoServers, load.NewEcho, target{who: "uv", atMost: 600}),
		idleMemory("memory-http", "HTTP", helloServers, helloRequests(1), target{who: "nodehttp", atMost: 1500}),
		keyValue("kv-get", "GET", load.RedisGet, 1), keyValue("kv-get-16", "GET", load.RedisGet, 16),
		keyValue("kv-set", "SET", load.RedisSet, 1), keyValue("kv-set-16", "SET", load.RedisSet, 16),
		proxy(),
		static("static-small", 4<<10), static("static-large", 1<<20),
		{
			name: "scale-connections", title: "TCP request and reply as connections grow",
			metrics: requestMetrics[:1], sizes: []int{100, 1000, 10_000}, sizeName: "connections",
			contenders: echoServers[:3], measure: requests(load.NewEcho),
		},
	}
}

func echo(connections int) benchmark {
	return benchmark{
		name:    fmt.Sprintf("echo-%d", connections),
		title:   fmt.Sprintf("TCP request and reply of 64 bytes, %s connections", count(connections)),
		metrics: requestMetrics, sizes: []int{connections}, contenders: echoServers,
		targets: []target{{who: "uv", atMost: 1.05, of: "C"}, {who: "uv", atMost: 1, of: "gnet"}, {who: "nodenet", atMost: 1.1, of: "C"}},
		measure: requests(load.NewEcho), together: connections <= 1000, // more would need too many descriptors
	}
}

func helloRequests(pipelined int) func() load.Protocol {
	return load.HTTP("/", pipelined, []byte(greeting))
}

func hello(name string, pipelined int) benchmark {
	b := benchmark{
		name: name, title: fmt.Sprintf("HTTP hello, 128 connections, %d in flight on each", pipelined),
		metrics: requestMetrics, sizes: []int{128}, contenders: helloServers,
		targets: []target{
			{who: "nodehttp", faster: 1.6, of: "Node"},
			{who: "nodehttp", faster: 1.6, of: "net/http"},
			{who: "nodehttp", faster: 1, of: "fasthttp"},
		},
		measure: requests(helloRequests(pipelined)), together: true,
	}
	for _, peer := range helloServers[1:] {
		b.targets = append(b.targets, target{who: "nodehttp", metric: p99, atMost: 1, of: peer.name})
	}
	return b
}

func keyValue(name, command string, protocol func(pipelined int) func() load.Protocol, pipelined int) benchmark {
	return benchmark{
		name: name, title: fmt.Sprintf("%s of 64 bytes, 128 connections, %d in flight on each", command, pipelined),
		metrics: requestMetrics, sizes: []int{128},
		contenders: []contender{
			{name: "redis-server", prepare: redis},
			{name: "uvgo", prepare: example("kv", "-addr", server.FreeAddr)},
		},
		targets: []target{{who: "uvgo", atMost: 1.1, of: "redis-server"}},
		measure: requests(protocol(pipelined)), together: true,
	}
}

func proxy() benchmark {
	return benchmark{
		name: "proxy", title: "Reverse proxy of a short response, 128 connections",
		metrics: requestMetrics, sizes: []int{128},
		contenders: []contender{
			{name: "nginx", prepare: nginx("proxy", backendAddr)},
			{name: "uvgo", prepare: example("proxy", "-addr", server.FreeAddr, "-backend", backendAddr)},
		},
		targets: []target{{who: "uvgo", atMost: 1.25, of: "nginx"}}, together: true,
		measure: throughProxy(greeting),
	}
}

// throughProxy measures a proxy before a backend that answers with body.
func throughProxy(body string) measurer {
	return func(h *harness, line []string, connections int) ([]float64, error) {
		backend, err := load.NewBackend(body)
		if err != nil {
			return nil, err
		}
		defer backend.Close()
		line = substitute(line, backendAddr, backend.Addr.String())
		return h.underLoad(line, connections, load.HTTP("/", 1, []byte(body)), func(s *server.Server, clients *load.Clients) ([]float64, error) {
			clients.Backend = backend
			return h.timeRequests(s, clients)
		})
	}
}

func static(name string, size int) benchmark {
	return benchmark{
		name: name, title: fmt.Sprintf("A static file of %s KiB, 128 connections", count(size>>10)),
		metrics: requestMetrics, sizes: []int{128},
		contenders: []contender{
			{name: "nginx", prepare: nginx("static", servedDir)},
			{name: "nginx, cached", prepare: nginx("cached", servedDir)},
			{name: "uvgo", prepare: example("fileserver", "-addr", server.FreeAddr, "-dir", servedDir)},
		},
		targets: []target{{who: "uvgo", atMost: 1.25, of: "nginx"}}, together: size <= 64<<10, // a large reply takes most of a slice
		measure: func(h *harness, line []string, connections int) ([]float64, error) {
			content := make([]byte, size)
			_, _ = rand.NewChaCha8([32]byte{}).Read(content) // it cannot fail
			path := filepath.Join(h.scratch, name+".bin")
			if _, err := os.Stat(path); err != nil {
				if err := os.WriteFile(path, content, 0o644); err != nil {
					return nil, err
				}
			}
			return requests(load.HTTP("/"+filepath.Base(path), 1, content))(h, substitute(line, servedDir, h.scratch), connections)
		},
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
	return f(s, clients)
}

func requests(protocol func() load.Protocol) measurer {
	return func(h *harness, line []string, connections int) ([]float64, error) {
		return h.underLoad(line, connections, protocol, h.timeRequests)
	}
}

// timeRequests returns the values of requestMetrics.
func (h *harness) timeRequests(s *server.Server, clients *load.Clients) ([]float64, error) {
	if _, err := clients.Run(warmUp); err != nil {
		return nil, err
	}
	parts := 1
	if h.giveWay != nil {
		parts = max(int(h.duration/slice), 1)
	}
	var total load.Result
	var cpu time.Duration
	for range parts {
		var errLeadIn error
		if h.giveWay != nil {
			h.giveWay()
			_, errLeadIn = clients.Run(leadIn)
		}
		before, errBefore := s.CPU()
		result, errRun := clients.Run(h.duration / time.Duration(parts))
		after, errAfter := s.CPU()
		if err := errors.Join(errLeadIn, errBefore, errRun, errAfter); err != nil {
			return nil, err
		}
		total.Add(result)
		cpu += after - before
	}
	requests := float64(total.Requests)
	return []float64{cpu.Seconds() * 1e6 / requests, requests / total.Elapsed.Seconds(), total.P99().Seconds() * 1e3}, nil
}

// idleMemory measures how much a server grows when connections that have each
// made one request are added to a first hundred. No collection is forced, so
// garbage counts.
func idleMemory(name, kind string, contenders []contender, protocol func() load.Protocol, goal target) benchmark {
	return benchmark{
		name: name, title: "Memory for each of 10,000 idle " + kind + " connections",
		metrics: []metric{{"bytes/connection", 0}}, sizes: []int{10_000}, contenders: contenders, targets: []target{goal},
		measure: func(h *harness, line []string, connections int) ([]float64, error) {
			return h.underLoad(line, 100, protocol, func(s *server.Server, first *load.Clients) ([]float64, error) {
				_, errFirst := first.Run(0)
				before, errBefore := s.Memory()
				clients, err := load.Dial(s.Addr, connections, protocol)
				if err != nil {
					return nil, err
				}
				defer clients.Close()
				_, errRun := clients.Run(0)
				after, errAfter := s.Memory()
				return []float64{float64(after-before) / float64(connections)}, errors.Join(errFirst, errBefore, errRun, errAfter)
			})
		},
	}
}
