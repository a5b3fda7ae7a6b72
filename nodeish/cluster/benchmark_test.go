package cluster_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/cluster"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

func BenchmarkWaitingConnections(b *testing.B) {
	uvtest.BenchmarkGrowth(b, "count", 300, func(b *testing.B, n int) { require.Equal(b, n, uvtest.Must(stopBehindACrowd(b, n, false))) })
}

// restartTogether asks for restarts at once, which share a round, and then stops.
func restartTogether(b *testing.B, addresses, restarts int) {
	options := cluster.Options{Workers: 1, InProcess: true, NoSignals: true, Primary: func(p *cluster.Primary) {
		announced := 0
		p.OnListening(func(string) {
			if announced++; announced < addresses {
				return
			}
			for range restarts {
				p.Restart().OnSettled(func(_ nodeish.Void, err error) {
					require.NoError(b, err)
					p.Stop()
				})
			}
		})
	}}
	require.NoError(b, cluster.Run(b.Context(), options, func(rt *nodeish.Runtime) {
		for range addresses {
			nodenet.NewServer(rt, nodenet.ServerOptions{}, nil).Listen("127.0.0.1:0")
		}
	}))
}

func BenchmarkAddresses(b *testing.B) {
	uvtest.BenchmarkGrowth(b, "count", 300, func(b *testing.B, n int) { restartTogether(b, n, 1) })
}

func BenchmarkRestarts(b *testing.B) {
	uvtest.BenchmarkGrowth(b, "count", 10_000, func(b *testing.B, n int) { restartTogether(b, 1, n) })
}
