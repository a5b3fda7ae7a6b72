package nodehttp_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

type (
	clientOptions  = nodehttp.ClientOptions
	requestOptions = nodehttp.RequestOptions
	reply          = *nodeish.Promise[*nodehttp.ClientResponse]
)

func withClient(t *testing.T, o clientOptions, f func(*nodeish.Runtime, *nodehttp.Client)) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		client := nodehttp.NewClient(rt, o)
		defer client.Close()
		f(rt, client)
	})
}

func read(p reply) (string, error) {
	res, err := p.Await()
	if err != nil {
		return "", err
	}
	body, err := stream.ReadAll(res.Body(), 64<<20).Await()
	return fmt.Sprint(res.Status, " ", string(body)), err
}

func text(p reply) string { return uvtest.Must(read(p)) }

func field(name, value string) nodehttp.Header { return nodehttp.Header{{Name: name, Value: value}} }

// script answers the requests of each connection with replies, and then closes
// it. It returns the URL, and the heads that it receives.
func script(t *testing.T, replies ...string) (url string, heads <-chan string) {
	listener := uvtest.Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	received := make(chan string, 100)
	answer := func(conn net.Conn) {
		defer conn.Close()
		for _, reply := range replies {
			var raw strings.Builder
			req, err := http.ReadRequest(bufio.NewReader(io.TeeReader(conn, &raw)))
			if err != nil {
				return
			}
			_, _ = io.Copy(io.Discard, req.Body) // the client reports any failure
			received <- strings.ReplaceAll(raw.String(), listener.Addr().String(), "ADDR")
			_, _ = io.WriteString(conn, reply)
		}
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go answer(conn)
		}
	}()
	return "http://" + listener.Addr().String(), received
}

const plainOK = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"

func TestWhatTheClientSends(t *testing.T) {
	url, heads := script(t, plainOK)
	withClient(t, clientOptions{MaxIdlePerHost: -1}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		end := closing + "\r\n"
		text(client.Get(strings.Replace(url, "//", "//u:p@", 1) + "/a b/你?q=a 好#f"))
		assert.Equal(t, "GET /a%20b/%E4%BD%A0?q=a%20%E5%A5%BD HTTP/1.1\r\nHost: ADDR\r\nAuthorization: Basic dTpw\r\n"+end+"\r\n", <-heads)
		text(client.Do(url, requestOptions{Method: "pOst", Header: field("host", "h")}, nil))
		assert.Equal(t, "POST / HTTP/1.1\r\nhost: h\r\n"+end+"Content-Length: 0\r\n\r\n", <-heads)
		req := uvtest.Must(client.Open(url, requestOptions{Method: "OPTIONS", Target: "*"}).Await())
		req.Body().WriteString("ab")
		must(req.AddTrailer("Sum", "1"))
		must(req.SendString("c"))
		text(req.Response())
		assert.Equal(t, "OPTIONS * HTTP/1.1\r\nHost: ADDR\r\n"+end+chunked+"\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\nSum: 1\r\n\r\n", <-heads)

		for _, o := range []requestOptions{{Method: "GET /"}, {Method: "poſt"}, {Target: "/\r\nX: y"}, {Header: field("X", "a\r\nb")}, {Header: field("Content-Length", "x")}} {
			assert.ErrorIs(t, nodetrace.Reason(client.Do(url, o, nil)), nodehttp.ErrInvalidHead)
		}
		for _, wrong := range []string{"", "/path", "ftp://localhost", "http://", "http://a b/"} {
			assert.ErrorContains(t, nodetrace.Reason(client.Get(wrong)), "URL")
		}
		assert.ErrorIs(t, nodetrace.Reason(client.Do(url, requestOptions{Header: field("Content-Length", "1")}, nil)), nodehttp.ErrContentLength)
		assert.Empty(t, heads)
	})
}

func TestWhatTheClientAccepts(t *testing.T) {
	const ok = "HTTP/1.1 200 OK\r\n"
	withClient(t, clientOptions{}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		for sent, want := range map[string]string{
			"HTTP/1.0 200 OK\r\n\r\nto the end":                            "200 to the end",
			ok + "Host: a b\r\nHost:\r\nTrailer: Content-Type\r\n\r\nab":   "200 ab",
			"HTTP/1.1 404\r\nContent-Length: 0\r\n\r\n":                    "404 ",
			"HTTP/1.1 304 Not Modified\r\nContent-Length: 9\r\n\r\n":       "304 ",
			"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 \r\n\r\n" + plainOK: "200 ok",
			ok + chunked + "\r\n\r\n1;x\r\na\r\n1\r\nb\r\n0\r\n\r\n":       "200 ab",
		} {
			url, _ := script(t, sent)
			assert.Equal(t, want, text(client.Get(url)), "%q", sent)
		}
		for sent, want := range map[string]error{
			"":                                  nodehttp.ErrAborted,
			ok:                                  nodehttp.ErrAborted,
			ok + "Content-Length: 3\r\n\r\nab":  nodehttp.ErrAborted,
			ok + chunked + "\r\n\r\n1\r\na\r\n": nodehttp.ErrAborted,
			ok + chunked + "\r\n\r\nz":          nodehttp.ErrMalformed,
			ok + chunked + "\r\nContent-Length: 5\r\n\r\n0\r\n\r\n": nodehttp.ErrMalformed,
			ok + "Content-Length : 0\r\n\r\n":                       nodehttp.ErrMalformed,
			"HTTP/1.1 099 Low\r\n\r\n":                              nodehttp.ErrMalformed,
			"SSH-2.0-x\r\n":                                         nodehttp.ErrMalformed,
			switching:                                               nodehttp.ErrMalformed,
			ok + "X: " + strings.Repeat("x", 16<<10):                nodehttp.ErrHeaderTooLarge,
		} {
			url, _ := script(t, sent)
			_, err := read(client.Get(url))
			assert.ErrorIs(t, err, want, "%.80q", sent)
		}
	})
}

func TestWhichConnectionsAreKept(t *testing.T) {
	withClient(t, clientOptions{}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		with := func(field string) string { return strings.Replace(plainOK, "\r\n", "\r\n"+field+"\r\n", 1) }
		for sent, want := range map[string]bool{
			plainOK: true, with("Keep-Alive: max=9, timeout=60"): true,
			with(closing): false, with("Keep-Alive: timeout=1"): false, plainOK + plainOK: false, strings.Replace(plainOK, "1.1", "1.0", 1): false,
		} {
			url, _ := script(t, sent, sent)
			text(client.Get(url))
			req := uvtest.Must(client.Open(url, requestOptions{}).Await())
			assert.Equal(t, want, req.Reused(), "%q", sent)
			req.Abort(nil)
			assert.ErrorIs(t, nodetrace.Reason(req.Response()), nodehttp.ErrAborted)
			assert.False(t, req.Retryable())
		}
	})
}

func TestOnlyIdempotentRequestsAreSentAgain(t *testing.T) {
	url, heads := script(t, plainOK, "")
	withClient(t, clientOptions{}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		text(client.Get(url))
		assert.Equal(t, "200 ok", text(client.Get(url)))
		assert.Len(t, heads, 3)
		assert.ErrorIs(t, nodetrace.Reason(client.Do(url, requestOptions{Method: "POST"}, nil)), nodehttp.ErrAborted)
		assert.Len(t, heads, 4)
	})
}

func TestPoolLimits(t *testing.T) {
	s := serve(t, options{}, func(req *request, res *response) { must(res.SendString(req.Socket().RemoteAddr().String())) })
	withClient(t, clientOptions{MaxPerHost: 3}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		var replies []reply
		for range 30 {
			replies = append(replies, client.Get("http://"+s.addr))
		}
		peers := map[string]bool{}
		for _, r := range replies {
			peers[text(r)] = true
		}
		assert.Len(t, peers, 3)
	})
	withClient(t, clientOptions{IdleTimeout: time.Millisecond}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		res := uvtest.Must(client.Get("http://" + s.addr).Await())
		hold := res.Socket().Runtime().Hold()
		defer hold()
		_, _ = stream.Finished(res.Socket()).Await()
		assert.True(t, res.Socket().Closed())
	})
}

func TestIdleConnectionsLetTheLoopEnd(t *testing.T) {
	s := serve(t, options{KeepAliveTimeout: -1}, routes)
	assert.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		nodehttp.NewClient(rt, clientOptions{IdleTimeout: time.Hour}).Get("http://" + s.addr)
	}))
}

func TestGivingUp(t *testing.T) {
	s, responses := held(t, options{})
	url := "http://" + s.addr
	withClient(t, clientOptions{MaxPerHost: 1}, func(rt *nodeish.Runtime, client *nodehttp.Client) {
		arrived := func() *response {
			return uvtest.Must(nodeish.Go(rt, func(context.Context) (*response, error) { return <-responses, nil }).Await())
		}
		ctx, cancel := context.WithCancelCause(rt.Context())
		var active, queued reply
		rt.RunWith(ctx, func() { active, queued = client.Get(url+"/hold"), client.Get(url+"/hold") })
		next := client.Get(url + "/a")
		arrived()
		bored := errors.New("bored")
		cancel(bored)
		for _, result := range uvtest.Must(nodeish.AllSettled(rt, active, queued).Await()) {
			assert.ErrorIs(t, result.Err, bored)
		}
		assert.Equal(t, "200 /a", text(next))

		streaming := client.Get(url + "/hold")
		res := arrived()
		must(s.rt.Post(res.FlushHeaders))
		uvtest.Must(streaming.Await()).Body().Destroy(nil)
		assert.Equal(t, "200 /a", text(client.Get(url+"/a")), "the place in the pool is free again")

		active, queued = client.Get(url+"/hold"), client.Get(url+"/hold")
		arrived()
		client.Close()
		for _, result := range uvtest.Must(nodeish.AllSettled(rt, active, queued, client.Get(url)).Await()) {
			assert.ErrorIs(t, result.Err, nodehttp.ErrClientClosed)
		}
	})
	var o clientOptions
	o.Net.Timeout = 10 * time.Millisecond
	withClient(t, o, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		assert.ErrorIs(t, nodetrace.Reason(client.Get(url+"/hold")), os.ErrDeadlineExceeded)
	})
}

func TestConnectFailureAndPipes(t *testing.T) {
	path := filepath.Join(uvtest.TempDir(t), "http")
	if runtime.GOOS == "windows" {
		path = fmt.Sprint(`\\.\pipe\nodehttp`, os.Getpid())
	}
	withClient(t, clientOptions{}, func(rt *nodeish.Runtime, client *nodehttp.Client) {
		assert.ErrorIs(t, nodetrace.Reason(client.Open("http://localhost", requestOptions{Pipe: path})), uv.ENOENT)
		server := nodehttp.NewServer(rt, options{}, routes)
		defer server.Close()
		uvtest.Must(server.ListenPipe(path).Await())
		assert.Equal(t, "200 /a", text(client.Do("http://localhost/a", requestOptions{Pipe: path}, nil)))
	})
}

func TestClientUpgrade(t *testing.T) {
	s := serve(t, options{}, routes)
	s.do(func() {
		s.server.OnUpgrade(tunnel(switching + "early"))
		s.server.OnConnect(tunnel("HTTP/1.1 200 OK\r\n\r\nearly"))
	})
	withClient(t, clientOptions{MaxPerHost: 1}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		for _, o := range []requestOptions{
			{Header: append(field("Connection", "upgrade"), field("Upgrade", "echo")...)},
			{Method: "CONNECT", Target: "localhost:1"},
		} {
			socket := uvtest.Must(client.Do("http://"+s.addr, o, nil).Await()).Socket()
			socket.WriteString("late")
			socket.End()
			assert.Equal(t, "earlylate", string(uvtest.Must(stream.ReadAll(socket, 100).Await())))
		}
	})
}

func TestUnreadResponsePushesBack(t *testing.T) {
	s := serve(t, options{}, routes)
	withClient(t, clientOptions{}, func(rt *nodeish.Runtime, client *nodehttp.Client) {
		req := uvtest.Must(client.Open("http://"+s.addr+"/echo", requestOptions{Method: "PUT"}).Await())
		block, sent := noise(1<<20), 0
		for err := error(nil); err == nil && sent < 256; sent++ {
			req.Body().Write(block)
			_, err = nodeish.Timeout(rt, 100*time.Millisecond, func() (nodeish.Void, error) { return req.Body().Flush().Await() }).Await()
		}
		assert.Less(t, sent, 64)
		req.Body().End()
		assert.True(t, text(req.Response()) == "200 "+strings.Repeat(string(block), sent))
	})
}
