package nodenet_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

func failureOf(p *nodeish.Promise[nodeish.Void]) error {
	_, err := p.Await()
	return err
}

func TestSendFile(t *testing.T) {
	content, path := noise(9<<20), filepath.Join(uvtest.TempDir(t), "content")
	size := int64(len(content))
	require.NoError(t, os.WriteFile(path, content, 0o644))
	for name, newPair := range map[string]func(*nodeish.Runtime) (_, _ *nodenet.Socket){"plain": plainPair, "TLS": securePair} {
		t.Run(name, func(t *testing.T) {
			nodetrace.Async(t, func(rt *nodeish.Runtime) {
				file := uvtest.Must(nodefs.Open(rt, path, os.O_RDONLY, 0).Await())
				defer func() { assert.NoError(t, failureOf(file.Close())) }()

				client, server := newPair(rt)
				received := stream.ReadAll(client, 64<<20)
				server.WriteString("<")
				assert.NoError(t, failureOf(server.SendFile(file, 3, size-5)))
				assert.NoError(t, failureOf(server.SendFile(file, 0, 0)))
				assert.ErrorIs(t, failureOf(server.SendFile(file, size-1, 2)), io.ErrUnexpectedEOF)
				assert.ErrorIs(t, failureOf(server.SendFile(nil, 0, 1)), uv.EINVAL)
				assert.ErrorIs(t, failureOf(server.SendFile(file, 0, -1)), uv.EINVAL)
				server.WriteString(">")
				server.End()
				assert.ErrorIs(t, failureOf(server.SendFile(file, 0, 1)), stream.ErrWriteAfterEnd)
				want := slices.Concat([]byte("<"), content[3:size-2], content[size-1:], []byte(">"))
				assert.True(t, bytes.Equal(want, uvtest.Must(received.Await())))
				assert.EqualValues(t, len(want), server.BytesWritten())
				assert.NoError(t, failureOf(stream.Finished(server)))

				client, server = newPair(rt)
				client.OnData(func([]byte) { client.Reset() })
				for failureOf(server.SendFile(file, 0, size)) == nil {
				}
				assert.True(t, server.Destroyed())
			})
		})
	}
}
