package handlers

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

// A serveFunc serves a handler until the test ends, and returns its URL.
type serveFunc func(http.Handler) string

func onBoth(t *testing.T, test func(t *testing.T, serve serveFunc)) {
	for name, serve := range map[string]func(*testing.T, http.Handler) string{"net_http": serveTheirs, "nodehttp": serveOurs} {
		t.Run(name, func(t *testing.T) {
			test(t, func(h http.Handler) string { return serve(t, h) })
			http.DefaultClient.CloseIdleConnections()
		})
	}
}

func serveTheirs(t *testing.T, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

func serveOurs(t *testing.T, h http.Handler) string {
	url, ended := make(chan string), make(chan error)
	go func() {
		ended <- nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
			rt.OnExit(func(int) { assert.Empty(t, uvtest.Resources(rt.Loop()), "left open") })
			server := nodehttp.NewHTTPServer(rt, nodehttp.ServerOptions{}, h)
			server.Listen("127.0.0.1:0")
			rt.OnContextDone(t.Context(), func() {
				server.Close()
				server.CloseIdleConnections()
			})
			url <- "http://" + server.Addr().String()
		})
	}()
	t.Cleanup(func() { assert.NoError(t, <-ended) })
	return <-url
}

// fetch makes a request, whose fields are given as names and values in turn, and reads all of its response.
func fetch(method, url string, body io.Reader, fields ...string) (*http.Response, string) {
	req := uvtest.Must(http.NewRequest(method, url, body))
	for i := 0; i < len(fields); i += 2 {
		req.Header.Set(fields[i], fields[i+1])
	}
	res := uvtest.Must(http.DefaultClient.Do(req))
	defer res.Body.Close()
	return res, string(uvtest.Must(io.ReadAll(res.Body)))
}

func get(url string, fields ...string) (*http.Response, string) {
	return fetch(http.MethodGet, url, nil, fields...)
}
