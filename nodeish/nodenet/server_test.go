package nodenet_test

import (
	"context"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestAPausedServerLeavesConnectionsWaiting(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		var server *nodenet.Server
		accepted := 0
		server = nodenet.NewServer(rt, nodenet.ServerOptions{}, func(s *nodenet.Socket) {
			accepted++
			server.SetAccepting(false)
			s.Destroy(nil)
		})
		defer server.Close()
		uvtest.Must(server.Listen("127.0.0.1:0").Await())
		server.SetAccepting(false)
		for range 4 {
			defer uvtest.Must(nodenet.Connect(rt, server.Addr().String(), nodenet.ConnectOptions{}).Await()).Destroy(nil)
		}
		for want := range 3 {
			uvtest.Must(rt.Sleep(0).Await())
			assert.Equal(t, want, accepted)
			for server.SetAccepting(true); accepted == want; {
				uvtest.Must(rt.Sleep(0).Await())
			}
		}
	})
}

func TestPipeServer(t *testing.T) {
	path := filepath.Join(uvtest.TempDir(t), "a ü")
	if runtime.GOOS == "windows" {
		path = fmt.Sprintf(`\\.\pipe\nodenet ü-%d`, os.Getpid())
	}
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		server := nodenet.NewServer(rt, nodenet.ServerOptions{}, func(s *nodenet.Socket) { s.OnData(func(p []byte) { s.Write(p) }) })
		uvtest.Must(server.ListenPipe(path).Await())
		client := uvtest.Must(nodenet.ConnectPipe(rt, path, nodenet.ConnectOptions{}).Await())
		client.WriteString("hello")
		assert.Equal(t, "hello", string(uvtest.Must(client.Read(0).Await())))
		assert.Zero(t, client.RemoteAddr())
		assert.Empty(t, exchange(client, nil))
		uvtest.Must(server.Close().Await())
		uvtest.Must(rt.Sleep(0).Await())
		assert.ErrorIs(t, nodetrace.Reason(nodenet.ConnectPipe(rt, path, nodenet.ConnectOptions{})), uv.ENOENT)
	})
}

func TestListenFailures(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		first, second := listen(rt, nodenet.ServerOptions{}, nil), nodenet.NewServer(rt, nodenet.ServerOptions{}, nil)
		defer first.Close()
		assert.ErrorIs(t, nodetrace.Reason(first.Listen(anyPort)), nodenet.ErrListening)
		assert.ErrorIs(t, nodetrace.Reason(second.Listen(first.Addr().String())), uv.EADDRINUSE)
		assert.ErrorContains(t, nodetrace.Reason(second.Listen("127.0.0.1")), "missing port")
		assert.ErrorContains(t, nodetrace.Reason(second.Listen("127.0.0.1:65536")), "65535")

		uvtest.Must(second.Listen("localhost:0").Await())
		assert.True(t, second.Addr().Addr().IsLoopback())
		uvtest.Must(second.Close().Await())
		assert.ErrorIs(t, nodetrace.Reason(second.Listen(anyPort)), nodenet.ErrServerClosed)

		third := nodenet.NewServer(rt, nodenet.ServerOptions{}, nil)
		listening := third.Listen("localhost:0")
		third.Close()
		assert.ErrorIs(t, nodetrace.Reason(listening), nodenet.ErrServerClosed)
	})
}

func TestTheConnectionLimit(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		var served *nodenet.Socket
		server := listen(rt, nodenet.ServerOptions{MaxConnections: 1}, func(s *nodenet.Socket) { served = s; echo(s) })
		defer server.Close()
		var dropped []netip.AddrPort
		server.OnDrop(func(peer netip.AddrPort) { dropped = append(dropped, peer) })

		first, second := connect(rt, server, nodenet.ConnectOptions{}), connect(rt, server, nodenet.ConnectOptions{})
		secondAddr := second.LocalAddr()
		assert.Empty(t, rest(second))
		assert.Equal(t, []netip.AddrPort{secondAddr}, dropped)
		assert.Equal(t, 1, server.Connections())

		assert.Equal(t, "1", string(exchange(first, []byte("1"))))
		uvtest.Must(stream.Finished(served).Await())
		assert.Equal(t, "3", string(exchange(connect(rt, server, nodenet.ConnectOptions{}), []byte("3"))))
	})
}

func TestCloseWaitsForConnections(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		server := listen(rt, nodenet.ServerOptions{}, echo)
		client := connect(rt, server, nodenet.ConnectOptions{})
		client.WriteString("a")
		uvtest.Must(client.Read(0).Await())
		closes := 0
		server.OnClose(func() { closes++ })

		ended, cancel := context.WithCancel(rt.Context())
		cancel()
		rt.RunWith(ended, func() { server.Close() })
		assert.False(t, server.Listening())
		uvtest.Must(rt.Sleep(0).Await())
		assert.Zero(t, closes)
		assert.Equal(t, "b", string(exchange(client, []byte("b"))))
		uvtest.Must(server.Close().Await())
		assert.Equal(t, 1, closes)
	})
}

type nameKey struct{}

func TestServeAndAcceptTakeHandles(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		server := nodenet.NewServer(rt, nodenet.ServerOptions{}, func(s *nodenet.Socket) {
			s.OnData(func([]byte) { s.WriteString(rt.Context().Value(nameKey{}).(string)) })
		})
		listener := uvtest.Must(uv.NewTCP(rt.Loop()))
		require.NoError(t, listener.Bind(uvtest.AnyPort))
		rt.RunWith(context.WithValue(rt.Context(), nameKey{}, "served"), func() { require.NoError(t, server.Serve(listener)) })
		assert.Equal(t, "served", string(exchange(connect(rt, server, nodenet.ConnectOptions{}), []byte("?"))))

		a, b, err := uv.NewSocketPair(rt.Loop())
		require.NoError(t, err)
		rt.RunWith(context.WithValue(rt.Context(), nameKey{}, "fed"), func() { require.NoError(t, server.Accept(a)) })
		assert.Equal(t, "fed", string(exchange(nodenet.NewSocket(rt, b, nodenet.SocketOptions{}), []byte("?"))))

		server.Close()
		late := uvtest.Must(uv.NewTCP(rt.Loop()))
		assert.ErrorIs(t, server.Accept(late), nodenet.ErrServerClosed)
		assert.True(t, late.Closing())
	})
}

func TestAnUnreferencedServerLetsTheLoopEnd(t *testing.T) {
	listening := false
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		server := nodenet.NewServer(rt, nodenet.ServerOptions{}, nil)
		server.Unref()
		server.Listen(anyPort)
		rt.OnExit(func(int) { listening = server.Listening() })
	}))
	assert.True(t, listening)
}
