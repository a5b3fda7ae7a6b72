package uvnet_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/nettest"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv/uvnet"
)

func newNet(t *testing.T) *uvnet.Net {
	n := uvtest.Must(uvnet.New())
	t.Cleanup(func() {
		assert.Empty(t, uvnet.Leaks(n))
		assert.NoError(t, n.Close())
	})
	return n
}

func pair(t testing.TB, n *uvnet.Net) (client, server net.Conn) {
	listener := uvtest.Must(n.Listen("tcp", "127.0.0.1:0"))
	client = uvtest.Must(n.DialContext(t.Context(), "tcp", listener.Addr().String()))
	server = uvtest.Must(listener.Accept())
	require.NoError(t, listener.Close())
	return client, server
}

// stall writes until the deadline says that the peer takes no more.
func stall(t *testing.T, conn net.Conn) (written int) {
	for chunk := make([]byte, 1<<20); ; {
		require.Less(t, written, 256<<20, "nothing pushed back")
		require.NoError(t, conn.SetWriteDeadline(time.Now().Add(100*time.Millisecond)))
		n, err := conn.Write(chunk)
		written += n
		if err != nil {
			require.ErrorIs(t, err, os.ErrDeadlineExceeded)
			require.NoError(t, conn.SetWriteDeadline(time.Time{}))
			return written
		}
	}
}

func TestConformance(t *testing.T) {
	nettest.TestConn(t, func() (client, server net.Conn, stop func(), err error) {
		n := uvtest.Must(uvnet.New())
		client, server = pair(t, n)
		return client, server, func() {
			_, _ = client.Close(), server.Close() // the test may have closed them
			assert.Empty(t, uvnet.Leaks(n))
			assert.NoError(t, n.Close())
		}, nil
	})
}

func TestNetHTTPRunsUnchanged(t *testing.T) {
	for _, want := range []string{"HTTP/1.1", "HTTP/1.1 over TLS", "HTTP/2.0 over TLS"} {
		t.Run(want, func(t *testing.T) {
			n := newNet(t)
			server := &httptest.Server{
				Listener:    uvtest.Must(n.Listen("tcp", "127.0.0.1:0")),
				EnableHTTP2: strings.HasPrefix(want, "HTTP/2"),
				Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					uvtest.Must(w.Write(uvtest.Must(io.ReadAll(r.Body))))
				})},
			}
			if strings.HasSuffix(want, "TLS") {
				server.StartTLS()
			} else {
				server.Start()
			}
			defer server.Close()
			client := server.Client()
			client.Transport.(*http.Transport).DialContext = n.DialContext

			for i := range 4 {
				body := strings.Repeat(fmt.Sprint(i), 300_000)
				response, err := client.Post(server.URL, "text/plain", strings.NewReader(body))
				require.NoError(t, err)
				got := response.Proto
				if response.TLS != nil {
					got += " over TLS"
				}
				assert.Equal(t, want, got)
				assert.True(t, body == string(uvtest.Must(io.ReadAll(response.Body))))
				assert.NoError(t, response.Body.Close())
			}
		})
	}
}

func TestCloseWriteLeavesTheOtherDirectionOpen(t *testing.T) {
	client, server := pair(t, newNet(t))
	assert.Equal(t, client.LocalAddr(), server.RemoteAddr())
	uvtest.Must(client.Write([]byte("question")))
	require.NoError(t, client.(*uvnet.Conn).CloseWrite())
	require.NoError(t, client.(*uvnet.Conn).CloseWrite())
	_, err := client.Write([]byte("late"))
	assert.ErrorIs(t, err, syscall.EPIPE)
	assert.Equal(t, "question", string(uvtest.Must(io.ReadAll(server))))
	uvtest.Must(server.Write([]byte("answer")))
	require.NoError(t, server.Close())
	assert.Equal(t, "answer", string(uvtest.Must(io.ReadAll(client))))
	require.NoError(t, client.Close())
	assert.ErrorIs(t, client.Close(), net.ErrClosed)
}

func TestBytesCountedByATimedOutWriteSurviveClose(t *testing.T) {
	client, server := pair(t, newNet(t))
	uvtest.Must(client.Write([]byte("x")))
	uvtest.Must(server.Read(make([]byte, 1))) // from now on the loop reads ahead
	written := stall(t, client)
	require.NoError(t, client.Close())
	assert.EqualValues(t, written, uvtest.Must(io.Copy(io.Discard, server)))
	assert.NoError(t, server.Close())
}

func TestClosingTheNetInterruptsEveryCall(t *testing.T) {
	n := newNet(t)
	listener := uvtest.Must(n.Listen("tcp", "127.0.0.1:0"))
	client, _ := pair(t, n)
	stall(t, client)
	calls := []func() error{
		func() error { _, err := listener.Accept(); return err },
		func() error { _, err := client.Read(make([]byte, 1)); return err },
		func() error { _, err := client.Write(make([]byte, 32<<20)); return err },
	}
	var blocked sync.WaitGroup
	for _, call := range calls {
		blocked.Go(func() { assert.Error(t, call()) })
	}
	require.NoError(t, n.Close())
	blocked.Wait()

	calls = append(calls, listener.Close, client.Close, client.(*uvnet.Conn).CloseWrite,
		func() error { return client.SetDeadline(time.Now()) },
		func() error { _, err := n.Listen("tcp", "127.0.0.1:0"); return err },
		func() error { _, err := n.DialContext(t.Context(), "tcp", listener.Addr().String()); return err },
		func() error { _, err := new(uvnet.Net).Listen("tcp", "127.0.0.1:0"); return err },
		func() error { _, err := new(uvnet.Conn).Write(nil); return err },
	)
	for i, call := range calls {
		assert.ErrorIs(t, call(), net.ErrClosed, "call %d", i)
	}
}

// dialNetPeer returns a connection whose far end is package net's.
func dialNetPeer(t *testing.T, n *uvnet.Net) (conn, peer net.Conn) {
	listener := uvtest.Must(net.Listen("tcp", "127.0.0.1:0"))
	conn = uvtest.Must(n.DialContext(t.Context(), "tcp", listener.Addr().String()))
	peer = uvtest.Must(listener.Accept())
	t.Cleanup(func() { assert.NoError(t, errors.Join(peer.Close(), listener.Close())) })
	return conn, peer
}

// awaitClosing returns once Close has begun on n.
func awaitClosing(n *uvnet.Net) {
	for {
		listener, err := n.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return
		}
		_ = listener.Close() // n may have closed it
	}
}

func TestClosingTheNetSendsTheBytesThatWereCounted(t *testing.T) {
	for _, closesConn := range []bool{false, true} {
		n := newNet(t)
		conn, peer := dialNetPeer(t, n)
		written := stall(t, conn)
		if closesConn {
			require.NoError(t, conn.Close())
		}
		var closing sync.WaitGroup
		closing.Go(func() { assert.NoError(t, n.Close()) })
		awaitClosing(n)
		assert.EqualValues(t, written, uvtest.Must(io.Copy(io.Discard, peer)))
		closing.Wait()
	}
}

func TestClosingTheNetReportsTheBytesThatAPeerDoesNotTake(t *testing.T) {
	t.Parallel()
	n := uvtest.Must(uvnet.New())
	conn, _ := dialNetPeer(t, n)
	stall(t, conn)
	err := n.Close()
	assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
	assert.ErrorContains(t, err, conn.RemoteAddr().String())
}

func TestAWriteThatClosingTheNetInterruptsCountsOnlyWhatArrives(t *testing.T) {
	uvtest.SkipOnWindows(t, "Windows does not tell how much of a cancelled write has gone")
	n := newNet(t)
	conn, peer := dialNetPeer(t, n)
	written := make(chan int)
	go func() {
		count, err := conn.Write(make([]byte, 64<<20))
		assert.ErrorIs(t, err, net.ErrClosed)
		written <- count
	}()
	uvtest.Must(peer.Read(make([]byte, 1)))
	require.NoError(t, n.Close())
	assert.EqualValues(t, <-written, 1+uvtest.Must(io.Copy(io.Discard, peer)))
}

func TestErrorsAreTemporaryOrTimeoutsWhereThoseOfNetAre(t *testing.T) {
	type (
		listen func(network, address string) (net.Listener, error)
		dial   func(ctx context.Context, network, address string) (net.Conn, error)
	)
	traits := func(listen listen, dial dial) map[string][2]bool {
		found := map[string][2]bool{}
		noting := func(name string) func(any, error) {
			return func(_ any, err error) {
				op, ok := errors.AsType[*net.OpError](err)
				require.True(t, ok, "%s: %v", name, err)
				found[name] = [2]bool{op.Temporary(), op.Timeout()}
			}
		}
		listener := uvtest.Must(listen("tcp", "127.0.0.1:0"))
		address := listener.Addr().String()
		noting("address in use")(listen("tcp", address))
		late, cancel := context.WithDeadline(t.Context(), time.Unix(1, 0))
		defer cancel()
		noting("late dial")(dial(late, "tcp", address))
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		noting("cancelled dial")(dial(cancelled, "tcp", address))

		conn := uvtest.Must(dial(t.Context(), "tcp", address))
		require.NoError(t, conn.SetDeadline(time.Unix(1, 0)))
		noting("late read")(conn.Read(make([]byte, 1)))
		noting("late write")(conn.Write([]byte("x")))
		require.NoError(t, errors.Join(conn.Close(), listener.Close()))
		noting("closed read")(conn.Read(make([]byte, 1)))
		noting("closed accept")(listener.Accept())
		noting("refused dial")(dial(t.Context(), "tcp", address))
		return found
	}
	n := newNet(t)
	assert.Equal(t, traits(net.Listen, new(net.Dialer).DialContext), traits(n.Listen, n.DialContext))
}

func TestConnectionsBeyondThoseAcceptedAheadWaitInTheBacklog(t *testing.T) {
	const clients = 100
	n := newNet(t)
	listener := uvtest.Must(n.Listen("tcp", "127.0.0.1:0"))
	for range clients {
		client := uvtest.Must(net.Dial("tcp", listener.Addr().String()))
		uvtest.Must(client.Write([]byte("x")))
		require.NoError(t, client.Close())
	}
	assert.Less(t, len(uvnet.Leaks(n)), clients/2, "it took a descriptor for each")
	for range clients {
		conn := uvtest.Must(listener.Accept())
		assert.Equal(t, "x", string(uvtest.Must(io.ReadAll(conn))))
		require.NoError(t, conn.Close())
	}
	require.NoError(t, listener.Close())
}

func TestClosingAListenerDropsWhatWaitsAndFreesThePort(t *testing.T) {
	n := newNet(t)
	listener := uvtest.Must(n.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().String()
	_, err := n.Listen("tcp", address)
	assert.ErrorIs(t, err, syscall.EADDRINUSE)

	client := uvtest.Must(n.DialContext(t.Context(), "tcp", address))
	require.NoError(t, listener.Close())
	_, err = client.Read(make([]byte, 1))
	assert.Error(t, err)
	require.NoError(t, client.Close())

	_, err = n.DialContext(t.Context(), "tcp", address)
	assert.ErrorIs(t, err, syscall.ECONNREFUSED)
	assert.ErrorContains(t, err, "dial tcp "+address)
}

func TestDialResolvesNamesAndHonoursItsContext(t *testing.T) {
	n := newNet(t)
	for _, host := range []string{"127.0.0.1", "::1"} {
		listener := uvtest.Must(n.Listen("tcp", net.JoinHostPort(host, "0")))
		assert.NoError(t, uvtest.Must(n.DialContext(t.Context(), "tcp", listener.Addr().String())).Close())
		assert.NoError(t, listener.Close())
	}
	listener := uvtest.Must(n.Listen("tcp4", "localhost:0"))
	defer func() { assert.NoError(t, listener.Close()) }()
	address := fmt.Sprint("localhost:", listener.Addr().(*net.TCPAddr).Port)
	assert.NoError(t, uvtest.Must(n.DialContext(t.Context(), "tcp", address)).Close())

	// Whenever the cancellation lands, no socket may be left behind.
	for range 50 {
		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		if conn, err := n.DialContext(ctx, "tcp", listener.Addr().String()); err == nil {
			assert.NoError(t, conn.Close())
		} else {
			assert.ErrorIs(t, err, context.Canceled)
		}
	}

	_, errDial := n.DialContext(t.Context(), "udp", address)
	_, errListen := n.Listen("unix", address)
	for _, err := range []error{errDial, errListen} {
		_, unknown := errors.AsType[net.UnknownNetworkError](err)
		assert.True(t, unknown, err)
	}
}
