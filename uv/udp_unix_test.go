//go:build unix

package uv_test

import (
	"net"
	"net/netip"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestUDPTravelsOverAPipe(t *testing.T) {
	loop := uvtest.NewLoop(t)
	var ends [2]*uv.Pipe
	a, b, err := uv.NewSocketPair(loop)
	require.NoError(t, err)
	for i, end := range []uv.Stream{a, b} {
		d := uvtest.Must(end.(*uv.Pipe).Dup())
		ends[i] = uvtest.Must(uv.AdoptIPCPipe(loop, d))
		defer ends[i].Close(nil)
		require.NoError(t, d.Close())
		end.Close(nil)
	}
	assert.ErrorIs(t, ends[0].WriteHandle([]byte("u"), newUDP(t, loop), nil), uv.EBADF)

	original, addr := boundUDP(t, loop)
	require.NoError(t, ends[0].WriteHandle([]byte("u"), original, nil))
	original.Close(nil)
	require.NoError(t, ends[1].ReadStart(func([]byte, error) { ends[1].ReadStop() }))
	require.NoError(t, loop.Run())

	arrived := uvtest.Must(ends[1].ReceiveHandle()).(*uv.UDP)
	defer arrived.Close(nil)
	require.NoError(t, arrived.Send([]byte("same port"), addr, nil))
	got, _ := receiveDatagrams(t, arrived, 1)
	assert.Equal(t, []string{"same port"}, got)
}

func TestAnAdoptedUDPSocketStaysPrivateAndIPv6(t *testing.T) {
	conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(netip.IPv6Loopback(), 0)))
	if err != nil {
		t.Skipf("no IPv6 loopback: %v", err)
	}
	defer conn.Close()
	loop := uvtest.NewLoop(t)
	udp := uvtest.Must(uv.AdoptUDP(loop, conn))
	defer udp.Close(nil)
	assert.ErrorIs(t, newUDP(t, loop).Bind(uvtest.Must(udp.LocalAddr()), uv.ReuseAddr), uv.EADDRINUSE)

	require.NoError(t, udp.SetTTL(7))
	require.NoError(t, uvtest.Must(conn.SyscallConn()).Control(func(fd uintptr) {
		assert.Equal(t, 7, uvtest.Must(syscall.GetsockoptInt(int(fd), syscall.IPPROTO_IPV6, syscall.IPV6_UNICAST_HOPS)))
	}))
}
