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
	fired := false
	timer := foreign.StartTimer(loop.UnsafePointer(), time.Millisecond, func() { fired = true })
	require.NoError(t, loop.Run())
	assert.True(t, fired)

	timer.Close()
	assert.NoError(t, loop.Close(), "a handle that is closing gets its turn")
	assert.Nil(t, loop.UnsafePointer())
}

func TestCloseNamesForeignHandlesAndLeavesThemValid(t *testing.T) {
	uvtest.Isolate(t, func() {
		loop := uvtest.NewLoop(t)
		timer := foreign.StartTimer(loop.UnsafePointer(), time.Hour, func() {})
		own := uvtest.Must(uv.NewTimer(loop))

		err := loop.Close()
		require.ErrorIs(t, err, uv.EBUSY)
		assert.ErrorContains(t, err, "a C library has left handles (timer) on the loop")
		assert.True(t, own.Closing())
		assert.ErrorIs(t, loop.Run(), uv.ErrClosed)
		timer.Close()
	})
}

func TestEnterKeepsAPanicFromUnwindingThroughC(t *testing.T) {
	loop := uvtest.NewLoop(t)
	returned := 0
	enter := func() {
		assert.NoError(t, loop.Enter(func() {
			assert.ErrorIs(t, loop.Close(), uv.EBUSY)
			panic(errScripted)
		}))
		returned++
	}
	runPanics := func() {
		defer func() { assert.ErrorIs(t, recover().(error), errScripted) }()
		_ = loop.Run()
	}
	timer := foreign.StartTimer(loop.UnsafePointer(), 0, enter)
	runPanics()
	timer.Close()
	foreign.Call(enter) // outside Run, the panic waits for the next
	runPanics()
	assert.Equal(t, 2, returned)

	require.NoError(t, loop.Close())
	assert.ErrorIs(t, loop.Enter(func() { t.Error("it ran on a closed loop") }), uv.ErrClosed)
}
