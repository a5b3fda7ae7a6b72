package nodeish_test

import (
	"context"
	"testing"
	"time"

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

// BenchmarkAsync is one step of an async function, of several kinds.
func BenchmarkAsync(b *testing.B) {
	operate := func(rt *nodeish.Runtime) (void, error) {
		op := nodeish.NewOperation[void](rt)
		rt.NextTick(func() { op.Settle(void{}, nil) })
		return op.Promise().Await()
	}
	for name, step := range map[string]func(*nodeish.Runtime) (void, error){
		"operation": operate,
		"spawn": func(rt *nodeish.Runtime) (void, error) {
			return nodeish.Spawn(rt, func() error { return nil }).Await()
		},
		"timeout": func(rt *nodeish.Runtime) (void, error) {
			return nodeish.Timeout(rt, time.Minute, func() (void, error) { return void{}, nil }).Await()
		},
		"operation under a timeout": func(rt *nodeish.Runtime) (void, error) {
			return nodeish.Timeout(rt, time.Minute, func() (void, error) { return operate(rt) }).Await()
		},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			require.NoError(b, nodeish.Run(b.Context(), func(rt *nodeish.Runtime) {
				nodeish.Spawn(rt, func() (err error) {
					for i := 0; i < b.N && err == nil; i++ {
						_, err = step(rt)
					}
					return err
				})
			}))
		})
	}
}
