package uv_test

import (
	"io/fs"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/internal/uvtest/foreign"
	"github.com/uvgo-dev/uvgo/uv"
)

type footprint struct{ descriptors, threads, goroutines, cHeap, goHeap int }

func measureFootprint() footprint {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	threads := len(uvtest.Must(os.ReadDir("/proc/self/task")))
	return footprint{openDescriptors(), threads, runtime.NumGoroutine(), foreign.HeapInUse(), int(memory.HeapAlloc)}
}

// assertFlat checks that nothing grows while churn runs. After a warm-up, churn gets the
// full count in the long tests, and otherwise a few hundred.
func assertFlat(t *testing.T, full int, churn func(count int)) {
	count := 300
	if uvtest.Full() {
		count = full
	}
	churn(count / 10)
	before := measureFootprint()
	churn(count)
	after := measureFootprint()
	t.Logf("%d times: from %+v to %+v", count, before, after)

	assert.Equal(t, before.descriptors, after.descriptors)
	assert.LessOrEqual(t, after.goroutines, before.goroutines)
	// Go's scheduler may start a few threads. The smallest block that malloc
	// gives, lost once in each of 10,000 rounds, would be 320 kB.
	assert.LessOrEqual(t, after.threads, before.threads+runtime.GOMAXPROCS(0)+2)
	assert.Less(t, after.cHeap-before.cHeap, 128<<10)
	assert.Less(t, after.goHeap-before.goHeap, 512<<10)
}

func TestConnectionsLeaveNothingBehind(t *testing.T) {
	loop := uvtest.NewLoop(t)
	listener := newTCP(t, loop)
	require.NoError(t, listener.Bind(uvtest.AnyPort))
	addr := uvtest.Must(listener.LocalAddr())
	served := 0
	require.NoError(t, listener.Listen(0, func(conn *uv.TCP, err error) {
		if assert.NoError(t, err) {
			assert.NoError(t, conn.Write([]byte("hi"), nil))
			assert.NoError(t, conn.ReadStart(func([]byte, error) { conn.Close(func() { served++ }) }))
		}
	}))

	assertFlat(t, 1_000_000, func(count int) {
		left := count
		var dial func()
		dial = func() {
			if left--; left < 0 {
				return
			}
			client, graceful := uvtest.Must(uv.NewTCP(loop)), left%100 == 0
			assert.NoError(t, client.Connect(addr, func(err error) { assert.NoError(t, err) }))
			assert.NoError(t, client.ReadStart(func(_ []byte, err error) {
				assert.NoError(t, err)
				if graceful {
					client.Close(dial)
				} else { // a reset leaves no port in TIME_WAIT
					assert.NoError(t, client.CloseReset(dial))
				}
			}))
		}
		served = 0
		for range 25 {
			dial()
		}
		uvtest.RunUntil(t, loop, func() bool { return served == count || t.Failed() })
	})
}

func TestLoopsLeaveNothingBehind(t *testing.T) {
	dir := t.TempDir()
	assertFlat(t, 10_000, func(count int) {
		for range count {
			loop := uvtest.Must(uv.NewLoop())
			client, _ := uvtest.TCPPair(t, loop)
			require.NoError(t, client.CloseReset(nil))
			udp := uvtest.Must(uv.NewUDP(loop))
			require.NoError(t, udp.Bind(uvtest.AnyPort))
			require.NoError(t, udp.SetReceiveBatch(2))
			require.NoError(t, uvtest.Must(uv.NewSignal(loop)).Start(childSignal, func(os.Signal) {}))
			uvtest.Must(uv.Stat(loop, dir, func(fs.FileInfo, error) {}))
			uvtest.Must(uv.OpenDir(loop, dir, func(*uv.Dir, error) {}))
			uvtest.Must(loop.RunNoWait())
			require.NoError(t, loop.Close())
		}
	})
}
