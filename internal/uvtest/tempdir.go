package uvtest

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// TempDir is like t.TempDir, whose clean-up fails because Wine lacks a call that
// os.RemoveAll makes. Its path is also short enough for a Unix socket.
func TempDir(t testing.TB) string {
	t.Helper()
	dir := Must(os.MkdirTemp("", "uvgo"))
	t.Cleanup(func() {
		var paths []string
		assert.NoError(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			paths = append(paths, path)
			return err
		}))
		for _, path := range slices.Backward(paths) {
			assert.NoError(t, os.Remove(path))
		}
	})
	return dir
}
