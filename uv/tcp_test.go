package uv_test

import (
	"errors"
	"io"
	"net/netip"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func newTCP(t *testing.T, loop *uv.Loop) *uv.TCP {
	tcp := uvtest.Must(uv.NewTCP(loop))
	t.Cleanup(func() { tcp.Close(nil) })
	return tcp
}

func TestCallsMadeWhileConnectingWait(t *testing.T) {
	for _, host := range []string{"127.0.0.1:0", "[::1]:0", "[::ffff:127.0.0.1]:0"} {
		t.Run(host, func(t *testing.T) {
			loop := uvtest.NewLoop(t)
			client := uvtest.Must(uv.NewTCP(loop))
			addr := uvtest.ListenOnce(t, loop, netip.MustParseAddrPort(host), func(conn *uv.TCP) {
				assert.Equal(t, uvtest.Must(client.LocalAddr()), uvtest.Must(conn.RemoteAddr()))
				assert.NoError(t, conn.ReadStart(func(p []byte, err error) {
					if err != nil {
						conn.Close(nil)
						return
					}
					assert.NoError(t, conn.Write(p, nil))
				}))
			})
			var order []string
			note := func(name string) func(error) {
				return func(err error) {
					assert.NoError(t, err)
					order = append(order, name)
				}
			}
			require.NoError(t, client.Connect(addr, func(err error) {
				note("connect")(err)
				assert.Equal(t, addr, uvtest.Must(client.RemoteAddr()))
			}))
			assert.ErrorIs(t, client.Connect(addr, nil), uv.EALREADY)
			early := []byte("ear")
			require.NoError(t, client.Write(early, note("write")))
			clear(early)
			require.NoError(t, client.Writev([][]byte{{'l'}, {'y'}}, note("writev")))
			assert.Equal(t, 5, client.WriteQueueSize())
			require.NoError(t, client.Shutdown(note("shutdown")))
			received := readToEnd(t, client)
			require.NoError(t, loop.Run())
			assert.Equal(t, "early", received.String())
			assert.Equal(t, []string{"connect", "write", "writev", "shutdown"}, order)
		})
	}
}

func TestARefusedConnectFailsWhatWaited(t *testing.T) {
	loop := uvtest.NewLoop(t)
	deaf, client := newTCP(t, loop), newTCP(t, loop)
	require.NoError(t, deaf.Bind(uvtest.AnyPort))
	addr := uvtest.Must(deaf.LocalAddr())
	var errs []error
	note := func(err error) { errs = append(errs, err) }
	require.NoError(t, client.Connect(addr, note))
	require.NoError(t, client.Write([]byte("lost"), note))
	require.NoError(t, client.Shutdown(note))
	require.NoError(t, loop.Run())
	require.Len(t, errs, 3)
	for i, op := range []string{"connect", "write", "shutdown"} {
		assert.ErrorIs(t, errs[i], uv.ECONNREFUSED)
		assert.ErrorContains(t, errs[i], op+" "+addr.String())
	}
	assert.ErrorContains(t, client.Connect(addr, nil), "make a new one")
}

func TestCloseCancelsAConnect(t *testing.T) {
	loop := uvtest.NewLoop(t)
	listener, client := newTCP(t, loop), newTCP(t, loop)
	require.NoError(t, listener.Bind(uvtest.AnyPort))
	var order []string
	cancelled := func(name string) func(error) {
		return func(err error) {
			assert.ErrorIs(t, err, uv.ECANCELED)
			order = append(order, name)
		}
	}
	require.NoError(t, client.Connect(uvtest.Must(listener.LocalAddr()), cancelled("connect")))
	require.NoError(t, client.Write([]byte("lost"), cancelled("write")))
	client.Close(func() { order = append(order, "close") })
	require.NoError(t, loop.Run())
	assert.Equal(t, []string{"connect", "write", "close"}, order)
}

func TestBindReportsABusyAddressAtOnce(t *testing.T) {
	loop := uvtest.NewLoop(t)
	first := newTCP(t, loop)
	require.NoError(t, first.Bind(uvtest.AnyPort))
	require.NoError(t, first.Listen(-1, func(*uv.TCP, error) {}))
	addr := uvtest.Must(first.LocalAddr())
	err := newTCP(t, loop).Bind(addr)
	assert.ErrorIs(t, err, uv.EADDRINUSE)
	assert.ErrorContains(t, err, "bind "+addr.String())
}

func TestBindChecksItsArguments(t *testing.T) {
	loop := uvtest.NewLoop(t)
	tcp := newTCP(t, loop)
	assert.ErrorIs(t, tcp.Bind(netip.AddrPort{}), uv.EINVAL)
	assert.ErrorIs(t, tcp.Connect(netip.AddrPort{}, nil), uv.EINVAL)
	assert.ErrorIs(t, tcp.Bind(uvtest.AnyPort, uv.IPv6Only), uv.EINVAL)
	assert.ErrorIs(t, tcp.Bind(uvtest.AnyPort, 1<<7), uv.EINVAL)
	assert.ErrorContains(t, tcp.Listen(0, func(*uv.TCP, error) {}), "Bind")
	require.NoError(t, tcp.Bind(netip.MustParseAddrPort("[::1]:0"), uv.IPv6Only))
	assert.ErrorIs(t, tcp.Bind(uvtest.AnyPort), uv.EINVAL)
	assert.ErrorIs(t, newTCP(t, loop).Bind(netip.MustParseAddrPort("[::1%no-such-interface]:0")), uv.ENODEV)
}

func TestReusePortWorksOrSaysSo(t *testing.T) {
	loop := uvtest.NewLoop(t)
	addr := uvtest.AnyPort
	for range 2 {
		tcp := newTCP(t, loop)
		err := tcp.Bind(addr, uv.ReusePort)
		if !cbridge.LoadedVersion.AtLeast(49) || runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
			assert.ErrorIs(t, err, errors.ErrUnsupported)
			return
		}
		require.NoError(t, err)
		require.NoError(t, tcp.Listen(0, func(*uv.TCP, error) {}))
		addr = uvtest.Must(tcp.LocalAddr())
	}
}

func TestAListenerOnlyAccepts(t *testing.T) {
	listener := newTCP(t, uvtest.NewLoop(t))
	require.NoError(t, listener.Bind(uvtest.AnyPort))
	assert.ErrorIs(t, listener.Listen(0, nil), uv.EINVAL)
	require.NoError(t, listener.Listen(0, func(*uv.TCP, error) {}))
	for _, err := range []error{
		listener.Listen(0, func(*uv.TCP, error) {}),
		listener.Connect(uvtest.Must(listener.LocalAddr()), nil),
		listener.Write([]byte("x"), nil),
		listener.Shutdown(nil),
		listener.ReadStart(func([]byte, error) {}),
		listener.CloseReset(nil),
		listener.SetSimultaneousAccepts(false),
	} {
		assert.ErrorIs(t, err, uv.EINVAL)
		assert.ErrorContains(t, err, "listening")
	}
}

func TestTCPOptions(t *testing.T) {
	loop := uvtest.NewLoop(t)
	fresh := newTCP(t, loop)
	assert.NoError(t, fresh.SetNoDelay(true))
	assert.NoError(t, fresh.SetSimultaneousAccepts(false))
	assert.ErrorIs(t, fresh.SetSendBufferSize(4096), uv.ENOTCONN)
	assert.NoError(t, fresh.Bind(uvtest.AnyPort))

	conn, _ := uvtest.NetPeer(t, loop)
	defer conn.Close(nil)
	assert.NoError(t, conn.SetNoDelay(true))
	assert.ErrorIs(t, conn.SetSendBufferSize(0), uv.EINVAL)
	require.NoError(t, conn.SetSendBufferSize(20_000))
	require.NoError(t, conn.SetReceiveBufferSize(30_000))
	assert.Contains(t, []int{20_000, 40_000}, uvtest.Must(conn.SendBufferSize()))
	assert.Contains(t, []int{30_000, 60_000}, uvtest.Must(conn.ReceiveBufferSize()))
}

func TestKeepAlive(t *testing.T) {
	loop := uvtest.NewLoop(t)
	fresh := newTCP(t, loop)
	assert.ErrorIs(t, fresh.SetKeepAlive(-1), uv.EINVAL)
	assert.ErrorIs(t, fresh.SetKeepAlive(24*time.Hour), uv.EINVAL)
	uvtest.SkipOnWine(t, "Wine 8 lacks the TCP_KEEPALIVE option that sets the delay")

	assert.NoError(t, fresh.SetKeepAlive(time.Millisecond))
	assert.NoError(t, fresh.Bind(uvtest.AnyPort))
	conn, _ := uvtest.NetPeer(t, loop)
	defer conn.Close(nil)
	assert.NoError(t, conn.SetKeepAlive(time.Minute))
	assert.NoError(t, conn.SetKeepAlive(0))
	assert.ErrorIs(t, conn.SetKeepAliveProbes(time.Minute, time.Second, 0), uv.EINVAL)
	assert.NoError(t, conn.SetKeepAliveProbes(time.Minute, time.Second, 3))
}

func TestCloseResetResetsThePeer(t *testing.T) {
	loop := uvtest.NewLoop(t)
	client, server := uvtest.TCPPair(t, loop)
	defer server.Close(nil)
	peer := uvtest.Must(server.RemoteAddr())
	closed := false
	var errs []error
	require.NoError(t, server.ReadStart(func(_ []byte, err error) { errs = append(errs, err) }))
	require.NoError(t, client.CloseReset(func() { closed = true }))
	require.NoError(t, loop.Run())
	assert.True(t, closed)
	require.Len(t, errs, 1)
	assert.NotErrorIs(t, errs[0], io.EOF)
	assert.ErrorIs(t, errs[0], uv.ECONNRESET)
	assert.ErrorContains(t, errs[0], "read "+peer.String())
	assert.Equal(t, peer, uvtest.Must(server.RemoteAddr()))
	assert.ErrorIs(t, server.Write([]byte("x"), nil), uv.EPIPE)
}
