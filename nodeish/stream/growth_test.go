package stream_test

import (
	"context"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// cancelled starts n waits, and returns once their context's end has rejected them.
func cancelled[T any](rt *nodeish.Runtime, n int, wait func() *nodeish.Promise[T]) []nodeish.Result[T] {
	ctx, cancel := context.WithCancel(rt.Context())
	waits := make([]*nodeish.Promise[T], n)
	rt.RunWith(ctx, func() {
		for i := range waits {
			waits[i] = wait()
		}
	})
	cancel()
	return uvtest.Must(nodeish.AllSettled(rt, waits...).Await())
}

func TestReadsKeepTheirOrderAroundCancelledOnesAndUnshift(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		r, feed := stream.NewReadable(rt, stream.Config{})
		first := r.Read(1)
		for _, result := range cancelled(rt, 3, func() *nodeish.Promise[[]byte] { return r.Read(1) }) {
			assert.ErrorIs(t, result.Err, context.Canceled)
		}
		second := r.Read(1)
		feed.Push([]byte("abef"))
		assert.Equal(t, "ab", string(uvtest.Must(first.Await()))+string(uvtest.Must(second.Await())))
		feed.Push([]byte("g"))
		r.Unshift([]byte("d"))
		r.Unshift([]byte("c"))
		feed.End()
		assert.Equal(t, "cdefg", string(uvtest.Must(io.ReadAll(stream.AwaitReader(r)))))
	})
}

// BenchmarkGrowth reports the time for one item, which should not depend on their number.
func BenchmarkGrowth(b *testing.B) {
	lists := map[string]func(rt *nodeish.Runtime, n int){
		"listeners": func(rt *nodeish.Runtime, n int) {
			r, _ := stream.NewReadable(rt, stream.Config{})
			removers := make([]func(), n)
			for i := range removers {
				removers[i] = r.OnClose(func() {})
			}
			for _, remove := range removers {
				remove()
			}
		},
		"reads": func(rt *nodeish.Runtime, n int) {
			r, _ := stream.NewReadable(rt, stream.Config{})
			cancelled(rt, n, func() *nodeish.Promise[[]byte] { return r.Read(0) })
		},
		"flushes": func(rt *nodeish.Runtime, n int) {
			w := stream.NewWritable(rt, stream.Config{Write: func([]byte, func(error)) {}})
			w.WriteString("stuck")
			cancelled(rt, n, w.Flush)
		},
		"unshift": func(rt *nodeish.Runtime, n int) {
			r, _ := stream.NewReadable(rt, stream.Config{})
			for range n {
				r.Unshift([]byte("x"))
			}
		},
	}
	for name, grow := range lists {
		uvtest.BenchmarkGrowth(b, name, 10_000, func(b *testing.B, n int) {
			require.NoError(b, nodeish.Run(b.Context(), func(rt *nodeish.Runtime) {
				nodeish.Spawn(rt, func() error {
					grow(rt, n)
					return nil
				})
			}))
		})
	}
}
