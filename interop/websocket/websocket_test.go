// Package websocket_test runs nodeish/websocket against other implementations, in both
// roles, with and without TLS and compression.
package websocket_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/nodeish/websocket"
)

// The other implementation is always the one that echoes. It offers or accepts
// subprotocol, and compression.
const subprotocol = "echo"

var samples = []websocket.Message{
	websocket.Text(""),
	websocket.Text("héllo 😀"),
	websocket.Text(strings.Repeat("€", 42)),
	websocket.Text(strings.Repeat("again 😀 ", 30_000)),
	websocket.Binary([]byte{0, 0xff}),
	websocket.Binary(uvtest.Must(io.ReadAll(io.LimitReader(rand.NewChaCha8([32]byte{}), 70_000)))),
}

// A setting is one way to connect.
type setting struct {
	secure  bool
	options websocket.Options
}

func inEachSetting(t *testing.T, f func(*testing.T, setting)) {
	for i := range 8 {
		s := setting{i&1 != 0, websocket.Options{Subprotocols: []string{"other", subprotocol}, Compress: i&2 != 0, FragmentSize: i / 4 * 100}}
		t.Run(fmt.Sprintf("tls=%t,compress=%t,fragment=%d", s.secure, s.options.Compress, s.options.FragmentSize), func(t *testing.T) { f(t, s) })
	}
}

func (s setting) url(address string) string {
	if s.secure {
		return "wss://" + address
	}
	return "ws://" + address
}

// identity is the certificate for 127.0.0.1 that package httptest serves.
var identity = func() tls.Certificate {
	donor := httptest.NewTLSServer(nil)
	defer donor.Close()
	return donor.TLS.Certificates[0]
}()

func trustingIdentity() *tls.Config {
	roots := x509.NewCertPool()
	roots.AddCert(identity.Leaf)
	return &tls.Config{RootCAs: roots}
}

// converse checks an echoing peer. It ends by asking the peer to close, or by closing itself.
func converse(t *testing.T, s setting, conn *websocket.Conn) {
	defer conn.Close(websocket.CloseInternalError, "the test has failed")
	assert.Equal(t, subprotocol, conn.Subprotocol())
	assert.Equal(t, s.options.Compress, conn.Compressed())
	for range 2 { // the second round would show compression that refers to the first
		for _, m := range samples {
			require.NoError(t, conn.Send(m))
		}
		for i, want := range samples {
			got, err := conn.Receive().Await()
			require.NoError(t, err)
			require.True(t, want.Binary == got.Binary && bytes.Equal(want.Data, got.Data), "sample %d", i)
		}
		_, err := conn.Ping().Await()
		require.NoError(t, err)
	}
	want := websocket.CloseCode(ourCode)
	if s.options.FragmentSize == 0 {
		require.NoError(t, conn.Send(websocket.Text(pleaseClose)))
		want = askedCode
	} else {
		require.NoError(t, conn.Close(want, "done"))
	}
	outcome := uvtest.Must(conn.Wait().Await())
	assert.NoError(t, outcome.Err)
	assert.Equal(t, want, outcome.Code)
	assert.True(t, want != askedCode || outcome.Reason == askedReason, outcome.Reason)
}

// A peer that gets pleaseClose pings if it can, and closes with askedCode and askedReason.
const (
	pleaseClose = "please close"
	askedCode   = 4000
	askedReason = "adiós"
)

// ourCode is the code with which we close.
const ourCode = 4001

// testOurServer runs client, which connects to url and echoes until the connection closes.
func testOurServer(t *testing.T, client func(t *testing.T, url string)) {
	inEachSetting(t, func(t *testing.T, s setting) {
		nodeishtest.Run(t, func(rt *nodeish.Runtime) {
			var options nodehttp.ServerOptions
			if s.secure {
				options.Net.TLS = &tls.Config{Certificates: []tls.Certificate{identity}}
			}
			web := nodehttp.NewServer(rt, options, func(*nodehttp.Request, *nodehttp.Response) { t.Error("the client asked for no upgrade") })
			defer web.Close()
			accepted, resolve, reject := nodeish.NewPromise[*websocket.Conn](rt)
			server := websocket.NewServer(rt, websocket.ServerOptions{Options: s.options})
			server.Mount(web, "/", func(conn *websocket.Conn, _ *nodehttp.Request) { resolve(conn) })
			uvtest.Must(web.Listen("127.0.0.1:0").Await())
			url := s.url(web.Addr().String())
			ended := nodeish.Go(rt, func(context.Context) (nodeish.Void, error) {
				client(t, url)
				return nodeish.Void{}, nil
			}).Finally(func() { reject(io.EOF) })
			conn, err := accepted.Await()
			require.NoError(t, err, "the client ended without connecting")
			converse(t, s, conn)
			uvtest.Must(ended.Await())
		}, nodeishtest.WithRealClock())
	})
}

// testOurClient connects to the echo server that listen starts, whose address it returns.
func testOurClient(t *testing.T, listen func(t *testing.T, secure bool) string) {
	addresses := map[bool]string{false: listen(t, false), true: listen(t, true)}
	inEachSetting(t, func(t *testing.T, s setting) {
		nodeishtest.Run(t, func(rt *nodeish.Runtime) {
			options := websocket.ClientOptions{Options: s.options}
			options.HTTP.Net.TLS = trustingIdentity()
			conn, err := websocket.NewClient(rt, options).Dial(s.url(addresses[s.secure]), nil).Await()
			require.NoError(t, err)
			converse(t, s, conn)
		}, nodeishtest.WithRealClock())
	})
}

// serving makes a listen function of a handler. The test waits for its calls to return.
func serving(handler func(*testing.T, http.ResponseWriter, *http.Request)) func(*testing.T, bool) string {
	return func(t *testing.T, secure bool) string {
		var calls sync.WaitGroup // the server does not wait for a connection that it has given away
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			calls.Add(1)
			defer calls.Done()
			handler(t, w, r)
		}))
		t.Cleanup(calls.Wait)
		t.Cleanup(server.Close)
		if secure {
			server.StartTLS()
		} else {
			server.Start()
		}
		return server.Listener.Addr().String()
	}
}
