package nodefs_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestWriteStatAndRead(t *testing.T) {
	path := filepath.Join(uvtest.TempDir(t), "a 文件.txt")
	async(t, func(rt *nodeish.Runtime) {
		for _, want := range [][]byte{bytes.Repeat([]byte("0123456789a"), 900_000), []byte("shorter"), {}} {
			data := bytes.Clone(want)
			written := nodefs.WriteFile(rt, path, data, 0o644)
			clear(data)
			require.NoError(t, reason(written))
			assert.EqualValues(t, len(want), uvtest.Must(nodefs.Stat(rt, path).Await()).Size())
			assert.True(t, bytes.Equal(want, uvtest.Must(nodefs.ReadFile(rt, path).Await())))
		}
	})
}

func TestEveryFailureRejects(t *testing.T) {
	for path, want := range map[string]error{filepath.Join(uvtest.TempDir(t), "no", "such"): fs.ErrNotExist, "a\x00b": fs.ErrInvalid} {
		async(t, func(rt *nodeish.Runtime) {
			assert.ErrorIs(t, reason(nodefs.ReadFile(rt, path)), want)
			assert.ErrorIs(t, reason(nodefs.Stat(rt, path)), want)
			assert.ErrorIs(t, reason(nodefs.WriteFile(rt, path, nil, 0o644)), want)
		})
	}
}

func TestAnEndedContextStartsNothing(t *testing.T) {
	path, cause := filepath.Join(uvtest.TempDir(t), "kept"), errors.New("cause")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o644))
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	async(t, func(rt *nodeish.Runtime) {
		rt.RunWith(ctx, func() {
			assert.Equal(t, cause, reason(nodefs.ReadFile(rt, path)))
			assert.Equal(t, cause, reason(nodefs.WriteFile(rt, path, []byte("new"), 0o644)))
		})
	})
	assert.Equal(t, "old", string(uvtest.Must(os.ReadFile(path))))
}

func TestCancellingInFlightRejectsAndClosesTheFile(t *testing.T) {
	path := filepath.Join(uvtest.TempDir(t), "file")
	async(t, func(rt *nodeish.Runtime) {
		var written *nodeish.Promise[nodeish.Void]
		nodeish.Timeout(rt, 1<<60, func() (nodeish.Void, error) { // returning ends its context
			written = nodefs.WriteFile(rt, path, []byte("new"), 0o644)
			return nodeish.Void{}, nil
		})
		assert.ErrorIs(t, reason(written), context.Canceled)
	})
}

func TestAppendFileCreatesAndAdds(t *testing.T) {
	path := tree(t)("log")
	async(t, func(rt *nodeish.Runtime) {
		for _, line := range []string{"一\r\n", "", "two\n"} {
			value(nodefs.AppendFile(rt, path, []byte(line), 0o600))
		}
	})
	assert.Equal(t, "一\r\ntwo\n", contentsOf(path))
}

func TestReadFileRefusesMoreThanItsLimit(t *testing.T) {
	uvtest.SkipOnWindows(t, "a file with a hole takes its full size there")
	path := fileWith(t, "")
	require.NoError(t, os.Truncate(path, uv.MaxBufferSize+1))
	async(t, func(rt *nodeish.Runtime) { assert.ErrorIs(t, reason(nodefs.ReadFile(rt, path)), uv.EFBIG) })
}

func TestCallsAfterTheRuntimeHasEndedChangeNothing(t *testing.T) {
	path := fileWith(t, "old")
	var (
		ended   *nodeish.Runtime
		file    *nodefs.File
		watcher *nodefs.Watcher
	)
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		ended, watcher = rt, uvtest.Must(nodefs.WatchTree(rt, filepath.Dir(path)))
		watcher.Unref()
		nodefs.Open(rt, path, os.O_RDWR, 0).OnSettled(func(f *nodefs.File, err error) { file = uvtest.Must(f, err) })
	}))
	for _, call := range operations {
		call(ended, path, path+"2")
	}
	file.Write([]byte("new"))
	file.Close()
	watcher.Ref()
	watcher.Close()
	assert.True(t, file.WriteStream(nodefs.WriteOptions{}).Destroyed())
	_, err := nodefs.Watch(ended, path)
	require.ErrorIs(t, err, uv.ErrClosed)
	assert.Equal(t, "old", contentsOf(path))
}
