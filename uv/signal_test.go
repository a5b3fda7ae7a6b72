package uv_test

import (
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestOnlyAStartedReferencedSignalKeepsTheLoopAlive(t *testing.T) {
	loop := uvtest.NewLoop(t)
	for _, sig := range []os.Signal{os.Interrupt, syscall.SIGHUP, uv.SIGWINCH} {
		s := uvtest.Must(uv.NewSignal(loop))
		assert.True(t, s.HasRef())
		assert.False(t, s.Active() || loop.Alive())
		require.NoError(t, s.Start(sig, func(os.Signal) {}))
		assert.True(t, s.Active() && loop.Alive())
		s.Unref()
		assert.False(t, s.HasRef() || loop.Alive())
		s.Ref()
		assert.True(t, loop.Alive())
		s.Stop()
		require.NoError(t, loop.Run())
		assert.False(t, s.Active())

		require.NoError(t, s.Start(sig, func(os.Signal) {}))
		s.Close(nil)
		require.NoError(t, loop.Run())
		assert.ErrorIs(t, s.Start(sig, func(os.Signal) {}), uv.ErrClosed)
	}
}

func TestSignalsThatCannotBeWatchedAreRefused(t *testing.T) {
	s := uvtest.Must(uv.NewSignal(uvtest.NewLoop(t)))
	defer s.Close(nil)
	for _, sig := range []os.Signal{nil, os.Kill, syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGFPE, syscall.Signal(0), syscall.Signal(-1), syscall.Signal(1000)} {
		assert.ErrorIs(t, s.Start(sig, func(os.Signal) {}), uv.EINVAL, sig)
	}
	assert.ErrorIs(t, s.Start(os.Interrupt, nil), uv.EINVAL)
	assert.False(t, s.Active())
}
