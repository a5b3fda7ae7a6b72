//go:build unix

package gojaloop_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func makeFIFO(t *testing.T, dir string) string {
	path := filepath.Join(dir, "fifo")
	require.NoError(t, syscall.Mkfifo(path, 0o600))
	return path
}

// endingReader ends a context, and then blocks until the test is over.
type endingReader struct {
	cancel func()
	over   <-chan struct{}
}

func (r endingReader) Read([]byte) (int, error) {
	r.cancel()
	<-r.over
	return 0, io.EOF
}

func TestABlockedCallEndsWithTheContext(t *testing.T) {
	for name, call := range map[string]string{
		"open":       "text('fifo')",
		"read":       "text(fs.openSync('fifo', 'r+'))",
		"write":      "fs.writeFileSync(fs.openSync('fifo', 'r+'), Buffer.alloc(1 << 20))",
		"input":      "text('/dev/stdin')",
		"async open": "await fs.promises.readFile('fifo')",
		"async read": "await (await fs.promises.open('fifo', 'r+')).read()",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, config := confined(t)
			fifo := makeFIFO(t, config.Dir)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			config.Stdin = endingReader{cancel, t.Context().Done()}
			// The read of the input ends the context from the pool, while the loop goes on to the call.
			_, err := runWithFiles(ctx, config, "fs.promises; fs.read(0, () => {}); "+call)
			assert.Equal(t, context.Canceled, err)
			assert.NoError(t, uvtest.Must(os.OpenFile(fifo, os.O_RDWR, 0)).Close()) // lets an open that was given up end
		})
	}
}

func TestWhatAScriptLeavesOpenIsClosed(t *testing.T) {
	dir := uvtest.TempDir(t)
	reader := uvtest.Must(os.OpenFile(makeFIFO(t, dir), os.O_RDONLY|syscall.O_NONBLOCK, 0))
	defer func() { assert.NoError(t, reader.Close()) }()
	checkWithFiles(t, gojaloop.Config{Dir: dir}, `
const fd = fs.openSync('fifo', 'w');
const other = fs.openSync('fifo', fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
assert.throws(() => fs.readSync(other, Buffer.alloc(1)), { code: 'EAGAIN' });
fs.writeSync(fd, 'all');`)
	assert.Equal(t, "all", string(uvtest.Must(io.ReadAll(reader)))) // it ends once no writer is left
}

func TestWritingToABrokenPipeIsAnError(t *testing.T) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	assert.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		gojaloop.New(rt, gojaloop.Config{Stdout: writer}).RunScript("pipe.js", filesPrelude+"assert.throws(() => fs.writeSync(1, 'x'), { code: 'EPIPE' })")
	}))
	assert.NoError(t, writer.Close())
}
