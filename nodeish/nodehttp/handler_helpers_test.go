package nodehttp_test

import (
	"crypto/tls"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

type writer = http.ResponseWriter

func serveHandler(t testing.TB, o options, h http.HandlerFunc) *site {
	return serveMade(t, func(rt *nodeish.Runtime) *nodehttp.Server { return nodehttp.NewHTTPServer(rt, o, h) })
}

// A host is net/http's server or ours, for tests that both must pass.
type host struct {
	t    *testing.T
	ours bool
}

func onBoth(t *testing.T, test func(t *testing.T, on host)) {
	t.Run("net_http", func(t *testing.T) { test(t, host{t, false}) })
	t.Run("nodehttp", func(t *testing.T) { test(t, host{t, true}) })
}

// start serves h until the test ends, and returns the address. config may be nil.
func (on host) start(config *tls.Config, h http.HandlerFunc) string {
	if on.ours {
		var o options
		o.Net.TLS = config
		s := serveHandler(on.t, o, h)
		s.handlerErrors()
		return s.addr
	}
	server := httptest.NewUnstartedServer(h)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	if server.TLS = config; config != nil {
		server.StartTLS()
	} else {
		server.Start()
	}
	on.t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// ask serves h, and sends text on a new connection.
func (on host) ask(text string, h http.HandlerFunc) *wire {
	return dial(on.t, on.start(nil, h)).send(text)
}

func say(w writer, text string) { _, _ = io.WriteString(w, text) } // the client shows what is missing

func flush(w writer) { w.(http.Flusher).Flush() }

// expect reads exactly len(text) bytes, and reports whether they are text.
func expect(r io.Reader, text string) bool {
	p := make([]byte, len(text))
	uvtest.Must(io.ReadFull(r, p))
	return string(p) == text
}

// closed reports whether the connection ends with no more to read.
func (w *wire) closed() bool {
	_, err := w.reader.ReadByte()
	timeout, ok := err.(interface{ Timeout() bool })
	return err != nil && (!ok || !timeout.Timeout())
}
