package uvnet_test

import (
	"net"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv/uvnet"
)

func BenchmarkGrowth(b *testing.B) {
	grow := func(name string, n int, work func(b *testing.B, client, server net.Conn, n int)) {
		uvtest.BenchmarkGrowth(b, name, n, func(b *testing.B, n int) {
			network := uvtest.Must(uvnet.New())
			client, server := pair(b, network)
			work(b, client, server, n)
			require.NoError(b, network.Close())
		})
	}
	grow("deadlines", 10000, func(b *testing.B, client, _ net.Conn, n int) {
		for range n {
			require.NoError(b, client.SetDeadline(time.Now().Add(time.Hour)))
		}
	})
	grow("waiting readers", 200, func(_ *testing.B, client, server net.Conn, n int) {
		var readers sync.WaitGroup
		served := make(chan int)
		for range n {
			readers.Go(func() { served <- uvtest.Must(server.Read(make([]byte, 1))) })
		}
		for range n {
			uvtest.Must(client.Write([]byte("x")))
			<-served
		}
		readers.Wait()
	})
}
