package uv_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// arrivedIn checks the result of a call that libuv 1.minor added, and reports
// whether the loaded library has it.
func arrivedIn(t *testing.T, minor int, err error) bool {
	t.Helper()
	if !cbridge.LoadedVersion.AtLeast(minor) {
		assert.ErrorIs(t, err, uv.ENOSYS)
		return false
	}
	return assert.NoError(t, err)
}

func TestIdleTimeCountsOnlyOnceAskedFor(t *testing.T) {
	loop := uvtest.NewLoop(t)
	timer := uvtest.Must(uv.NewTimer(loop))
	defer timer.Close(nil)
	sleep := func() {
		require.NoError(t, timer.Start(10*time.Millisecond, 0, func() {}))
		require.NoError(t, loop.Run())
	}
	sleep()
	assert.Zero(t, loop.IdleTime())

	loop.MeasureIdleTime()
	start := time.Now()
	// On a busy machine a timer can be due before the loop has slept.
	for i := 0; i < 100 && loop.IdleTime() == 0; i++ {
		sleep()
	}
	assert.Positive(t, loop.IdleTime())
	assert.LessOrEqual(t, loop.IdleTime(), time.Since(start)+20*time.Millisecond)
}

func TestMetricsCountIterationsAndEvents(t *testing.T) {
	loop := uvtest.NewLoop(t)
	for range 3 {
		require.NoError(t, loop.Post(func() {}))
		uvtest.Must(loop.RunOnce())
	}
	if metrics, err := loop.Metrics(); arrivedIn(t, 45, err) {
		assert.EqualValues(t, 3, metrics.Iterations)
		assert.EqualValues(t, 3, metrics.Events)
	}
}

func TestPollTimeoutFollowsTheNextTimer(t *testing.T) {
	loop := uvtest.NewLoop(t)
	defer loop.Hold()()
	uvtest.Must(loop.RunNoWait()) // registers the loop's own descriptors
	_, limited := loop.PollTimeout()
	assert.False(t, limited)

	timer := uvtest.Must(uv.NewTimer(loop))
	defer timer.Close(nil)
	require.NoError(t, timer.Start(time.Hour, 0, func() {}))
	timeout, limited := loop.PollTimeout()
	assert.True(t, limited)
	assert.Equal(t, time.Hour, timeout)
}
