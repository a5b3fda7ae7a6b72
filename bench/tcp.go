//go:build linux

package main

import (
	"github.com/uvgo-dev/uvgo/bench/internal/load"
	"github.com/uvgo-dev/uvgo/bench/internal/server"
)

var (
	echoExample = example("echo", "-addr", server.FreeAddr)
	uvEcho      = contender{name: "uv", prepare: echoExample}
	cEcho       = contender{name: "C", prepare: cProgram("echo")}
	gnetEcho    = contender{name: "gnet", prepare: goProgram("./peers/gnet-echo", "-addr", server.FreeAddr)}
	nodenetEcho = contender{name: "nodenet", prepare: goProgram("./peers/nodenet-echo"), beside: "C"}
	echoServers = []contender{
		uvEcho, cEcho, gnetEcho,
		{name: "net", prepare: goProgram("./peers/net-echo")},
		{name: "Node", prepare: nodeProgram("echo")},
		nodenetEcho,
		{name: "uvnet", prepare: goProgram("./peers/uvnet-echo"), beside: "net"},
	}
)

func tcpBenchmarks() []benchmark {
	echoTargets := []target{{who: "uv", atMost: 1.04, of: "C"}, {who: "uv", atMost: 1, of: "gnet"}, {who: "nodenet", atMost: 1.1, of: "C"}}
	return []benchmark{
		requestBenchmark("echo-128", "TCP request and reply of 64 bytes", load.NewEcho, echoServers, echoTargets...),
		{
			// The servers do not run together, for the load would need too many descriptors.
			name: "echo-10000", title: "TCP request and reply of 64 bytes, 10,000 connections",
			metrics: requestMetrics, sizes: []int{10_000}, contenders: []contender{uvEcho, cEcho, gnetEcho, nodenetEcho},
			targets: echoTargets, measure: requests(load.NewEcho), mostRounds: slowRounds,
		},
		requestBenchmark("lines", "A line protocol, with Await and with callbacks", load.NewEcho, []contender{
			{name: "Await", prepare: goProgram("./peers/nodenet-lines", "await")},
			{name: "callbacks", prepare: goProgram("./peers/nodenet-lines", "callbacks")},
		}, target{who: "Await", atMost: 1.1, of: "callbacks"}),
		{
			name: "scale-connections", title: "TCP request and reply as connections grow",
			metrics: requestMetrics[:1], sizes: []int{100, 1000, 10_000}, sizeName: "connections",
			contenders: []contender{uvEcho, cEcho, nodenetEcho}, measure: requests(load.NewEcho), mostRounds: slowRounds,
		},
	}
}
