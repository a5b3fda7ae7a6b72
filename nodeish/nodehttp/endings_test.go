package nodehttp_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// large is more than the system buffers for a connection.
const large = 32 << 20

// answerEarly sends reply as soon as a head has come, calls then with the body, and closes.
func answerEarly(t *testing.T, config *tls.Config, reply string, then func(conn net.Conn, body io.Reader)) (addr string) {
	listener := uvtest.Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	if config != nil {
		listener = tls.NewListener(listener, config)
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				if req, err := http.ReadRequest(bufio.NewReader(conn)); err == nil {
					_, _ = io.WriteString(conn, reply) // the client reports any failure
					then(conn, req.Body)
				}
			}()
		}
	}()
	return listener.Addr().String()
}

func TestAnEarlyRefusalReachesTheCaller(t *testing.T) {
	uvtest.SkipOnWindows(t, "the reset can overtake the answer")
	body := make([]byte, large/4)
	eachScheme(t, func(t *testing.T, scheme string, id identity) {
		for _, rest := range []string{closing + "\r\nContent-Length: 2\r\n\r\nno", chunked + "\r\n\r\n2\r\nno\r\n0\r\n\r\n"} {
			config := map[string]*tls.Config{"https": id.config}[scheme]
			url := scheme + "://" + answerEarly(t, config, "HTTP/1.1 401 No\r\n"+rest, func(net.Conn, io.Reader) {})
			withClient(t, clientOptions{Net: nodenet.ConnectOptions{TLS: id.config}}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
				for range 5 {
					assert.Equal(t, "401 no", text(client.Do(url, requestOptions{Method: "POST"}, body)))

					req := uvtest.Must(client.Open(url, requestOptions{Method: "POST"}).Await())
					for err := error(nil); err == nil; _, err = req.Body().Flush().Await() {
						req.Body().Write(body[:64<<10])
					}
					assert.Equal(t, "401 no", text(req.Response()))
				}
			})
		}
	})
}

func TestAnUploadGoesOnAfterAnEarlySuccess(t *testing.T) {
	for _, c := range []struct {
		reply    string
		halfEnds bool
	}{{plainOK, false}, {strings.Replace(plainOK, "\r\n", "\r\n"+closing+"\r\n", 1), true}, {"HTTP/1.0 200 OK\r\n\r\nok", true}} {
		answered, received := make(chan struct{}), make(chan int64, 1)
		addr := answerEarly(t, nil, c.reply, func(conn net.Conn, body io.Reader) {
			if c.halfEnds {
				must(conn.(*net.TCPConn).CloseWrite())
			}
			<-answered
			n, _ := io.Copy(io.Discard, body) // n tells
			received <- n
		})
		// Neither the end of the loop nor the timer for idle connections may cut it short.
		require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
			nodeish.Spawn(rt, func() error {
				defer close(answered)
				client := nodehttp.NewClient(rt, clientOptions{IdleTimeout: time.Millisecond})
				assert.Equal(t, "200 ok", text(client.Do("http://"+addr, requestOptions{Method: "PUT"}, make([]byte, large))))
				return nil
			})
		}))
		assert.EqualValues(t, large, <-received, "%q", c.reply)
	}
}

func TestAnUploadThatIsCutShortSaysSo(t *testing.T) {
	for name, c := range map[string]struct {
		reply   string
		timeout time.Duration
		closes  bool
		want    error
	}{
		"refused":       {"HTTP/1.1 401 No\r\nContent-Length: 0\r\n\r\n", 0, false, nodehttp.ErrAborted},
		"never read":    {plainOK, 200 * time.Millisecond, false, os.ErrDeadlineExceeded},
		"client closed": {plainOK, 0, true, nodehttp.ErrClientClosed},
	} {
		url := "http://" + answerEarly(t, nil, c.reply, func(net.Conn, io.Reader) { <-t.Context().Done() })
		withClient(t, clientOptions{}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
			req := uvtest.Must(client.Open(url, requestOptions{Method: "PUT"}).Await())
			must(req.Send(make([]byte, large)))
			res := uvtest.Must(req.Response().Await())
			if c.closes {
				client.Close()
			} else if c.timeout > 0 {
				assert.Equal(t, 30*time.Second, res.Socket().Timeout())
				res.Socket().SetTimeout(c.timeout)
			}
			_, _ = stream.Finished(res.Socket()).Await()
			assert.ErrorIs(t, nodetrace.Reason(stream.Finished(req.Body())), c.want, name)
		})
	}
}

func TestAnEarlyAnswerReachesAClientThatReadsOnlyAfterSending(t *testing.T) {
	s := serve(t, options{}, nodehttp.Async(func(req *request, res *response) error {
		if req.Target == "/limited" {
			assert.ErrorIs(t, nodetrace.Reason(stream.ReadAll(req.Body(), 10)), stream.ErrTooLarge)
			must(res.SetStatus(http.StatusRequestEntityTooLarge))
		} else {
			must(res.SetStatus(http.StatusUnauthorized))
		}
		return res.Send(nil)
	}))
	body, length := make([]byte, large), fmt.Sprint("Content-Length: ", large)
	for sent, want := range map[string]string{
		head("PUT", "/", length):                                    "401 ",
		head("PUT", "/", length, closing):                           "401 ",
		head("PUT", "/limited", length):                             "413 ",
		head("PUT", "/", length, "Expect: x"):                       "417 ",
		head("PUT", "/", length, length):                            "400 ",
		head("PUT", "/", length, "X: "+strings.Repeat("x", 16<<10)): "431 ",
	} {
		w := s.send(sent + "the first part")
		uvtest.Must(w.reader.Peek(1))
		if want != "401 " { // which may have left the connection idle
			s.do(s.server.CloseIdleConnections)
		}
		uvtest.Must(w.Write(body[len("the first part"):]))
		assert.Equal(t, want, w.next())
		must(w.Close())
	}
}

func TestLingeringIsBounded(t *testing.T) {
	for pause, want := range map[time.Duration]time.Duration{time.Second: 30 * time.Second, 3 * time.Second: 3 * time.Second} {
		nodeishtest.Run(t, func(rt *nodeish.Runtime) {
			server := nodehttp.NewServer(rt, options{}, routes)
			defer server.Close()
			uvtest.Must(server.Listen("127.0.0.1:0").Await())
			var o nodenet.ConnectOptions
			o.AllowHalfOpen, o.NoDelay = true, true
			socket := uvtest.Must(nodenet.Connect(rt, server.Addr().String(), o).Await())
			defer socket.Destroy(nil)
			socket.OnError(func(error) {})
			socket.WriteString("nonsense")
			uvtest.Must(socket.Read(0).Await())
			began := rt.Now()
			for server.Connections() > 0 && rt.Now().Sub(began) < time.Minute {
				socket.WriteString("more")
				uvtest.Must(rt.Sleep(pause).Await())
			}
			assert.InDelta(t, want.Seconds(), rt.Now().Sub(began).Seconds(), 1.5)
		})
	}
}

func TestSendTimeout(t *testing.T) {
	s, responses := held(t, options{SendTimeout: 20 * time.Millisecond})
	errs := make(chan error, 2)
	s.do(func() { s.server.OnClientError(func(err error) { errs <- err }) })
	waiting := s.send(get("/hold"))
	slow := <-responses
	for _, ends := range []bool{true, false} {
		w := s.send(get("/hold"))
		res := <-responses
		s.do(func() {
			if res.Body().Write(make([]byte, large)); ends {
				res.Body().End()
			}
			assert.ErrorIs(t, nodetrace.Reason(stream.Finished(res.Body())), nodehttp.ErrAborted)
		})
		assert.ErrorIs(t, <-errs, os.ErrDeadlineExceeded)
		got, _ := io.Copy(io.Discard, w) // Wine reads the reset as an orderly close
		assert.Less(t, got, int64(large))
	}
	s.do(func() { must(slow.SendString("spared")) })
	assert.Equal(t, "200 spared", waiting.next())
}

func TestSendTimeoutSparesAClientThatReadsSlowly(t *testing.T) {
	uvtest.SkipOnWindows(t, "Windows does not tell the progress of a write")
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		server := nodehttp.NewServer(rt, options{SendTimeout: time.Minute}, func(_ *request, res *response) { must(res.Send(make([]byte, large))) })
		defer server.Close()
		uvtest.Must(server.Listen("127.0.0.1:0").Await())
		w := dial(t, server.Addr().String()).send(get("/"))
		defer w.Close()
		for range 4 {
			uvtest.Must(nodeish.Go(rt, func(context.Context) (int64, error) { return io.CopyN(io.Discard, w, large/4) }).Await())
			uvtest.Must(rt.Sleep(40 * time.Second).Await())
		}
	})
}
