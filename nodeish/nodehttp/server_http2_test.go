package nodehttp_test

import (
	"bytes"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/http2"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

func secured(id identity) (o options) {
	o.Net.TLS = id.config
	return o
}

// clientOf returns a client that speaks only that major version of HTTP.
func clientOf(t *testing.T, id identity, major int) *http.Client {
	transport := &http.Transport{TLSClientConfig: offering(id), Protocols: new(http.Protocols)}
	transport.Protocols.SetHTTP1(major == 1)
	transport.Protocols.SetHTTP2(major == 2)
	t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: transport}
}

func bodyOf(res *http.Response, err error) string {
	must(err)
	defer res.Body.Close()
	return string(uvtest.Must(io.ReadAll(res.Body)))
}

func tellProtocol(w writer, r *http.Request) {
	fmt.Fprintln(w, r.Proto, r.TLS.NegotiatedProtocol, r.Context().Value(http.LocalAddrContextKey))
}

func TestOnePortServesBothVersions(t *testing.T) {
	id := newIdentity(t)
	s := serveHandler(t, secured(id), func(w writer, r *http.Request) {
		if r.Method == http.MethodGet {
			tellProtocol(w, r)
		} else {
			uvtest.Must(io.Copy(w, r.Body))
		}
	})
	url, sent := "https://"+s.addr, noise(3<<20)
	for major, want := range map[int]string{1: "HTTP/1.1 ", 2: "HTTP/2.0 h2"} {
		client := clientOf(t, id, major)
		assert.Equal(t, fmt.Sprintln(want, s.addr), bodyOf(client.Get(url)))
		assert.True(t, string(sent) == bodyOf(client.Post(url, "", bytes.NewReader(sent))))
	}
	t.Run("curl", func(t *testing.T) {
		for flag, want := range map[string]string{"--http1.1": "HTTP/1.1 http/1.1", "--http2": "HTTP/2.0 h2"} {
			got := uvtest.Must(nodetrace.Tool(t, "curl", "-sS", "--noproxy", "*", "--cacert", id.file, flag, url).Output())
			assert.Equal(t, fmt.Sprintln(want, s.addr), string(got))
		}
	})
}

func TestHTTP2BesideANativeHandler(t *testing.T) {
	id := newIdentity(t)
	o := options{HTTP2: http.HandlerFunc(tellProtocol)}
	o.Net.TLS = &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return id.config, nil }}
	url := "https://" + serve(t, o, routes).addr + "/a"
	assert.Equal(t, "/a", bodyOf(clientOf(t, id, 1).Get(url)))
	assert.Contains(t, bodyOf(clientOf(t, id, 2).Get(url)), "HTTP/2.0")
}

func TestChromiumSpeaksHTTP2(t *testing.T) {
	if !uvtest.Full() {
		t.Skip("it needs ./build.sh test --full")
	}
	id := newIdentity(t)
	s := serveHandler(t, secured(id), func(w writer, r *http.Request) {
		if r.URL.Path == "/" {
			say(w, `<!DOCTYPE html><body><script src="/script"></script>`)
			return
		}
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprintf(w, `document.body.append(%q, " ", performance.getEntriesByType("navigation")[0].nextHopProtocol)`, r.Proto)
	})
	key := sha256.Sum256(id.config.Certificates[0].Leaf.RawSubjectPublicKeyInfo)
	args := []string{
		"--headless", "--dump-dom", "--user-data-dir=" + uvtest.TempDir(t), "--no-first-run", "--disable-gpu", "--disable-quic",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--ignore-certificate-errors-spki-list=" + base64.StdEncoding.EncodeToString(key[:]),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	page, err := nodetrace.Tool(t, "chromium", append(args, "https://"+s.addr)...).Output()
	require.NoError(t, err)
	assert.Contains(t, string(page), "HTTP/2.0 h2")
}

// busyOnBoth starts a request in each version, and returns once their handlers wait for goOn.
func busyOnBoth(t *testing.T, id identity, goOn <-chan struct{}) (*run, []*http.Response) {
	r := startRun(t, secured(id), func(w writer, r *http.Request) {
		flush(w)
		select {
		case <-goOn:
			say(w, r.Proto)
		case <-r.Context().Done():
		}
	})
	return r, []*http.Response{
		uvtest.Must(clientOf(t, id, 1).Get("https://" + r.addr)), uvtest.Must(clientOf(t, id, 2).Get("https://" + r.addr)),
	}
}

// idleHTTP2 returns a connection that has finished its preface, and makes no request.
func idleHTTP2(t *testing.T, id identity, addr string) (*tls.Conn, *http2.Framer) {
	config := offering(id, "h2")
	config.ServerName = "example.com"
	conn := tls.Client(dial(t, addr).TCPConn, config)
	uvtest.Must(io.WriteString(conn, http2.ClientPreface))
	framer := http2.NewFramer(conn, conn)
	must(framer.WriteSettings())
	must(framer.WritePing(false, [8]byte{}))
	require.NoError(t, awaitFrame(framer, http2.FramePing))
	return conn, framer
}

func awaitFrame(framer *http2.Framer, kind http2.FrameType) error {
	for {
		if frame, err := framer.ReadFrame(); err != nil || frame.Header().Type == kind {
			return err
		}
	}
}

func TestCloseLetsBothVersionsFinish(t *testing.T) {
	t.Parallel()
	id, goOn := newIdentity(t), make(chan struct{})
	r, responses := busyOnBoth(t, id, goOn)
	idle, framer := idleHTTP2(t, id, r.addr)
	closed := make(chan struct{})
	r.do(func() { r.server.Close().OnSettled(func(nodeish.Void, error) { close(closed) }) })
	assert.NoError(t, awaitFrame(framer, http2.FrameGoAway))
	must(idle.Close())
	select {
	case <-closed:
		t.Error("Close has not waited")
	default:
	}
	close(goOn)
	for _, res := range responses {
		assert.Equal(t, res.Proto, bodyOf(res, nil))
	}
	<-closed
	assert.NoError(t, <-r.ended)
	r.awaitNoGoroutineIn("#")
}

func TestClosingConnectionsCoversHTTP2(t *testing.T) {
	id := newIdentity(t)
	for name, end := range map[string]func(*nodehttp.Server, *run){
		"all":     func(s *nodehttp.Server, _ *run) { s.Close(); s.CloseAllConnections() },
		"runtime": func(_ *nodehttp.Server, r *run) { r.rt.Exit(0) },
	} {
		t.Run(name, func(t *testing.T) {
			r, responses := busyOnBoth(t, id, nil)
			_, framer := idleHTTP2(t, id, r.addr)
			r.do(func() { r.server.CloseIdleConnections() })
			assert.ErrorIs(t, awaitFrame(framer, http2.FrameGoAway), io.EOF)
			r.do(func() { assert.GreaterOrEqual(t, r.server.Connections(), len(responses)) })

			must(r.rt.Post(func() { end(r.server, r) }))
			for _, res := range responses {
				_, err := io.ReadAll(res.Body)
				assert.Error(t, err, res.Proto)
			}
			assert.NoError(t, <-r.ended)
			r.awaitNoGoroutineIn("#")
		})
	}
}
