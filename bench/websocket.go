//go:build linux

package main

import (
	"github.com/uvgo-dev/uvgo/bench/internal/load"
	"github.com/uvgo-dev/uvgo/bench/internal/server"
)

// webSocketServers puts the peers, doing a job, after uvgo's program for it.
func webSocketServers(job string, ours preparer) []contender {
	return []contender{
		{name: "websocket", prepare: ours},
		{name: "ws", prepare: nodeProgram("websocket", job)},
		peer("gorilla", "gorilla", job),
		peer("nbio", "nbio", job),
	}
}

var webSocketEchoServers = webSocketServers("echo", example("wsecho", "-addr", server.FreeAddr))

func webSocketBenchmarks() []benchmark {
	var targets []target
	for _, other := range webSocketEchoServers[1:] {
		targets = append(targets, target{who: "websocket", atMost: 1, of: other.name})
	}
	return []benchmark{
		requestBenchmark("ws-echo", "WebSocket echo of 64 bytes", load.NewWebSocketEcho, webSocketEchoServers, targets...),
		{
			name: "ws-broadcast", title: "A WebSocket message of 64 bytes sent to 10,000 clients",
			metrics: []metric{{name: "CPU µs/client", decimals: 2}, {name: "messages/s"}, requestMetrics[p99]}, sizes: []int{10_000},
			contenders: webSocketServers("broadcast", goProgram("./peers/websocket-broadcast")),
			targets:    targets, measure: broadcasts, mostRounds: slowRounds,
		},
	}
}

// broadcasts sends each message once every client has the one before.
func broadcasts(h *harness, line []string, connections int) ([]float64, error) {
	return h.underLoad(line, connections, load.WebSocketBroadcast(), func(s *server.Server, clients *load.Clients) ([]float64, error) {
		return h.timeRequests(s, repeated(func() (load.Result, error) { return clients.Run(0) }))
	})
}
