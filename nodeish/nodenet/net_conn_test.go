package nodenet_test

import (
	"bytes"
	"context"
	"io"
	"net"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/nettest"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/uv"
)

type socketPair func(*nodeish.Runtime) (client, server *nodenet.Socket)

// netConns returns both ends of a connection on a loop of its own, which nothing else keeps alive.
func netConns(ctx context.Context, t *testing.T, makePair socketPair) (client, server *nodenet.Conn, ended <-chan error) {
	ready, result := make(chan struct{}), make(chan error, 1)
	go func() {
		result <- nodeish.Run(ctx, func(rt *nodeish.Runtime) {
			rt.OnBeforeExit(func(int) { assert.Empty(t, uvtest.Resources(rt.Loop()), "left open") })
			nodeish.Spawn(rt, func() error {
				a, b := makePair(rt)
				client, server = a.NetConn(), b.NetConn()
				close(ready)
				return nil
			})
		})
	}()
	<-ready
	return client, server, result
}

func TestNetConnPassesNettest(t *testing.T) {
	for name, makePair := range map[string]socketPair{"plain": plainPair, "TLS": securePair} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			nettest.TestConn(t, func() (_, _ net.Conn, stop func(), _ error) {
				client, server, ended := netConns(context.Background(), t, makePair)
				return client, server, func() {
					_, _ = client.Close(), server.Close()
					assert.NoError(t, <-ended)
				}, nil
			})
		})
	}
}

func TestNetConnAnswersAfterThePeersEndAndSendsAllBeforeItCloses(t *testing.T) {
	for _, makePair := range []socketPair{plainPair, securePair} {
		client, server, ended := netConns(context.Background(), t, makePair)
		assert.Equal(t, client.LocalAddr(), server.RemoteAddr())
		go func() {
			question, _ := io.ReadAll(server) // a failure shows in what comes back
			_, _ = server.Write(question)
			_ = server.Close()
		}()
		sent := noise(4 << 20)
		assert.True(t, bytes.Equal(sent, uvtest.Must(blockingExchange(client, sent))))
		assert.NoError(t, <-ended)
		assert.ErrorIs(t, client.Close(), net.ErrClosed)
	}
}

func TestNetConnPushesBackAndEndsWithItsRuntime(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	client, _, ended := netConns(ctx, t, plainPair)
	require.NoError(t, client.SetWriteDeadline(time.Now().Add(100*time.Millisecond)))
	const plenty = 64 << 20
	n, err := client.Write(make([]byte, plenty))
	assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
	assert.Less(t, n, plenty/2)

	require.NoError(t, client.SetWriteDeadline(time.Time{}))
	errs := make(chan error)
	go func() { _, err := client.Read(make([]byte, 1)); errs <- err }()
	go func() { _, err := client.Write(make([]byte, plenty)); errs <- err }()
	cancel()
	assert.ErrorIs(t, <-errs, net.ErrClosed)
	assert.ErrorIs(t, <-errs, net.ErrClosed)
	assert.ErrorIs(t, <-ended, context.Canceled)
}

func TestNetConnTakesTheSocketAsItIs(t *testing.T) {
	readAll := func(rt *nodeish.Runtime, conn net.Conn) (string, error) {
		defer conn.Close()
		p, err := nodeish.Go(rt, func(context.Context) ([]byte, error) { return io.ReadAll(conn) }).Await()
		return string(p), err
	}
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		client, server := plainPair(rt)
		client.WriteString("one two")
		client.DestroySoon()
		assert.Equal(t, "one ", string(uvtest.Must(server.Read(4).Await())))
		conn := server.NetConn()
		_, err := conn.Read(make([]byte, 1))
		assert.ErrorContains(t, err, "would block")
		assert.Equal(t, "two", uvtest.Must(readAll(rt, conn)))

		client, server = plainPair(rt)
		client.Reset()
		_, err = readAll(rt, server.NetConn())
		assert.ErrorIs(t, err, uv.ECONNRESET)
		_, err = readAll(rt, client.NetConn())
		assert.ErrorIs(t, err, net.ErrClosed)

		client, server = plainPair(rt)
		defer client.Destroy(nil)
		server.SetTimeout(time.Millisecond)
		_, err = readAll(rt, server.NetConn())
		assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
	})
}
