package child_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/child"
)

func withEcho(b *testing.B, work func(rt *nodeish.Runtime, p *child.Process, c *child.Channel[int, int], n int)) {
	uvtest.BenchmarkGrowth(b, "messages", 10_000, func(b *testing.B, n int) {
		onLoop(func(rt *nodeish.Runtime) {
			p, c := fork[int, int](rt, "echo")
			defer c.Disconnect()
			work(rt, p, c, n)
		})
	})
}

func BenchmarkQueuedMessages(b *testing.B) {
	withEcho(b, func(_ *nodeish.Runtime, _ *child.Process, c *child.Channel[int, int], n int) {
		for i := range n {
			c.Send(i)
		}
		for i := range n {
			require.Equal(b, i, await(c.Receive()).Value)
		}
	})
}

func BenchmarkCancelledWaits(b *testing.B) {
	withEcho(b, func(rt *nodeish.Runtime, p *child.Process, c *child.Channel[int, int], n int) {
		var last *nodeish.Promise[child.Message[int]]
		nodeish.Timeout(rt, time.Hour, func() (nodeish.Void, error) { // returning ends its context
			for range n {
				last = c.Receive()
				nodeish.AllSettled(rt, last)
				nodeish.AllSettled(rt, p.Wait())
			}
			return nodeish.Void{}, nil
		})
		require.ErrorIs(b, nodetrace.Reason(last), context.Canceled)
	})
}

// Each message gets a listener of its own while the others wait.
func BenchmarkListenersThatComeAndGo(b *testing.B) {
	withEcho(b, func(rt *nodeish.Runtime, _ *child.Process, c *child.Channel[int, int], n int) {
		for i := range n {
			await(c.Send(i))
		}
		for range n {
			heard, resolve, _ := nodeish.NewPromise[nodeish.Void](rt)
			var remove func()
			remove = c.OnMessage(func(child.Message[int]) {
				remove()
				resolve(nodeish.Void{})
			})
			await(heard)
		}
	})
}
