package main

import (
	"errors"
	"net/http"
	"regexp"
	"testing"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// must awaits p, and fails the test if it is rejected.
func must[T any](t *testing.T, p *nodeish.Promise[T]) T {
	t.Helper()
	value, err := p.Await()
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// withPost runs test with a server, and with a POST to it whose body has not been sent.
func withPost(t *testing.T, test func(*nodeish.Runtime, *nodehttp.Server, *nodehttp.ClientRequest)) {
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		server := newServer(rt)
		defer server.Close()
		must(t, server.Listen("127.0.0.1:0"))

		client := nodehttp.NewClient(rt, nodehttp.ClientOptions{})
		defer client.Close()
		post := must(t, client.Open("http://"+server.Addr().String(), nodehttp.RequestOptions{Method: "POST"}))
		test(rt, server, post)
	})
}

func TestHashesAPassword(t *testing.T) {
	withPost(t, func(_ *nodeish.Runtime, _ *nodehttp.Server, post *nodehttp.ClientRequest) {
		if err := post.SendString("secret"); err != nil {
			t.Fatal(err)
		}
		body := must(t, stream.ReadAll(must(t, post.Response()).Body(), 1024))
		if !regexp.MustCompile(`^\w+:[0-9a-f]{64}\n$`).Match(body) {
			t.Errorf("got %q, want salt:hash", body)
		}
	})
}

func TestASlowUploadTimesOut(t *testing.T) {
	withPost(t, func(rt *nodeish.Runtime, _ *nodehttp.Server, post *nodehttp.ClientRequest) {
		start := rt.Now()
		post.FlushHeaders() // The body never follows.
		status := must(t, post.Response()).Status
		if took := rt.Now().Sub(start); status != http.StatusRequestTimeout || took != uploadTimeout {
			t.Errorf("got %d after %v, want 408 after %v", status, took, uploadTimeout)
		}
	})
}

func TestShutdownCutsOffASlowUpload(t *testing.T) {
	withPost(t, func(rt *nodeish.Runtime, server *nodehttp.Server, post *nodehttp.ClientRequest) {
		post.FlushHeaders()
		must(t, rt.Sleep(uploadTimeout/10))

		start := rt.Now()
		must(t, shutDown(rt, server))
		if took := rt.Now().Sub(start); took != gracePeriod {
			t.Errorf("the shutdown took %v, want %v", took, gracePeriod)
		}
		if _, err := post.Response().Await(); !errors.Is(err, nodehttp.ErrAborted) {
			t.Errorf("the client got %v, want %v", err, nodehttp.ErrAborted)
		}
	})
}
