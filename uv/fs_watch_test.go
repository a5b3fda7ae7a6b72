package uv_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// awaitChange watches path, calls act, and waits for a change like want.
func awaitChange(t *testing.T, path string, recursive bool, want uv.FSChange, act func() error) {
	t.Helper()
	loop := uvtest.NewLoop(t)
	var watcher *uv.FSEvent
	watcher = uvtest.Must(uv.NewFSEvent(loop, path, recursive, func(change uv.FSChange, err error) {
		assert.NoError(t, err)
		assert.False(t, watcher.Closing())
		if change == want {
			watcher.Close(nil)
		}
	}))
	assert.Equal(t, path, watcher.Path())
	assert.True(t, watcher.Active())
	require.NoError(t, act())
	uvtest.RunUntil(t, loop, watcher.Closing)
	require.NoError(t, loop.Run())
}

func TestFSEventReportsEntriesAndContents(t *testing.T) {
	path := scratchFile(t, "")
	dir := filepath.Dir(path)
	awaitChange(t, path, false, uv.FSChange{Name: scratchName, Changed: true}, func() error { return os.WriteFile(path, []byte("text"), 0o644) })
	awaitChange(t, dir, false, uv.FSChange{Name: "新 name", Renamed: true}, func() error { return os.WriteFile(filepath.Join(dir, "新 name"), nil, 0o644) })
	awaitChange(t, dir, false, uv.FSChange{Name: scratchName, Renamed: true}, func() error { return os.Remove(path) })
}

func TestFSEventWatchesSubdirectoriesOrSaysThatItCannot(t *testing.T) {
	uvtest.SkipOnWine(t, "under Wine no change arrives from a subdirectory that already exists")
	dir, name := uvtest.TempDir(t), filepath.Join("sub", "new")
	require.NoError(t, os.Mkdir(filepath.Join(dir, "sub"), 0o755))
	if runtime.GOOS == "darwin" {
		awaitChange(t, dir, true, uv.FSChange{Name: name, Renamed: true}, func() error { return os.WriteFile(filepath.Join(dir, name), nil, 0o644) })
		return
	}
	_, err := uv.NewFSEvent(uvtest.NewLoop(t), dir, true, func(uv.FSChange, error) {})
	assert.ErrorIs(t, err, uv.ENOTSUP)
}

func TestWatchersRefuseWhatTheyCannotWatch(t *testing.T) {
	loop, dir := uvtest.NewLoop(t), uvtest.TempDir(t)
	for path, want := range map[string]error{filepath.Join(dir, "missing"): fs.ErrNotExist, "": fs.ErrNotExist, dir + "\x00": uv.EINVAL} {
		_, err := uv.NewFSEvent(loop, path, false, func(uv.FSChange, error) {})
		assert.ErrorIs(t, err, want)
	}
	_, err := uv.NewFSEvent(loop, dir, false, nil)
	assert.ErrorIs(t, err, uv.EINVAL)
	_, err = uv.NewFSPoll(loop, dir, time.Second, nil)
	assert.ErrorIs(t, err, uv.EINVAL)
	_, err = uv.NewFSPoll(nil, dir, time.Second, func(_, _ fs.FileInfo, _ error) {})
	assert.ErrorIs(t, err, uv.EINVAL)
}

func TestFSPollFollowsAFileThroughItsLife(t *testing.T) {
	loop, path := uvtest.NewLoop(t), filepath.Join(uvtest.TempDir(t), scratchName)
	var previous, current fs.FileInfo
	var failure error
	watcher := uvtest.Must(uv.NewFSPoll(loop, path, -time.Second, func(p, c fs.FileInfo, err error) { previous, current, failure = p, c, err }))
	uvtest.RunUntil(t, loop, func() bool { return failure != nil })
	assert.ErrorIs(t, failure, fs.ErrNotExist)
	assert.Nil(t, previous)
	assert.Nil(t, current)

	require.NoError(t, os.WriteFile(path, nil, 0o644))
	uvtest.RunUntil(t, loop, func() bool { return current != nil })
	require.NoError(t, os.Truncate(path, 4))
	uvtest.RunUntil(t, loop, func() bool { return current != nil && current.Size() == 4 })
	assert.Equal(t, scratchName, current.Name())
	assert.Zero(t, previous.Size())

	require.NoError(t, os.Remove(path))
	uvtest.RunUntil(t, loop, func() bool { return current == nil })
	assert.Error(t, failure)
	assert.EqualValues(t, 4, previous.Size())
	watcher.Close(nil)
	require.NoError(t, loop.Run())
}

func TestFSPollClosesWithAStatInFlight(t *testing.T) {
	loop, path := uvtest.NewLoop(t), filepath.Join(uvtest.TempDir(t), "missing")
	closed := 0
	for range 20 {
		watcher := uvtest.Must(uv.NewFSPoll(loop, path, time.Hour, func(_, _ fs.FileInfo, _ error) { t.Error("a closed watcher fired") }))
		watcher.Close(func() { closed++ })
	}
	require.NoError(t, loop.Run())
	assert.Equal(t, 20, closed)
}

func TestCloseContextGivesUpOnlyOnAnFSPollThatWaitsForThePool(t *testing.T) {
	idle, waiting, other, path := uvtest.NewLoop(t), uvtest.NewLoop(t), uvtest.NewLoop(t), filepath.Join(uvtest.TempDir(t), "missing")
	polled := false
	uvtest.Must(uv.NewFSPoll(idle, path, 1<<63-1, func(_, _ fs.FileInfo, _ error) { polled = true }))
	uvtest.RunUntil(t, idle, func() bool { return polled })
	_, release := occupyPool(t, other, defaultPoolSize)
	uvtest.Must(uv.NewFSPoll(waiting, path, time.Hour, func(_, _ fs.FileInfo, _ error) {}))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.NoError(t, idle.CloseContext(ctx))
	assert.ErrorContains(t, waiting.CloseContext(ctx), "fs poll "+path)
	release()
	require.NoError(t, other.Run())
}
