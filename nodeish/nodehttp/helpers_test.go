package nodehttp_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

type (
	request  = nodehttp.Request
	response = nodehttp.Response
	options  = nodehttp.ServerOptions
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func noise(size int64) []byte {
	return uvtest.Must(io.ReadAll(io.LimitReader(rand.NewChaCha8([32]byte{}), size)))
}

// routes is the handler of most tests, and the twin of testdata/server.js.
func routes(req *request, res *response) {
	switch req.Target {
	case "/echo":
		stream.Pipe(res.Body(), req.Body()).OnSettled(func(nodeish.Void, error) {})
	case "/collect":
		stream.ReadAll(req.Body(), 1<<20).OnSettled(func(body []byte, err error) {
			if err == nil {
				must(res.SendString(fmt.Sprintf("%s|%s", body, req.Trailer().Get("sum"))))
			}
		})
	case "/chunks":
		must(res.AddTrailer("Sum", "2"))
		res.Body().WriteString("one")
		res.Body().WriteString("two")
		res.Body().End()
	case "/later":
		req.Socket().Runtime().SetTimeout(5*time.Millisecond, func() { _ = res.SendString("later") })
	case "/204":
		must(res.SetStatus(http.StatusNoContent))
		must(res.SendString("dropped"))
	case "/close":
		must(res.SetHeader("Connection", "close"))
		must(res.SendString("bye"))
	case "/hints":
		must(res.WriteInformation(http.StatusEarlyHints, nodehttp.Header{{Name: "Link", Value: "</a>; rel=preload"}}))
		must(res.SendString("hinted"))
	case "/empty":
		res.Body().End()
	default:
		must(res.SendString(req.Target))
	}
}

// A site is a server on a loop of its own, for tests that block.
type site struct {
	t      testing.TB
	rt     *nodeish.Runtime
	server *nodehttp.Server
	addr   string
}

func serve(t testing.TB, o options, handler nodehttp.Handler) *site {
	return serveMade(t, func(rt *nodeish.Runtime) *nodehttp.Server { return nodehttp.NewServer(rt, o, handler) })
}

func serveMade(t testing.TB, newServer func(*nodeish.Runtime) *nodehttp.Server) *site {
	s := &site{t: t}
	ready, ended := make(chan func()), make(chan error, 1)
	go func() {
		ended <- nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
			rt.OnExit(func(int) { assert.Empty(t, uvtest.Resources(rt.Loop()), "left open") })
			s.rt, s.server = rt, newServer(rt)
			s.server.Listen("127.0.0.1:0")
			s.addr = s.server.Addr().String()
			ready <- rt.Hold()
		})
	}()
	release := <-ready
	t.Cleanup(func() {
		s.do(func() {
			s.server.Close()
			s.server.CloseAllConnections()
		})
		release()
		assert.NoError(t, <-ended)
	})
	return s
}

// do runs f on the loop as an async function.
func (s *site) do(f func()) {
	_, err := nodeish.Call(context.Background(), s.rt, func() (_ nodeish.Void, _ error) {
		f()
		return
	})
	assert.NoError(s.t, err)
}

func (s *site) handlerErrors() <-chan error {
	errs := make(chan error, 10)
	s.do(func() { s.server.OnHandlerError(func(_ *request, err error) { errs <- err }) })
	return errs
}

// A wire is a client that sends exactly what it is told.
type wire struct {
	*net.TCPConn
	t      testing.TB
	reader *bufio.Reader
}

func dial(t testing.TB, addr string) *wire {
	conn := uvtest.Must(net.Dial("tcp", addr)).(*net.TCPConn)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	return &wire{conn, t, bufio.NewReader(conn)}
}

func (s *site) send(text string) *wire { return dial(s.t, s.addr).send(text) }

func (w *wire) send(text string) *wire {
	uvtest.Must(io.WriteString(w, text))
	return w
}

func (w *wire) head() *http.Response { return uvtest.Must(http.ReadResponse(w.reader, nil)) }

// next returns the status and the body of one response.
func (w *wire) next() string {
	res := w.head()
	return fmt.Sprint(res.StatusCode, " ", string(uvtest.Must(io.ReadAll(res.Body))))
}

var dateField = regexp.MustCompile(`Date: \w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT`)

// rest returns all that comes until the server closes.
func (w *wire) rest() string {
	defer w.Close()
	return dateField.ReplaceAllString(string(uvtest.Must(io.ReadAll(w.reader))), "Date: *")
}

func head(method, target string, fields ...string) string {
	text := method + " " + target + " HTTP/1.1\r\nHost: h\r\n"
	for _, f := range fields {
		text += f + "\r\n"
	}
	return text + "\r\n"
}

func get(target string, fields ...string) string { return head("GET", target, fields...) }

const (
	closing = "Connection: close"
	chunked = "Transfer-Encoding: chunked"
)
