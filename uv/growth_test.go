package uv_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func times[T any](n int, create func() T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = create()
	}
	return all
}

func BenchmarkGrowth(b *testing.B) {
	dir := uvtest.TempDir(b)
	file := uvtest.Must(os.Create(filepath.Join(dir, "file")))
	b.Cleanup(func() { require.NoError(b, file.Close()) })
	// Each case fills a list on a new loop, and Close ends what is left.
	grow := func(name string, n int, work func(b *testing.B, loop *uv.Loop, n int)) {
		uvtest.BenchmarkGrowth(b, name, n, func(b *testing.B, n int) {
			loop := uvtest.Must(uv.NewLoop())
			work(b, loop, n)
			require.NoError(b, loop.Close())
		})
	}
	writes := func(loop *uv.Loop, n int) []uv.Request {
		f := uvtest.Must(uv.AdoptFile(loop, file))
		return times(n, func() uv.Request { return uvtest.Must(f.WriteAt([]byte("x"), 0, func(int, error) {})) })
	}

	grow("file requests", 1000, func(b *testing.B, loop *uv.Loop, n int) {
		writes(loop, n)
		require.NoError(b, loop.Run())
	})
	grow("cancelled file requests", 5000, func(_ *testing.B, loop *uv.Loop, n int) {
		for _, request := range slices.Backward(writes(loop, n)) {
			request.Cancel()
		}
	})
	grow("pool requests", 5000, func(_ *testing.B, loop *uv.Loop, n int) {
		times(n, func() uv.Request { return uvtest.Must(uv.Access(loop, dir, uv.AccessExists, func(error) {})) })
	})
	grow("timers", 5000, func(b *testing.B, loop *uv.Loop, n int) {
		for _, timer := range times(n, func() *uv.Timer { return uvtest.Must(uv.NewTimer(loop)) }) {
			require.NoError(b, timer.Start(time.Hour, 0, func() {}))
		}
	})
	grow("signal watchers", 500, func(b *testing.B, loop *uv.Loop, n int) {
		for _, signal := range times(n, func() *uv.Signal { return uvtest.Must(uv.NewSignal(loop)) }) {
			require.NoError(b, signal.Start(os.Interrupt, func(os.Signal) {}))
		}
	})
	grow("file watchers", 1000, func(_ *testing.B, loop *uv.Loop, n int) {
		times(n, func() *uv.FSEvent { return uvtest.Must(uv.NewFSEvent(loop, dir, false, func(uv.FSChange, error) {})) })
	})
	grow("close callbacks", 5000, func(_ *testing.B, loop *uv.Loop, n int) {
		timer := uvtest.Must(uv.NewTimer(loop))
		for range n {
			timer.Close(func() {})
		}
	})
	grow("holds and posts", 5000, func(b *testing.B, loop *uv.Loop, n int) {
		for _, release := range times(n, loop.Hold) {
			require.NoError(b, loop.Post(release))
		}
	})
	grow("queued writes", 5000, func(b *testing.B, loop *uv.Loop, n int) {
		_, server := uvtest.TCPPair(b, loop)
		for server.WriteQueueSize() == 0 {
			require.NoError(b, server.Write(make([]byte, 64<<10), nil))
		}
		for range n {
			require.NoError(b, server.Write([]byte("x"), func(error) {}))
		}
	})
	grow("datagrams", 1000, func(b *testing.B, loop *uv.Loop, n int) {
		udp := uvtest.Must(uv.NewUDP(loop))
		require.NoError(b, udp.Bind(uvtest.AnyPort))
		for self := uvtest.Must(udp.LocalAddr()); n > 0; n-- {
			require.NoError(b, udp.Send(nil, self, func(error) {}))
		}
	})
}
