package uv_test

import (
	"context"
	"errors"
	"io/fs"
	"net/netip"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// A reply catches the callback of one request at a time.
type reply[T any] struct {
	t     *testing.T
	loop  *uv.Loop
	value T
	err   error
	calls int
}

func replyOf[T any](t *testing.T, loop *uv.Loop) *reply[T] { return &reply[T]{t: t, loop: loop} }

func errorReply(t *testing.T, loop *uv.Loop) *reply[struct{}] { return replyOf[struct{}](t, loop) }

func (r *reply[T]) take(value T, err error) { r.value, r.err, r.calls = value, err, r.calls+1 }
func (r *reply[T]) takeError(err error)     { r.take(*new(T), err) }

// wait runs the loop for an accepted request, and returns its callback's error.
func (r *reply[T]) wait(request uv.Request, err error) error {
	r.t.Helper()
	require.NoError(r.t, err)
	require.Zero(r.t, r.calls, "the callback ran early")
	require.NoError(r.t, r.loop.Run())
	require.Equal(r.t, 1, r.calls)
	require.False(r.t, request.Cancel())
	r.calls = 0
	return r.err
}

// get is wait for a request that must succeed.
func (r *reply[T]) get(request uv.Request, err error) T {
	r.t.Helper()
	require.NoError(r.t, r.wait(request, err))
	return r.value
}

func refusalOf(_ uv.Request, err error) error { return err }

// occupyPool returns once the given number of threads are busy, until release.
func occupyPool(t *testing.T, loop *uv.Loop, threads int) (running uv.Request, release func()) {
	var started sync.WaitGroup
	gate := make(chan struct{})
	for range threads {
		started.Add(1)
		running = uvtest.Must(uv.QueueWork(loop, func() error { started.Done(); <-gate; return nil }, func(err error) { assert.NoError(t, err) }))
	}
	started.Wait()
	return running, sync.OnceFunc(func() { close(gate) })
}

const defaultPoolSize = 4

func TestCancelWithdrawsOnlyWhatHasNotBegun(t *testing.T) {
	loop, path := uvtest.NewLoop(t), scratchFile(t, "text")
	running, release := occupyPool(t, loop, defaultPoolSize)
	defer release()
	var errs []error
	note := func(err error) { errs = append(errs, err) }
	requests := []uv.Request{
		uvtest.Must(uv.Unlink(loop, path, note)),
		uvtest.Must(uv.Random(loop, make([]byte, 8), note)),
		uvtest.Must(uv.QueueWork(loop, func() error { return errors.New("it ran") }, note)),
		uvtest.Must(uv.Open(loop, path, os.O_RDONLY, 0, func(f *uv.File, err error) { assert.Nil(t, f); note(err) })),
		uvtest.Must(uv.GetAddrInfo(loop, "127.0.0.1", "", uv.AddrHints{}, func(_ uv.AddrInfo, err error) { note(err) })),
		uvtest.Must(uv.GetNameInfo(loop, uvtest.AnyPort, uv.NameHints{NumericHost: true}, func(_, _ string, err error) { note(err) })),
	}
	for _, request := range requests {
		assert.True(t, request.Cancel())
		assert.False(t, request.Cancel())
	}
	assert.False(t, running.Cancel())
	assert.False(t, uv.Request{}.Cancel())
	assert.Empty(t, errs)
	uvtest.RunUntil(t, loop, func() bool { return len(errs) == len(requests) })
	for _, err := range errs {
		assert.ErrorIs(t, err, uv.ECANCELED)
	}

	successor := uvtest.Must(uv.Access(loop, path, uv.AccessRead, note))
	for _, request := range requests {
		assert.False(t, request.Cancel(), "it reached the request that took its place")
	}
	release()
	require.NoError(t, loop.Run())
	assert.Equal(t, []error{nil}, errs[len(requests):])
	require.NoError(t, loop.Close())
	assert.False(t, successor.Cancel())
}

func TestLoopCloseEndsFilesAndRequestsWhileThePoolIsFull(t *testing.T) {
	loop, other, path := uvtest.NewLoop(t), uvtest.NewLoop(t), scratchFile(t, "text")
	busy, idle := openFile(t, loop, path, os.O_RDWR), openFile(t, loop, path, os.O_RDONLY)
	dirs := replyOf[*uv.Dir](t, loop)
	dir := dirs.get(uv.OpenDir(loop, uvtest.TempDir(t), dirs.take))
	_, release := occupyPool(t, other, defaultPoolSize)
	defer release()
	canceled := 0
	for range 3 {
		uvtest.Must(busy.Truncate(0, func(err error) {
			canceled++
			assert.ErrorIs(t, err, uv.ECANCELED)
			assert.ErrorIs(t, refusalOf(uv.Unlink(loop, path, nil)), uv.ErrClosed)
		}))
	}
	require.NoError(t, loop.Close())
	assert.Equal(t, 3, canceled)
	assert.ErrorIs(t, idle.Close(nil), uv.ErrClosed)
	assert.ErrorIs(t, dir.Close(nil), uv.ErrClosed)
	assertContents(t, "text", path)
	release()
	require.NoError(t, other.Run())
}

func TestLoopCloseFinishesWhatHasNoCallbackToTell(t *testing.T) {
	loop, path, other := uvtest.NewLoop(t), scratchFile(t, ""), scratchFile(t, "")
	f := openFile(t, loop, path, os.O_WRONLY)
	_, release := occupyPool(t, loop, defaultPoolSize)
	defer release()
	uvtest.Must(f.Write([]byte("first "), func(_ int, err error) { assert.NoError(t, err) }))
	for _, text := range numerals(50) {
		uvtest.Must(f.Write([]byte(text), nil))
	}
	uvtest.Must(uv.Unlink(loop, other, nil))
	// The pool is freed only once Close has chosen what to cancel.
	uvtest.Must(uv.Access(loop, path, uv.AccessRead, func(err error) {
		assert.ErrorIs(t, err, uv.ECANCELED)
		release()
	}))
	require.NoError(t, loop.Close())
	assertContents(t, "first "+strings.Join(numerals(50), ""), path)
	assert.NoFileExists(t, other)
}

func TestCloseContextNamesAWriteThatItCouldNotFinish(t *testing.T) {
	loop, other, path := uvtest.NewLoop(t), uvtest.NewLoop(t), scratchFile(t, "")
	uvtest.SkipOnWindows(t, "the file stays open, so its directory cannot be removed")
	f := openFile(t, loop, path, os.O_WRONLY)
	_, release := occupyPool(t, other, defaultPoolSize)
	uvtest.Must(f.Write([]byte("text"), nil))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorContains(t, loop.CloseContext(ctx), "write "+path)
	release()
	require.NoError(t, other.Run())
}

func TestCancelledRequestsLeaveTheOthersInOrder(t *testing.T) {
	loop, path := uvtest.NewLoop(t), scratchFile(t, "")
	f := openFile(t, loop, path, os.O_WRONLY)
	for _, text := range numerals(100) {
		uvtest.Must(f.Write([]byte(text), nil))
		for range 5 {
			require.True(t, uvtest.Must(f.Write([]byte("x"), nil)).Cancel())
		}
	}
	require.NoError(t, loop.Run())
	assertContents(t, strings.Join(numerals(100), ""), path)
}

func TestCloseContextNamesStuckWork(t *testing.T) {
	loop := uvtest.NewLoop(t)
	_, release := occupyPool(t, loop, 1)
	defer release()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := loop.CloseContext(ctx)
	assert.ErrorIs(t, err, context.Canceled)
	assert.ErrorContains(t, err, "gave up on work")
}

func TestSetThreadPoolSize(t *testing.T) {
	uvtest.Isolate(t, func() {
		for _, size := range []int{-1, 0, 1025} {
			assert.ErrorIs(t, uv.SetThreadPoolSize(size), uv.EINVAL)
		}
		require.NoError(t, uv.SetThreadPoolSize(7))
		loop := uvtest.NewLoop(t)
		_, release := occupyPool(t, loop, 7)
		assert.True(t, uvtest.Must(uv.Access(loop, ".", uv.AccessExists, nil)).Cancel(), "an eighth thread took it")
		assert.ErrorIs(t, uv.SetThreadPoolSize(8), uv.EBUSY)
		release()
		require.NoError(t, loop.Run())
	})
}

// Only a race build runs libuv's destructor, which waits for the pool.
func TestTheProcessExitsWhileThePoolIsBusy(t *testing.T) {
	uvtest.Isolate(t, func() { occupyPool(t, uvtest.Must(uv.NewLoop()), 1) })
}

func TestWorkReportsHowItEnded(t *testing.T) {
	loop := uvtest.NewLoop(t)
	r := errorReply(t, loop)
	answer := 0
	r.get(uv.QueueWork(loop, func() error { answer = 42; return nil }, r.takeError))
	assert.Equal(t, 42, answer)
	assert.Same(t, fs.ErrExist, r.wait(uv.QueueWork(loop, func() error { return fs.ErrExist }, r.takeError)))
	assert.ErrorContains(t, r.wait(uv.QueueWork(loop, func() error { runtime.Goexit(); return nil }, r.takeError)), "Goexit")
	assert.ErrorContains(t, r.wait(uv.QueueWork(loop, func() error { return loop.Run() }, r.takeError)), "Post")

	var p *uv.PanicError
	require.ErrorAs(t, r.wait(uv.QueueWork(loop, func() error { panic("boom") }, r.takeError)), &p)
	assert.Equal(t, "boom", p.Value)
	assert.Contains(t, string(p.Stack), t.Name())
}

func TestAPanicInOneCompletionLosesNoOther(t *testing.T) {
	loop := uvtest.NewLoop(t)
	completed := 0
	uvtest.Must(uv.Access(loop, ".", uv.AccessExists, func(error) { panic("boom") }))
	for range 10 {
		uvtest.Must(uv.Access(loop, ".", uv.AccessExists, func(error) { completed++ }))
	}
	assert.Panics(t, func() { _ = loop.Run() })
	require.NoError(t, loop.Run())
	assert.Equal(t, 10, completed)
}

func TestRandomFillsTheBuffer(t *testing.T) {
	loop := uvtest.NewLoop(t)
	r := errorReply(t, loop)
	p := make([]byte, 4096)
	r.get(uv.Random(loop, p, r.takeError))
	assert.NotEqual(t, make([]byte, 32), p[len(p)-32:])
	assert.NotEqual(t, p[:32], p[32:64])
	r.get(uv.Random(loop, nil, r.takeError))
}

func TestRequestsRefuseBadArguments(t *testing.T) {
	loop, path := uvtest.NewLoop(t), scratchFile(t, "text")
	f, appending := openFile(t, loop, path, os.O_RDWR), openFile(t, loop, path, os.O_WRONLY|os.O_APPEND)
	foreign := openFile(t, uvtest.NewLoop(t), path, os.O_RDONLY)
	opened := func(*uv.File, error) { t.Error("a refused request completed") }
	counted := func(int, error) { t.Error("a refused request completed") }
	p := []byte("x")
	for name, err := range map[string]error{
		"nil loop":           refusalOf(uv.Unlink(nil, path, nil)),
		"NUL":                refusalOf(uv.Unlink(loop, path+"\x00.bak", nil)),
		"NUL in second path": refusalOf(uv.Rename(loop, path, path+"2\x00", nil)),
		"two access modes":   refusalOf(uv.Open(loop, path, os.O_WRONLY|os.O_RDWR, 0, opened)),
		"open flag":          refusalOf(uv.Open(loop, path, -4, 0, opened)),
		"copy flag":          refusalOf(uv.CopyFile(loop, path, path+"2", 8, nil)),
		"access mode":        refusalOf(uv.Access(loop, path, 8, nil)),
		"symlink flag":       refusalOf(uv.Symlink(loop, path, path+"2", 4, nil)),
		"owner":              refusalOf(uv.Chown(loop, path, -2, 0, nil)),
		"time":               refusalOf(uv.Chtimes(loop, path, time.Unix(1<<50, 0), time.Now(), nil)),
		"read offset":        refusalOf(f.ReadAt(p, -1, counted)),
		"write offset":       refusalOf(f.WriteAt(p, -1, counted)),
		"offset wraps":       refusalOf(f.WriteAt(p, 1<<63-1, counted)),
		"append at offset":   refusalOf(appending.WriteAt(p, 0, counted)),
		"size":               refusalOf(f.Truncate(-1, nil)),
		"send from nil":      refusalOf(f.SendFile(nil, 0, 1, nil)),
		"send from itself":   refusalOf(f.SendFile(f, 0, 1, nil)),
		"send across loops":  refusalOf(f.SendFile(foreign, 0, 1, nil)),
		"send offset":        refusalOf(appending.SendFile(f, -1, 1, nil)),
		"send count":         refusalOf(appending.SendFile(f, 0, -1, nil)),
		"nil for open":       refusalOf(uv.Open(loop, path, os.O_APPEND, 0, nil)),
		"nil for temp file":  refusalOf(uv.CreateTemp(loop, path, nil)),
		"nil for temp dir":   refusalOf(uv.MkdirTemp(loop, path, nil)),
		"nil for stat":       refusalOf(uv.Stat(loop, path, nil)),
		"nil for statfs":     refusalOf(uv.Statfs(loop, path, nil)),
		"nil for read":       refusalOf(f.Read(p, nil)),
		"nil for read file":  refusalOf(uv.ReadFile(loop, path, nil)),
		"nil for listing":    refusalOf(uv.ReadDir(loop, ".", nil)),
		"nil for open dir":   refusalOf(uv.OpenDir(loop, ".", nil)),
		"nil for random":     refusalOf(uv.Random(loop, p, nil)),
		"nil for work":       refusalOf(uv.QueueWork(loop, func() error { return nil }, nil)),
		"nil work":           refusalOf(uv.QueueWork(loop, nil, func(error) {})),
		"nil for addresses":  refusalOf(uv.GetAddrInfo(loop, "127.0.0.1", "", uv.AddrHints{}, nil)),
		"nil for names":      refusalOf(uv.GetNameInfo(loop, uvtest.AnyPort, uv.NameHints{NumericHost: true}, nil)),
		"no address":         refusalOf(uv.GetNameInfo(loop, netip.AddrPort{}, uv.NameHints{}, func(_, _ string, _ error) {})),
	} {
		assert.ErrorIs(t, err, uv.EINVAL, name)
	}
	assert.False(t, loop.Alive())
	assertContents(t, "text", path)
}

func TestRequestsRefuseOversizedBuffers(t *testing.T) {
	if !uvtest.Full() {
		t.Skip("it allocates 1 GiB")
	}
	loop := uvtest.NewLoop(t)
	f, huge := openFile(t, loop, scratchFile(t, ""), os.O_RDWR), make([]byte, uv.MaxBufferSize+1)
	assert.ErrorIs(t, refusalOf(f.Read(huge, func(int, error) {})), uv.EINVAL)
	assert.ErrorIs(t, refusalOf(f.Write(huge, nil)), uv.EINVAL)
	assert.ErrorIs(t, refusalOf(uv.Random(loop, huge, func(error) {})), uv.EINVAL)
}

func TestRequestsPanicOnAForeignGoroutine(t *testing.T) {
	loop := uvtest.NewLoop(t)
	f := openFile(t, loop, scratchFile(t, ""), os.O_RDWR)
	request := uvtest.Must(f.Sync(nil))
	var stranger sync.WaitGroup
	stranger.Go(func() {
		assert.Panics(t, func() { request.Cancel() })
		assert.Panics(t, func() { _ = f.Close(nil) })
		assert.Panics(t, func() { _, _ = f.Sync(nil) })
		assert.Panics(t, func() { _, _ = uv.Access(loop, ".", uv.AccessExists, nil) })
	})
	stranger.Wait()
	require.NoError(t, loop.Run())
}

func TestARequestAllocatesOnlyItsResult(t *testing.T) {
	loop, path := uvtest.NewLoop(t), scratchFile(t, "text")
	f, p := openFile(t, loop, path, os.O_RDWR), make([]byte, 4)
	allocations := func(submit func() (uv.Request, error)) float64 {
		return testing.AllocsPerRun(50, func() {
			uvtest.Must(submit())
			_ = loop.Run()
		})
	}
	assert.LessOrEqual(t, allocations(func() (uv.Request, error) { return uv.Stat(loop, path, func(fs.FileInfo, error) {}) }), 1.0)
	assert.LessOrEqual(t, allocations(func() (uv.Request, error) { return uv.ReadFile(loop, path, func([]byte, error) {}) }), 1.0)
	assert.Zero(t, allocations(func() (uv.Request, error) { return f.ReadAt(p, 0, func(int, error) {}) }))
	assert.Zero(t, allocations(func() (uv.Request, error) { return f.WriteAt(p, 0, nil) }))
}
