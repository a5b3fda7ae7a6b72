package nodenet_test

import (
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestALongWriteIsActivityWhileItMakesProgress(t *testing.T) {
	uvtest.SkipOnWindows(t, "an overlapped write tells nothing until all of it has gone")
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		defer rt.Hold()() // so that only Advance moves the clock
		client, server := plainPair(rt)
		defer client.Destroy(nil)
		defer server.Destroy(nil)
		// With small buffers, the peer cannot read 2 MiB unless the write moves on.
		require.NoError(t, client.Handle().(*uv.TCP).SetSendBufferSize(128<<10))
		require.NoError(t, server.Handle().(*uv.TCP).SetReceiveBufferSize(128<<10))
		timeouts := 0
		client.OnTimeout(func() { timeouts++ })
		client.SetTimeout(time.Hour)
		client.Write(make([]byte, 16<<20))
		for range 4 {
			uvtest.Must(io.CopyN(io.Discard, stream.AwaitReader(server), 2<<20))
			nodeishtest.Advance(rt, time.Hour)
		}
		assert.Zero(t, timeouts)
		nodeishtest.Advance(rt, 100*time.Hour)
		assert.Equal(t, 1, timeouts)
	})
}
