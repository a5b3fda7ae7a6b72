package nodenet_test

import (
	"context"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/uv"
)

// A lobby stands in for a listener, and the test makes a provider's calls.
type lobby struct {
	request nodenet.ListenRequest
	accept  func(uv.Stream)
	done    func(nodenet.Listener, error)
	closes  int
}

var lobbyAddr = netip.MustParseAddrPort("127.0.0.1:1")

func provideLobby(rt *nodeish.Runtime) *lobby {
	l := &lobby{}
	nodenet.SetProvider(rt, nodenet.Provider{
		Listen: func(request nodenet.ListenRequest, accept func(uv.Stream), done func(nodenet.Listener, error)) {
			l.request, l.accept, l.done = request, accept, done
		},
	})
	return l
}

func (l *lobby) Close(func())                     { l.closes++ }
func (*lobby) Ref()                               {}
func (*lobby) Unref()                             {}
func (*lobby) LocalAddr() (netip.AddrPort, error) { return lobbyAddr, nil }

// bareConnection returns a client, and the other end of its connection.
func bareConnection(rt *nodeish.Runtime) (*nodenet.Socket, uv.Stream) {
	accepted, accept, _ := nodeish.NewPromise[uv.Stream](rt)
	door := listen(rt, nodenet.ServerOptions{Exclusive: true, Handoff: accept}, nil)
	defer door.Close()
	return connect(rt, door, nodenet.ConnectOptions{}), uvtest.Must(accepted.Await())
}

func TestAProviderListensForAServer(t *testing.T) {
	type key struct{}
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		l := provideLobby(rt)
		server := nodenet.NewServer(rt, nodenet.ServerOptions{Backlog: 7}, func(s *nodenet.Socket) {
			assert.Equal(t, "of Listen", rt.Context().Value(key{}))
			echo(s)
		})
		var listening *nodeish.Promise[nodeish.Void]
		rt.RunWith(context.WithValue(rt.Context(), key{}, "of Listen"), func() { listening = server.Listen(anyPort) })
		assert.Equal(t, nodenet.ListenRequest{Address: anyPort, Backlog: 7}, l.request)
		l.done(l, nil)
		l.done(l, nil) // only the first answer counts
		uvtest.Must(listening.Await())
		assert.Equal(t, lobbyAddr, server.Addr())
		assert.Zero(t, l.closes)

		client, conn := bareConnection(rt)
		l.accept(conn)
		assert.Equal(t, "hello", string(exchange(client, []byte("hello"))))

		uvtest.Must(server.Close().Await())
		assert.Equal(t, 1, l.closes)
		client, conn = bareConnection(rt)
		l.accept(conn) // it was on its way
		assert.Empty(t, rest(client))
	})
}

func TestAServerCanListenAgainAfterItsProviderFailed(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		l := provideLobby(rt)
		server := nodenet.NewServer(rt, nodenet.ServerOptions{}, nil)
		defer server.Close()
		listening := server.Listen(anyPort)
		l.done(nil, uv.EADDRINUSE)
		assert.ErrorIs(t, nodetrace.Reason(listening), uv.EADDRINUSE)

		listening = server.Listen(anyPort)
		l.done(nil, nil)
		assert.ErrorContains(t, nodetrace.Reason(listening), "neither a listener nor an error")

		ctx, cancel := context.WithCancel(rt.Context())
		rt.RunWith(ctx, func() { listening = server.Listen(anyPort) })
		cancel()
		assert.ErrorIs(t, nodetrace.Reason(listening), context.Canceled)
		l.done(l, nil)
		assert.Equal(t, 1, l.closes)

		previous := nodenet.SetProvider(rt, nodenet.Provider{
			Listen: func(nodenet.ListenRequest, func(uv.Stream), func(nodenet.Listener, error)) { panic("in the provider") },
		})
		assert.NotNil(t, previous.Listen)
		assert.ErrorContains(t, nodetrace.Reason(server.Listen(anyPort)), "in the provider")

		var heard *nodenet.Server
		nodenet.SetProvider(rt, nodenet.Provider{Listening: func(s *nodenet.Server, _ nodenet.Listener) { heard = s }})
		uvtest.Must(server.Listen(anyPort).Await())
		assert.Same(t, server, heard)
	})
}
