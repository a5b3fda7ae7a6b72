package uv_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// readableConns returns connections that have each been sent their own index.
func readableConns(t *testing.T, loop *uv.Loop, count int) (conns []*uv.TCP) {
	t.Helper()
	for i := range count {
		conn, peer := uvtest.NetPeer(t, loop)
		uvtest.Must(peer.Write([]byte(strconv.Itoa(i))))
		conns = append(conns, conn)
	}
	return conns
}

func TestEachOfManyReadableConnectionsGetsItsOwnBytes(t *testing.T) {
	loop := uvtest.NewLoop(t)
	const count = 150 // more than C hands over at once
	received := 0
	for i, conn := range readableConns(t, loop, count) {
		require.NoError(t, conn.ReadStart(func(p []byte, err error) {
			assert.NoError(t, err)
			assert.Equal(t, strconv.Itoa(i), string(p))
			received++
			conn.Close(nil)
		}))
	}
	require.NoError(t, loop.Run())
	assert.Equal(t, count, received)
}

func TestReadCallbackCanStopOrCloseOtherReadableConnections(t *testing.T) {
	for name, silence := range map[string]func(*uv.TCP){"stop": (*uv.TCP).ReadStop, "close": func(c *uv.TCP) { c.Close(nil) }} {
		t.Run(name, func(t *testing.T) {
			loop := uvtest.NewLoop(t)
			conns, calls := readableConns(t, loop, 70), 0
			for _, conn := range conns {
				require.NoError(t, conn.ReadStart(func([]byte, error) {
					calls++
					for _, other := range conns {
						silence(other)
					}
				}))
			}
			require.NoError(t, loop.Run())
			assert.Equal(t, 1, calls)
			for _, conn := range conns {
				conn.Close(nil)
			}
		})
	}
}

func TestPanicInOneReadCallbackLetsTheIterationsOthersRun(t *testing.T) {
	uvtest.SkipOnWindows(t, "reads that are started together need not complete in one iteration")
	loop := uvtest.NewLoop(t)
	var received []string
	for _, conn := range readableConns(t, loop, 3) {
		require.NoError(t, conn.ReadStart(func(p []byte, _ error) {
			conn.Close(nil)
			if received = append(received, string(p)); len(received) == 1 {
				panic("the first")
			}
		}))
	}
	require.Panics(t, func() { _ = loop.Run() })
	assert.ElementsMatch(t, []string{"0", "1", "2"}, received)
}

func TestShutdownFromAReadCallbackCompletesBeforeTheCheckPhase(t *testing.T) {
	uvtest.SkipOnWindows(t, "a shutdown completes in the closing phase")
	loop := uvtest.NewLoop(t)
	conn, check := readableConns(t, loop, 1)[0], uvtest.Must(uv.NewCheck(loop))
	var order []string
	require.NoError(t, conn.ReadStart(func([]byte, error) {
		order = append(order, "read")
		assert.NoError(t, conn.Shutdown(func(error) { order = append(order, "shutdown") }))
		assert.NoError(t, check.Start(func() {
			order = append(order, "check")
			check.Close(nil)
			conn.Close(nil)
		}))
	}))
	require.NoError(t, loop.Run())
	assert.Equal(t, []string{"read", "shutdown", "check"}, order)
}
