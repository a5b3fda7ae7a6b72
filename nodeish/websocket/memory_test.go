package websocket_test

import (
	"context"
	"io"
	"net"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/websocket"
)

// withEchoServer runs f on a goroutine beside a server. It does not use nodeishtest, whose
// record of where things were made takes memory.
func withEchoServer(t testing.TB, f func(rt *nodeish.Runtime, server *websocket.Server, connect func() net.Conn)) {
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		web := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, func(*nodehttp.Request, *nodehttp.Response) {})
		server := websocket.NewServer(rt, websocket.ServerOptions{Options: options{Compress: true}})
		server.Mount(web, "/", func(conn *websocket.Conn, _ *nodehttp.Request) { echo(conn) })
		web.Listen("127.0.0.1:0")
		address := web.Addr().String()
		nodeish.Go(rt, func(context.Context) (nodeish.Void, error) {
			var conns []net.Conn
			f(rt, server, func() net.Conn {
				conn := uvtest.Must(net.Dial("tcp", address))
				conns = append(conns, conn)
				uvtest.Must(io.WriteString(conn, opening("/", "Sec-WebSocket-Extensions: permessage-deflate\r\nCookie: "+strings.Repeat("x", 8000)+"\r\n")))
				uvtest.Must(conn.Read(make([]byte, 1000)))
				return conn
			})
			for _, conn := range conns {
				_ = conn.Close()
			}
			return nodeish.Void{}, nil
		}).Finally(func() { web.Close() })
	}))
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties each sync.Pool
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAnIdleConnectionKeepsNoHeadBufferOrCompressor(t *testing.T) {
	const count = 200
	wire := encode(true, frame{text, strings.Repeat("x", 8000)}, frame{fin | more, ""}, frame{fin | rsv1 | text, squeeze(strings.Repeat("x", 8000))})
	withEchoServer(t, func(_ *nodeish.Runtime, _ *websocket.Server, connect func() net.Conn) {
		use := func() {
			conn := connect()
			uvtest.Must(conn.Write(wire))
			for range 2 {
				start := uvtest.Must(io.ReadAll(io.LimitReader(conn, 2)))
				uvtest.Must(io.CopyN(io.Discard, conn, int64(start[1])))
			}
		}
		use()
		before := liveHeap()
		for range count {
			use()
		}
		assert.Less(t, (liveHeap()-before)/count, 2000, "both ends together hold less than the smallest buffer")
	})
}

func TestAnEchoAllocatesOnlyTheMessage(t *testing.T) {
	uvtest.SkipOnASan(t)
	uvtest.SkipOnWindows(t, "package net allocates there")
	withEchoServer(t, func(_ *nodeish.Runtime, _ *websocket.Server, connect func() net.Conn) {
		conn, wire, answer := connect(), encode(true, frame{fin | text, "hello"}), make([]byte, 7)
		assert.LessOrEqual(t, testing.AllocsPerRun(500, func() {
			uvtest.Must(conn.Write(wire))
			uvtest.Must(io.ReadFull(conn, answer))
		}), 1.0)
	})
}

func TestABroadcastAllocatesNothingForEachConnection(t *testing.T) {
	uvtest.SkipOnASan(t)
	uvtest.SkipOnWindows(t, "a write there is a request")
	const count = 200
	withEchoServer(t, func(rt *nodeish.Runtime, server *websocket.Server, connect func() net.Conn) {
		for range count {
			connect()
		}
		m := websocket.Text(strings.Repeat("x", 1000))
		assert.Less(t, testing.AllocsPerRun(20, func() {
			uvtest.Must(nodeish.Call(t.Context(), rt, func() (nodeish.Void, error) {
				return nodeish.Void{}, websocket.Broadcast(server.Conns(), m)
			}))
		}), count/2.0)
	})
}
