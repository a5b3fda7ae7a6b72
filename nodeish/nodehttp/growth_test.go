package nodehttp_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

// atTwoSizes reports the time for each item at n and at 10 n, which should be alike.
func atTwoSizes(b *testing.B, n int, f func(b *testing.B, n int)) {
	for _, n := range []int{n, 10 * n} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			f(b, n)
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/item")
		})
	}
}

// withNewClients runs f with a client of its own for each round of b.
func withNewClients(b *testing.B, o clientOptions, f func(rt *nodeish.Runtime, client *nodehttp.Client, url string)) {
	url := "http://" + serve(b, options{}, routes).addr
	must(nodeish.Run(b.Context(), func(rt *nodeish.Runtime) {
		nodeish.Spawn(rt, func() error {
			for range b.N {
				client := nodehttp.NewClient(rt, o)
				f(rt, client, url)
				client.Close()
			}
			return nil
		})
	}))
}

func BenchmarkEditingAHead(b *testing.B) {
	atTwoSizes(b, 5000, func(b *testing.B, n int) {
		withNewClients(b, clientOptions{}, func(_ *nodeish.Runtime, client *nodehttp.Client, url string) {
			req := uvtest.Must(client.Open(url, requestOptions{}).Await())
			for _, edit := range []func(name, value string) error{req.AddHeader, req.SetHeader, req.AddTrailer} {
				for i := range n {
					must(edit(fmt.Sprint("X-", i), "1"))
				}
			}
			for i := range n {
				must(req.SetHeader("Content-Length", "1"))
				must(req.RemoveHeader(fmt.Sprint("X-", i)))
			}
		})
	})
}

func BenchmarkCancellingWaitsForAConnection(b *testing.B) {
	atTwoSizes(b, 5000, func(b *testing.B, n int) {
		withNewClients(b, clientOptions{MaxPerHost: 1}, func(rt *nodeish.Runtime, client *nodehttp.Client, url string) {
			uvtest.Must(client.Open(url, requestOptions{}).Await())
			ctx, cancel := context.WithCancel(rt.Context())
			waits := make([]*nodeish.Promise[*nodehttp.ClientRequest], n)
			rt.RunWith(ctx, func() {
				for i := range waits {
					waits[i] = client.Open(url, requestOptions{})
				}
			})
			cancel()
			uvtest.Must(nodeish.AllSettled(rt, waits...).Await())
		})
	})
}

func BenchmarkClosingIdleConnections(b *testing.B) {
	atTwoSizes(b, 300, func(b *testing.B, n int) {
		b.StopTimer()
		withNewClients(b, clientOptions{MaxIdlePerHost: n, IdleTimeout: time.Minute}, func(rt *nodeish.Runtime, client *nodehttp.Client, url string) {
			replies := make([]reply, n)
			for i := range replies {
				replies[i] = client.Get(url)
			}
			uvtest.Must(nodeish.All(rt, replies...).Await())
			b.StartTimer()
			client.Close()
			b.StopTimer()
		})
	})
}

func BenchmarkPipelineBehindAsyncHandlers(b *testing.B) {
	atTwoSizes(b, 5000, func(b *testing.B, n int) {
		s := serve(b, options{}, func(req *request, res *response) {
			req.Socket().Runtime().NextTick(func() { must(res.Send(nil)) })
		})
		requests := strings.Repeat(get("/"), n-1) + last
		for b.Loop() {
			w := dial(b, s.addr)
			go w.send(requests)
			uvtest.Must(io.Copy(io.Discard, w))
			must(w.Close())
		}
	})
}
