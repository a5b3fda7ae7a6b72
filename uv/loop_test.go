package uv_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestLoadedVersionIsTheOneAskedFor(t *testing.T) {
	assert.Regexp(t, `^1\.\d+\.\d+`, uv.Version())
	if want := os.Getenv("UVGO_WANT_LIBUV"); want != "" {
		assert.Equal(t, want, uv.Version())
	}
}

func TestBackendNamesThePoller(t *testing.T) {
	want := map[string]string{"linux": "epoll", "windows": "IOCP", "illumos": "event ports", "solaris": "event ports"}[runtime.GOOS]
	if want == "" {
		want = "kqueue"
	}
	assert.Equal(t, want, uv.Backend())
}

func TestRunModes(t *testing.T) {
	loop := uvtest.NewLoop(t)
	assert.False(t, loop.Alive())
	require.NoError(t, loop.Run())

	timer := uvtest.Must(uv.NewTimer(loop))
	defer timer.Close(nil)
	fired := false
	require.NoError(t, timer.Start(time.Hour, 0, func() { fired = true }))
	assert.True(t, uvtest.Must(loop.RunNoWait()))
	assert.False(t, fired)

	before := loop.Now()
	require.NoError(t, timer.Start(5*time.Millisecond, 0, func() { fired = true }))
	for uvtest.Must(loop.RunOnce()) {
		assert.False(t, fired)
	}
	assert.True(t, fired)
	assert.GreaterOrEqual(t, loop.Now()-before, 5*time.Millisecond)
}

func TestStopEndsOnlyTheCurrentRun(t *testing.T) {
	loop := uvtest.NewLoop(t)
	idle := uvtest.Must(uv.NewIdle(loop))
	defer idle.Close(nil)
	calls := 0
	require.NoError(t, idle.Start(func() { calls++; loop.Stop() }))
	loop.Stop()
	for want := 1; want <= 3; want++ {
		require.NoError(t, loop.Run())
		assert.Equal(t, want, calls)
	}
}

func TestRunAndCloseAreRefusedInACallback(t *testing.T) {
	loop := uvtest.NewLoop(t)
	var errs []error
	require.NoError(t, loop.Post(func() {
		_, once := loop.RunOnce()
		_, noWait := loop.RunNoWait()
		errs = []error{loop.Run(), once, noWait, loop.Close()}
	}))
	require.NoError(t, loop.Run())
	require.Len(t, errs, 4)
	for _, err := range errs {
		assert.ErrorIs(t, err, uv.EBUSY)
	}
}

func TestAnotherLoopCanRunInACallback(t *testing.T) {
	outer := uvtest.NewLoop(t)
	var order []string
	require.NoError(t, outer.Post(func() {
		inner := uvtest.Must(uv.NewLoop())
		assert.NoError(t, inner.Post(func() { order = append(order, "inner") }))
		assert.NoError(t, errors.Join(inner.Run(), inner.Close()))
		order = append(order, "outer")
	}))
	require.NoError(t, outer.Run())
	assert.Equal(t, []string{"inner", "outer"}, order)
}

func TestAnotherGoroutineIsToldToPost(t *testing.T) {
	loop := uvtest.NewLoop(t)
	timer := uvtest.Must(uv.NewTimer(loop))
	defer timer.Close(nil)
	for _, call := range []func(){timer.Stop, loop.Stop, func() { _ = loop.Close() }, func() { _, _ = uv.NewTCP(loop) }} {
		recovered := make(chan string)
		go func() {
			defer func() { recovered <- fmt.Sprint(recover()) }()
			call()
		}()
		assert.Contains(t, <-recovered, "Post")
	}
}

func TestPostsRunInOrderWhileAHoldKeepsTheLoop(t *testing.T) {
	const posters, each = 4, 2000
	loop := uvtest.NewLoop(t)
	var next [posters]int
	for poster := range posters {
		release := loop.Hold()
		go func() {
			defer release()
			defer release()
			for i := range each {
				assert.NoError(t, loop.Post(func() {
					assert.Equal(t, next[poster], i)
					next[poster]++
				}))
			}
		}()
	}
	require.NoError(t, loop.Run())
	assert.Equal(t, [posters]int{each, each, each, each}, next)
	assert.False(t, loop.Alive())
}

func TestAPostFromTheLastCallbackRuns(t *testing.T) {
	loop := uvtest.NewLoop(t)
	ran := false
	uvtest.Must(uv.NewTimer(loop)).Close(func() { assert.NoError(t, loop.Post(func() { ran = true })) })
	require.NoError(t, loop.Run())
	assert.True(t, ran)
}

func TestEveryPostAcceptedDuringCloseRuns(t *testing.T) {
	for range 20 {
		loop := uvtest.NewLoop(t)
		var accepted atomic.Int64
		var ran int64
		var started, finished sync.WaitGroup
		for range 3 {
			started.Add(1)
			finished.Go(func() {
				started.Done()
				for i := 0; i < 10_000 && loop.Post(func() { ran++ }) == nil; i++ {
					accepted.Add(1)
					loop.Hold()()
				}
			})
		}
		started.Wait()
		require.NoError(t, loop.Close())
		finished.Wait()
		require.Equal(t, accepted.Load(), ran)
	}
}

func TestCloseCompletesEverything(t *testing.T) {
	loop := uvtest.NewLoop(t)
	conn, _ := uvtest.NetPeer(t, loop)
	timer := uvtest.Must(uv.NewTimer(loop))
	require.NoError(t, timer.Start(0, 0, func() { t.Error("a closed timer fired") }))
	fillWriteQueue(t, conn)
	var writeErr, newErr error
	require.NoError(t, conn.Write([]byte("last"), func(err error) {
		writeErr = err
		_, newErr = uv.NewTimer(loop)
	}))
	release := loop.Hold()

	require.NoError(t, loop.Close())
	assert.ErrorIs(t, writeErr, uv.ECANCELED)
	assert.ErrorIs(t, newErr, uv.ErrClosed)

	release()
	assert.NoError(t, loop.Close())
	assert.True(t, timer.Closing())
	assert.ErrorIs(t, loop.Run(), uv.ErrClosed)
	assert.ErrorIs(t, loop.Post(func() {}), uv.ErrClosed)
	assert.ErrorIs(t, conn.Write(nil, nil), fs.ErrClosed)
}

func TestCloseContextFinishesWhatNeedsNoWaiting(t *testing.T) {
	loop := uvtest.NewLoop(t)
	conn, _ := uvtest.NetPeer(t, loop)
	fillWriteQueue(t, conn)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.NoError(t, loop.CloseContext(ctx))
}

func TestAPanicComesOutOfRunAndLosesNoHandle(t *testing.T) {
	loop := uvtest.NewLoop(t)
	cause := errors.New("boom")
	var calls [3]int
	for i := range calls {
		idle := uvtest.Must(uv.NewIdle(loop))
		require.NoError(t, idle.Start(func() {
			calls[i]++
			if i == 1 && calls[i] == 1 {
				panic(cause)
			}
			if calls[i] == 2 {
				idle.Close(nil)
			}
		}))
	}
	func() {
		defer func() {
			var p *uv.PanicError
			require.ErrorAs(t, recover().(error), &p)
			assert.ErrorIs(t, p, cause)
			assert.Contains(t, string(p.Stack), t.Name()+".func1")
		}()
		_ = loop.Run()
	}()
	assert.Equal(t, [3]int{1, 1, 1}, calls)
	require.NoError(t, loop.Run())
	assert.Equal(t, [3]int{2, 2, 2}, calls)
}

func TestAPanicDuringCloseStillCloses(t *testing.T) {
	loop := uvtest.NewLoop(t)
	closed := false
	require.NoError(t, loop.Post(func() { panic("boom") }))
	uvtest.Must(uv.NewTimer(loop)).Close(func() { closed = true })
	assert.Panics(t, func() { _ = loop.Close() })
	assert.True(t, closed)
	assert.ErrorIs(t, loop.Run(), uv.ErrClosed)
}

func TestGoexitInACallbackReleasesThePort(t *testing.T) {
	uvtest.Isolate(t, func() {
		var addr string
		var runErr, closeErr error
		exited := make(chan struct{})
		go func() {
			defer close(exited)
			loop := uvtest.Must(uv.NewLoop())
			defer func() { runErr, closeErr = loop.Run(), loop.Close() }()
			addr = uvtest.ListenOnce(t, loop, uvtest.AnyPort, nil).String()
			for range 3 {
				assert.NoError(t, uvtest.Must(uv.NewIdle(loop)).Start(runtime.Goexit))
			}
			_ = loop.Run()
			t.Error("Run returned")
		}()
		<-exited
		assert.ErrorIs(t, runErr, uv.ErrClosed)
		assert.NoError(t, closeErr)
		runtime.GC() // would be fatal if the loop's pins were unreachable
		runtime.GC()
		listener, err := net.Listen("tcp", addr)
		require.NoError(t, err)
		assert.NoError(t, listener.Close())
	})
}

func TestLoopsRunInParallel(t *testing.T) {
	var loops sync.WaitGroup
	for range 8 {
		loops.Go(func() {
			for range 10 {
				loop := uvtest.Must(uv.NewLoop())
				idle, calls := uvtest.Must(uv.NewIdle(loop)), 0
				assert.NoError(t, idle.Start(func() {
					if calls++; calls == 20 {
						idle.Close(nil)
					}
				}))
				assert.NoError(t, errors.Join(loop.Run(), loop.Close()))
				assert.Equal(t, 20, calls)
			}
		})
	}
	loops.Wait()
}
