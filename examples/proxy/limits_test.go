package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func backendOf(t *testing.T, handler http.HandlerFunc) (addr string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestDropsAClientThatStopsReading(t *testing.T) {
	freed := make(chan struct{})
	addr := backendOf(t, func(w http.ResponseWriter, _ *http.Request) {
		defer close(freed)
		for err := error(nil); err == nil; {
			_, err = w.Write(make([]byte, 64<<10))
		}
	})
	proxy := uvtest.StartServer(t, "-addr", "127.0.0.1:0", "-backend", addr, "-send-timeout", "50ms")
	proxy.DialHTTP(t).RequireDroppedUnread(t, "/")
	<-freed
}

func TestSurvivesACrowdAtItsDescriptorLimit(t *testing.T) {
	args := []string{"-addr", "127.0.0.1:0"}
	for _, status := range []int{http.StatusOK, http.StatusAccepted} {
		args = append(args, "-backend", backendOf(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
	}
	proxy := uvtest.StartCrampedServer(t, args...)
	early := proxy.DialHTTP(t)
	proxy.Crowd(t, func() { assert.Equal(t, http.StatusServiceUnavailable, early.Get(t, "/")) })
	late := proxy.DialHTTP(t)
	statuses := map[int]bool{}
	for i := 0; i < 100 && len(statuses) < 2; i++ {
		statuses[late.GetOnceAvailable(t, "/")] = true
	}
	assert.Equal(t, map[int]bool{http.StatusOK: true, http.StatusAccepted: true}, statuses, "neither backend is resting")
}

// rawBackend calls f on each connection once a head has come, and then closes it.
func rawBackend(t *testing.T, f func(conn net.Conn, firstLine string)) (addr string) {
	listener := uvtest.Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				if line, err := bufio.NewReader(conn).ReadString('\n'); err == nil {
					f(conn, strings.TrimSpace(line))
				}
			}()
		}
	}()
	return listener.Addr().String()
}

func TestAnEarlyRefusalReachesAClientThatStillUploads(t *testing.T) {
	const size = 32 << 20
	upload := fmt.Sprintf("POST / HTTP/1.1\r\nHost: h\r\nContent-Length: %d\r\n\r\n%s", size, make([]byte, size))
	for name, c := range map[string]struct {
		rest  string
		stays bool
	}{
		"closes":         {"Connection: close\r\nContent-Length: 0\r\n\r\n", false},
		"closes, a body": {"Transfer-Encoding: chunked\r\n\r\n2\r\nno\r\n0\r\n\r\n", false},
		"stops reading":  {"Content-Length: 2\r\n\r\nno", true},
	} {
		t.Run(name, func(t *testing.T) {
			if !c.stays {
				uvtest.SkipOnWindows(t, "the reset can overtake the answer")
			}
			addr := rawBackend(t, func(conn net.Conn, _ string) {
				_, _ = io.WriteString(conn, "HTTP/1.1 401 No\r\n"+c.rest) // the client reports a failure
				if c.stays {
					<-t.Context().Done()
				}
			})
			proxy := uvtest.StartServer(t, "-addr", "127.0.0.1:0", "-backend", addr)
			for range 5 {
				assert.Equal(t, http.StatusUnauthorized, proxy.DialHTTP(t).Ask(t, upload))
			}
		})
	}
}

func TestPassesATargetOnUnchanged(t *testing.T) {
	lines := make(chan string, 1)
	addr := rawBackend(t, func(conn net.Conn, line string) {
		lines <- line
		_, _ = io.WriteString(conn, "HTTP/1.0 204 \r\n\r\n") // the client reports a failure
	})
	conn := uvtest.StartServer(t, "-addr", "127.0.0.1:0", "-backend", addr).DialHTTP(t)
	for _, target := range []string{"/a/./b/../%2e%2E/c", "//a\\b", "/100%?'{^}\"", "/你?", "*", "http://h/a#b"} {
		assert.Equal(t, http.StatusNoContent, conn.Get(t, target))
		assert.Equal(t, "GET "+target+" HTTP/1.1", <-lines)
	}
}
