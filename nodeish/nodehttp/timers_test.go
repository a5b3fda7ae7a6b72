package nodehttp_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
)

// Both sides keep a connection's timers running from one request to the next.
func TestEachTimerCountsOnlyWhileItApplies(t *testing.T) {
	const short, long = time.Minute, time.Hour
	silence := func(d time.Duration) (o clientOptions) {
		o.IdleTimeout, o.Net.Timeout = 2*long, d
		return o
	}
	for name, c := range map[string]struct {
		keepAlive    time.Duration
		client       clientOptions
		pause, delay time.Duration // between the requests, and of the second's handler
		reused       bool
		err          error
	}{
		"the server's spares a slow handler":  {short, silence(0), 0, long, true, nil},
		"the client's spares a slow handler":  {-1, clientOptions{IdleTimeout: short}, 0, long, true, nil},
		"the client's ends an idle one":       {-1, clientOptions{IdleTimeout: short}, long, 0, false, nil},
		"the socket's spares an idle one":     {-1, silence(short), long, 0, true, nil},
		"the socket's counts again afterward": {-1, silence(short), long, long, true, os.ErrDeadlineExceeded},
	} {
		t.Run(name, func(t *testing.T) {
			nodeishtest.Run(t, func(rt *nodeish.Runtime) {
				var delay time.Duration
				server := nodehttp.NewServer(rt, options{KeepAliveTimeout: c.keepAlive}, func(_ *request, res *response) {
					timer := rt.SetTimeout(delay, func() { must(res.Send(nil)) })
					res.OnAbort(func(error) { timer.Clear() })
				})
				uvtest.Must(server.Listen("127.0.0.1:0").Await())
				client, url := nodehttp.NewClient(rt, c.client), fmt.Sprint("http://", server.Addr())
				defer func() { uvtest.Must(server.Close().Await()) }()
				defer client.Close()
				text(client.Get(url))
				uvtest.Must(rt.Sleep(c.pause).Await())

				delay = c.delay
				req := uvtest.Must(client.Open(url, requestOptions{}).Await())
				must(req.Send(nil))
				_, err := read(req.Response())
				assert.ErrorIs(t, err, c.err)
				assert.Equal(t, c.reused, req.Reused())

				uvtest.Must(rt.Sleep(3 * long).Await())
				assert.Zero(t, server.Connections(), "the timers run again after the response")
			})
		})
	}
}
