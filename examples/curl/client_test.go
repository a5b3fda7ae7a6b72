//go:build unix

package main

import (
	"context"
	"errors"
	"io"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// withClient runs f as an async function. The test fails if anything is left on the
// loop after the client is closed.
func withClient(t *testing.T, f func(rt *nodeish.Runtime, client *Client)) {
	var client *Client
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		var err error
		client, err = NewClient(rt)
		require.NoError(t, err)
		defer client.Close()
		f(rt, client)
	}, nodeishtest.WithRealClock())
	assert.Empty(t, client.polls)
	assert.Empty(t, client.transfers)
}

// onWrite is a writer that calls a function, and drops the bytes.
type onWrite func() error

func (f onWrite) Write(p []byte) (int, error) { return len(p), f() }

func reason(promise *nodeish.Promise[int64]) error {
	_, err := promise.Await()
	return err
}

// No download ends unless it is cancelled, and none is until all have begun.
func TestTwoHundredRunAtOnceAndAContextCancelsItsOwn(t *testing.T) {
	server := newAwkwardServer(t)
	withClient(t, func(rt *nodeish.Runtime, client *Client) {
		const count = 200
		ctx, cancel := context.WithCancelCause(rt.Context())
		cause, begun := errors.New("enough"), 0
		body := onWrite(func() error {
			if begun++; begun == count+1 {
				cancel(cause)
			}
			return nil
		})
		bystander := client.Get(server.url+"/stall", body)
		var downloads []*nodeish.Promise[int64]
		rt.RunWith(ctx, func() {
			for range count {
				downloads = append(downloads, client.Get(server.url+"/stall", body))
			}
		})
		results, err := nodeish.AllSettled(rt, downloads...).Await()
		require.NoError(t, err)
		for _, result := range results {
			assert.Equal(t, cause, result.Err)
			server.awaitHangUp(t)
		}
		rt.RunWith(ctx, func() { assert.Equal(t, cause, reason(client.Get(server.url+"/ok", io.Discard))) })

		assert.NoError(t, reason(client.Get(server.url+"/ok", io.Discard)))
		client.Close()
		assert.Equal(t, ErrClosed, reason(bystander))
	})
}

func TestAWritersCallbacksWaitForLibcurlAndKeepTheContext(t *testing.T) {
	type caller struct{}
	server := newAwkwardServer(t)
	withClient(t, func(rt *nodeish.Runtime, client *Client) {
		var order []string
		note := func(name string) func() {
			return func() { order = append(order, name+" for "+rt.Context().Value(caller{}).(string)) }
		}
		for _, name := range []string{"a", "b"} {
			order = nil
			done, resolve, _ := nodeish.NewPromise[int64](rt)
			rt.RunWith(context.WithValue(rt.Context(), caller{}, name), func() {
				client.Get(server.url+"/ok", onWrite(func() error {
					rt.SetTimeout(0, func() { note("timeout")(); resolve(0) })
					rt.SetImmediate(note("immediate"))
					rt.QueueMicrotask(note("microtask"))
					rt.NextTick(note("tick"))
					note("write")()
					return nil
				}))
			})
			require.NoError(t, reason(done))
			want := "write for ?, tick for ?, microtask for ?, immediate for ?, timeout for ?"
			assert.Equal(t, strings.ReplaceAll(want, "?", name), strings.Join(order, ", "))
		}
	})
}

func TestEachFailureIsNamedAndSparesTheNextDownload(t *testing.T) {
	server, gone := newAwkwardServer(t), httptest.NewServer(nil)
	gone.Close()
	withClient(t, func(_ *nodeish.Runtime, client *Client) {
		for url, cause := range map[string]string{
			server.url + "/absent": "404",
			server.url + "/circle": "redirects",
			server.url + "/cut":    "96 bytes",
			server.url + "/reset":  "reset by peer",
			server.url + "/ok\x00": "NUL",
			gone.URL:               "connect",
			"file:///dev/null":     "Protocol",
		} {
			assert.ErrorContains(t, reason(client.Get(url, io.Discard)), cause)

			var body strings.Builder
			size, err := client.Get(server.url+"/moved", &body).Await()
			assert.NoError(t, err)
			assert.Equal(t, "ok", body.String())
			assert.EqualValues(t, 2, size)
		}
	})
}

func TestAWriterCanEndItsDownload(t *testing.T) {
	server := newAwkwardServer(t)
	withClient(t, func(rt *nodeish.Runtime, client *Client) {
		get := func(body onWrite) error {
			defer server.awaitHangUp(t)
			return reason(client.Get(server.url+"/stall", body))
		}
		full := errors.New("the disk is full")
		assert.Equal(t, full, get(func() error { return full }))
		assert.ErrorAs(t, get(func() error { panic("broken") }), new(*nodeish.PanicError))
		assert.ErrorContains(t, get(func() error { return reason(nodeish.Resolved(rt, int64(0))) }), "Await")

		var nested *nodeish.Promise[int64]
		assert.Equal(t, full, get(func() error {
			nested = client.Get(server.url+"/ok", io.Discard)
			nested.OnSettled(func(int64, error) {})
			return full
		}))
		assert.ErrorContains(t, reason(nested), "within callback")

		assert.Equal(t, ErrClosed, get(func() error { client.Close(); return nil }))
		assert.Equal(t, ErrClosed, reason(client.Get(server.url+"/ok", io.Discard)))
	})
}

func TestARuntimeThatEndsEarlyHangsUp(t *testing.T) {
	server := newAwkwardServer(t)
	err := nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		client, err := NewClient(rt)
		require.NoError(t, err)
		client.Get(server.url+"/stall", onWrite(func() error { rt.Exit(3); return nil }))
	})
	assert.Equal(t, &nodeish.ExitError{Code: 3}, err)
	server.awaitHangUp(t)
}

func TestWithoutADescriptorToWatchTheDownloadFails(t *testing.T) {
	server := newAwkwardServer(t)
	withClient(t, func(_ *nodeish.Runtime, client *Client) {
		// Once the server has answered, the next download needs no new socket.
		require.NoError(t, reason(client.Get(server.url+"/ok", io.Discard)))

		var limit syscall.Rlimit
		require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
		// The standard streams and Go's runtime hold the first four descriptors.
		require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 4, Max: limit.Max}))
		err := reason(client.Get(server.url+"/stall", io.Discard))
		require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit))

		assert.ErrorIs(t, err, uv.EMFILE)
		assert.NoError(t, reason(client.Get(server.url+"/ok", io.Discard)))
	})
}
