package nodefs_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

// descriptorsIn counts the descriptors of this process on files below dir.
func descriptorsIn(dir string) (count int) {
	for _, fd := range uvtest.Must(filepath.Glob("/proc/self/fd/*")) {
		if target, err := os.Readlink(fd); err == nil && strings.HasPrefix(target, dir) {
			count++
		}
	}
	return count
}

func TestFilesThatReportNoSizeAreReadWhole(t *testing.T) {
	const path = "/proc/version"
	want := contentsOf(path)
	require.NotEmpty(t, want)
	async(t, func(rt *nodeish.Runtime) {
		assert.Zero(t, value(nodefs.Stat(rt, path)).Size())
		assert.Equal(t, want, string(value(nodefs.ReadFile(rt, path))))
		assert.Equal(t, want, string(value(stream.ReadAll(nodefs.NewReadStream(rt, path, nodefs.ReadOptions{HighWaterMark: 7}), 1<<20))))
	})
}

func TestAFIFOCanBeWrittenAndRead(t *testing.T) {
	path, want := tree(t)("fifo"), bytes.Repeat([]byte("0123456789a"), 20_000)
	require.NoError(t, syscall.Mkfifo(path, 0o600))
	async(t, func(rt *nodeish.Runtime) {
		written := nodefs.WriteFile(rt, path, want, 0)
		assert.True(t, bytes.Equal(want, value(nodefs.ReadFile(rt, path))))
		value(written)
		nodefs.WriteFile(rt, path, want, 0)
		assert.True(t, bytes.Equal(want, value(stream.ReadAll(nodefs.NewReadStream(rt, path, nodefs.ReadOptions{}), 1<<20))))
	})
}

func TestAFullDiskIsReported(t *testing.T) {
	path := fileWith(t, "data")
	async(t, func(rt *nodeish.Runtime) {
		assert.ErrorIs(t, reason(nodefs.WriteFile(rt, "/dev/full", []byte("x"), 0)), uv.ENOSPC)
		assert.ErrorIs(t, operations["pipe"](rt, path, "/dev/full")(), uv.ENOSPC)
	})
}

func TestAPipeEndsWithItsTargetClosed(t *testing.T) {
	path := fileWith(t, "data")
	async(t, func(rt *nodeish.Runtime) {
		for range 20 {
			require.NoError(t, operations["pipe"](rt, path, path+"2")())
			require.Zero(t, descriptorsIn(path+"2"))
		}
	})
}

func TestNoDescriptorOutlivesTheRuntime(t *testing.T) {
	for turns := range 12 {
		at := tree(t, "file", "dir/file")
		require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
			nodefs.ReadFile(rt, at("file"))
			nodefs.WriteFile(rt, at("new"), []byte("x"), 0o644)
			operations["pipe"](rt, at("file"), at("copy"))
			nodefs.NewReadStream(rt, at("file"), nodefs.ReadOptions{})
			nodefs.NewWriteStream(rt, at("unended"), nodefs.WriteOptions{}).WriteString("x")
			nodefs.RemoveAll(rt, at("dir")).OnSettled(func(nodeish.Void, error) {})
			nodeish.Spawn(rt, func() error {
				for range turns {
					value(nodefs.Open(rt, at("file"), os.O_RDONLY, 0))
				}
				assert.GreaterOrEqual(t, descriptorsIn(at("")), turns)
				rt.Exit(0)
				return nil
			})
		}))
		assert.Zero(t, descriptorsIn(at("")), "after %d turns", turns)
	}
}

func TestWatchTreeReportsADirectorysAttributesOnce(t *testing.T) {
	at := tree(t, "dir/a", "dir/b")
	async(t, func(rt *nodeish.Runtime) {
		w := record(nodefs.WatchTree(rt, at("")))
		defer w.Close()
		require.NoError(t, os.Chmod(at("dir"), 0o700))
		require.NoError(t, os.Mkdir(at("last"), 0o755))
		assert.Equal(t, []uv.FSChange{{Name: "dir", Changed: true}}, w.until(rt, "last"))
	})
}

func TestWatchTreeFollowsNoLinkAndForgetsWhatLeaves(t *testing.T) {
	at := tree(t, "outside/", "top/leaves/deep/", "top/goes/", "top/stays/")
	require.NoError(t, os.Symlink(at("outside"), at("top/link")))
	require.NoError(t, os.Symlink(at("top/stays"), at("way in")))
	async(t, func(rt *nodeish.Runtime) {
		w := record(nodefs.WatchTree(rt, at("way in")+"/.."))
		defer w.Close()
		require.NoError(t, os.Rename(at("top/leaves"), at("outside/left")))
		require.NoError(t, os.Mkdir(at("outside/left/deep/unseen"), 0o755))
		require.NoError(t, os.Remove(at("top/goes")))
		require.NoError(t, os.Mkdir(at("top/stays/last"), 0o755))
		assert.Equal(t, []uv.FSChange{{Name: "leaves", Renamed: true}, {Name: "goes", Renamed: true}}, w.until(rt, "stays/last"))
	})
}
