package nodehttp_test

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestAHandlerGetsTheRequestThatNetHTTPGives(t *testing.T) {
	mux := http.NewServeMux()
	describe := func(w writer, r *http.Request) {
		fmt.Fprintf(w, "%s %q %#v host %q %s %d.%d length %d %v close %v %q %v no body %v pattern %q %q",
			r.Method, r.RequestURI, *r.URL, r.Host, r.Proto, r.ProtoMajor, r.ProtoMinor, r.ContentLength,
			r.TransferEncoding, r.Close, r.Header, r.Trailer, r.Body == http.NoBody, r.Pattern, r.PathValue("id"))
		body, err := io.ReadAll(r.Body)
		fmt.Fprintf(w, " body %q %v trailer %q TLS %v", body, err, r.Trailer, r.TLS)
	}
	mux.HandleFunc("GET /items/{id}", describe)
	mux.HandleFunc("/", describe)
	handler := func(w writer, r *http.Request) {
		if r.Method == http.MethodConnect {
			describe(w, r)
		} else {
			mux.ServeHTTP(w, r)
		}
	}
	theirs, ours := host{t, false}.start(nil, handler), host{t, true}.start(nil, handler)
	for _, text := range []string{
		get("/"), get("/items/a%2Fb?q=1&q=%20#f"), get("/é?"), get("//a"), get("http://other:81/a?b"),
		get("/", "x-lower: a", "X-LOWER: b", "Other: c", "x-Lower:", "under_score:  padded\t", "Cookie: a=1", "Cookie: b=2"),
		get("/", closing), get("/", "Connection: x, CLOSE"), get("/", "Pragma: no-cache"), get("/", upgrading...),
		get("/", "Pragma: no-cache", "Cache-Control: max-age=1"), get("/", "Trailer: Sum"),
		"GET / HTTP/1.0\r\n\r\n", "GET / HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n", "GET / HTTP/1.1\r\nHost:\r\n\r\n",
		head("POST", "/"), head("POST", "/", "Content-Length: 0"), head("PUT", "/", "content-length: 4") + "body",
		head("POST", "/", chunked) + "0\r\n\r\n", head("POST", "/", chunked) + "1\r\na\r\n2;x=y\r\nbc\r\n0\r\nunasked: 1\r\n\r\n",
		head("POST", "/", chunked, "Trailer: sum, Missing") + "1\r\na\r\n0\r\nSum: 1\r\nsum: 2\r\n\r\n",
		head("POST", "/", "Content-Length: 0", "Expect: 100-continue"), get("/", "Expect: other"),
		head("OPTIONS", "*"), get("*"), head("CONNECT", "h:443"), "CONNECT h:443 HTTP/1.1\r\n\r\n", head("CONNECT", "/rpc"), head("PURGE", "/"),
	} {
		assert.Equal(t, dial(t, theirs).send(text).next(), dial(t, ours).send(text).next(), "%q", text)
	}
	for _, addr := range []string{theirs, ours} {
		w := dial(t, addr).send(get("/%zz"))
		assert.Contains(t, w.next(), "400 ")
		assert.True(t, w.closed())
	}
}

func TestAHandlerKnowsItsConnection(t *testing.T) {
	id := newIdentity(t)
	onBoth(t, func(t *testing.T, on host) {
		addr := on.start(offering(id, "http/1.1"), func(w writer, r *http.Request) {
			_, served := r.Context().Value(http.ServerContextKey).(*http.Server)
			local := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
			fmt.Fprintln(w, r.RemoteAddr, local, served, r.TLS.HandshakeComplete, r.TLS.ServerName, r.TLS.NegotiatedProtocol)
		})
		config := offering(id, "http/1.1")
		config.ServerName = "example.com"
		for range 2 {
			w := dial(t, addr)
			conn := tls.Client(w.TCPConn, config)
			w.reader.Reset(conn)
			for range 3 {
				uvtest.Must(io.WriteString(conn, get("/")))
				assert.Equal(t, fmt.Sprintln("200", w.LocalAddr(), addr, "true true example.com http/1.1"), w.next())
			}
		}
	})
}

func TestAHandlersContextEnds(t *testing.T) {
	onBoth(t, func(t *testing.T, on host) {
		requests, notified := make(chan *http.Request, 1), make(chan bool, 1)
		addr := on.start(nil, func(w writer, r *http.Request) {
			_, _ = io.ReadAll(r.Body)
			assert.NoError(t, r.Context().Err())
			requests <- r
			if r.URL.Path == "/wait" {
				<-r.Context().Done()
				notified <- <-w.(http.CloseNotifier).CloseNotify() //nolint:staticcheck // gin uses it
				say(w, "late")
			}
		})
		assert.Equal(t, "200 ", dial(t, addr).send(get("/")).next())
		<-(<-requests).Context().Done()

		for _, text := range []string{get("/wait"), head("POST", "/wait", "Content-Length: 1") + "a"} {
			w := dial(t, addr).send(text)
			<-requests
			must(w.SetLinger(0))
			must(w.Close())
			assert.True(t, <-notified)

			w = dial(t, addr).send(text)
			<-requests
			must(w.CloseWrite())
			assert.True(t, <-notified)
			assert.Equal(t, "200 late", w.next(), "a client that has only ended its side still gets the response")
			assert.True(t, w.closed())
		}
	})
}

func TestContinueIsSentByTheFirstRead(t *testing.T) {
	onBoth(t, func(t *testing.T, on host) {
		addr := on.start(nil, func(w writer, r *http.Request) {
			switch r.URL.Path {
			case "/refuse":
				w.WriteHeader(http.StatusForbidden)
				return
			case "/explicit":
				w.WriteHeader(http.StatusContinue)
			}
			say(w, string(uvtest.Must(io.ReadAll(r.Body))))
		})
		w := dial(t, addr)
		for _, target := range []string{"/", "/explicit"} {
			assert.Equal(t, "100 ", w.send(head("POST", target, "Content-Length: 2", "Expect: 100-Continue")).next())
			assert.Equal(t, "200 go", w.send("go").next())
		}
		res := w.send(head("POST", "/refuse", "Content-Length: 2", "Expect: 100-continue")).head()
		assert.Equal(t, http.StatusForbidden, res.StatusCode)
		assert.True(t, res.Close)
	})
}

func TestBodiesThatAHandlerLeavesUnread(t *testing.T) {
	onBoth(t, func(t *testing.T, on host) {
		addr := on.start(nil, func(w writer, r *http.Request) {
			switch r.URL.Path {
			case "/part":
				assert.True(t, expect(r.Body, "aa"))
			case "/close":
				assert.NoError(t, r.Body.Close())
				_, err := r.Body.Read(make([]byte, 1))
				assert.ErrorIs(t, err, http.ErrBodyReadAfterClose)
			}
			say(w, r.URL.Path)
		})
		for _, target := range []string{"/", "/part", "/close"} {
			for _, size := range []int{10, 200 << 10} {
				body := strings.Repeat("a", size)
				w := dial(t, addr).send(head("POST", target, fmt.Sprint("Content-Length: ", size)) + body +
					head("POST", target, chunked) + fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", size, body) + get("/next"))
				assert.Equal(t, []string{"200 " + target, "200 " + target, "200 /next"}, []string{w.next(), w.next(), w.next()})
			}
		}
		res := dial(t, addr).send(head("POST", "/", "Content-Length: 100000000") + "a").head()
		assert.True(t, res.Close, "a long one is not worth receiving")

		w := dial(t, addr).send(head("POST", "/", chunked) + "fffffff\r\n")
		go func() { _, _ = w.Write(make([]byte, 1<<20)) }() // the server may close first
		assert.Equal(t, "200 /", w.next())
		assert.True(t, w.closed(), "nor is one that turns out to be long")
	})
}

func TestReadsOfABodyThatFail(t *testing.T) {
	onBoth(t, func(t *testing.T, on host) {
		began, errs := make(chan struct{}, 1), make(chan error, 1)
		addr := on.start(nil, func(w writer, r *http.Request) {
			assert.True(t, expect(r.Body, "a"))
			switch r.URL.Path {
			case "/limited":
				r.Body = http.MaxBytesReader(w, r.Body, 2)
			case "/deadline":
				must(http.NewResponseController(w).SetReadDeadline(time.Now().Add(5 * time.Millisecond)))
			default:
				began <- struct{}{}
			}
			_, err := io.ReadAll(r.Body)
			errs <- err
			w.WriteHeader(http.StatusTeapot)
		})
		assert.Equal(t, "418 ", dial(t, addr).send(head("POST", "/limited", "Content-Length: 9")+"abcdefghi").next())
		assert.Equal(t, &http.MaxBytesError{Limit: 2}, <-errs)

		w := dial(t, addr).send(head("POST", "/deadline", "Content-Length: 9") + "a")
		assert.Equal(t, "418 ", w.next())
		assert.ErrorIs(t, <-errs, os.ErrDeadlineExceeded)
		assert.True(t, w.closed())

		for _, text := range []string{head("POST", "/", "Content-Length: 9") + "a", head("POST", "/", chunked) + "9\r\na"} {
			w = dial(t, addr).send(text)
			<-began
			must(w.CloseWrite())
			assert.Equal(t, io.ErrUnexpectedEOF, <-errs)
		}
		w = dial(t, addr).send(head("POST", "/", chunked) + "1\r\na\r\n")
		<-began
		w.send("not a size\r\n")
		assert.Error(t, <-errs)
	})
}

func TestAnUploadWaitsForItsHandler(t *testing.T) {
	onBoth(t, func(t *testing.T, on host) {
		const size = 64 << 20
		goOn := make(chan struct{})
		w := on.ask(head("POST", "/", fmt.Sprint("Content-Length: ", size)), func(w writer, r *http.Request) {
			<-goOn
			fmt.Fprint(w, uvtest.Must(io.Copy(io.Discard, r.Body)))
		})
		body := make([]byte, size)
		sent := writeUntilStuck(w, body)
		close(goOn)
		assert.Less(t, sent, size/2)
		must(w.SetDeadline(time.Now().Add(time.Minute)))
		uvtest.Must(w.Write(body[sent:]))
		assert.Equal(t, fmt.Sprint("200 ", size), w.next())
	})
}

// writeUntilStuck returns how much of p the peer took before it stopped.
func writeUntilStuck(conn net.Conn, p []byte) (sent int) {
	for sent < len(p) {
		must(conn.SetWriteDeadline(time.Now().Add(50 * time.Millisecond)))
		n, err := conn.Write(p[sent:min(len(p), sent+64<<10)])
		if sent += n; errors.Is(err, os.ErrDeadlineExceeded) {
			break
		}
		must(err)
	}
	return sent
}

func TestAFormsFilesAreRemovedAfterItsHandler(t *testing.T) {
	onBoth(t, func(t *testing.T, on host) {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		uvtest.Must(uvtest.Must(form.CreateFormFile("f", "f.bin")).Write(noise(100 << 10)))
		must(form.Close())
		post := head("POST", "/", "Content-Type: "+form.FormDataContentType(), fmt.Sprint("Content-Length: ", body.Len()))
		w := on.ask(post+body.String()+get("/"), func(w writer, r *http.Request) {
			if r.ParseMultipartForm(1) == nil {
				file := uvtest.Must(r.MultipartForm.File["f"][0].Open())
				defer file.Close()
				say(w, file.(*os.File).Name())
			}
		})
		path, ok := strings.CutPrefix(w.next(), "200 ")
		require.True(t, ok && path != "")
		w.next()
		assert.NoFileExists(t, path)
	})
}

func TestAHandlerCanReadWhatCameBeforeItsClientLeft(t *testing.T) {
	sent := string(noise(100 << 10))
	onBoth(t, func(t *testing.T, on host) {
		for missing, want := range []error{nil, io.ErrUnexpectedEOF} {
			left, done := make(chan struct{}), make(chan struct{})
			w := on.ask(head("POST", "/", fmt.Sprint("Content-Length: ", len(sent)+missing)), func(w writer, r *http.Request) {
				defer close(done)
				controller := http.NewResponseController(w)
				must(controller.EnableFullDuplex())
				flush(w)
				<-left
				if on.ours { // net/http does not notice before the body is read
					<-r.Context().Done()
					for err := error(nil); err == nil; err = controller.Flush() {
						say(w, "anybody there?")
					}
				}
				got, err := io.ReadAll(r.Body)
				assert.Equal(t, want, err)
				assert.True(t, sent == string(got), "%d of %d bytes", len(got), len(sent))
			})
			w.head()
			must(w.send(sent).Close())
			close(left)
			<-done
		}
	})
}
