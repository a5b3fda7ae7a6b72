//go:build unix

package uv_test

import (
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func eachWayOfWaiting(t *testing.T, test func(*testing.T)) {
	t.Run("native", test)
	uv.WithoutPIDFD(t)
	t.Run("thread", test)
}

func TestAnExitComesAfterTheOutputAndBeforeTheCheckPhase(t *testing.T) {
	eachWayOfWaiting(t, func(t *testing.T) {
		loop := uvtest.NewLoop(t)
		var order []string
		check := uvtest.Must(uv.NewCheck(loop))
		defer check.Close(nil)
		check.Unref()
		require.NoError(t, check.Start(func() { order = append(order, "check") }))
		options := shell("echo text")
		options.Stdio = []uv.Stdio{{}, uv.StdioOutput()}
		process := uvtest.Must(uv.Spawn(loop, options, func(uv.ExitStatus) { order = append(order, "exit") }))
		defer process.Close(nil)
		cbridge.AwaitExit(process.PID()) // so the poll finds the exit first
		require.NoError(t, process.Pipe(1).ReadStart(func([]byte, error) {
			order = append(order, "data")
			process.Pipe(1).Close(nil)
		}))
		require.NoError(t, loop.Run())
		assert.Equal(t, "data", order[0])
		assert.Equal(t, []string{"exit", "check"}, order[len(order)-2:])
	})
}

func TestAnUnreferencedChildStillReportsItsExit(t *testing.T) {
	eachWayOfWaiting(t, func(t *testing.T) {
		loop := uvtest.NewLoop(t)
		var exits []uv.ExitStatus
		options := uv.ProcessOptions{Args: []string{"cat"}, Stdio: []uv.Stdio{uv.StdioInput()}}
		process := uvtest.Must(uv.Spawn(loop, options, func(status uv.ExitStatus) { exits = append(exits, status) }))
		defer process.Close(nil)
		defer process.Pipe(0).Close(nil)
		process.Unref()
		require.NoError(t, loop.Run())
		assert.True(t, process.Active())

		require.NoError(t, process.Kill(os.Kill))
		defer loop.Hold()()
		uvtest.RunUntil(t, loop, func() bool { return len(exits) > 0 })
		assert.Equal(t, []uv.ExitStatus{{Code: -1, Signal: os.Kill}}, exits)
		assert.False(t, process.Active())
		assert.False(t, process.HasRef())
	})
}

func TestAChildThatHasExitedHoldsNoDescriptor(t *testing.T) {
	eachWayOfWaiting(t, func(t *testing.T) {
		uvtest.Isolate(t, func() {
			loop := uvtest.NewLoop(t)
			before := openDescriptorCount()
			defer uvtest.Must(uv.Spawn(loop, shell("true"), nil)).Close(nil)
			require.NoError(t, loop.Run())
			assert.Equal(t, before, openDescriptorCount())
		})
	})
}

func TestAnExitIsReportedAlthoughOtherCodeCollectedIt(t *testing.T) {
	eachWayOfWaiting(t, func(t *testing.T) {
		loop := uvtest.NewLoop(t)
		c := startChild(t, loop, shell("true"))
		uvtest.Must(uvtest.Must(os.FindProcess(c.PID())).Wait())
		assert.ErrorIs(t, c.Kill(syscall.Signal(0)), uv.ESRCH)
		require.NoError(t, loop.Run())
		assert.Equal(t, []uv.ExitStatus{{Code: -1}}, c.exits)
	})
}

func TestClosingEarlyLeavesNoZombie(t *testing.T) {
	eachWayOfWaiting(t, func(t *testing.T) {
		loop := uvtest.Must(uv.NewLoop())
		options := shell("read line")
		options.Stdio = []uv.Stdio{uv.StdioInput()}
		pid := uvtest.Must(uv.Spawn(loop, options, nil)).PID()
		require.NoError(t, loop.Close())
		// Nothing announces a reaping, and a zombie still takes signals.
		assert.Eventually(t, func() bool { return syscall.Kill(pid, 0) == syscall.ESRCH }, time.Minute, time.Millisecond)
	})
}
