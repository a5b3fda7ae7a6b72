package nodenet_test

import (
	"context"
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/uv"
)

func bindUDP(rt *nodeish.Runtime) *nodenet.UDPSocket {
	return uvtest.Must(nodenet.BindUDP(rt, anyPort).Await())
}

func TestUDPEchoWithPackageNet(t *testing.T) {
	uvtest.SkipOnWine(t, "Wine 8 lacks an ioctl that package net needs for a UDP socket")
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		server := bindUDP(rt)
		defer server.Close()
		var kept [][]byte
		server.OnMessage(func(m nodenet.Message) {
			kept = append(kept, m.Data)
			server.Send(m.Data, m.From)
		})
		peer := uvtest.Must(net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(server.Addr())))
		defer peer.Close()
		sent := [][]byte{[]byte("one"), {}, []byte("two")}
		for _, p := range sent {
			uvtest.Must(peer.Write(p))
			buffer := make([]byte, 10)
			assert.Equal(t, p, buffer[:offLoop(rt, func() (int, error) { return peer.Read(buffer) })])
		}
		assert.Equal(t, sent, kept)
	})
}

func TestUDPReceive(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		a, b := bindUDP(rt), bindUDP(rt)
		defer a.Close()
		assert.ErrorIs(t, nodetrace.Reason(nodeish.Timeout(rt, time.Millisecond, func() (nodenet.Message, error) {
			return b.Receive().Await()
		})), context.DeadlineExceeded)

		for _, text := range []string{"1", "2"} {
			uvtest.Must(a.Send([]byte(text), b.Addr()).Await())
		}
		for _, text := range []string{"1", "2"} {
			uvtest.Must(rt.Sleep(0).Await())
			assert.Equal(t, nodenet.Message{Data: []byte(text), From: a.Addr()}, uvtest.Must(b.Receive().Await()))
		}
		assert.ErrorIs(t, nodetrace.Reason(a.Send(make([]byte, 1<<16), b.Addr())), uv.EMSGSIZE)
		assert.ErrorIs(t, nodetrace.Reason(nodenet.BindUDP(rt, a.Addr().String())), uv.EADDRINUSE)

		closes, pending := 0, b.Receive()
		b.OnClose(func() { closes++ })
		b.Close()
		b.Close()
		assert.ErrorIs(t, nodetrace.Reason(pending), uv.ErrClosed)
		assert.ErrorIs(t, nodetrace.Reason(b.Receive()), uv.ErrClosed)
		assert.ErrorIs(t, nodetrace.Reason(b.Send(nil, a.Addr())), uv.ErrClosed)
		uvtest.Must(rt.Sleep(0).Await())
		assert.Equal(t, 1, closes)
	})
}

func TestUDPReportsARefusalAndGoesOn(t *testing.T) {
	uvtest.SkipOnWindows(t, "libuv does not report a refused datagram there")
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		a, picky := bindUDP(rt), bindUDP(rt)
		defer a.Close()
		defer picky.Close()
		require.NoError(t, picky.Handle().Connect(picky.Addr())) // so it refuses everybody else
		require.NoError(t, a.Handle().Connect(picky.Addr()))
		uvtest.Must(a.Send([]byte("?"), netip.AddrPort{}).Await())
		refused, next := a.Receive(), a.Receive()
		assert.ErrorIs(t, nodetrace.Reason(refused), uv.ECONNREFUSED)

		require.NoError(t, picky.Handle().Disconnect())
		picky.Send([]byte("!"), a.Addr())
		assert.Equal(t, "!", string(uvtest.Must(next.Await()).Data))
	})
}

func BenchmarkGrowth(b *testing.B) {
	uvtest.BenchmarkGrowth(b, "cancelled receives", 10_000, func(b *testing.B, n int) {
		require.NoError(b, nodeish.Run(b.Context(), func(rt *nodeish.Runtime) {
			nodeish.Spawn(rt, func() error {
				socket := bindUDP(rt)
				defer socket.Close()
				ctx, cancel := context.WithCancel(rt.Context())
				receives := make([]*nodeish.Promise[nodenet.Message], n)
				rt.RunWith(ctx, func() {
					for i := range receives {
						receives[i] = socket.Receive()
					}
				})
				cancel()
				_, err := nodeish.AllSettled(rt, receives...).Await()
				return err
			})
		}))
	})
}
