//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/uvgo-dev/uvgo/bench/internal/job"
	"github.com/uvgo-dev/uvgo/bench/internal/load"
	"github.com/uvgo-dev/uvgo/bench/internal/server"
)

// fixedReply is as long as the reply of examples/hello.
const fixedReply = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nX-Pid: 12345\r\nDate: Thu, 01 Jan 2026 00:00:00 GMT\r\n" +
	"Connection: keep-alive\r\nKeep-Alive: timeout=5\r\nContent-Length: 13\r\n\r\n" + job.Greeting

var (
	helloExample  = contender{name: "nodehttp", prepare: example("hello", "-addr", server.FreeAddr)}
	fasthttpHello = peer("fasthttp", "fasthttp", "hello")
	nodeHello     = contender{name: "Node", prepare: nodeProgram("hello")}
	helloServers  = []contender{helloExample, fasthttpHello, peer("net/http", "nethttp", "hello"), nodeHello}
)

func helloRequests(pipelined int) func() load.Protocol {
	return load.HTTP("/", pipelined, []byte(job.Greeting))
}

func httpBenchmarks() []benchmark {
	helloTargets := []target{
		{who: "nodehttp", faster: 1.6, of: "Node"},
		{who: "nodehttp", faster: 1.6, of: "net/http"},
		{who: "nodehttp", faster: 1, of: "fasthttp"},
	}
	for _, other := range helloServers[1:] {
		helloTargets = append(helloTargets, target{who: "nodehttp", metric: p99, atMost: 1, of: other.name})
	}
	return []benchmark{
		requestBenchmark("http-hello", "HTTP hello", helloRequests(1),
			slices.Concat(helloServers, []contender{
				{name: "C", prepare: cProgram("echo", fixedReply)},
				peer("Async", "nodehttp", "async").against("nodehttp"),
			}),
			slices.Concat(helloTargets, []target{{who: "nodehttp", atMost: 1.12, of: "C"}, {who: "Async", atMost: 1.1, of: "nodehttp"}})...),
		requestBenchmark("http-pipelined", "HTTP hello, 16 in flight on each connection", helloRequests(16), helloServers, helloTargets...),
		requestBenchmark("http-json", "A POST of 1 KiB of JSON, decoded and answered under a timeout", orders(), []contender{
			peer("nodehttp", "nodehttp", "json"), peer("fasthttp", "fasthttp", "json"), peer("net/http", "nethttp", "json"),
			{name: "Node", prepare: nodeProgram("json")},
		}, target{who: "nodehttp", atMost: 1, of: "fasthttp"}),
		requestBenchmark("http-mux", "One http.ServeMux on each server", load.HTTP("/hello/World", 1, []byte(job.Greeting)), []contender{
			peer("nodehttp", "nodehttp", "mux"), peer("net/http", "nethttp", "mux"), peer("uvnet", "uvnet-http").against("net/http"),
		}, target{who: "nodehttp", atMost: 0.9, of: "net/http"}, target{who: "uvnet", atMost: 1.15, of: "net/http"}),
		{
			name: "http-latency", title: "HTTP hello at a fixed rate, half of each server's own capacity",
			metrics: []metric{{name: "p99 ms", decimals: 3}, {name: "median ms", decimals: 3, published: true}, {name: "requests/s", published: true}},
			sizes:   []int{128}, contenders: []contender{helloExample, fasthttpHello, nodeHello}, measure: latencyAtHalfCapacity, mostRounds: slowRounds,
		},
	}
}

// orders posts a document of exactly 1 KiB.
func orders() func() load.Protocol {
	order, cents := job.Order{ID: 7041, Customer: "customer-2219"}, 0
	for i := range 12 {
		item := job.Item{Code: fmt.Sprintf("A-%05d", 137*i), Name: fmt.Sprint("Hex bolt, size ", i), Quantity: 1 + i%4, Cents: 250 + 35*i}
		order.Items, cents = append(order.Items, item), cents+item.Quantity*item.Cents
	}
	document, _ := json.Marshal(order) // it has only strings and numbers
	order.Note = strings.Repeat("x", 1<<10-len(document))
	document, _ = json.Marshal(order)
	return load.PostJSON("/orders", document, fmt.Appendf(nil, `{"id":%d,"customer":%q,"cents":%d}`, order.ID, order.Customer, cents))
}

// latencyAtHalfCapacity finds the server's rate with clients that wait for their replies,
// and then sends half as many requests without waiting.
func latencyAtHalfCapacity(h *harness, line []string, connections int) ([]float64, error) {
	return h.underLoad(line, connections, helloRequests(1), func(_ *server.Server, clients *load.Clients) ([]float64, error) {
		if err := h.warm(clients.Run); err != nil {
			return nil, err
		}
		capacity, err := clients.Run(h.duration / 2)
		if err != nil {
			return nil, err
		}
		rate := float64(capacity.Requests) / capacity.Elapsed.Seconds() / 2
		result, err := clients.RunAtRate(rate, h.duration, nil)
		if err != nil {
			return nil, err
		}
		return []float64{milliseconds(result.Latency(0.99)), milliseconds(result.Latency(0.5)), rate}, nil
	})
}
