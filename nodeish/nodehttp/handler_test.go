package nodehttp_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

// The tests in this file are of what net/http's server does not have, or does otherwise.

func TestAServerAnswersSomeRoutesOnTheLoop(t *testing.T) {
	type userKey struct{}
	rest := nodehttp.FromHTTP(http.HandlerFunc(func(w writer, r *http.Request) {
		if r.URL.Path != "/refuse" {
			fmt.Fprintf(w, "%s %v %s %s", r.URL, r.Context().Value(userKey{}), w.Header().Get("Via"), uvtest.Must(io.ReadAll(r.Body)))
		}
	}))
	s := serve(t, options{}, func(req *request, res *response) {
		rt := req.Socket().Runtime()
		switch req.Target {
		case "/native", "/collect":
			routes(req, res)
		case "/checked":
			rt.SetTimeout(time.Millisecond, func() {
				req.Target = "/renamed"
				must(res.SetHeader("via", "loop"))
				rt.RunWith(context.WithValue(rt.Context(), userKey{}, "ann"), func() { rest(req, res) })
			})
		default:
			rest(req, res)
		}
	})
	w := s.send(get("/native") + get("/other") + head("POST", "/checked", "Content-Length: 2") + "hi" + get("/native"))
	assert.Equal(t, []string{"200 /native", "200 /other <nil>  ", "200 /renamed ann loop hi", "200 /native"},
		[]string{w.next(), w.next(), w.next(), w.next()})

	expecting := func(target string) string { return head("POST", target, "Content-Length: 2", "Expect: 100-continue") }
	assert.Equal(t, "100 ", w.send(expecting("/collect")).next())
	assert.Equal(t, "200 hi|", w.send("hi").next())
	assert.Equal(t, "100 ", w.send(expecting("/checked")).next())
	assert.Equal(t, "200 /renamed ann loop hi", w.send("hi").next(), "there is no second 100")
	assert.Equal(t, "200 ", w.send(expecting("/refuse")).next(), "the body is not asked for")
}

func TestAHandlerCanHijackADeclinedUpgrade(t *testing.T) {
	s := serveHandler(t, options{}, func(w writer, _ *http.Request) {
		conn, buffered, err := w.(http.Hijacker).Hijack()
		must(err)
		defer conn.Close()
		uvtest.Must(conn.Write(uvtest.Must(io.ReadAll(buffered))))
	})
	s.do(func() { s.server.OnUpgrade(func(req *request, _ *nodenet.Socket) { must(req.Decline(nil)) }) })
	w := s.send(get("/", upgrading...) + "behind the head")
	must(w.CloseWrite())
	assert.Equal(t, "behind the head", w.rest())
}

func TestAResponseHasOneOwner(t *testing.T) {
	errs := make(chan error, 1)
	endless := nodehttp.FromHTTP(http.HandlerFunc(func(w writer, _ *http.Request) {
		var err error
		for err == nil {
			_, err = w.Write(make([]byte, 64<<10))
		}
		errs <- err
	}))
	s := serve(t, options{}, func(req *request, res *response) {
		if req.Target == "/before" {
			must(res.SendString("native"))
		}
		if endless(req, res); req.Target == "/after" {
			must(res.SendString("native"))
		}
	})
	reported := s.handlerErrors()
	w := s.send(get("/before") + get("/after"))
	assert.Equal(t, []string{"200 native", "200 native"}, []string{w.next(), w.next()})
	assert.ErrorContains(t, <-reported, "has begun")
	assert.Error(t, <-errs)
	assert.Panics(t, func() { nodehttp.FromHTTP(nil) })
}

func TestAHandlersFailureIsReported(t *testing.T) {
	s := serveHandler(t, options{}, func(w writer, r *http.Request) { must(replies[r.URL.Path[1:]](w, w.Header())) })
	errs := s.handlerErrors()
	for _, target := range []string{"/abort", "/goexit", "/panic"} {
		assert.True(t, s.send(get(target)).closed())
	}
	assert.ErrorContains(t, <-errs, "Goexit")
	panicked, ok := errors.AsType[*nodeish.PanicError](<-errs)
	require.True(t, ok)
	assert.Equal(t, "oops", panicked.Value)
	assert.Contains(t, string(panicked.Stack), "handler_reply_test.go")

	_, err := io.ReadAll(s.send("GET /abort-flushed HTTP/1.0\r\n\r\n"))
	assert.Error(t, err, "a body that ends with the connection cannot pass for whole")
}

func TestAWriterIsSafeToShareAndToKeep(t *testing.T) {
	type kept struct {
		writer
		body io.Reader
	}
	keep := make(chan kept, 2)
	s := serveHandler(t, options{}, func(w writer, r *http.Request) {
		w.Header()["Control"] = []string{"a\x00b"}
		w.Header()["content-length"] = []string{"many"}
		var all sync.WaitGroup
		for range 8 {
			all.Go(func() { say(w, strings.Repeat("a", 200<<10)); flush(w) })
		}
		all.Wait()
		keep <- kept{w, r.Body}
	})
	w := s.send(head("POST", "/", "Content-Length: 1") + "a")
	res := w.head()
	assert.Equal(t, "a b", res.Header.Get("Control"))
	assert.Len(t, uvtest.Must(io.ReadAll(res.Body)), 1600<<10)

	late := <-keep
	late.WriteHeader(http.StatusEarlyHints)
	_, err := late.Write([]byte("late"))
	assert.ErrorContains(t, err, "has returned")
	assert.Error(t, http.NewResponseController(late.writer).Flush())
	_, _, err = http.NewResponseController(late.writer).Hijack()
	assert.Error(t, err)
	_, err = late.body.Read(make([]byte, 1))
	assert.ErrorIs(t, err, http.ErrBodyReadAfterClose)
	assert.Len(t, w.send(get("/")).next(), len("200 ")+1600<<10, "the next response is unharmed")
}

func TestTheServersTimeoutsEndAHandlersWaits(t *testing.T) {
	t.Parallel()
	errs := make(chan error)
	s := serveHandler(t, options{RequestTimeout: 500 * time.Millisecond, SendTimeout: 50 * time.Millisecond}, func(w writer, r *http.Request) {
		_, err := io.ReadAll(r.Body)
		for err == nil {
			_, err = w.Write(make([]byte, 1<<20))
		}
		<-r.Context().Done()
		errs <- err
	})
	assert.Equal(t, "408 ", s.send(head("POST", "/", "Content-Length: 1")).next())
	assert.ErrorIs(t, <-errs, nodehttp.ErrAborted)
	s.send(get("/"))
	assert.ErrorIs(t, <-errs, nodehttp.ErrAborted)
}

func TestAHandlerOnAPipe(t *testing.T) {
	uvtest.SkipOnWindows(t, "package net cannot dial a named pipe")
	path := filepath.Join(uvtest.TempDir(t), "s")
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		server := nodehttp.NewHTTPServer(rt, options{}, http.HandlerFunc(func(w writer, r *http.Request) {
			fmt.Fprintf(w, "%s %T", r.RemoteAddr, r.Context().Value(http.LocalAddrContextKey))
		}))
		defer server.Close()
		uvtest.Must(server.ListenPipe(path).Await())
		got := uvtest.Must(nodeish.Go(rt, func(context.Context) ([]byte, error) {
			conn := uvtest.Must(net.Dial("unix", path))
			defer conn.Close()
			uvtest.Must(io.WriteString(conn, get("/", closing)))
			return io.ReadAll(conn)
		}).Await())
		assert.Contains(t, string(got), "\r\n\r\n@ *net.UnixAddr")
	})
}

// A run is a server whose runtime nothing else keeps alive.
type run struct {
	site
	cancel context.CancelFunc
	ended  chan error
}

func startRun(t *testing.T, o options, h http.HandlerFunc) *run {
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	r, ready := &run{site: site{t: t}, cancel: cancel, ended: make(chan error, 1)}, make(chan struct{})
	// The label passes to every goroutine that the server starts.
	go pprof.Do(ctx, pprof.Labels("run", fmt.Sprintf("%p", r)), func(ctx context.Context) {
		r.ended <- nodeish.Run(ctx, func(rt *nodeish.Runtime) {
			rt.OnBeforeExit(func(int) { assert.Empty(t, uvtest.Resources(rt.Loop()), "left open") })
			r.rt, r.server = rt, nodehttp.NewHTTPServer(rt, o, h)
			r.server.Listen("127.0.0.1:0")
			r.addr = r.server.Addr().String()
			close(ready)
		})
	})
	<-ready
	return r
}

// awaitNoGoroutineIn fails unless the run comes to have no goroutine in a function whose name has part.
func (r *run) awaitNoGoroutineIn(part string) {
	assert.EventuallyWithT(r.t, func(t *assert.CollectT) {
		var profile bytes.Buffer
		must(pprof.Lookup("goroutine").WriteTo(&profile, 1))
		for stack := range strings.SplitSeq(profile.String(), "\n\n") {
			if strings.Contains(stack, fmt.Sprintf(`"run":"%p"`, r)) {
				assert.NotContains(t, stack, part)
			}
		}
	}, 30*time.Second, 20*time.Millisecond)
}

func TestAnIdleConnectionOwnsNoGoroutine(t *testing.T) {
	t.Parallel()
	wires := make([]*wire, 10)
	var all sync.WaitGroup
	all.Add(len(wires))
	r := startRun(t, options{KeepAliveTimeout: -1}, func(_ writer, r *http.Request) {
		if r.URL.Path == "/together" {
			all.Done()
			all.Wait()
		}
	})
	for i := range wires {
		wires[i] = r.send(get("/together"))
	}
	for _, w := range wires {
		w.next()
	}
	r.awaitNoGoroutineIn("/nodehttp.")
	for _, w := range wires {
		assert.Equal(t, "200 ", w.send(get("/")).next())
	}
}

func TestTheRuntimeCanEndWhileHandlersBlock(t *testing.T) {
	for name, end := range map[string]func(*run){
		"cancel": func(r *run) { r.cancel() },
		"exit":   func(r *run) { must(r.rt.Post(func() { r.rt.Exit(3) })) },
	} {
		t.Run(name, func(t *testing.T) {
			began, errs := make(chan struct{}), make(chan error)
			r := startRun(t, options{}, func(w writer, r *http.Request) {
				var err error
				switch r.URL.Path {
				case "/hijacked":
					conn, _, _ := w.(http.Hijacker).Hijack()
					began <- struct{}{}
					_, err = conn.Read(make([]byte, 1))
				case "/hijack":
					began <- struct{}{}
					<-r.Context().Done()
					var conn net.Conn
					// The context may end a moment before the loop stops serving.
					if conn, _, err = w.(http.Hijacker).Hijack(); err == nil {
						_, err = conn.Read(make([]byte, 1))
					}
				default:
					began <- struct{}{}
					for _, err = io.ReadAll(r.Body); err == nil; {
						_, err = w.Write(make([]byte, 1<<20))
					}
				}
				errs <- err
			})
			texts := []string{get("/hijacked"), get("/hijack"), get("/write"), head("POST", "/read", "Content-Length: 1")}
			for _, text := range texts {
				r.send(text)
				<-began
			}
			end(r)
			assert.Error(t, <-r.ended)
			for range texts {
				assert.Error(t, <-errs)
			}
			r.awaitNoGoroutineIn("#")
		})
	}
}

func TestAHandlerKeepsTheLoopAliveUntilItReturnsOrIsAbandoned(t *testing.T) {
	for _, abandoned := range []bool{false, true} {
		began, goOn := make(chan struct{}), make(chan struct{})
		r := startRun(t, options{}, func(writer, *http.Request) { close(began); <-goOn })
		w := r.send(get("/"))
		<-began
		must(w.SetLinger(0))
		must(w.Close())
		r.do(func() { uvtest.Must(r.server.Close().Await()) })
		r.do(func() {
			uvtest.Must(r.rt.Sleep(5 * time.Millisecond).Await())
			assert.Contains(t, fmt.Sprint(r.rt.ActiveResources()), "hold")
			if abandoned {
				r.server.CloseAllConnections()
			}
		})
		if !abandoned {
			close(goOn)
		}
		assert.NoError(t, <-r.ended)
		if abandoned {
			close(goOn)
		}
		r.awaitNoGoroutineIn("#")
	}
}

// BenchmarkHandler counts the client too, which is the same for both servers.
func BenchmarkHandler(b *testing.B) {
	hello := func(w writer, _ *http.Request) { say(w, "Hello") }
	theirs := &http.Server{Handler: http.HandlerFunc(hello)}
	listener := uvtest.Must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { _ = theirs.Serve(listener) }() // it ends with Close
	defer theirs.Close()
	for name, addr := range map[string]string{"net_http": listener.Addr().String(), "nodehttp": serveHandler(b, options{}, hello).addr} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetParallelism(max(1, 64/runtime.GOMAXPROCS(0)))
			b.RunParallel(func(pb *testing.PB) {
				w, text, reply := dial(b, addr), []byte(get("/")), make([]byte, 1<<10)
				for pb.Next() {
					uvtest.Must(w.Write(text))
					uvtest.Must(w.Read(reply))
				}
			})
		})
	}
}
