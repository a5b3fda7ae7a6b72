package uv_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/internal/uvtest/foreign"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestForeignHandleRunsOnTheLoop(t *testing.T) {
	loop := uvtest.NewLoop(t)
	timer := foreign.StartTimer(loop.UnsafePointer(), time.Millisecond)
	require.NoError(t, loop.Run())
	assert.True(t, timer.Fired())

	timer.Close()
	assert.NoError(t, loop.Close(), "a handle that is closing gets its turn")
	assert.Nil(t, loop.UnsafePointer())
}

func TestCloseNamesForeignHandlesAndLeavesThemValid(t *testing.T) {
	uvtest.Isolate(t, func() {
		loop := uvtest.NewLoop(t)
		timer := foreign.StartTimer(loop.UnsafePointer(), time.Hour)
		own := uvtest.Must(uv.NewTimer(loop))

		err := loop.Close()
		require.ErrorIs(t, err, uv.EBUSY)
		assert.ErrorContains(t, err, "a C library has left handles (timer) on the loop")
		assert.True(t, own.Closing())
		assert.ErrorIs(t, loop.Run(), uv.ErrClosed)
		timer.Close()
	})
}
