package uv_test

import (
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestSIGCHLDAlwaysRunsOnTheAlternateStack(t *testing.T) {
	const onStack, maskSize = 0x08000000, 8
	inspect := func(when string) {
		var action struct {
			handler, flags uintptr
			_              [4]uintptr
		}
		_, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(syscall.SIGCHLD), 0, uintptr(unsafe.Pointer(&action)), maskSize, 0, 0)
		require.Zero(t, errno)
		assert.Greater(t, action.handler, uintptr(1), when) // neither the default nor ignored
		assert.NotZero(t, action.flags&onStack, when)
	}
	loop := uvtest.NewLoop(t)
	for range 2 {
		startChild(t, loop, uv.ProcessOptions{Args: []string{"true"}})
		inspect("with a child")
		require.NoError(t, loop.Run())
		inspect("after the last child")
	}
}
