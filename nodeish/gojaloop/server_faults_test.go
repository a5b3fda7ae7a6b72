package gojaloop_test

import (
	"bufio"
	"io"
	"net"
	"net/netip"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

// startScriptServer runs http.createServer(handler) until stop is called.
func startScriptServer(t *testing.T, rt *nodeish.Runtime, js *gojaloop.Loop, handler string) (address netip.AddrPort, stop func()) {
	listener := uvtest.Must(uv.NewTCP(rt.Loop()))
	require.NoError(t, listener.Bind(netip.MustParseAddrPort("127.0.0.1:0")))
	server := callScript(js, "(handle) => require('http').createServer("+handler+").listen(handle)", gojaloop.ToListener(js, listener))
	return uvtest.Must(listener.LocalAddr()), func() { callScript(js, "(server) => server.close()", server) }
}

func TestAScriptsServerRefusesWhatNodehttpDoes(t *testing.T) {
	const post = "POST / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n"
	withEngine(t, func(rt *nodeish.Runtime, js *gojaloop.Loop) error {
		address, stop := startScriptServer(t, rt, js, "(req, res) => req.resume().on('end', () => res.end())")
		defer stop()
		native := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, func(req *nodehttp.Request, res *nodehttp.Response) {
			stream.ReadAll(req.Body(), 100).OnSettled(func([]byte, error) { _ = res.Send(nil) })
		})
		defer native.Close()
		uvtest.Must(native.Listen("127.0.0.1:0").Await())
		for request, status := range map[string]string{
			post + "Content-Length: 1\r\n\r\nx":                                       "200",
			post + "Content-Length: 1\r\nContent-Length: 2\r\n\r\n":                   "400",
			post + "Content-Length: +1\r\n\r\n":                                       "400",
			post + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n":          "400",
			post + "Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n\r\n": "400",
			post + "Transfer-Encoding: gzip, chunked\r\n\r\n":                         "400",
			post + "Transfer-Encoding: chunked\r\n\r\nz\r\n":                          "400",
			post + "A : b\r\n\r\n":                                                    "400",
			post + "A: b\r\n c\r\n\r\n":                                               "400",
			post + "A: b\nC: d\r\n\r\n":                                               "400",
			post + "Host: b\r\n\r\n":                                                  "400",
			post + "Expect: more\r\n\r\n":                                             "417",
			post + "A: " + strings.Repeat("b", 16<<10) + "\r\n\r\n":                   "431",
			"GET / HTTP/1.1\r\n\r\n":                                                  "400",
			"GET / HTTP/2.0\r\nHost: a\r\n\r\n":                                       "400",
			"get / HTTP/1.1\r\nHost: a\r\n\r\n":                                       "400",
		} {
			for name, server := range map[string]netip.AddrPort{"script": address, "nodehttp": native.Addr()} {
				reply, err := converse(rt, server, request)
				assert.True(t, strings.HasPrefix(reply, "HTTP/1.1 "+status+" "), "%s: %.100q gets %q, %v", name, request, reply, err)
			}
		}
		return nil
	})
}

// askInBatches sends count requests on one connection, and reads the responses, whose bodies are one line.
func askInBatches(address netip.AddrPort, count int) error {
	const batch = 50
	conn, err := net.Dial("tcp", address.String())
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	reader, requests := bufio.NewReader(conn), strings.Repeat("GET / HTTP/1.1\r\nHost: a\r\n\r\n", batch)
	for answered := 0; answered < count && err == nil; {
		_, err = io.WriteString(conn, requests)
		for goal := answered + batch; answered < goal && err == nil; {
			var line string
			if line, err = reader.ReadString('\n'); line == "hello\n" {
				answered++
			}
		}
	}
	return err
}

func TestRequestsLeaveAScriptsHeapFlat(t *testing.T) {
	count := 2000
	if uvtest.Full() {
		count = 1_000_000
	}
	liveHeap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	withEngine(t, func(rt *nodeish.Runtime, js *gojaloop.Loop) error {
		address, stop := startScriptServer(t, rt, js, `(req, res) => res.end('hello\n')`)
		defer stop()
		require.NoError(t, offLoop(rt, func() error { return askInBatches(address, 200) }))
		before := liveHeap()
		err := offLoop(rt, func() error { return askInBatches(address, count) })
		assert.Less(t, liveHeap()-before, int64(1<<20)) // one request and its response take several KB
		return err
	})
}
