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

	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
)

// async runs f as an async function, and fails if it hangs or leaves a file open.
func async(t *testing.T, f func(rt *nodeish.Runtime)) {
	t.Helper()
	finished := false
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error {
			f(rt)
			finished = true
			return nil
		})
		rt.OnExit(func(int) {
			assert.True(t, finished)
			assert.Empty(t, loopcore.Of(rt.Loop()).Driver.Resources())
		})
	}))
}

func reason[T any](p *nodeish.Promise[T]) error {
	_, err := p.Await()
	return err
}

func TestWriteStatAndRead(t *testing.T) {
	path := filepath.Join(uvtest.TempDir(t), "a файл.txt")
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
