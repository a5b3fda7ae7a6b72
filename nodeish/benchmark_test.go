package nodeish_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// BenchmarkTick is one tick that queues the next.
func BenchmarkTick(b *testing.B) {
	chain(b, (*nodeish.Runtime).NextTick)
}

// BenchmarkMicrotask is one microtask that queues the next.
func BenchmarkMicrotask(b *testing.B) {
	chain(b, (*nodeish.Runtime).QueueMicrotask)
}

// BenchmarkTurn is one immediate that sets the next, so one turn of the loop.
func BenchmarkTurn(b *testing.B) {
	chain(b, func(rt *nodeish.Runtime, f func()) { rt.SetImmediate(f) })
}

func chain(b *testing.B, schedule func(*nodeish.Runtime, func())) {
	b.ReportAllocs()
	left := b.N
	require.NoError(b, nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		var step func()
		step = func() {
			if left--; left > 0 {
				schedule(rt, step)
			}
		}
		b.ResetTimer()
		schedule(rt, step)
	}))
	require.Zero(b, left)
}
