package nodefs_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

var async = nodetrace.Async

func reason[T any](p *nodeish.Promise[T]) error { return nodetrace.Reason(p) }

func value[T any](p *nodeish.Promise[T]) T { return uvtest.Must(p.Await()) }

// tree makes a directory with an awkward name. An entry that ends in a slash is a
// directory, and any other a file that holds its own name.
func tree(t *testing.T, entries ...string) (at func(name string) string) {
	root := filepath.Join(uvtest.TempDir(t), "a 目录")
	at = func(name string) string { return filepath.Join(root, name) }
	require.NoError(t, os.Mkdir(root, 0o755))
	for _, entry := range entries {
		parent, base := filepath.Split(entry)
		require.NoError(t, os.MkdirAll(at(parent), 0o755))
		if base != "" {
			require.NoError(t, os.WriteFile(at(entry), []byte(entry), 0o644))
		}
	}
	return at
}

// fileWith makes a file in a directory of its own.
func fileWith(t *testing.T, contents string) string {
	path := tree(t)("a 文件")
	require.NoError(t, os.WriteFile(path, []byte(contents), 0o644))
	return path
}

func contentsOf(path string) string { return string(uvtest.Must(os.ReadFile(path))) }

func needSymlinks(t *testing.T) { uvtest.SkipOnWine(t, "Wine cannot make symbolic links") }

// codeOf gives the name by which Node knows err.
func codeOf(err error) string {
	if code, ok := errors.AsType[uv.Errno](err); ok {
		return code.Name()
	}
	return fmt.Sprint(err)
}
