package nodehttp_test

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/http/httputil"
	"net/textproto"
	neturl "net/url"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

// withRoundTripper runs f on the test's goroutine. The runtime must then end by itself,
// and leave no goroutine behind.
func withRoundTripper(t *testing.T, o clientOptions, f func(*nodeish.Runtime, *http.Client)) {
	var rt *nodeish.Runtime
	var client *nodehttp.Client
	ready := make(chan func())
	var running sync.WaitGroup
	running.Go(func() {
		nodetrace.Run(t, func(made *nodeish.Runtime) {
			rt, client = made, nodehttp.NewClient(made, o)
			ready <- rt.Hold()
		})
	})
	release := <-ready
	goClient := &http.Client{Transport: client.RoundTripper()}
	f(rt, goClient)
	goClient.CloseIdleConnections()
	release()
	running.Wait()
	assert.Eventually(t, func() bool {
		stacks := make([]byte, 1<<20)
		return !bytes.Contains(stacks[:runtime.Stack(stacks, true)], []byte("nodehttp.(*trip)"))
	}, time.Minute, time.Millisecond)
}

// eachTransport holds ours and net/http's to the same expectations.
func eachTransport(t *testing.T, f func(t *testing.T, client *http.Client)) {
	config := newIdentity(t).config
	config.NextProtos = nil
	t.Run("net/http", func(t *testing.T) {
		transport := &http.Transport{TLSClientConfig: config, ExpectContinueTimeout: time.Second}
		defer transport.CloseIdleConnections()
		f(t, &http.Client{Transport: transport})
	})
	t.Run("nodehttp", func(t *testing.T) {
		o := clientOptions{MaxGunzipBytes: 1 << 20}
		o.Net.TLS = config
		withRoundTripper(t, o, func(_ *nodeish.Runtime, client *http.Client) { f(t, client) })
	})
}

func goRequest(method, url string, body io.Reader) *http.Request {
	return uvtest.Must(http.NewRequest(method, url, body))
}

func goText(res *http.Response, err error) string {
	defer uvtest.Must(res, err).Body.Close()
	return fmt.Sprint(res.StatusCode, " ", string(uvtest.Must(io.ReadAll(res.Body))))
}

func goFailure(res *http.Response, err error) error {
	if err == nil {
		defer res.Body.Close()
		_, err = io.Copy(io.Discard, res.Body)
	}
	return err
}

// A watchedBody tells when it has been closed.
type watchedBody struct {
	io.Reader
	closed chan struct{}
	once   sync.Once
}

func watchBody(r io.Reader) *watchedBody { return &watchedBody{Reader: r, closed: make(chan struct{})} }

func (b *watchedBody) Close() error {
	b.once.Do(func() { close(b.closed) })
	return nil
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestRoundTripSends(t *testing.T) {
	url := goOrigin(t, "http", func(w http.ResponseWriter, r *http.Request) {
		body := uvtest.Must(io.ReadAll(r.Body))
		delete(r.Header, "Accept-Encoding")
		fmt.Fprintf(w, "%s %s%s %v %v %q %v", r.Method, r.Host, r.RequestURI, r.Header, r.TransferEncoding, body, r.Trailer)
	})
	opaque := func(s string) io.ReadCloser { return io.NopCloser(iotest.OneByteReader(strings.NewReader(s))) }
	eachTransport(t, func(t *testing.T, client *http.Client) {
		for want, edit := range map[string]func(*http.Request){
			`GET h/a/../%2F?q map[User-Agent:[Go-http-client/1.1]] [] "" map[]`: func(r *http.Request) {
				r.Method, r.Header, r.URL = "", http.Header{}, uvtest.Must(neturl.Parse(url+"/a/../%2F?q#f"))
			},
			`odd xn--bcher-kva.test/ map[A:[1 2]] [] "" map[]`: func(r *http.Request) {
				r.Method, r.Host, r.Header["a"] = "odd", "bücher.test", []string{" 1 ", "2"}
				r.Header["Host"], r.Header["Content-Length"] = []string{"ignored"}, []string{"7"}
			},
			`POST h/ map[Connection:[close] Content-Length:[0]] [] "" map[]`: func(r *http.Request) { r.Close = true },
			`POST h/ map[Content-Length:[2]] [] "ab" map[]`:                  func(r *http.Request) { r.Body, r.ContentLength = opaque("ab"), 2 },
			`POST h/ map[] [chunked] "ab" map[]`:                             func(r *http.Request) { r.Body = opaque("ab") },
			`GET h/ map[] [] "" map[]`:                                       func(r *http.Request) { r.Method, r.Body = "GET", opaque("") },
			`POST h/ map[] [chunked] "ab" map[Sum:[late]]`: func(r *http.Request) {
				r.Trailer = http.Header{"Sum": nil}
				r.Body = io.NopCloser(io.MultiReader(opaque("ab"), readerFunc(func([]byte) (int, error) {
					r.Trailer.Set("Sum", "late")
					return 0, io.EOF
				})))
			},
		} {
			r := goRequest("POST", url, nil)
			r.Host, r.Header["User-Agent"] = "h", []string{""}
			edit(r)
			assert.Equal(t, "200 "+want, goText(client.Do(r)))
		}
	})
}

func TestRoundTripReceives(t *testing.T) {
	const ok = "HTTP/1.1 200 OK\r\n"
	packed := gzipped([]byte("text"))
	eachTransport(t, func(t *testing.T, client *http.Client) {
		for _, c := range []struct{ method, reply, want string }{
			{"GET", ok + "x-a: 1\r\nX-A: 2\r\nContent-Length: 2\r\n\r\nok", `200 OK 1.1 map[Content-Length:[2] X-A:[1 2]] 2 [] map[] "ok" map[]`},
			{"GET", "HTTP/1.0 404 Gone away\r\n\r\nall", `404 Gone away 1.0 map[] -1 [] map[] "all" map[] close`},
			{"GET", "HTTP/1.1 204 No Content\r\n" + closing + "\r\n\r\n", `204 No Content 1.1 map[] 0 [] map[] "" map[] close`},
			{"GET", "HTTP/1.1 103 Hints\r\n\r\nHTTP/1.1 304 Same\r\nContent-Length: 5\r\n\r\n", `304 Same 1.1 map[Content-Length:[5]] 0 [] map[] "" map[]`},
			{"HEAD", ok + "Content-Length: 5\r\n\r\n", `200 OK 1.1 map[Content-Length:[5]] 5 [] map[] "" map[]`},
			{"HEAD", ok + "\r\n", `200 OK 1.1 map[] -1 [] map[] "" map[]`},
			{"GET", ok + chunked + "\r\nTrailer: a, b\r\n\r\n2\r\nok\r\n0\r\nA: 1\r\nC: 3\r\n\r\n", `200 OK 1.1 map[] -1 [chunked] map[A:[] B:[]] "ok" map[A:[1] B:[] C:[3]]`},
			{"GET", ok + chunked + "\r\n\r\n0\r\nC: 3\r\n\r\n", `200 OK 1.1 map[] -1 [chunked] map[] "" map[C:[3]]`},
			{"GET", fmt.Sprintf(ok+"Content-Encoding: gzip\r\nContent-Length: %d\r\n\r\n%s", len(packed), packed), `200 OK 1.1 map[] -1 [] map[] "text" map[] uncompressed`},
			{"GET", ok + "Content-Length: 9\r\n\r\npart", `200 OK 1.1 map[Content-Length:[9]] 9 [] map[] "part" map[] cut`},
		} {
			url, _ := script(t, c.reply)
			r := goRequest(c.method, url, nil)
			res := uvtest.Must(client.Transport.RoundTrip(r))
			got := fmt.Sprintf("%s %d.%d %v %d %v %v", res.Status, res.ProtoMajor, res.ProtoMinor, res.Header, res.ContentLength, res.TransferEncoding, res.Trailer)
			body, err := io.ReadAll(res.Body)
			got += fmt.Sprintf(" %q %v", body, res.Trailer)
			for note, applies := range map[string]bool{" close": res.Close, " uncompressed": res.Uncompressed, " cut": errors.Is(err, io.ErrUnexpectedEOF)} {
				if applies {
					got += note
				}
			}
			assert.Equal(t, c.want, got)
			assert.Same(t, r, res.Request)
			assert.Nil(t, res.TLS)
			assert.NoError(t, res.Body.Close())
		}
	})
}

func TestRoundTripKeepsConnectionsForManyGoroutines(t *testing.T) {
	url := goOrigin(t, "https", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Peer", r.RemoteAddr)
		uvtest.Must(w.Write(uvtest.Must(io.ReadAll(r.Body))))
	})
	eachTransport(t, func(t *testing.T, client *http.Client) {
		echo := func(body string) (peer string) {
			res := uvtest.Must(client.Post(url, "", strings.NewReader(body)))
			assert.NotEmpty(t, res.TLS.VerifiedChains)
			assert.True(t, "200 "+body == goText(res, nil))
			return res.Header.Get("Peer")
		}
		first := echo("a")
		assert.Equal(t, first, echo(string(noise(1<<20))))
		assert.Equal(t, first, echo(""))
		client.CloseIdleConnections()
		assert.NotEqual(t, first, echo("b"))
		last := goRequest("GET", url, nil)
		last.Close = true
		assert.NotNil(t, uvtest.Must(client.Do(last)).TLS, "of a connection that has closed by now")

		var callers sync.WaitGroup
		for i := range 6 {
			callers.Go(func() {
				for j := range 10 {
					echo(strings.Repeat(fmt.Sprint(i), j*9000))
				}
			})
		}
		callers.Wait()
	})
}

func TestRoundTripAlwaysClosesTheRequestsBody(t *testing.T) {
	url := goOrigin(t, "http", func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) })
	hangsUp, _ := script(t)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	eachTransport(t, func(t *testing.T, client *http.Client) {
		for name, edit := range map[string]func(*http.Request, *watchedBody){
			"success":    func(*http.Request, *watchedBody) {},
			"no URL":     func(r *http.Request, _ *watchedBody) { r.URL = nil },
			"no host":    func(r *http.Request, _ *watchedBody) { r.URL.Host = "" },
			"scheme":     func(r *http.Request, _ *watchedBody) { r.URL.Scheme = "ftp" },
			"method":     func(r *http.Request, _ *watchedBody) { r.Method = "A B" },
			"field":      func(r *http.Request, _ *watchedBody) { r.Header.Set("X", "a\r\nb") },
			"trailer":    func(r *http.Request, _ *watchedBody) { r.Trailer = http.Header{"Content-Length": {"1"}} },
			"hang-up":    func(r *http.Request, _ *watchedBody) { r.URL = uvtest.Must(neturl.Parse(hangsUp)) },
			"handshake":  func(r *http.Request, _ *watchedBody) { r.URL.Scheme = "https" },
			"too short":  func(r *http.Request, _ *watchedBody) { r.ContentLength = 9 },
			"cancelled":  func(r *http.Request, _ *watchedBody) { *r = *r.WithContext(ended) },
			"unreadable": func(_ *http.Request, b *watchedBody) { b.Reader = iotest.ErrReader(io.ErrNoProgress) },
		} {
			body := watchBody(strings.NewReader("body"))
			r := goRequest("POST", url, body)
			edit(r, body)
			err := goFailure(client.Transport.RoundTrip(r))
			assert.Equal(t, name == "success", err == nil, "%s: %v", name, err)
			if name == "unreadable" {
				assert.ErrorIs(t, err, io.ErrNoProgress)
			}
			<-body.closed
		}
	})
}

// shout answers each line of the request as it comes, and tells when the request is over.
func shout(t *testing.T) (url string, over <-chan struct{}) {
	done := make(chan struct{}, 1)
	return goOrigin(t, "http", func(w http.ResponseWriter, r *http.Request) {
		control := http.NewResponseController(w)
		must(control.EnableFullDuplex())
		for lines := bufio.NewScanner(r.Body); control.Flush() == nil && lines.Scan(); {
			fmt.Fprintln(w, strings.ToUpper(lines.Text()))
		}
		done <- struct{}{}
	}), done
}

func TestRoundTripStreamsBothWaysUntilItIsStopped(t *testing.T) {
	url, over := shout(t)
	eachTransport(t, func(t *testing.T, client *http.Client) {
		for _, ending := range []string{"end", "cancel", "close"} {
			ctx, cancel := context.WithCancelCause(t.Context())
			body, upload := io.Pipe()
			res := uvtest.Must(client.Do(goRequest("POST", url, body).WithContext(ctx)))
			replies := bufio.NewReader(res.Body)
			for _, word := range []string{"one\n", "two\n"} {
				fmt.Fprint(upload, word)
				assert.Equal(t, strings.ToUpper(word), uvtest.Must(replies.ReadString('\n')))
			}
			last := make(chan error)
			go func() {
				_, err := replies.ReadByte()
				last <- err
			}()
			switch ending {
			case "end":
				must(upload.Close())
				assert.Equal(t, io.EOF, <-last)
			case "cancel":
				cancel(io.ErrNoProgress)
				assert.ErrorIs(t, <-last, io.ErrNoProgress)
			case "close":
				must(res.Body.Close())
				assert.NotErrorIs(t, <-last, io.EOF)
			}
			<-over
			must(errors.Join(upload.Close(), res.Body.Close()))
			cancel(nil)
		}
	})
}

func TestRoundTripTimesOut(t *testing.T) {
	assertTimeout := func(t *testing.T, client *http.Client, url string, want error) {
		err := goFailure(client.Get(url))
		assert.ErrorIs(t, err, want)
		assert.True(t, err.(net.Error).Timeout()) //nolint:errorlint // as its users do
	}
	eachTransport(t, func(t *testing.T, client *http.Client) {
		// Connect first: a dial that outlasts the timeout would leave its connection in the pool.
		url, _ := script(t, plainOK, "", "")
		assert.Equal(t, "200 ok", goText(client.Get(url)))
		client.Timeout = 10 * time.Millisecond
		assertTimeout(t, client, url, context.DeadlineExceeded)
	})
	url, _ := script(t, "", "")
	var o clientOptions
	o.Net.Timeout = 10 * time.Millisecond
	withRoundTripper(t, o, func(_ *nodeish.Runtime, client *http.Client) { assertTimeout(t, client, url, os.ErrDeadlineExceeded) })
}

// The server sends the upload back. While that is not read, the upload can get only as far
// as the buffers on the way allow.
func TestRoundTripPushesBackBothWays(t *testing.T) {
	const size = 96 << 20
	url := goOrigin(t, "http", func(w http.ResponseWriter, r *http.Request) {
		must(http.NewResponseController(w).EnableFullDuplex())
		_, _ = io.Copy(w, r.Body) // the client gives up
	})
	eachTransport(t, func(t *testing.T, client *http.Client) {
		var taken atomic.Int64
		body := watchBody(io.LimitReader(readerFunc(func(p []byte) (int, error) {
			taken.Add(int64(len(p)))
			return len(p), nil
		}), size))
		res := uvtest.Must(client.Post(url, "", body))
		var stalledAt int64
		require.Eventually(t, func() bool {
			before := stalledAt
			stalledAt = taken.Load()
			return before == stalledAt
		}, time.Minute, 50*time.Millisecond)
		assert.Less(t, stalledAt, int64(size*3/4))
		uvtest.Must(io.CopyN(io.Discard, res.Body, stalledAt+1))
		must(res.Body.Close())
		<-body.closed
	})
}

func TestRoundTripRepeatsWhatMetAStaleConnection(t *testing.T) {
	eachTransport(t, func(t *testing.T, client *http.Client) {
		for key, repeated := range map[string]bool{"Idempotency-Key": true, "Other": false} {
			url, heads := script(t, plainOK, "")
			assert.Equal(t, "200 ok", goText(client.Get(url)))
			assert.Equal(t, "200 ok", goText(client.Get(url)))
			r := goRequest("POST", url, strings.NewReader("body"))
			r.Header.Set(key, "1")
			assert.Equal(t, repeated, goFailure(client.Do(r)) == nil)
			var seen string
			for len(heads) > 0 {
				seen += <-heads
			}
			assert.Equal(t, map[bool]int{false: 1, true: 2}[repeated], strings.Count(seen, "\r\n\r\nbody"))
		}
	})
}

func TestRoundTripTellsOfInterimResponsesAndWaitsForContinue(t *testing.T) {
	url := goOrigin(t, "http", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", "a")
		w.WriteHeader(http.StatusEarlyHints)
		if r.URL.Path == "/refuse" {
			w.Header().Set("Connection", "close")
			w.WriteHeader(http.StatusForbidden)
		} else {
			uvtest.Must(w.Write(uvtest.Must(io.ReadAll(r.Body))))
		}
	})
	eachTransport(t, func(t *testing.T, client *http.Client) {
		for path, want := range map[string]string{"/": "103a 100 200 body, 0 unread", "/refuse": "103a 403 , 4 unread"} {
			var interim string
			ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{Got1xxResponse: func(status int, header textproto.MIMEHeader) error {
				interim += fmt.Sprint(status, header.Get("Link"), " ")
				return nil
			}})
			content := strings.NewReader("body")
			body := watchBody(content)
			r := goRequest("POST", url+path, body).WithContext(ctx)
			r.Header.Set("Expect", "100-continue")
			final := goText(client.Do(r))
			<-body.closed
			assert.Equal(t, want, fmt.Sprintf("%s%s, %d unread", interim, final, content.Len()))
		}
	})
}

func TestRoundTripUpgrades(t *testing.T) {
	url := goOrigin(t, "http", func(w http.ResponseWriter, _ *http.Request) {
		conn, buffered, err := http.NewResponseController(w).Hijack()
		must(err)
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: count\r\n\r\nfirst ")
		fmt.Fprint(conn, uvtest.Must(io.Copy(io.Discard, buffered)))
	})
	eachTransport(t, func(t *testing.T, client *http.Client) {
		ctx, cancel := context.WithCancel(t.Context())
		r := goRequest("GET", url, nil).WithContext(ctx)
		r.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {"count"}}
		res := uvtest.Must(client.Do(r))
		cancel() // the connection is the caller's by now
		assert.Equal(t, "count", res.Header.Get("Upgrade"))
		uvtest.Must(res.Body.(io.Writer).Write(make([]byte, 1<<20)))
		must(res.Body.(interface{ CloseWrite() error }).CloseWrite())
		assert.Equal(t, "101 first 1048576", goText(res, nil))
		_, err := res.Body.(io.Writer).Write([]byte("late"))
		assert.Error(t, err)
	})
}

func TestRoundTripServesAReverseProxyOnItsOwnLoop(t *testing.T) {
	backend := uvtest.Must(neturl.Parse("http://" + serve(t, options{}, routes).addr))
	reverse := httputil.NewSingleHostReverseProxy(backend)
	front := serve(t, options{}, nodehttp.FromHTTP(reverse))
	client := nodehttp.NewClient(front.rt, clientOptions{})
	defer front.do(client.Close)
	front.do(func() { reverse.Transport = client.RoundTripper() })

	w := front.send(head("POST", "/collect", chunked) + "2\r\nab\r\n0\r\n\r\n" + get("/hints") + get("/chunks"))
	assert.Equal(t, "200 ab|", w.next())
	assert.Equal(t, "</a>; rel=preload", w.head().Header.Get("Link"))
	assert.Equal(t, "200 hinted", w.next())
	res := w.head()
	assert.Equal(t, "200 onetwo", goText(res, nil))
	assert.Equal(t, "2", res.Trailer.Get("Sum"))
}

func TestRoundTripFailsRatherThanHangs(t *testing.T) {
	url, over := shout(t)
	var ended *http.Client
	withRoundTripper(t, clientOptions{}, func(rt *nodeish.Runtime, client *http.Client) {
		ended = client
		pipe, upload := io.Pipe()
		res := uvtest.Must(client.Post(url, "", pipe))
		uvtest.Must(nodeish.Call(t.Context(), rt, func() (_ nodeish.Void, _ error) {
			body := watchBody(strings.NewReader(""))
			assert.ErrorIs(t, goFailure(client.Post(url, "", body)), nodeish.ErrDeadlock)
			<-body.closed
			assert.ErrorIs(t, goFailure(res, nil), nodeish.ErrDeadlock)
			return
		}))
		<-over
		_, err := upload.Write([]byte("a"))
		for err == nil { // a Read that was waiting may take it
			_, err = upload.Write([]byte("a"))
		}
		assert.ErrorIs(t, err, io.ErrClosedPipe)

		r := goRequest("POST", url, strings.NewReader("long"))
		r.ContentLength = 3
		assert.ErrorIs(t, goFailure(client.Do(r)), nodehttp.ErrContentLength)
	})
	body := watchBody(strings.NewReader(""))
	assert.ErrorIs(t, goFailure(ended.Post(url, "", body)), nodeish.ErrClosed)
	<-body.closed

	withRoundTripper(t, clientOptions{Proxy: func(*http.Request) (*neturl.URL, error) { panic("boom") }}, func(_ *nodeish.Runtime, client *http.Client) {
		assert.ErrorAs(t, goFailure(client.Get(url)), new(*nodeish.PanicError))
	})
}

func TestRoundTripsInProgressEndWithTheRuntime(t *testing.T) {
	noHead, heads := script(t, "", "")
	noEnd, _ := script(t, "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n", "")
	failures := make(chan error, 2)
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		client, release := &http.Client{Transport: nodehttp.NewClient(rt, clientOptions{}).RoundTripper()}, rt.Hold()
		go func() { failures <- goFailure(client.Get(noHead)) }()
		go func() {
			res, err := client.Get(noEnd)
			release()
			<-heads
			must(rt.Post(func() { rt.Exit(0) }))
			failures <- goFailure(res, err)
		}()
	}))
	assert.ErrorIs(t, <-failures, nodeish.ErrClosed)
	assert.ErrorIs(t, <-failures, nodeish.ErrClosed)
}

func TestRoundTripGivesWhatCameBeforeABreak(t *testing.T) {
	id := newIdentity(t)
	eachTransport(t, func(t *testing.T, client *http.Client) {
		for scheme, config := range map[string]*tls.Config{"http": nil, "https": id.config} {
			for _, size := range []int64{4, 100 << 10, 1 << 20} {
				for _, ending := range []string{"", "not a size\r\n"} {
					sent, gone := noise(size), make(chan struct{})
					addr := host{t, false}.start(config, func(w writer, _ *http.Request) {
						defer close(gone)
						conn, _, err := w.(http.Hijacker).Hijack()
						must(err)
						defer conn.Close()
						uvtest.Must(fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\n%s\r\n\r\n%x\r\n%s\r\n%s", chunked, size, sent, ending))
						if size < 1<<20 { // the client takes all of this before its caller reads any
							_ = conn.(interface{ CloseWrite() error }).CloseWrite() // the client may have closed first
							must(conn.SetReadDeadline(time.Now().Add(50 * time.Millisecond)))
							_, _ = io.Copy(io.Discard, conn)
						}
					})
					res := uvtest.Must(client.Get(scheme + "://" + addr))
					if size < 1<<20 {
						<-gone
					}
					got, err := io.ReadAll(iotest.HalfReader(res.Body))
					assert.Error(t, err)
					assert.True(t, bytes.Equal(sent, got), "%s, ending %q: %d of %d bytes", scheme, ending, len(got), size)
					must(res.Body.Close())
				}
			}
		}
	})
}
