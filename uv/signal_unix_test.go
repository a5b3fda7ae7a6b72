//go:build unix

package uv_test

import (
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func raise(sig syscall.Signal) { check(syscall.Kill(os.Getpid(), sig)) }

// repeatUntilStopped runs each function over and over on a goroutine of its own.
func repeatUntilStopped(functions ...func()) (stop func()) {
	var stopped atomic.Bool
	var running sync.WaitGroup
	for _, f := range functions {
		running.Go(func() {
			for !stopped.Load() {
				f()
				runtime.Gosched()
			}
		})
	}
	return func() {
		stopped.Store(true)
		running.Wait()
	}
}

// guardStacks keeps goroutines busy on small stacks that hold a pattern, which a
// handler that ran without an alternate stack would overwrite.
func guardStacks(t *testing.T) (stop func()) {
	guards := make([]func(), 64)
	for id := range guards {
		guards[id] = func() {
			var pattern [256]byte
			for i := range pattern {
				pattern[i] = byte(id + i)
			}
			runtime.Gosched()
			for i := range 2 * len(pattern) {
				if pattern[i%len(pattern)] != byte(id+i) {
					t.Error("a goroutine's stack was overwritten")
					return
				}
			}
		}
	}
	return repeatUntilStopped(guards...)
}

func TestOSSignalWorksBeforeDuringAndAfterASignalHandle(t *testing.T) {
	uvtest.Isolate(t, func() {
		loop := uvtest.NewLoop(t)
		channel := make(chan os.Signal, 1)
		signal.Notify(channel, syscall.SIGTERM)
		raise(syscall.SIGTERM)
		<-channel

		var got []os.Signal
		for range 2 {
			s := uvtest.Must(uv.NewSignal(loop))
			require.NoError(t, s.Start(syscall.SIGTERM, func(sig os.Signal) {
				got = append(got, sig)
				s.Close(nil)
			}))
		}
		raise(syscall.SIGTERM)
		<-channel
		require.NoError(t, loop.Run())
		assert.Equal(t, []os.Signal{syscall.SIGTERM, syscall.SIGTERM}, got)

		raise(syscall.SIGTERM)
		<-channel
	})
}

func TestAStoppedSignalHasItsDefaultActionAgain(t *testing.T) {
	if !uvtest.InChild(t) {
		output, err := uvtest.Child(t).Output()
		assert.EqualError(t, err, "signal: terminated")
		assert.Contains(t, string(output), "caught")
		return
	}
	loop := uvtest.NewLoop(t)
	require.NoError(t, uvtest.Must(uv.NewSignal(loop)).StartOnce(syscall.SIGTERM, func(os.Signal) { t.Log("caught") }))
	raise(syscall.SIGTERM)
	require.NoError(t, loop.Run())
	raise(syscall.SIGTERM)
	time.Sleep(time.Minute)
}

func TestARestartedSignalForgetsTheOldOne(t *testing.T) {
	loop := uvtest.NewLoop(t)
	s := uvtest.Must(uv.NewSignal(loop))
	defer s.Close(nil)
	assert.ErrorIs(t, s.Start(syscall.SIGPROF, func(os.Signal) {}), uv.EINVAL)
	witness := make(chan os.Signal, 1)
	signal.Notify(witness, syscall.SIGUSR1)
	defer signal.Stop(witness)
	require.NoError(t, s.Start(syscall.SIGUSR1, func(os.Signal) { t.Error("the old callback ran") }))
	raise(syscall.SIGUSR1)
	<-witness

	var got []os.Signal
	require.NoError(t, s.StartOnce(syscall.SIGUSR2, func(sig os.Signal) { got = append(got, sig) }))
	uvtest.Must(loop.RunNoWait())
	assert.Empty(t, got)
	raise(syscall.SIGUSR2)
	require.NoError(t, loop.Run())
	assert.Equal(t, []os.Signal{syscall.SIGUSR2}, got)
}

func TestTheLoopServesThroughASignalStormWithTheProfilerOn(t *testing.T) {
	uvtest.Isolate(t, func() {
		require.NoError(t, pprof.StartCPUProfile(io.Discard))
		defer pprof.StopCPUProfile()
		defer guardStacks(t)()
		loop := uvtest.NewLoop(t)
		watcher, signals := uvtest.Must(uv.NewSignal(loop)), 0
		defer watcher.Close(nil)
		require.NoError(t, watcher.Start(syscall.SIGUSR1, func(os.Signal) { signals++ }))

		// A pool thread blocks in a read, and a poll waits, until the timer writes.
		var ends [2]int
		require.NoError(t, syscall.Pipe(ends[:]))
		poolReader, poolWriter := os.NewFile(uintptr(ends[0]), "r"), os.NewFile(uintptr(ends[1]), "w")
		defer poolReader.Close()
		defer poolWriter.Close()
		polled, pollWriter := osPipe(t)
		var events []string
		file := uvtest.Must(uv.AdoptFile(loop, poolReader))
		uvtest.Must(file.Read(make([]byte, 1), func(_ int, err error) {
			assert.NoError(t, err)
			events = append(events, "read")
			assert.NoError(t, file.Close(nil))
		}))
		poll := uvtest.Must(uv.NewPoll(loop, polled))
		require.NoError(t, poll.Start(uv.PollReadable, func(_ uv.PollEvents, err error) {
			assert.NoError(t, err)
			events = append(events, "poll")
			poll.Close(nil)
		}))
		const delay = 200 * time.Millisecond
		timer, started := uvtest.Must(uv.NewTimer(loop)), time.Now()
		require.NoError(t, timer.Start(delay, 0, func() {
			assert.GreaterOrEqual(t, time.Since(started), delay-2*time.Millisecond)
			assert.Empty(t, events)
			uvtest.Must(poolWriter.WriteString("x"))
			uvtest.Must(pollWriter.WriteString("x"))
			timer.Close(nil)
		}))

		defer repeatUntilStopped(func() {
			for _, sig := range []syscall.Signal{syscall.SIGUSR1, syscall.SIGURG, syscall.SIGPROF, syscall.SIGCHLD} {
				raise(sig)
			}
		})()
		c := startChild(t, loop, shell("exit 5"))
		uvtest.RunUntil(t, loop, func() bool { return len(events) == 2 && len(c.exits) > 0 && signals >= 20 })
		watcher.Stop()
		require.NoError(t, loop.Run())
		assert.ElementsMatch(t, []string{"read", "poll"}, events)
		assert.Equal(t, []uv.ExitStatus{{Code: 5}}, c.exits)
	})
}
