package nodenet_test

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestEchoWithPackageNet(t *testing.T) {
	sent := noise(6 << 20)
	theirs := blockingEcho(t, uvtest.Must(net.Listen("tcp", anyPort)))
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		server := listen(rt, nodenet.ServerOptions{}, echo)
		defer server.Close()
		conn := uvtest.Must(net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(server.Addr())))
		assert.True(t, bytes.Equal(sent, offLoop(rt, func() ([]byte, error) { return blockingExchange(conn, sent) })))

		options := nodenet.SocketOptions{NoDelay: true, KeepAlive: time.Minute}
		client := uvtest.Must(nodenet.Connect(rt, theirs, nodenet.ConnectOptions{SocketOptions: options}).Await())
		assert.Equal(t, theirs, client.RemoteAddr().String())
		assert.True(t, bytes.Equal(sent, exchange(client, sent)))
		assert.EqualValues(t, len(sent), client.BytesRead())
		assert.EqualValues(t, len(sent), client.BytesWritten())
		assert.Nil(t, client.TLS())
	})
}

func TestEchoWithNode(t *testing.T) {
	theirs := startNode(t, `require('net').createServer((s) => s.pipe(s))
		.listen(0, '127.0.0.1', function () { console.log('' + this.address().port) })`)
	cmd := nodetrace.Tool(t, "node", "-e", `require('net').connect(process.argv[1], '127.0.0.1').end('from node').pipe(process.stdout)`)
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		server := listen(rt, nodenet.ServerOptions{}, echo)
		defer server.Close()
		assert.Equal(t, "from node", runAgainst(rt, server, cmd, ""))
		client := uvtest.Must(nodenet.Connect(rt, theirs, nodenet.ConnectOptions{}).Await())
		assert.Equal(t, "from go", string(exchange(client, []byte("from go"))))
	})
}

// countingStream notes what each try to write was given.
type countingStream struct {
	uv.Stream
	tries []string
}

func (c *countingStream) TryWrite(p []byte) (int, error) {
	c.tries = append(c.tries, string(p))
	return c.Stream.TryWrite(p)
}

func TestTheWritesOfOneCallbackAreJoined(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		a, b, err := uv.NewSocketPair(rt.Loop())
		require.NoError(t, err)
		counted := &countingStream{Stream: a}
		writer, reader := nodenet.NewSocket(rt, counted, nodenet.SocketOptions{}), nodenet.NewSocket(rt, b, nodenet.SocketOptions{})
		reused := []byte("a")
		writer.Write(reused)
		reused[0] = 'b'
		writer.Write(reused)
		uvtest.Must(rt.Sleep(0).Await())
		large := strings.Repeat("x", 100<<10)
		writer.WriteString("c")
		writer.WriteString(large)
		writer.End()
		assert.True(t, "abc"+large == string(rest(reader)))
		assert.Equal(t, []string{"ab", "c"}, counted.tries[:2])
	})
}

func TestAWriteBeforeExitIsSent(t *testing.T) {
	listener := uvtest.Must(net.Listen("tcp", anyPort))
	defer listener.Close()
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		nodenet.Connect(rt, listener.Addr().String(), nodenet.ConnectOptions{}).OnSettled(func(s *nodenet.Socket, err error) {
			uvtest.Must(s, err).WriteString("last ")
			rt.OnExit(func(int) { s.WriteString("words") })
			rt.Exit(0)
		})
	}))
	conn := uvtest.Must(listener.Accept())
	defer conn.Close()
	assert.Equal(t, "last words", string(uvtest.Must(io.ReadAll(conn))))
}

func TestAnAwaitingWriterDoesNotStarveTheLoop(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		client, server := plainPair(rt)
		server.Resume()
		turned := false
		rt.SetImmediate(func() { turned = true })
		w := stream.AwaitWriter(client)
		for writes := 0; !turned; writes++ {
			require.Less(t, writes, 5000)
			uvtest.Must(w.Write(make([]byte, 1024)))
		}
		assert.NoError(t, w.Close())
		assert.NoError(t, nodetrace.Reason(stream.Finished(server)))
	})
}

func TestAwaitedRepliesSurviveThePeersEnd(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		client, server := plainPair(rt)
		nodeish.Spawn(rt, func() error {
			for lines := bufio.NewScanner(stream.AwaitReader(server)); lines.Scan(); {
				uvtest.Must(rt.Sleep(2 * time.Millisecond).Await())
				server.WriteString(strings.ToUpper(lines.Text()))
			}
			server.WriteString(".")
			return nil
		})
		assert.Equal(t, "AB.", string(exchange(client, []byte("a\nb\n"))))
	})
}

// fill writes until the timeout shows that the peer has stopped taking bytes.
func fill(t *testing.T, s *nodenet.Socket) (total int) {
	s.SetTimeout(50 * time.Millisecond)
	defer s.SetTimeout(0)
	w, chunk := stream.AwaitWriter(s), make([]byte, 1<<20)
	for total < 60<<20 {
		n, err := w.Write(chunk)
		if total += n; err != nil {
			require.ErrorIs(t, err, os.ErrDeadlineExceeded)
			return total
		}
	}
	require.Fail(t, "the peer never pushed back")
	return total
}

func TestBackpressureAndWriteTimeout(t *testing.T) {
	for name, connected := range map[string]func(*nodeish.Runtime) (a, b *nodenet.Socket){"plain": plainPair, "TLS": securePair} {
		t.Run(name, func(t *testing.T) {
			nodetrace.Async(t, func(rt *nodeish.Runtime) {
				client, server := connected(rt)
				total := fill(t, client)
				assert.Less(t, server.ReadableLength(), 3*stream.DefaultHighWaterMark)
				client.End()
				assert.Len(t, rest(server), total)
			})
		})
	}
}

func TestTheIdleTimeoutFailsEachPendingRead(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		idle := nodenet.SocketOptions{Timeout: time.Millisecond}
		client, server := pair(rt, nodenet.ServerOptions{SocketOptions: idle}, nodenet.ConnectOptions{})
		for range 2 {
			assert.ErrorIs(t, nodetrace.Reason(server.Read(0)), os.ErrDeadlineExceeded)
		}
		server.SetTimeout(1000 * time.Hour)
		server.OnTimeout(func() { t.Error("a long timeout fired") })
		uvtest.Must(rt.Sleep(3 * time.Millisecond).Await())
		client.WriteString("alive")
		client.End()
		assert.Equal(t, "alive", string(rest(server)))
	})
}

func TestActivityRestartsTheIdleTimeout(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		const delay = 30 * time.Millisecond
		client, server := plainPair(rt)
		server.Resume()
		client.SetTimeout(delay)
		uvtest.Must(rt.Sleep(delay / 2).Await())
		active := rt.Now()
		client.WriteString("x")
		uvtest.Must(client.Flush().Await())
		assert.ErrorIs(t, nodetrace.Reason(client.Read(0)), os.ErrDeadlineExceeded)
		assert.GreaterOrEqual(t, rt.Now().Sub(active), delay-time.Millisecond)
		client.End()
	})
}

func TestAResetThatNobodyHearsIsUncaught(t *testing.T) {
	err := nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error {
			client, _ := plainPair(rt)
			client.Reset()
			return nil
		})
	})
	assert.ErrorIs(t, err, uv.ECONNRESET)
}

func TestSocketsFromOtherStreams(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		r, w, err := uv.NewPipePair(rt.Loop())
		require.NoError(t, err)
		reader, writer := nodenet.NewSocket(rt, r, nodenet.SocketOptions{}), nodenet.NewSocket(rt, w, nodenet.SocketOptions{})
		writer.WriteString("one way")
		writer.End()
		assert.Equal(t, "one way", string(rest(reader)))
		assert.NoError(t, nodetrace.Reason(stream.Finished(writer)))

		unconnected := nodenet.NewSocket(rt, uvtest.Must(uv.NewTCP(rt.Loop())), nodenet.SocketOptions{})
		assert.ErrorIs(t, nodetrace.Reason(stream.Finished(unconnected)), uv.ENOTCONN)
		assert.ErrorContains(t, nodetrace.Reason(stream.Finished(nodenet.NewSocket(rt, nil, nodenet.SocketOptions{}))), "nil")
	})
}

// bouncer returns each chunk until it has had enough.
type bouncer struct {
	socket *nodenet.Socket
	each   func() (more bool)
}

func (b *bouncer) Data(p []byte) {
	if b.each() {
		b.socket.Write(append(b.socket.AvailableBuffer(), p...))
	} else {
		b.socket.End()
	}
}
func (*bouncer) End()        {}
func (*bouncer) Drain()      {}
func (*bouncer) Timeout()    {}
func (*bouncer) Close(error) {}

func memory() (stats runtime.MemStats) {
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats
}

func TestAProtocolAllocatesNothingForARequest(t *testing.T) {
	uvtest.SkipOnASan(t)
	const trips = 300
	var before, after uint64
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		client, server := plainPair(rt)
		server.SetTimeout(time.Hour)
		count := 0
		server.SetProtocol(&bouncer{server, func() bool { return true }})
		client.SetProtocol(&bouncer{client, func() bool {
			if count++; count == 1 {
				before = memory().Mallocs
			} else if count == trips {
				after = memory().Mallocs
			}
			return count < trips
		}})
		client.WriteString("ping")
	})
	require.NotZero(t, after)
	assert.Less(t, after-before, uint64(trips/2))
}

func TestAnIdleSocketIsSmall(t *testing.T) {
	uvtest.SkipOnASan(t)
	const pairs = 200
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		idle := nodenet.SocketOptions{Timeout: time.Hour}
		server := listen(rt, nodenet.ServerOptions{SocketOptions: idle}, func(s *nodenet.Socket) {
			s.SetProtocol(&bouncer{s, func() bool { return true }})
		})
		defer server.Close()
		before := memory().HeapAlloc
		for range pairs {
			defer connect(rt, server, nodenet.ConnectOptions{SocketOptions: idle}).End()
		}
		uvtest.Must(rt.Sleep(0).Await())
		each := (int64(memory().HeapAlloc) - int64(before)) / (2 * pairs)
		t.Log(each, "bytes of Go's heap for each socket")
		assert.Less(t, each, int64(800))
	})
}
