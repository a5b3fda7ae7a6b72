package uv_test

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// Signals come through an Async.
func TestAWakeUpDoesNotOvertakeDataThatCameFirst(t *testing.T) {
	for _, kind := range []string{"post", "async"} {
		loop := uvtest.NewLoop(t)
		conn, peer := uvtest.NetPeer(t, loop)
		var order []string
		note := func() { order = append(order, kind) }
		async := uvtest.Must(uv.NewAsync(loop, note))
		require.NoError(t, conn.ReadStart(func([]byte, error) { order = append(order, "data") }))
		uvtest.Must(loop.RunNoWait())
		uvtest.Must(peer.Write([]byte("x")))
		if kind == "post" {
			require.NoError(t, loop.Post(note))
		} else {
			require.NoError(t, async.Send())
		}
		uvtest.RunUntil(t, loop, func() bool { return len(order) == 2 })
		assert.Equal(t, []string{"data", kind}, order)
		conn.Close(nil)
		async.Close(nil)
	}
}

func TestAConnectionInThePlaceOfStdinIsRead(t *testing.T) {
	uvtest.Isolate(t, func() {
		loop := uvtest.NewLoop(t)
		var conn *uv.TCP
		addr := uvtest.ListenOnce(t, loop, uvtest.AnyPort, func(accepted *uv.TCP) { conn = accepted })
		uvtest.Must(loop.RunNoWait())
		peer := uvtest.Must(net.Dial("tcp", addr.String()))
		defer peer.Close()
		uvtest.Must(peer.Write([]byte("x")))
		require.NoError(t, os.Stdin.Close())
		uvtest.RunUntil(t, loop, func() bool { return conn != nil })
		require.Contains(t, uvtest.Must(os.Readlink("/proc/self/fd/0")), "socket")
		var received string
		require.NoError(t, conn.ReadStart(func(p []byte, _ error) { received += string(p) }))
		uvtest.Must(loop.RunOnce())
		assert.Equal(t, "x", received)
		conn.Close(nil)
	})
}

func TestDataIsReadAheadOfTheResetThatFollowedIt(t *testing.T) {
	loop := uvtest.NewLoop(t)
	conn, peer := uvtest.NetPeer(t, loop)
	uvtest.Must(peer.Write([]byte("x")))
	require.NoError(t, peer.SetLinger(0))
	require.NoError(t, peer.Close())
	var received string
	var end error
	require.NoError(t, conn.ReadStart(func(p []byte, err error) { received, end = received+string(p), err }))
	require.NoError(t, loop.Run())
	assert.Equal(t, "x", received)
	if readsDirectly() || !errors.Is(end, io.EOF) { // libuv's own reading may report a clean end
		assert.ErrorIs(t, end, uv.ECONNRESET)
	}
	conn.Close(nil)
}
