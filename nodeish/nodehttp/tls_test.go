package nodehttp_test

import (
	"bufio"
	"crypto/tls"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

func offering(id identity, protocols ...string) *tls.Config {
	config := id.config.Clone()
	config.NextProtos = protocols
	return config
}

func TestAServerAgreesOnlyOnWhatItSpeaks(t *testing.T) {
	id := newIdentity(t)
	config := offering(id, "h2", "spdy/3", "acme-tls/1")
	choosing := func(chosen *tls.Config) func(*tls.ClientHelloInfo) (*tls.Config, error) {
		return func(*tls.ClientHelloInfo) (*tls.Config, error) { return chosen, nil }
	}
	declining := config.Clone()
	declining.GetConfigForClient = choosing(nil)
	for _, serverConfig := range []*tls.Config{config, {GetConfigForClient: choosing(config)}, declining} {
		var o options
		o.Net.TLS = serverConfig
		s := serve(t, o, routes)
		for want, offered := range map[string][]string{"http/1.1": {"h2", "spdy/3", "http/1.1"}, "": nil, "acme-tls/1": {"acme-tls/1"}} {
			conn := uvtest.Must(tls.Dial("tcp", s.addr, offering(id, offered...)))
			assert.Equal(t, want, conn.ConnectionState().NegotiatedProtocol)
			_, _ = io.WriteString(conn, get("/a")) // the server may have closed
			_, err := http.ReadResponse(bufio.NewReader(conn), nil)
			assert.Equal(t, want != "acme-tls/1", err == nil, "%q: %v", want, err)
			_ = conn.Close()
		}
		_, err := tls.Dial("tcp", s.addr, offering(id, "h2", "spdy/3"))
		assert.ErrorContains(t, err, "no application protocol")
	}
	assert.Equal(t, []string{"h2", "spdy/3", "acme-tls/1"}, config.NextProtos, "the caller's config is left alone")
}

func TestNeitherSideSpeaksHTTP1ToAnotherProtocol(t *testing.T) {
	config := offering(newIdentity(t), "h2", "spdy/3", "http/1.1")
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		server := nodehttp.NewServer(rt, options{}, routes)
		defer server.Close()
		refused, resolve, _ := nodeish.NewPromise[error](rt)
		server.OnClientError(resolve)
		listener := nodenet.NewServer(rt, nodenet.ServerOptions{TLS: config}, server.ServeSocket)
		defer listener.Close()
		uvtest.Must(listener.Listen("127.0.0.1:0").Await())

		socket := uvtest.Must(nodenet.Connect(rt, listener.Addr().String(), nodenet.ConnectOptions{TLS: config}).Await())
		socket.OnError(func(error) {})
		defer socket.Destroy(nil)
		require.ErrorContains(t, uvtest.Must(refused.Await()), `"h2"`)

		client := nodehttp.NewClient(rt, clientOptions{Net: nodenet.ConnectOptions{TLS: config}})
		defer client.Close()
		assert.Equal(t, "200 /a", text(client.Get("https://"+listener.Addr().String()+"/a")))
	})
}
