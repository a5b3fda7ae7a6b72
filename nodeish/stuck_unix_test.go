//go:build unix

package nodeish_test

import (
	"context"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
)

func TestCancellingRunGivesUpOnAStuckRequest(t *testing.T) {
	uvtest.Isolate(t, func() { // it leaves a loop behind
		fifo := filepath.Join(t.TempDir(), "silent")
		require.NoError(t, syscall.Mkfifo(fifo, 0o600))
		ctx, cancel := context.WithCancelCause(t.Context())
		var writer *os.File
		_, err := observe(ctx, t, func(p *probe) {
			nodefs.ReadFile(p.Runtime, fifo)
			writer = uvtest.Must(os.OpenFile(fifo, os.O_WRONLY, 0)) // waits for the pool to open it
			cancel(errBoom)
		})
		assert.ErrorIs(t, err, errBoom)
		assert.ErrorContains(t, err, fifo)
		assert.NoError(t, writer.Close())
	})
}
