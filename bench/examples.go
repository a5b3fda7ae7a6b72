//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/uvgo-dev/uvgo/bench/internal/job"
	"github.com/uvgo-dev/uvgo/bench/internal/load"
	"github.com/uvgo-dev/uvgo/bench/internal/server"
)

// These stand in a command line for the backend's address, and for the folder that is served.
const backendAddr, servedDir = "{backend}", "{dir}"

// exampleBenchmarks put whole examples beside Redis and nginx.
func exampleBenchmarks() []benchmark {
	return []benchmark{
		keyValue("kv-get", "GET", load.RedisGet, 1), keyValue("kv-get-16", "GET", load.RedisGet, 16),
		keyValue("kv-set", "SET", load.RedisSet, 1), keyValue("kv-set-16", "SET", load.RedisSet, 16),
		proxy(),
		static("static-small", 4<<10), static("static-large", 1<<20),
	}
}

func keyValue(name, command string, protocol func(pipelined int) func() load.Protocol, pipelined int) benchmark {
	return requestBenchmark(name, fmt.Sprintf("%s of 64 bytes, %d in flight on each connection", command, pipelined), protocol(pipelined), []contender{
		{name: "uvgo", prepare: example("kv", "-addr", server.FreeAddr)},
		{name: "Redis", prepare: redis},
	}, target{who: "uvgo", atMost: 1.1, of: "Redis"})
}

func proxy() benchmark {
	return benchmark{
		name: "proxy", title: "Reverse proxy of a short response",
		metrics: requestMetrics, sizes: []int{128},
		contenders: []contender{
			{name: "uvgo", prepare: example("proxy", "-addr", server.FreeAddr, "-backend", backendAddr)},
			{name: "nginx", prepare: nginx("proxy", backendAddr)},
			peer("Async", "proxy-async", "-addr", server.FreeAddr, "-backend", backendAddr).against("nginx"),
		},
		targets: []target{{who: "uvgo", atMost: 1.25, of: "nginx"}, {who: "Async", atMost: 1.1, of: "nginx"}}, together: true,
		measure: throughProxy(job.Greeting),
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
			return h.timeRequests(s, clients.Run)
		})
	}
}

func static(name string, size int) benchmark {
	b := benchmark{
		name: name, title: fmt.Sprintf("A static file of %s KiB", count(size>>10)),
		metrics: requestMetrics, sizes: []int{128},
		contenders: []contender{
			{name: "uvgo", prepare: example("fileserver", "-addr", server.FreeAddr, "-dir", servedDir)},
			{name: "nginx", prepare: nginx("static", servedDir)},
			{name: "nginx, cached", prepare: nginx("cached", servedDir)},
		},
		targets: []target{{who: "uvgo", atMost: 1.25, of: "nginx"}}, together: true,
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
	if size > 64<<10 { // one reply to each connection would take most of a slice
		b.together, b.mostRounds = false, slowRounds
	}
	return b
}
