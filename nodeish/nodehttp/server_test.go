package nodehttp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// held passes each response to the test, which ends it through site.do.
func held(t *testing.T, o options) (*site, <-chan *response) {
	responses := make(chan *response, 10)
	return serve(t, o, func(req *request, res *response) {
		if req.Target == "/hold" {
			responses <- res
		} else {
			routes(req, res)
		}
	}), responses
}

func TestRequestOutlivesTheReadBuffer(t *testing.T) {
	requests := make(chan *request, 2)
	s := serve(t, options{}, func(req *request, res *response) {
		requests <- req
		must(res.Send(nil))
	})
	w := s.send(head("M-SEARCH", "/%zz?q=你", "cookie: a=1;b", "X: 1", "x:\t2 "))
	w.next()
	w.send(get(strings.Repeat("/other", 20))).next()
	req := <-requests
	s.do(func() {
		assert.Equal(t, "M-SEARCH /%zz?q=你 HTTP/1.1", req.Method+" "+req.Target+" "+req.Proto)
		assert.Equal(t, "[{Host h} {cookie a=1;b} {X 1} {x 2}]", fmt.Sprint(req.Header()))
		assert.Equal(t, []string{"1", "2"}, req.Header().Values("X"))
		assert.Equal(t, w.LocalAddr().String(), req.Socket().RemoteAddr().String())
		assert.Empty(t, uvtest.Must(stream.ReadAll(req.Body(), 0).Await()))
	})
}

func TestHeadCannotBeInjected(t *testing.T) {
	s, responses := held(t, options{})
	w := s.send(get("/hold", closing))
	res := <-responses
	assert.Panics(t, func() { _ = res.SetHeader("A", "b") }, "on another goroutine")
	s.do(func() {
		must(res.SetHeader("content-length", "9"))
		for i, err := range []error{
			res.SetHeader("X", "a\r\nY: b"), res.AddHeader("X", "a\nb"), res.SetHeader("X\r", "a"), res.SetHeader("", "a"),
			res.SetHeader("X: y", "a"), res.AddTrailer("X", "\r"), res.AddTrailer("Content-Length", "1"), res.SetReason("a\r\nb"),
			res.SetStatus(101), res.SetStatus(1000), res.WriteInformation(200, nil),
			res.WriteHead(404, nodehttp.Header{{Name: "Fine", Value: "1"}, {Name: "X", Value: "\n"}}),
			res.WriteInformation(103, nodehttp.Header{{Name: "X", Value: "\n"}}),
			res.SetHeader("Content-Length", "-1"), res.AddHeader("Content-Length", "9"), res.SetHeader("Transfer-Encoding", "chunked"),
		} {
			assert.ErrorIs(t, err, nodehttp.ErrInvalidHead, i)
		}
		must(res.WriteHead(299, nodehttp.Header{{Name: "Content-Length", Value: "2"}, {Name: "Date", Value: "today"}}))
		must(res.SetReason("Fine"))
		res.FlushHeaders()
		assert.ErrorIs(t, res.SetHeader("Late", "1"), nodehttp.ErrHeadersSent)
		assert.ErrorIs(t, res.RemoveHeader("Date"), nodehttp.ErrHeadersSent)
		must(res.SendString("ok"))
		assert.ErrorIs(t, res.SendString("again"), stream.ErrWriteAfterEnd)
		assert.NoError(t, nodetrace.Reason(stream.Finished(res.Body())))
	})
	assert.Equal(t, "HTTP/1.1 299 Fine\r\nContent-Length: 2\r\nDate: today\r\n"+closing+"\r\n\r\nok", w.rest())
}

func TestFailingHandler(t *testing.T) {
	boom := errors.New("boom")
	fail := func(req *request, res *response) error {
		must(res.SetHeader("Content-Length", "7"))
		switch req.Target {
		case "/fine":
			return res.SendString("content")
		case "/begun":
			res.Body().WriteString("part")
		case "/long":
			return res.SendString("far too long")
		case "/short":
			return res.SendString("short")
		}
		req.Socket().Runtime().SetImmediate(func() { res.Body().WriteString("dropped") })
		panic(boom)
	}
	for name, handler := range map[string]nodehttp.Handler{
		"plain": func(req *request, res *response) { _ = fail(req, res) },
		"async": nodehttp.Async(func(req *request, res *response) error {
			uvtest.Must(req.Socket().Runtime().Sleep(0).Await())
			return fail(req, res)
		}),
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, options{}, handler)
			errs := s.handlerErrors()
			w := s.send(get("/") + get("/fine") + get("/begun"))
			assert.Equal(t, "500 ", w.next())
			assert.Equal(t, "200 content", w.next())
			_, err := io.ReadAll(w.head().Body)
			assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
			for range 2 {
				assert.ErrorContains(t, <-errs, "server_test.go", "the stack")
			}
			for _, target := range []string{"/long", "/short"} {
				assert.Empty(t, s.send(get(target)).rest())
				assert.ErrorIs(t, <-errs, nodehttp.ErrContentLength)
			}
			assert.Equal(t, "200 content", s.send(get("/fine")).next())
			assert.Empty(t, errs)
		})
	}
}

func TestBrokenStreamToAnOldClientIsNoCleanEnd(t *testing.T) {
	uvtest.SkipOnWine(t, "under Wine package net reads this reset as an orderly close")
	s, responses := held(t, options{})
	w := s.send("GET /hold HTTP/1.0\r\n\r\n")
	res := <-responses
	s.do(func() { res.Body().WriteString("part") })
	body := w.head().Body
	s.do(func() { res.Body().Destroy(nil) })
	_, err := io.ReadAll(body)
	assert.Error(t, err)
}

func TestTimeouts(t *testing.T) {
	const short = 30 * time.Millisecond
	timedOut := refusal("408 Request Timeout")
	for name, c := range map[string]struct {
		options    options
		sent, want string
	}{
		"silent":        {options{HeadersTimeout: short}, "", timedOut},
		"slow head":     {options{HeadersTimeout: -1, RequestTimeout: short}, "GET /a HTTP/1.1\r\n", timedOut},
		"slow body":     {options{RequestTimeout: short}, upload("5\r\nab"), timedOut},
		"idle":          {options{KeepAliveTimeout: short}, get("/a"), answer("200 OK", "Connection: keep-alive\r\nContent-Length: 2", "/a")},
		"silent socket": {options{Net: nodenet.ServerOptions{SocketOptions: nodenet.SocketOptions{Timeout: short}}}, "", ""},
		"most requests": {options{MaxRequestsPerConnection: 2}, get("/a") + get("/z") + get("/b"), keptOK("2", "/a") + lastOK},
	} {
		assert.Equal(t, c.want, serve(t, c.options, routes).send(c.sent).rest(), name)
	}
}

func TestDrippingDoesNotPutTheTimeoutOff(t *testing.T) {
	s := serve(t, options{HeadersTimeout: 50 * time.Millisecond, MaxHeaderBytes: 1 << 20}, routes)
	errs := make(chan error, 1)
	s.do(func() { s.server.OnClientError(func(err error) { errs <- err }) })
	w := s.send("GET /")
	for drip := time.Tick(time.Millisecond); len(errs) == 0; <-drip {
		w.send("x")
	}
	assert.ErrorIs(t, <-errs, os.ErrDeadlineExceeded)
	assert.Equal(t, refusal("408 Request Timeout"), w.rest())
}

func TestSlowHandlerAndSlowReaderAreNotIdle(t *testing.T) {
	s, responses := held(t, options{KeepAliveTimeout: time.Millisecond})
	w := s.send(get("/a") + get("/hold"))
	res, body := <-responses, noise(16<<20)
	s.do(func() {
		uvtest.Must(s.rt.Sleep(10 * time.Millisecond).Await())
		must(res.Send(body))
		uvtest.Must(s.rt.Sleep(10 * time.Millisecond).Await())
	})
	w.next()
	assert.True(t, bytes.Equal(body, uvtest.Must(io.ReadAll(w.head().Body))))
	assert.Empty(t, w.rest())
}

func TestCheckContinue(t *testing.T) {
	s := serve(t, options{}, routes)
	s.do(func() {
		s.server.OnCheckExpectation(routes)
		s.server.OnCheckContinue(func(req *request, res *response) {
			if req.ContentLength() > 2 {
				must(res.SetStatus(http.StatusRequestEntityTooLarge))
				must(res.Send(nil))
				return
			}
			must(res.WriteContinue())
			routes(req, res)
		})
	})
	w := s.send(head("PUT", "/collect", "Expect: 100-continue", "Content-Length: 2"))
	assert.Equal(t, "100 ", w.next())
	assert.Equal(t, "200 ab|", w.send("ab").next())
	assert.Equal(t, "200 /a", w.send(get("/a", "Expect: x")).next())
	refused := w.send(head("PUT", "/collect", "Expect: 100-continue", "Content-Length: 3")).rest()
	assert.Equal(t, answer("413 Request Entity Too Large", closing+"\r\nContent-Length: 0", ""), refused)
}

func tunnel(greeting string) func(*request, *nodenet.Socket) {
	return func(_ *request, socket *nodenet.Socket) {
		socket.WriteString(greeting)
		stream.Pipe(socket, socket).OnSettled(func(nodeish.Void, error) {})
	}
}

const switching = "HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: echo\r\n\r\n"

func TestUpgradeAndConnect(t *testing.T) {
	s := serve(t, options{}, routes)
	s.do(func() {
		s.server.OnUpgrade(tunnel(switching))
		s.server.OnConnect(tunnel("tunnel"))
	})
	upgrade := get("/", "Connection: keep-alive, Upgrade", "Upgrade: echo")
	for sent, want := range map[string]string{upgrade: switching, get("/later") + upgrade: switching, head("CONNECT", "localhost:1"): "tunnel"} {
		w := s.send(sent + "early")
		if strings.HasPrefix(sent, "GET /later") {
			assert.Equal(t, "200 later", w.next())
		}
		uvtest.Must(w.reader.Peek(len(want)))
		must(w.send(last).CloseWrite())
		assert.Equal(t, want+"early"+last, w.rest())
	}
}

func TestClientThatLeaves(t *testing.T) {
	for name, leave := range map[string]func(*wire) error{
		"end":   (*wire).CloseWrite,
		"reset": func(w *wire) error { return errors.Join(w.SetLinger(0), w.Close()) },
	} {
		results := make(chan error, 3)
		s := serve(t, options{}, nodehttp.Async(func(req *request, res *response) error {
			res.FlushHeaders()
			results <- nodetrace.Reason(stream.ReadAll(req.Body(), 100))
			results <- nodetrace.Reason(stream.Finished(res.Body()))
			results <- res.Send(nil)
			return res.Body().Err()
		}))
		errs := s.handlerErrors()
		w := s.send(upload("5\r\nab"))
		w.head()
		must(leave(w))
		for range 3 {
			assert.ErrorIs(t, <-results, nodehttp.ErrAborted, name)
		}
		s.do(func() {})
		assert.Empty(t, errs, name)
	}
}

func TestHalfClose(t *testing.T) {
	s, responses := held(t, options{})
	w := s.send(get("/hold"))
	must(w.CloseWrite())
	assert.Empty(t, w.rest())
	s.do(func() { assert.ErrorIs(t, (<-responses).Send(nil), nodehttp.ErrAborted) })

	var o options
	o.Net.AllowHalfOpen = true
	w = serve(t, o, routes).send(get("/later") + get("/later"))
	must(w.CloseWrite())
	assert.Equal(t, strings.Repeat(keptOK("5", "later"), 2), w.rest())
}

func TestBodyLeftUnfinished(t *testing.T) {
	s := serve(t, options{}, nodehttp.Async(func(req *request, res *response) error {
		var text string
		if req.Target == "/json" {
			must(json.NewDecoder(stream.AwaitReader(req.Body())).Decode(&text))
		} else if _, err := stream.ReadAll(req.Body(), 10).Await(); errors.Is(err, stream.ErrTooLarge) {
			must(res.SetStatus(http.StatusRequestEntityTooLarge))
		}
		return res.SendString(text)
	}))
	body := `"hi"` + strings.Repeat(" ", 1<<20)
	length := fmt.Sprint("Content-Length: ", len(body))
	w := s.send(head("POST", "/json", length) + body + head("POST", "/limited", length) + body)
	assert.Equal(t, "200 hi", w.next())
	assert.Equal(t, answer("413 Request Entity Too Large", closing+"\r\nContent-Length: 0", ""), w.rest())
}

func TestBodyReadAfterTheLastResponse(t *testing.T) {
	bodies := make(chan []byte, 1)
	s := serve(t, options{}, nodehttp.Async(func(req *request, res *response) error {
		must(res.Send(nil))
		bodies <- uvtest.Must(stream.ReadAll(req.Body(), 10).Await())
		return nil
	}))
	w := s.send(head("POST", "/", "Content-Length: 2", closing))
	assert.Equal(t, "200 ", w.next())
	w.send("ab")
	assert.Equal(t, "ab", string(<-bodies))
}

// flood repeats text until the peer stops taking it, and returns how much it took.
func flood(w *wire, text string) (sent int) {
	const most = 256 << 20
	block := []byte(strings.Repeat(text, 1+64<<10/len(text)))
	for sent < most {
		must(w.SetWriteDeadline(time.Now().Add(100 * time.Millisecond)))
		n, err := w.Write(block)
		if sent += n; err != nil {
			break
		}
	}
	return sent
}

func TestClientThatNeverReadsIsPushedBack(t *testing.T) {
	s, _ := held(t, options{})
	endless := "Content-Length: 9999999999"
	for first, repeated := range map[string]string{
		head("PUT", "/echo", endless): "x",
		head("PUT", "/hold", endless): "x",
		get("/hold"):                  get("/a"),
		"":                            get("/" + strings.Repeat("x", 4000)),
	} {
		assert.Less(t, flood(s.send(first), repeated), 64<<20, "%q", first)
	}
}

func TestLongPipeline(t *testing.T) {
	const count = 5000
	s := serve(t, options{}, nodehttp.Async(func(req *request, res *response) error {
		uvtest.Must(nodeish.Resolved(req.Socket().Runtime(), 0).Await())
		return res.SendString(req.Target)
	}))
	var requests strings.Builder
	for i := range count {
		requests.WriteString(get(fmt.Sprint("/", i)))
	}
	w := dial(t, s.addr)
	go w.send(requests.String())
	for i := range count {
		require.Equal(t, fmt.Sprint("200 /", i), w.next())
	}
}

func TestGracefulClose(t *testing.T) {
	s, responses := held(t, options{KeepAliveTimeout: -1})
	fresh, idle := s.send(""), s.send(get("/a"))
	idle.next()
	busy := s.send(get("/hold") + get("/never"))
	res := <-responses
	var closed *nodeish.Promise[nodeish.Void]
	s.do(func() { closed = s.server.Close() })
	assert.Equal(t, lastOK, fresh.send(get("/z")).rest())
	assert.Empty(t, idle.rest())
	s.do(func() { must(res.SendString("/z")) })
	assert.Equal(t, lastOK, busy.rest())
	s.do(func() {
		uvtest.Must(closed.Await())
		assert.Zero(t, s.server.Connections())
	})
}

func TestClosingConnections(t *testing.T) {
	s, responses := held(t, options{KeepAliveTimeout: -1})
	idle, busy := s.send(get("/a")), s.send(get("/hold"))
	idle.next()
	res := <-responses
	s.do(s.server.CloseIdleConnections)
	assert.Empty(t, idle.rest())
	s.do(func() {
		assert.False(t, res.Body().Destroyed())
		s.server.CloseAllConnections()
		assert.ErrorIs(t, nodetrace.Reason(stream.Finished(res.Body())), nodehttp.ErrAborted)
	})
	assert.Empty(t, busy.rest())
}

func TestSocketsFromAnotherServerKeepItsContext(t *testing.T) {
	type key struct{}
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		server := nodehttp.NewServer(rt, options{}, func(_ *request, res *response) {
			must(res.SendString(fmt.Sprint(rt.Context().Value(key{}))))
		})
		listener := nodenet.NewServer(rt, nodenet.ServerOptions{}, server.ServeSocket)
		defer listener.Close()
		rt.RunWith(context.WithValue(rt.Context(), key{}, "outer"), func() { listener.Listen("127.0.0.1:0") })
		client := nodehttp.NewClient(rt, nodehttp.ClientOptions{})
		defer client.Close()
		assert.Equal(t, "200 outer", text(client.Get("http://"+listener.Addr().String())))
	})
}

func TestIdleConnectionsHoldNoBuffer(t *testing.T) {
	const count = 200
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	s := serve(t, options{KeepAliveTimeout: time.Hour}, routes)
	for range count {
		s.send(get("/a", "X: "+strings.Repeat("x", 8000))).next()
	}
	open := heap()
	s.do(func() {
		s.server.CloseAllConnections()
		uvtest.Must(s.rt.Sleep(0).Await())
		uvtest.Must(s.rt.Sleep(0).Await())
	})
	each := (open - heap()) / count
	t.Logf("%d bytes of Go heap for each", each)
	assert.Less(t, each, 1500)
}

func TestEndToEnd(t *testing.T) {
	var h nodehttp.Header
	for _, name := range []string{"Host", "A", "keep-alive", "Secret", "TE", "Upgrade", "Transfer-Encoding", "Content-Length", "A"} {
		h.Add(name, "1")
	}
	h.Set("connection", "close, SECRET ,content-length,host")
	assert.Equal(t, "[{Host 1} {A 1} {Content-Length 1} {A 1}]", fmt.Sprint(h.EndToEnd()))
	assert.Len(t, h, 10)
}

func BenchmarkPipelinedHello(b *testing.B) {
	const depth = 16
	s := serve(b, options{}, func(_ *request, res *response) {
		must(res.SetHeader("Content-Type", "text/plain"))
		must(res.SendString("Hello, World!"))
	})
	w := s.send(get("/"))
	replies := make([]byte, 1<<10)
	replies = make([]byte, depth*uvtest.Must(w.Read(replies)))
	requests := []byte(strings.Repeat(get("/"), depth))
	b.ReportAllocs()
	for b.Loop() {
		uvtest.Must(w.Write(requests))
		uvtest.Must(io.ReadFull(w, replies))
	}
}
