package uv_test

import (
	"bytes"
	"fmt"
	"net"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// toPeer is the address with which a connected socket sends.
var toPeer netip.AddrPort

func newUDP(t *testing.T, loop *uv.Loop) *uv.UDP {
	udp := uvtest.Must(uv.NewUDP(loop))
	t.Cleanup(func() { udp.Close(nil) })
	return udp
}

func boundUDP(t *testing.T, loop *uv.Loop, options ...uv.BindOption) (*uv.UDP, netip.AddrPort) {
	t.Helper()
	udp := newUDP(t, loop)
	require.NoError(t, udp.Bind(uvtest.AnyPort, options...))
	return udp, uvtest.Must(udp.LocalAddr())
}

// receiveDatagrams runs the loop until udp has received count datagrams.
func receiveDatagrams(t *testing.T, udp *uv.UDP, count int) (texts []string, sender netip.AddrPort) {
	t.Helper()
	require.NoError(t, udp.ReceiveStart(func(p []byte, from netip.AddrPort, err error) {
		assert.NoError(t, err)
		texts, sender = append(texts, string(p)), from
		if len(texts) == count {
			udp.ReceiveStop()
		}
	}))
	require.NoError(t, udp.Loop().Run())
	return texts, sender
}

func numerals(count int) []string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = strconv.Itoa(i)
	}
	return texts
}

func TestUDPSendsCopiesInOrder(t *testing.T) {
	loop := uvtest.NewLoop(t)
	receiver, to := boundUDP(t, loop)
	sender, from := boundUDP(t, loop)

	want := []string{"one", "", string(bytes.Repeat([]byte("x"), 8000))}
	var completed []int
	for i, text := range want {
		p := []byte(text)
		require.NoError(t, sender.Send(p, to, func(err error) {
			assert.NoError(t, err)
			completed = append(completed, i)
		}))
		clear(p)
	}
	assert.Empty(t, completed)
	assert.Equal(t, 3, sender.SendQueueCount())
	assert.Equal(t, 8003, sender.SendQueueSize())
	assert.False(t, uvtest.Must(sender.TrySend([]byte("no"), to)), "it would overtake the queue")
	assert.ErrorIs(t, sender.Connect(to), uv.EBUSY)
	require.NoError(t, sender.Send([]byte("last"), to, nil))

	got, source := receiveDatagrams(t, receiver, 4)
	assert.Equal(t, append(want, "last"), got)
	assert.Equal(t, from, source)
	assert.Equal(t, []int{0, 1, 2}, completed)
	assert.Zero(t, sender.SendQueueCount())
	assert.Zero(t, sender.SendQueueSize())
}

func TestUDPConnectAndDisconnect(t *testing.T) {
	loop := uvtest.NewLoop(t)
	server, serverAddr := boundUDP(t, loop)
	client, clientAddr := boundUDP(t, loop)
	assert.ErrorIs(t, client.Send(nil, toPeer, nil), uv.EDESTADDRREQ)
	assert.ErrorIs(t, client.Disconnect(), uv.ENOTCONN)

	require.NoError(t, client.Connect(serverAddr))
	assert.Equal(t, serverAddr, uvtest.Must(client.RemoteAddr()))
	assert.ErrorIs(t, client.Connect(serverAddr), uv.EISCONN)
	assert.ErrorIs(t, client.Send(nil, serverAddr, nil), uv.EISCONN)
	assert.True(t, uvtest.Must(client.TrySend([]byte("ping"), toPeer)))
	got, _ := receiveDatagrams(t, server, 1)
	assert.Equal(t, []string{"ping"}, got)

	require.NoError(t, client.Disconnect())
	_, err := client.RemoteAddr()
	assert.ErrorIs(t, err, uv.ENOTCONN)
	uvtest.SkipOnWine(t, "Wine lets Linux take the port back, and refuses to bind it again")
	require.Equal(t, clientAddr, uvtest.Must(client.LocalAddr()))
	stranger, _ := boundUDP(t, loop)
	require.NoError(t, stranger.Send([]byte("still there"), clientAddr, nil))
	got, _ = receiveDatagrams(t, client, 1)
	assert.Equal(t, []string{"still there"}, got)
}

func TestUDPBindsItselfToSend(t *testing.T) {
	loop := uvtest.NewLoop(t)
	receiver, to := boundUDP(t, loop)
	sender := newUDP(t, loop)
	assert.ErrorIs(t, sender.ReceiveStart(func([]byte, netip.AddrPort, error) {}), uv.EINVAL)
	require.NoError(t, sender.Send([]byte("hi"), to, nil))
	_, from := receiveDatagrams(t, receiver, 1)
	assert.Equal(t, uvtest.Must(sender.LocalAddr()).Port(), from.Port())
}

func TestUDPRefusesBadDatagrams(t *testing.T) {
	udp, self := boundUDP(t, uvtest.NewLoop(t))
	never := func(error) { t.Error("a refused send completed") }
	err := udp.Send(make([]byte, 65508), self, never)
	assert.ErrorIs(t, err, uv.EMSGSIZE)
	assert.ErrorContains(t, err, "send "+self.String())
	assert.ErrorIs(t, udp.Send(nil, uvtest.AnyPort, never), uv.EINVAL)
	assert.ErrorIs(t, udp.Send(nil, netip.AddrPortFrom(netip.IPv6Loopback(), self.Port()), never), uv.EAFNOSUPPORT)
	assert.NoError(t, udp.Loop().Run())
}

func TestUDPOverIPv6(t *testing.T) {
	loop := uvtest.NewLoop(t)
	udp := newUDP(t, loop)
	if err := udp.Bind(netip.AddrPortFrom(netip.IPv6Loopback(), 0), uv.IPv6Only); err != nil {
		t.Skipf("no IPv6 loopback: %v", err)
	}
	self := uvtest.Must(udp.LocalAddr())
	require.NoError(t, udp.Send([]byte("six"), self, nil))
	got, from := receiveDatagrams(t, udp, 1)
	assert.Equal(t, []string{"six"}, got)
	assert.Equal(t, self, from)

	dual := newUDP(t, loop)
	require.NoError(t, dual.Bind(netip.AddrPortFrom(netip.IPv6Unspecified(), 0)))
	four, fourAddr := boundUDP(t, loop)
	require.NoError(t, dual.Send([]byte("ping"), fourAddr, nil))
	_, from = receiveDatagrams(t, four, 1)
	require.NoError(t, four.Send([]byte("pong"), from, nil))
	_, from = receiveDatagrams(t, dual, 1)
	assert.Equal(t, fourAddr, from, "an IPv4 peer appears as IPv4")

	uvtest.SkipOnQEMU(t, "qemu-user lacks the option that sets the multicast interface")
	loopback := netip.IPv6Unspecified().WithZone(strconv.Itoa(loopbackInterface(t).Index))
	assert.NoError(t, udp.SetMulticastInterface(loopback))
	assert.ErrorIs(t, udp.SetMulticastInterface(loopback.WithZone("no such thing")), uv.ENODEV)
	group := uv.Membership{Group: netip.MustParseAddr("ff01::114"), Interface: loopback}
	assert.NoError(t, udp.JoinGroup(group))
	assert.NoError(t, udp.LeaveGroup(group))
}

func loopbackInterface(t *testing.T) net.Interface {
	all := uvtest.Must(net.Interfaces())
	i := slices.IndexFunc(all, func(i net.Interface) bool { return i.Flags&net.FlagLoopback != 0 })
	require.NotEqual(t, -1, i)
	return all[i]
}

func TestUDPBindOptions(t *testing.T) {
	loop := uvtest.NewLoop(t)
	_, taken := boundUDP(t, loop)
	late := newUDP(t, loop)
	assert.ErrorIs(t, late.Bind(uvtest.AnyPort, uv.IPv6Only), uv.EINVAL)
	assert.ErrorIs(t, late.Bind(taken), uv.EADDRINUSE)
	assert.ErrorContains(t, late.Send(nil, taken, nil), "an earlier bind failed")

	_, shared := boundUDP(t, loop, uv.ReuseAddr)
	assert.NoError(t, newUDP(t, loop).Bind(shared, uv.ReuseAddr))

	if runtime.GOOS == "linux" && cbridge.LoadedVersion.AtLeast(49) {
		_, balanced := boundUDP(t, loop, uv.ReusePort)
		assert.NoError(t, newUDP(t, loop).Bind(balanced, uv.ReusePort))
	} else if !cbridge.LoadedVersion.AtLeast(49) {
		assert.ErrorIs(t, newUDP(t, loop).Bind(uvtest.AnyPort, uv.ReusePort), uv.ENOTSUP)
	}
}

func TestUDPOptions(t *testing.T) {
	loop := uvtest.NewLoop(t)
	assert.ErrorContains(t, newUDP(t, loop).SetTTL(1), "call Bind first")

	udp, self := boundUDP(t, loop)
	assert.NoError(t, udp.SetBroadcast(true))
	assert.NoError(t, udp.SetTTL(255))
	assert.ErrorIs(t, udp.SetTTL(0), uv.EINVAL)
	assert.NoError(t, udp.SetMulticastTTL(0))
	assert.ErrorIs(t, udp.SetMulticastTTL(256), uv.EINVAL)
	assert.NoError(t, udp.SetMulticastLoop(false))
	assert.ErrorIs(t, udp.SetMulticastInterface(netip.IPv6Loopback()), uv.EINVAL)
	require.NoError(t, udp.SetReceiveBufferSize(20000))
	assert.Contains(t, []int{20000, 40000}, uvtest.Must(udp.ReceiveBufferSize()))
	require.NoError(t, udp.SetSendBufferSize(30000))
	assert.Contains(t, []int{30000, 60000}, uvtest.Must(udp.SendBufferSize()))

	uvtest.SkipOnQEMU(t, "qemu-user lacks the option that sets the multicast interface")
	assert.NoError(t, udp.SetMulticastInterface(self.Addr()))
}

func TestUDPMembershipOnLoopback(t *testing.T) {
	udp, self := boundUDP(t, uvtest.NewLoop(t))
	assert.ErrorContains(t, udp.JoinGroup(uv.Membership{Group: self.Addr()}), "not a multicast address")
	for _, m := range []uv.Membership{
		{Group: netip.MustParseAddr("239.255.0.1"), Interface: self.Addr()},
		{Group: netip.MustParseAddr("232.0.1.1"), Interface: self.Addr(), Source: self.Addr()},
	} {
		require.NoError(t, udp.JoinGroup(m))
		require.NoError(t, udp.LeaveGroup(m))
		assert.Error(t, udp.LeaveGroup(m), "it is no longer a member")
	}
}

func TestUDPBatchLosesNothingWhenStopped(t *testing.T) {
	for _, batch := range []int{1, 2, uv.MaxReceiveBatch} {
		t.Run(strconv.Itoa(batch), func(t *testing.T) {
			udp, self := boundUDP(t, uvtest.NewLoop(t))
			require.NoError(t, udp.SetReceiveBatch(batch))
			assert.ErrorIs(t, udp.SetReceiveBatch(0), uv.EINVAL)
			want := numerals(45)
			for _, text := range want {
				require.NoError(t, udp.Send([]byte(text), self, nil))
			}
			var got []string
			for range 15 {
				some, from := receiveDatagrams(t, udp, 3)
				assert.Equal(t, self, from)
				got = append(got, some...)
			}
			assert.Equal(t, want, got)
		})
	}
}

func TestUDPClosedInABatchHearsNoMore(t *testing.T) {
	udp, self := boundUDP(t, uvtest.NewLoop(t))
	require.NoError(t, udp.SetReceiveBatch(uv.MaxReceiveBatch))
	for range 5 {
		require.NoError(t, udp.Send(nil, self, nil))
	}
	calls := 0
	require.NoError(t, udp.ReceiveStart(func([]byte, netip.AddrPort, error) {
		calls++
		udp.Close(nil)
	}))
	require.NoError(t, udp.Loop().Run())
	assert.Equal(t, 1, calls)
}

func TestUDPTrySendBatch(t *testing.T) {
	udp, self := boundUDP(t, uvtest.NewLoop(t))
	want := append(numerals(44), "")
	var batch []uv.Datagram
	for _, text := range want {
		batch = append(batch, uv.Datagram{Data: []byte(text), To: self})
	}
	if sent, err := udp.TrySendBatch(batch); arrivedIn(t, 50, err) {
		require.Equal(t, len(want), sent)
		got, _ := receiveDatagrams(t, udp, sent)
		assert.Equal(t, want, got)

		batch[2].To = toPeer
		sent, err = udp.TrySendBatch(batch)
		assert.Equal(t, 2, sent)
		assert.ErrorIs(t, err, uv.EDESTADDRREQ)
	}
}

func TestUDPSendsGoOutAndCompleteAheadOfClose(t *testing.T) {
	loop := uvtest.NewLoop(t)
	receiver, to := boundUDP(t, loop)
	udp, _ := boundUDP(t, loop)
	var order []string
	// From the check phase, libuv's close callbacks come before anything else.
	check := uvtest.Must(uv.NewCheck(loop))
	require.NoError(t, check.Start(func() {
		check.Close(nil)
		for _, name := range numerals(30) {
			assert.NoError(t, udp.Send([]byte(name), to, func(err error) {
				assert.NoError(t, err)
				order = append(order, name)
			}))
		}
		assert.NoError(t, udp.Send([]byte("last"), to, nil))
		udp.Close(func() { order = append(order, "closed") })
	}))
	uvtest.Must(loop.RunNoWait())
	require.Equal(t, append(numerals(30), "closed"), order)
	got, _ := receiveDatagrams(t, receiver, 31)
	assert.Equal(t, append(numerals(30), "last"), got)
}

// refusedUDP returns a socket connected to a port that refuses it: the port's
// own socket is connected elsewhere.
func refusedUDP(t *testing.T, loop *uv.Loop) *uv.UDP {
	deaf, deafAddr := boundUDP(t, loop)
	require.NoError(t, deaf.Connect(deafAddr))
	udp, _ := boundUDP(t, loop)
	require.NoError(t, udp.Connect(deafAddr))
	return udp
}

func TestUDPReportsARefusalAndGoesOn(t *testing.T) {
	uvtest.SkipOnWindows(t, "libuv hides ICMP errors on Windows")
	udp := refusedUDP(t, uvtest.NewLoop(t))
	refusals := 0
	require.NoError(t, udp.ReceiveStart(func(_ []byte, _ netip.AddrPort, err error) {
		assert.ErrorIs(t, err, uv.ECONNREFUSED)
		if refusals++; refusals == 2 {
			udp.Close(nil)
		} else {
			assert.NoError(t, udp.Send(nil, toPeer, nil))
		}
	}))
	require.NoError(t, udp.Send(nil, toPeer, nil))
	require.NoError(t, udp.Loop().Run())
	assert.Equal(t, 2, refusals)
}

// libuv 1.52 calls the receive callbacks of a socket that has none.
func TestUDPSendsFromACallbackAfterARefusal(t *testing.T) {
	uvtest.Isolate(t, func() {
		loop := uvtest.NewLoop(t)
		fresh, stopped := refusedUDP(t, loop), refusedUDP(t, loop)
		require.NoError(t, stopped.ReceiveStart(func([]byte, netip.AddrPort, error) { t.Error("not receiving") }))
		stopped.ReceiveStop()
		for _, udp := range []*uv.UDP{fresh, stopped} {
			completed := 0
			var send func(error)
			send = func(error) {
				for completed++; completed < 10 && udp.Send(nil, toPeer, send) != nil; {
					completed++ // Windows can refuse at once
				}
			}
			send(nil)
			require.NoError(t, loop.Run())
			assert.Equal(t, 10, completed)
		}
	})
}

func TestUDPWithStdinClosed(t *testing.T) {
	uvtest.Isolate(t, func() {
		udp := newUDP(t, uvtest.NewLoop(t))
		require.NoError(t, os.Stdin.Close())
		require.NoError(t, udp.Bind(uvtest.AnyPort))
		require.NoError(t, udp.Send([]byte("hi"), uvtest.Must(udp.LocalAddr()), func(error) {}))
		got, _ := receiveDatagrams(t, udp, 1)
		assert.Equal(t, []string{"hi"}, got)
	})
}

func TestAdoptUDPKeepsThePeer(t *testing.T) {
	uvtest.SkipOnWindows(t, "package net's sockets have a completion port, and Wine cannot make its UDP ones")
	loop := uvtest.NewLoop(t)
	server, serverAddr := boundUDP(t, loop)
	conn := uvtest.Must(net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(serverAddr)))
	udp, err := uv.AdoptUDP(loop, conn)
	require.NoError(t, conn.Close())
	require.NoError(t, err)
	defer udp.Close(nil)

	assert.Equal(t, serverAddr, uvtest.Must(udp.RemoteAddr()))
	require.NoError(t, udp.Send([]byte("adopted"), toPeer, nil))
	got, from := receiveDatagrams(t, server, 1)
	assert.Equal(t, []string{"adopted"}, got)
	assert.Equal(t, uvtest.Must(udp.LocalAddr()), from)

	_, err = uv.AdoptUDP(loop, os.Stderr)
	assert.ErrorContains(t, err, "not a UDP socket")
}

func TestAReceivingUDPClosesWhileItHasADuplicate(t *testing.T) {
	udp, _ := boundUDP(t, uvtest.NewLoop(t))
	defer uvtest.Must(udp.Dup()).Close()
	require.NoError(t, udp.ReceiveStart(func([]byte, netip.AddrPort, error) { t.Error("nothing was sent") }))
	closed := false
	udp.Close(func() { closed = true })
	require.NoError(t, udp.Loop().Run())
	assert.True(t, closed)
}

func ExampleUDP() {
	loop, err := uv.NewLoop()
	if err != nil {
		panic(err)
	}
	defer loop.Close()

	udp, _ := uv.NewUDP(loop)
	_ = udp.Bind(netip.MustParseAddrPort("127.0.0.1:0"))
	_ = udp.ReceiveStart(func(p []byte, _ netip.AddrPort, err error) {
		fmt.Println(string(p), err)
		udp.Close(nil)
	})
	self, _ := udp.LocalAddr()
	_ = udp.Send([]byte("a note to myself"), self, nil)
	_ = loop.Run()
	// Output: a note to myself <nil>
}
