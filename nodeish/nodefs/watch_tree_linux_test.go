package nodefs_test

import (
	"bytes"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/uv"
)

// withoutPrivileges runs body in a process to which permissions apply.
func withoutPrivileges(t *testing.T, body func()) {
	uvtest.Isolate(t, func() {
		if os.Getuid() == 0 {
			const nobody = 65534
			require.NoError(t, syscall.Setuid(nobody))
			t.Setenv("TMPDIR", "/tmp") // root's own may be closed to others
		}
		body()
	})
}

func TestWatchTreeSkipsWhatItMayNotRead(t *testing.T) {
	withoutPrivileges(t, func() {
		at := tree(t, "locked/deep/", "open/")
		require.NoError(t, os.Chmod(at("locked"), 0))
		require.NoError(t, os.Symlink(at("loop"), at("loop")))
		require.NoError(t, os.Symlink(at(""), at("open/up")))
		var logged bytes.Buffer
		log.SetOutput(&logged)
		async(t, func(rt *nodeish.Runtime) {
			w := record(nodefs.WatchTree(rt, at("")))
			defer w.Close()
			require.NoError(t, os.Mkdir(at("open/a"), 0o755))
			w.until(rt, "open/a")
			assert.Contains(t, logged.String(), at("locked")+": permission denied (EACCES)")

			var skipped []error
			w.OnError(func(err error) { skipped = append(skipped, err) })
			require.NoError(t, os.Mkdir(at("born locked"), 0))
			require.NoError(t, os.Mkdir(at("gone"), 0o755))
			require.NoError(t, os.Remove(at("gone")))
			require.NoError(t, os.Mkdir(at("open/hidden"), 0o755))
			require.NoError(t, os.Chmod(at("open"), 0))
			require.NoError(t, os.Mkdir(at("last"), 0o755))
			w.until(rt, "last")
			require.Len(t, skipped, 2)
			for i, name := range []string{"born locked", "open/hidden"} {
				assert.ErrorIs(t, skipped[i], fs.ErrPermission)
				assert.ErrorContains(t, skipped[i], at(name))
			}

			for _, name := range []string{"born locked", "open", "locked"} {
				require.NoError(t, os.Chmod(at(name), 0o755))
			}
			w.until(rt, "locked/deep")
			for _, name := range []string{"born locked/b", "open/hidden/b", "locked/deep/b"} {
				require.NoError(t, os.Mkdir(at(name), 0o755))
				w.until(rt, name)
			}
		})
	})
}

func TestRemoveAllGoesOnPastAFailure(t *testing.T) {
	withoutPrivileges(t, func() {
		at := tree(t, "a/file", "locked/file", "z/file")
		require.NoError(t, os.Chmod(at("locked"), 0))
		async(t, func(rt *nodeish.Runtime) {
			err := reason(nodefs.RemoveAll(rt, at("")))
			assert.ErrorIs(t, err, fs.ErrPermission)
			assert.ErrorContains(t, err, at("locked"))
		})
		assert.Equal(t, []string{at("locked")}, uvtest.Must(filepath.Glob(at("*"))))
		require.NoError(t, os.Chmod(at("locked"), 0o755))
	})
}

func TestWatchTreeOutlastsAShortageOfDescriptors(t *testing.T) {
	uvtest.Isolate(t, func() {
		at := tree(t, "file")
		async(t, func(rt *nodeish.Runtime) {
			w := record(nodefs.WatchTree(rt, at("")))
			defer w.Close()
			var skipped []error
			w.OnError(func(err error) { skipped = append(skipped, err) })
			hoard := uvtest.TakeAllDescriptors(t)
			_, err := nodefs.WatchTree(rt, at(""))
			assert.ErrorContains(t, err, "EMFILE")
			assert.ErrorContains(t, reason(nodefs.ReadFile(rt, at("file"))), "EMFILE")
			assert.ErrorContains(t, reason(nodefs.RemoveAll(rt, at(""))), "EMFILE")

			for _, name := range []string{"a/deep", "b/deep", "c"} {
				require.NoError(t, os.MkdirAll(at(name), 0o755))
			}
			w.until(rt, "c")
			require.Len(t, skipped, 1)
			assert.ErrorIs(t, skipped[0], uv.EMFILE)
			hoard.ReleaseAll()
			w.until(rt, "b/deep")
			require.NoError(t, os.Mkdir(at("a/deep/er"), 0o755))
			w.until(rt, "a/deep/er")
		})
	})
}

func BenchmarkWatchTree(b *testing.B) {
	roots := map[int]string{}
	const size = 500
	for _, n := range []int{size, 10 * size} {
		roots[n] = b.TempDir()
		for i := range n {
			require.NoError(b, os.Mkdir(filepath.Join(roots[n], strconv.Itoa(i)), 0o755))
		}
	}
	uvtest.BenchmarkGrowth(b, "directories", size, func(b *testing.B, n int) {
		require.NoError(b, nodeish.Run(b.Context(), func(rt *nodeish.Runtime) { uvtest.Must(nodefs.WatchTree(rt, roots[n])).Close() }))
	})
}
