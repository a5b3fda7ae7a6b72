package nodenet_test

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

func answering(addrs ...netip.Addr) nodenet.ConnectOptions {
	return nodenet.ConnectOptions{Lookup: func(rt *nodeish.Runtime, _ string) *nodeish.Promise[[]netip.Addr] {
		return nodeish.Resolved(rt, addrs)
	}}
}

// reserve holds addr without listening, so that connecting to it is refused.
func reserve(t *testing.T, rt *nodeish.Runtime, addr netip.AddrPort) *uv.TCP {
	tcp := uvtest.Must(uv.NewTCP(rt.Loop()))
	assert.NoError(t, tcp.Bind(addr))
	return tcp
}

func TestConnectTriesEachAddress(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		server := listen(rt, nodenet.ServerOptions{}, echo)
		defer server.Close()
		live, dead := server.Addr().Addr(), netip.MustParseAddr("127.0.0.2")
		defer reserve(t, rt, netip.AddrPortFrom(dead, server.Addr().Port())).Close(nil)
		address := fmt.Sprint("localhost:", server.Addr().Port())

		client := uvtest.Must(nodenet.Connect(rt, address, answering(dead, dead, live)).Await())
		assert.Equal(t, server.Addr(), client.RemoteAddr())
		assert.Equal(t, "a", string(exchange(client, []byte("a"))))

		err := nodetrace.Reason(nodenet.Connect(rt, address, answering(dead, dead)))
		assert.ErrorIs(t, err, uv.ECONNREFUSED)
		assert.Regexp(t, `(?s)127\.0\.0\.2.*127\.0\.0\.2`, err)
		assert.ErrorIs(t, nodetrace.Reason(nodenet.Connect(rt, address, answering())), uv.EAI_NODATA)
		assert.ErrorContains(t, nodetrace.Reason(nodenet.Connect(rt, "localhost:http", answering())), "port")
	})
}

func TestConnectPassesAnAddressThatDoesNotAnswer(t *testing.T) {
	uvtest.SkipOnWindows(t, "a full backlog refuses a connection, and does not ignore it")
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		server := listen(rt, nodenet.ServerOptions{}, echo)
		defer server.Close()
		silent := netip.AddrPortFrom(netip.MustParseAddr("127.0.0.2"), server.Addr().Port())

		// A listener on a loop that never runs takes connections only until its backlog is full.
		release, ready := make(chan struct{}), make(chan error)
		defer close(release)
		go func() {
			loop := uvtest.Must(uv.NewLoop())
			defer loop.Close()
			tcp := uvtest.Must(uv.NewTCP(loop))
			ready <- errors.Join(tcp.Bind(silent), tcp.Listen(1, func(*uv.TCP, error) {}))
			<-release
		}()
		assert.NoError(t, <-ready)
		address := fmt.Sprint("localhost:", silent.Port())
		for range 10 {
			client := uvtest.Must(nodenet.Connect(rt, address, answering(silent.Addr(), server.Addr().Addr())).Await())
			defer client.Destroy(nil)
			if client.RemoteAddr() == server.Addr() {
				return
			}
		}
		t.Error("the backlog never filled")
	})
}

func TestTheContextCancelsAConnectButNotTheSocket(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		server := listen(rt, nodenet.ServerOptions{}, func(s *nodenet.Socket) {
			stream.Pipe(s, s).OnSettled(func(nodeish.Void, error) {}) // an abandoned connection may be reset
		})
		defer server.Close()
		address := server.Addr().String()

		never := nodenet.ConnectOptions{Lookup: func(rt *nodeish.Runtime, _ string) *nodeish.Promise[[]netip.Addr] {
			p, _, _ := nodeish.NewPromise[[]netip.Addr](rt)
			return p
		}}
		assert.ErrorIs(t, nodetrace.Reason(nodeish.Timeout(rt, time.Millisecond, func() (*nodenet.Socket, error) {
			return nodenet.Connect(rt, "localhost:1", never).Await()
		})), context.DeadlineExceeded)

		var abandoned *nodeish.Promise[*nodenet.Socket]
		nodeish.Timeout(rt, time.Hour, func() (nodeish.Void, error) {
			abandoned = nodenet.Connect(rt, address, nodenet.ConnectOptions{})
			return nodeish.Void{}, nil
		})
		assert.ErrorIs(t, nodetrace.Reason(abandoned), context.Canceled)

		client := uvtest.Must(nodeish.Timeout(rt, time.Hour, func() (*nodenet.Socket, error) {
			return nodenet.Connect(rt, address, nodenet.ConnectOptions{LocalAddr: uvtest.AnyPort}).Await()
		}).Await())
		var first, second context.Context
		var reconnected *nodeish.Promise[*nodenet.Socket]
		client.OnEnd(func() { first, reconnected = rt.Context(), nodenet.Connect(rt, address, nodenet.ConnectOptions{}) })
		assert.Equal(t, "a", string(exchange(client, []byte("a"))))
		assert.NoError(t, first.Err())

		client = uvtest.Must(reconnected.Await())
		client.OnEnd(func() { second = rt.Context() })
		assert.Empty(t, exchange(client, nil))
		assert.True(t, first == second, "each reconnection wraps the context again")
	})
}

func TestLookup(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		assert.Contains(t, uvtest.Must(nodenet.Lookup(rt, "localhost").Await()), uvtest.AnyPort.Addr())
		assert.Equal(t, []netip.Addr{netip.IPv6Loopback()}, uvtest.Must(nodenet.Lookup(rt, "::1").Await()))
		assert.ErrorIs(t, nodetrace.Reason(nodenet.Lookup(rt, "")), uv.EINVAL)
	})
}

func TestConnectTimeout(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		lookup, answer, _ := nodeish.NewPromise[[]netip.Addr](rt)
		options := nodenet.ConnectOptions{
			ConnectTimeout: time.Millisecond,
			Lookup:         func(*nodeish.Runtime, string) *nodeish.Promise[[]netip.Addr] { return lookup },
		}
		server := listen(rt, nodenet.ServerOptions{}, echo)
		defer server.Close()
		address := fmt.Sprint("localhost:", server.Addr().Port())
		_, err := nodenet.Connect(rt, address, options).Await()
		assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
		assert.ErrorContains(t, err, address)

		answer([]netip.Addr{server.Addr().Addr()})
		options.ConnectTimeout = time.Hour // which must not keep the loop alive
		assert.Equal(t, "a", string(exchange(uvtest.Must(nodenet.Connect(rt, address, options).Await()), []byte("a"))))
		_, err = nodenet.Connect(rt, "no port", options).Await()
		assert.Error(t, err)
	})
}
