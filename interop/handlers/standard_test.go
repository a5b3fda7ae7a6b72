package handlers

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptrace"
	"net/http/httputil"
	_ "net/http/pprof"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestFileServer(t *testing.T) {
	dir, content := uvtest.TempDir(t), strings.Repeat("0123456789", 300_000)
	require.NoError(t, os.Mkdir(filepath.Join(dir, "sub"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "sub", "a b"), []byte(content), 0o600))
	onBoth(t, func(t *testing.T, serve serveFunc) {
		root := serve(http.FileServer(http.Dir(dir)))
		file := root + "/sub/a%20b"
		res, body := get(file)
		assert.True(t, body == content)
		assert.Equal(t, "text/plain; charset=utf-8", res.Header.Get("Content-Type"))
		res, _ = get(file, "If-Modified-Since", res.Header.Get("Last-Modified"))
		assert.Equal(t, http.StatusNotModified, res.StatusCode)
		res, _ = fetch(http.MethodHead, file, nil)
		assert.EqualValues(t, len(content), res.ContentLength)
		res, body = get(file, "Range", "bytes=12-14")
		assert.Equal(t, "206 234", fmt.Sprint(res.StatusCode, " ", body))
		_, body = get(file, "Range", "bytes=1-2,-3")
		assert.Regexp(t, `(?s)\r\n12\r\n.*\r\n789\r\n`, body)
		_, body = get(root + "/sub") // by way of a redirect
		assert.Contains(t, body, `<a href="a%20b">`)
		res, _ = get(root + "/missing")
		assert.Equal(t, http.StatusNotFound, res.StatusCode)
	})
}

func TestPprof(t *testing.T) {
	onBoth(t, func(t *testing.T, serve serveFunc) {
		root := serve(http.DefaultServeMux) + "/debug/pprof/"
		for target, want := range map[string]string{
			"": "goroutine", "goroutine?debug=1": "pprof.writeGoroutine", "heap": "\x1f\x8b", "trace?seconds=0.01": " trace",
		} {
			res, body := get(root + target)
			assert.Equal(t, http.StatusOK, res.StatusCode, target)
			assert.True(t, strings.Contains(body, want), target)
		}
	})
}

// events sends each line that it is given as a server-sent event, until the client leaves.
func events(lines <-chan string, left chan<- struct{}) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		defer close(left)
		w.Header().Set("Content-Type", "text/event-stream")
		for {
			w.(http.Flusher).Flush()
			select {
			case line := <-lines:
				fmt.Fprintf(w, "data: %s\n\n", line)
			case <-r.Context().Done():
				return
			}
		}
	}
}

// checkEvents gets each event before the next exists, and then leaves.
func checkEvents(t *testing.T, url string, lines chan<- string, left <-chan struct{}) {
	res := uvtest.Must(http.Get(url))
	reader := textproto.NewReader(bufio.NewReader(res.Body))
	for _, line := range []string{"one", "two"} {
		lines <- line
		assert.Equal(t, line, uvtest.Must(reader.ReadMIMEHeader()).Get("data"))
	}
	require.NoError(t, res.Body.Close())
	<-left
}

func TestServerSentEvents(t *testing.T) {
	onBoth(t, func(t *testing.T, serve serveFunc) {
		lines, left := make(chan string), make(chan struct{})
		checkEvents(t, serve(events(lines, left)), lines, left)
	})
}

func TestReverseProxy(t *testing.T) {
	onBoth(t, func(t *testing.T, serve serveFunc) {
		lines, left := make(chan string), make(chan struct{})
		backend := http.NewServeMux()
		backend.Handle("/events", events(lines, left))
		backend.HandleFunc("/socket", echoMessages)
		backend.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) {
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		})
		backend.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
			body := uvtest.Must(io.ReadAll(r.Body))
			w.WriteHeader(http.StatusEarlyHints)
			w.Header().Set("Trailer", "Client")
			uvtest.Must(w.Write(body))
			w.Header().Set("Client", r.Header.Get("X-Forwarded-For"))
		})
		proxy := httputil.NewSingleHostReverseProxy(uvtest.Must(url.Parse(serve(backend))))
		proxy.ErrorLog = log.New(io.Discard, "", 0)
		root := serve(proxy)

		sent, interim := strings.Repeat("body", 500_000), []int(nil)
		ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{
			Got1xxResponse: func(status int, _ textproto.MIMEHeader) error { interim = append(interim, status); return nil },
		})
		res := uvtest.Must(http.DefaultClient.Do(uvtest.Must(http.NewRequestWithContext(ctx, http.MethodPost, root+"/echo", strings.NewReader(sent)))))
		assert.True(t, sent == string(uvtest.Must(io.ReadAll(res.Body))))
		assert.Equal(t, "127.0.0.1", res.Trailer.Get("Client"))
		assert.Equal(t, []int{http.StatusEarlyHints}, interim)

		checkEvents(t, root+"/events", lines, left)
		checkEcho(t, root+"/socket")
		res, err := http.Get(root + "/broken")
		if err == nil {
			_, err = io.ReadAll(res.Body)
		}
		assert.Error(t, err, "the proxy aborts a response that its backend has broken")
	})
}
