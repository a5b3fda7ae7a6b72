package nodefs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/uv"
)

type recorder struct {
	*nodefs.Watcher
	seen []uv.FSChange
	wake func(nodeish.Void)
}

func record(w *nodefs.Watcher, err error) *recorder {
	r := &recorder{Watcher: uvtest.Must(w, err), wake: func(nodeish.Void) {}}
	w.OnChange(func(change uv.FSChange) {
		r.seen = append(r.seen, change)
		r.wake(nodeish.Void{})
	})
	return r
}

func (r *recorder) next(rt *nodeish.Runtime) (change uv.FSChange) {
	if len(r.seen) == 0 {
		var changed void
		changed, r.wake, _ = nodeish.NewPromise[nodeish.Void](rt)
		value(nodeish.Timeout(rt, 20*time.Second, changed.Await))
	}
	change, r.seen = r.seen[0], r.seen[1:]
	return change
}

// until waits for a change to name, and returns those before it.
func (r *recorder) until(rt *nodeish.Runtime, name string) (before []uv.FSChange) {
	for change := r.next(rt); filepath.ToSlash(change.Name) != name; change = r.next(rt) {
		before = append(before, change)
	}
	return before
}

func TestWatchADirectory(t *testing.T) {
	at := tree(t)
	async(t, func(rt *nodeish.Runtime) {
		w := record(nodefs.Watch(rt, at("")))
		defer w.Close()
		value(nodefs.WriteFile(rt, at("a 文件"), nil, 0o644))
		assert.Equal(t, uv.FSChange{Name: "a 文件", Renamed: true}, w.next(rt))
	})
}

func TestWatchRefusesAMissingPath(t *testing.T) {
	missing := tree(t)("missing")
	nodetrace.Run(t, func(rt *nodeish.Runtime) {
		_, err := nodefs.Watch(rt, missing)
		assert.ErrorIs(t, err, fs.ErrNotExist)
		_, err = nodefs.WatchTree(rt, missing)
		assert.ErrorIs(t, err, fs.ErrNotExist)
	})
}

func TestWatchTreeSeesOldNewAndMovedDirectories(t *testing.T) {
	uvtest.SkipOnWine(t, "under Wine no change arrives from a subdirectory that already exists")
	at := tree(t, "old/深/")
	async(t, func(rt *nodeish.Runtime) {
		w := record(nodefs.WatchTree(rt, at("")))
		defer w.Close()
		for _, path := range []string{"old/深/a", "new/deep/er/b", "new/deep/er/c"} {
			require.NoError(t, os.MkdirAll(at(path), 0o755))
			w.until(rt, path)
		}
		require.NoError(t, os.Rename(at("old"), at("new/moved")))
		w.until(rt, "new/moved")
		require.NoError(t, os.Mkdir(at("new/moved/深/a/d"), 0o755))
		for _, change := range w.until(rt, "new/moved/深/a/d") {
			assert.NotEqual(t, "old/深/a/d", change.Name)
		}
	})
}

func TestPollOutlastsItsFile(t *testing.T) {
	at := tree(t, "staged/file")
	async(t, func(rt *nodeish.Runtime) {
		w := record(nodefs.Poll(rt, at("dir/file"), time.Millisecond))
		defer w.Close()
		renamed := uv.FSChange{Name: "file", Renamed: true}
		assert.Equal(t, renamed, w.next(rt), "missing")
		require.NoError(t, os.Rename(at("staged"), at("dir")))
		assert.Equal(t, renamed, w.next(rt), "appeared")
		require.NoError(t, os.Truncate(at("dir/file"), 1))
		assert.Equal(t, uv.FSChange{Name: "file", Changed: true}, w.next(rt))
		require.NoError(t, os.Remove(at("dir/file"))) // Windows would keep the folder while a poll has the file open
		for !w.next(rt).Renamed {
			assert.NoFileExists(t, at("dir/file"))
		}
	})
}

func TestPollTakesAPathBelowAFileForMissing(t *testing.T) {
	path := tree(t, "file")("file/below")
	async(t, func(rt *nodeish.Runtime) {
		w := record(nodefs.Poll(rt, path, time.Millisecond))
		defer w.Close()
		assert.True(t, w.next(rt).Renamed)
	})
}

func TestAFailureClosesTheWatcher(t *testing.T) {
	needSymlinks(t)
	path := tree(t)("loop")
	require.NoError(t, os.Symlink(path, path))
	var events []string
	nodetrace.Run(t, func(rt *nodeish.Runtime) {
		w := uvtest.Must(nodefs.Poll(rt, path, time.Millisecond))
		w.OnChange(func(uv.FSChange) { events = append(events, "change") })
		w.OnError(func(err error) { events = append(events, codeOf(err)) })
		w.OnClose(func() { events = append(events, "close") })
	})
	assert.Equal(t, []string{"ELOOP", "close"}, events)
}

func TestAnUnreferencedWatcherLetsTheLoopEnd(t *testing.T) {
	at := tree(t, "a/b/")
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		w := uvtest.Must(nodefs.WatchTree(rt, at("")))
		w.Unref()
		w.Ref()
		assert.Len(t, rt.ActiveResources(), 1)
		w.Unref()
	}))
}
