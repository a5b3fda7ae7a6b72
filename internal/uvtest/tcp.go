package uvtest

import (
	"net"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/uv"
)

// ListenOnce listens at addr, gives the first connection to f and closes the
// listener. It returns the bound address.
func ListenOnce(t testing.TB, loop *uv.Loop, addr netip.AddrPort, f func(*uv.TCP)) netip.AddrPort {
	t.Helper()
	listener := Must(uv.NewTCP(loop))
	require.NoError(t, listener.Bind(addr))
	require.NoError(t, listener.Listen(0, func(conn *uv.TCP, err error) {
		listener.Close(nil)
		if assert.NoError(t, err) {
			f(conn)
		}
	}))
	return Must(listener.LocalAddr())
}

// TCPPair runs loop until it has both ends of a connection, which the test must close.
func TCPPair(t testing.TB, loop *uv.Loop) (client, server *uv.TCP) {
	t.Helper()
	addr := ListenOnce(t, loop, AnyPort, func(conn *uv.TCP) { server = conn })
	client = Must(uv.NewTCP(loop))
	connected := false
	require.NoError(t, client.Connect(addr, func(err error) {
		connected = true
		assert.NoError(t, err)
	}))
	RunUntil(t, loop, func() bool { return connected && server != nil })
	return client, server
}

// NetPeer is like TCPPair, but the far end is package net's and closes itself.
func NetPeer(t testing.TB, loop *uv.Loop) (conn *uv.TCP, peer *net.TCPConn) {
	t.Helper()
	addr := ListenOnce(t, loop, AnyPort, func(accepted *uv.TCP) { conn = accepted })
	peer, err := net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(addr))
	require.NoError(t, err)
	t.Cleanup(func() { _ = peer.Close() })
	RunUntil(t, loop, func() bool { return conn != nil })
	return conn, peer
}

// RunUntil runs loop until done reports true, and fails if the loop dies first.
func RunUntil(t testing.TB, loop *uv.Loop, done func() bool) {
	t.Helper()
	for !done() {
		require.True(t, Must(loop.RunOnce()) || done(), "the loop died first")
	}
}
