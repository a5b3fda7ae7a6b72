package uv_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func keepBusy(d time.Duration) {
	for start := time.Now(); time.Since(start) < d; {
		continue
	}
}

func TestTimerRepeatsUntilStopped(t *testing.T) {
	loop := uvtest.NewLoop(t)
	timer := uvtest.Must(uv.NewTimer(loop))
	defer timer.Close(nil)
	assert.ErrorIs(t, timer.Again(), uv.EINVAL)
	assert.ErrorIs(t, timer.Start(0, 0, nil), uv.EINVAL)
	calls := 0
	require.NoError(t, timer.Start(-time.Hour, time.Nanosecond, func() {
		if calls++; calls%3 == 0 {
			timer.Stop()
		}
	}))
	assert.Equal(t, time.Millisecond, timer.Repeat())
	require.NoError(t, loop.Run())
	assert.Equal(t, 3, calls)

	timer.SetRepeat(2 * time.Millisecond)
	require.NoError(t, timer.Again())
	require.NoError(t, loop.Run())
	assert.Equal(t, 6, calls)
}

func TestTimerTakesTheLongestDuration(t *testing.T) {
	loop := uvtest.NewLoop(t)
	timer := uvtest.Must(uv.NewTimer(loop))
	defer timer.Close(nil)
	require.NoError(t, timer.Start(math.MaxInt64, math.MaxInt64, func() { t.Error("fired") }))
	assert.True(t, uvtest.Must(loop.RunNoWait()))
	assert.Greater(t, timer.DueIn(), 200*365*24*time.Hour)
	assert.Greater(t, timer.Repeat(), 200*365*24*time.Hour)
	timer.Stop()
	assert.Zero(t, timer.DueIn())
}

func TestTimerCountsFromStartNotFromTheCachedClock(t *testing.T) {
	const delay = 20 * time.Millisecond
	loop := uvtest.NewLoop(t)
	idle, timer := uvtest.Must(uv.NewIdle(loop)), uvtest.Must(uv.NewTimer(loop))
	require.NoError(t, idle.Start(func() {})) // so that the loop never sleeps past the mistake
	var start func(more bool)
	start = func(more bool) {
		keepBusy(delay)
		started := time.Now()
		assert.NoError(t, timer.Start(delay, 0, func() {
			assert.Greater(t, time.Since(started), delay/2)
			if more {
				start(false)
				return
			}
			idle.Close(nil)
			timer.Close(nil)
		}))
	}
	start(true)
	require.NoError(t, loop.Run())
}

func TestTimersThatRestartThemselvesDoNotStarveTheLoop(t *testing.T) {
	for _, delay := range []time.Duration{0, time.Millisecond} {
		loop := uvtest.NewLoop(t)
		check, firings := uvtest.Must(uv.NewCheck(loop)), 0
		require.NoError(t, check.Start(func() {
			if firings > 0 {
				loop.Stop()
			}
		}))
		for range 2 {
			timer := uvtest.Must(uv.NewTimer(loop))
			defer timer.Close(nil)
			var restart func()
			restart = func() {
				if firings++; firings < 50 {
					keepBusy(2 * delay)
					assert.NoError(t, timer.Start(delay, 0, restart))
				}
			}
			require.NoError(t, timer.Start(0, 0, restart))
		}
		require.NoError(t, loop.Run())
		assert.LessOrEqual(t, firings, 4)
		check.Close(nil)
	}
}
