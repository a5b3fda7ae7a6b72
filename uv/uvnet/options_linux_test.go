package uvnet_test

import (
	"net"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv/uvnet"
)

func socketOptions(t *testing.T, c syscall.Conn) (values []int) {
	require.NoError(t, uvtest.Must(c.SyscallConn()).Control(func(fd uintptr) {
		values = append(values, uvtest.Must(syscall.GetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_KEEPALIVE)))
		for _, option := range []int{syscall.TCP_KEEPIDLE, syscall.TCP_KEEPINTVL, syscall.TCP_KEEPCNT, syscall.TCP_NODELAY} {
			values = append(values, uvtest.Must(syscall.GetsockoptInt(int(fd), syscall.IPPROTO_TCP, option)))
		}
	}))
	return values
}

func TestConnectionsHaveTheSocketOptionsOfNet(t *testing.T) {
	n := newNet(t)
	conn, peer := dialNetPeer(t, n)
	require.NoError(t, conn.Close())
	want := socketOptions(t, peer.(*net.TCPConn))

	dialled, accepted := pair(t, n)
	for _, conn := range []net.Conn{dialled, accepted} {
		socket := uvtest.Must(uvnet.Dup(conn.(*uvnet.Conn)))
		assert.Equal(t, want, socketOptions(t, socket))
		assert.NoError(t, socket.Close())
		assert.NoError(t, conn.Close())
	}
}
