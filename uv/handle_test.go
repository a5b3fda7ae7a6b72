package uv_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestAnUnreferencedHandleLetsRunReturn(t *testing.T) {
	loop := uvtest.NewLoop(t)
	timer := uvtest.Must(uv.NewTimer(loop))
	defer timer.Close(nil)
	assert.False(t, timer.Active())
	require.NoError(t, timer.Start(time.Hour, 0, func() {}))
	timer.Ref()
	timer.Unref()
	assert.True(t, timer.Active())
	assert.False(t, timer.HasRef())
	require.NoError(t, loop.Run())
	timer.Ref()
	assert.True(t, loop.Alive())
	assert.Same(t, loop, timer.Loop())
}

func TestEveryCloseGetsItsCallback(t *testing.T) {
	loop := uvtest.NewLoop(t)
	idle := uvtest.Must(uv.NewIdle(loop))
	var order []int
	idle.Close(func() { order = append(order, 1) })
	idle.Close(func() {
		order = append(order, 2)
		idle.Close(func() { order = append(order, 3) })
	})
	assert.True(t, idle.Closing())
	assert.ErrorIs(t, idle.Start(func() {}), uv.ErrClosed)
	assert.Empty(t, order)
	require.NoError(t, loop.Run())
	assert.Equal(t, []int{1, 2, 3}, order)
}

func TestACopiedHandleActsClosed(t *testing.T) {
	timer := uvtest.Must(uv.NewTimer(uvtest.NewLoop(t)))
	defer timer.Close(nil)
	copied := *timer
	copied.Close(nil)
	assert.ErrorIs(t, copied.Start(0, 0, func() {}), uv.ErrClosed)
	assert.False(t, timer.Closing())
}

func TestPhasesSurroundThePoll(t *testing.T) {
	loop := uvtest.NewLoop(t)
	var order []string
	note := func(name string) func() { return func() { order = append(order, name) } }
	check, prepare, idle := uvtest.Must(uv.NewCheck(loop)), uvtest.Must(uv.NewPrepare(loop)), uvtest.Must(uv.NewIdle(loop))
	async := uvtest.Must(uv.NewAsync(loop, note("poll")))
	require.NoError(t, check.Start(note("check")))
	require.NoError(t, prepare.Start(note("replaced")))
	require.NoError(t, prepare.Start(note("prepare")))
	require.NoError(t, idle.Start(note("idle")))
	require.NoError(t, async.Send())
	require.NoError(t, async.Send())
	uvtest.Must(loop.RunOnce())
	prepare.Stop()
	uvtest.Must(loop.RunOnce())
	assert.Equal(t, []string{"idle", "prepare", "poll", "check", "idle", "check"}, order)
	for _, h := range []uv.Handle{check, prepare, idle, async} {
		h.Close(nil)
	}
}

func TestAsyncClosesUnderSenders(t *testing.T) {
	loop := uvtest.NewLoop(t)
	for range 20 {
		var async *uv.Async
		calls := 0
		async = uvtest.Must(uv.NewAsync(loop, func() { calls++; async.Close(nil) }))
		var senders sync.WaitGroup
		for range 3 {
			senders.Go(func() {
				for i := 0; i < 100_000 && async.Send() == nil; i++ {
					continue
				}
			})
		}
		require.NoError(t, loop.Run())
		senders.Wait()
		assert.Equal(t, 1, calls)
		assert.ErrorIs(t, async.Send(), uv.ErrClosed)
	}
}
