package nodenet_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func TestEcho(t *testing.T) {
	sent := uvtest.Must(io.ReadAll(io.LimitReader(rand.NewChaCha8([32]byte{}), 8<<20)))
	var got []byte
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error {
			server := nodenet.NewServer(rt, nodenet.ServerOptions{}, func(s *nodenet.Socket) { stream.Pipe(s, s) })
			uvtest.Must(server.Listen("localhost:0").Await())
			client := uvtest.Must(nodenet.Connect(rt, server.Addr().String(), nodenet.ConnectOptions{}).Await())
			stream.Pipe(client, stream.FromReader(rt, bytes.NewReader(sent)))
			got = uvtest.Must(stream.ReadAll(client, len(sent)).Await())
			_, err := server.Close().Await()
			return err
		})
	}))
	assert.True(t, bytes.Equal(sent, got))
}
