package nodehttp_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

// replies are handlers whose every effect shows in what the client gets, or in their result.
var replies = map[string]func(w writer, h http.Header) error{
	"nothing":        func(writer, http.Header) error { return nil },
	"text":           writing("hello"),
	"html":           writing("<!DOCTYPE html><p>"),
	"empty-write":    writing(""),
	"longest-sized":  writing(strings.Repeat("a", 2048)),
	"shortest-chunk": writing(strings.Repeat("a", 2049)),
	"long":           writing(string(noise(200 << 10))),
	"sniffed-across-writes": func(w writer, _ http.Header) error {
		say(w, "<ht")
		say(w, "ml>")
		return nil
	},
	"flushed-first": func(w writer, _ http.Header) error { flush(w); say(w, "<html>"); return nil },
	"flushed-last":  func(w writer, _ http.Header) error { say(w, "<html>"); flush(w); return nil },
	"read-from": func(w writer, _ http.Header) error {
		n, err := w.(io.ReaderFrom).ReadFrom(struct{ io.Reader }{bytes.NewReader(noise(100 << 10))})
		return fmt.Errorf("%d %v", n, err) //nolint:errorlint // only the text is compared
	},
	"string-writer": func(w writer, _ http.Header) error { _, err := w.(io.StringWriter).WriteString("s"); return err },
	"typed":         with(200, http.Header{"Content-Type": {"a/b"}}),
	"untyped":       with(200, http.Header{"Content-Type": nil}),
	"encoded":       with(200, http.Header{"Content-Encoding": {"br"}}),
	"undated":       with(200, http.Header{"Date": nil}),
	"dated":         with(200, http.Header{"Date": {"yesterday"}}),
	"unsized":       with(200, http.Header{"Content-Length": nil}),
	"sized":         with(200, http.Header{"Content-Length": {"4"}}),
	"too-short":     with(200, http.Header{"Content-Length": {"5"}}),
	"too-long":      with(200, http.Header{"Content-Length": {"3"}}),
	"chunked":       with(200, http.Header{"Transfer-Encoding": {"chunked"}}),
	"both-framings": with(200, http.Header{"Transfer-Encoding": {"chunked"}, "Content-Length": {"4"}}),
	"identity":      with(200, http.Header{"Transfer-Encoding": {"identity"}}),
	"closing":       with(200, http.Header{"Connection": {"close"}}),
	"repeated":      with(200, http.Header{"Set-Cookie": {"b=2", "a=1"}, "lower": {"x"}, "Empty": {""}}),
	"invalid":       with(200, http.Header{"Bad Name": {"x"}, "A\r\nB": {"x"}, "": {"x"}, "Split": {" a\r\nInjected: b\n"}}),
	"204":           with(204, http.Header{"Content-Length": {"4"}, "Content-Type": {"a/b"}}),
	"304":           with(304, http.Header{"Content-Length": {"4"}, "Content-Type": {"a/b"}, "Etag": {`"e"`}}),
	"404":           with(404, nil),
	"799":           with(799, nil),
	"changed-late": func(w writer, h http.Header) error {
		h.Set("Early", "1")
		w.WriteHeader(http.StatusCreated)
		h["Early"][0] = "2"
		h.Set("Late", "1")
		w.WriteHeader(http.StatusTeapot)
		say(w, "a")
		return nil
	},
	"declared-trailers": func(w writer, h http.Header) error {
		h["Trailer"] = []string{"sum, Unset", "Other"}
		say(w, "a")
		h["Sum"], h["Other"], h["Undeclared"] = []string{"1", "2"}, []string{"x\r\ny"}, []string{"3"}
		return nil
	},
	"prefixed-trailer": func(w writer, h http.Header) error {
		h.Set(http.TrailerPrefix+"Sum", "0")
		say(w, "a")
		h.Set(http.TrailerPrefix+"Sum", "1")
		return nil
	},
	"late-trailer": func(w writer, h http.Header) error {
		flush(w)
		h.Set(http.TrailerPrefix+"Sum", "1")
		return nil
	},
	"hints": func(w writer, h http.Header) error {
		h.Set("Link", "</a>")
		h.Set("Content-Length", "1")
		w.WriteHeader(http.StatusEarlyHints)
		h.Add("Link", "</b>")
		w.WriteHeader(http.StatusProcessing)
		say(w, "a")
		return nil
	},
	"panic":          func(w writer, _ http.Header) error { say(w, "lost"); panic("oops") },
	"panic-flushed":  func(w writer, _ http.Header) error { say(w, "kept"); flush(w); panic("oops") },
	"abort":          func(writer, http.Header) error { panic(http.ErrAbortHandler) },
	"abort-flushed":  func(w writer, _ http.Header) error { say(w, "kept"); flush(w); panic(http.ErrAbortHandler) },
	"goexit":         func(writer, http.Header) error { runtime.Goexit(); return nil },
	"invalid-status": with(42, nil),
}

func writing(body string) func(writer, http.Header) error {
	return func(w writer, _ http.Header) error { _, err := w.Write([]byte(body)); return err }
}

func with(status int, fields http.Header) func(writer, http.Header) error {
	return func(w writer, h http.Header) error {
		for name, values := range fields {
			h[name] = values
		}
		w.WriteHeader(status)
		_, err := io.WriteString(w, "body")
		return err
	}
}

// transcript describes all that answers a request, and whether the connection goes on.
func transcript(w *wire, method string) (lines []string) {
	for {
		res, err := http.ReadResponse(w.reader, &http.Request{Method: method})
		if err != nil {
			return append(lines, "no response")
		}
		if date := res.Header["Date"]; len(date) == 1 && dateField.MatchString("Date: "+date[0]) {
			date[0] = "now"
		}
		delete(res.Header, "Connection") // ours announces that it keeps the connection
		delete(res.Header, "Keep-Alive")
		body, err := io.ReadAll(res.Body)
		lines = append(lines, fmt.Sprintf("%d %q %v close %v body %.40q of %d, %v, trailer %q",
			res.StatusCode, res.Header, res.TransferEncoding, res.Close, body, len(body), err, res.Trailer))
		if res.StatusCode >= 200 {
			_, _ = io.WriteString(w, get("/nothing")) // the server may have closed
			return append(lines, fmt.Sprint("closed ", w.closed()))
		}
	}
}

func TestAHandlersReplyIsTheOneThatNetHTTPSends(t *testing.T) {
	start := func(ours bool) (ask func(method, name, rest string) []string) {
		var results sync.Map
		addr := host{t, ours}.start(nil, func(w writer, r *http.Request) {
			results.Store(r.RemoteAddr+r.URL.Path, replies[r.URL.Path[1:]](w, w.Header()))
		})
		return func(method, name, rest string) []string {
			w := dial(t, addr).send(method + " /" + name + rest)
			defer w.Close()
			lines := transcript(w, method)
			result, _ := results.LoadAndDelete(w.LocalAddr().String() + "/" + name)
			return append(lines, fmt.Sprint(result))
		}
	}
	theirs, ours := start(false), start(true)
	for name := range replies {
		for _, method := range []string{"GET", "HEAD"} {
			const rest = " HTTP/1.1\r\nHost: h\r\n\r\n"
			assert.Equal(t, theirs(method, name, rest), ours(method, name, rest), "%s %s", method, name)
		}
	}
	for _, name := range []string{"nothing", "text", "long", "sized", "204", "declared-trailers", "flushed-last"} {
		for _, rest := range []string{" HTTP/1.0\r\n\r\n", " HTTP/1.0\r\nConnection: keep-alive\r\n\r\n", " HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n"} {
			assert.Equal(t, theirs("GET", name, rest), ours("GET", name, rest), "%s %q", name, rest)
		}
	}
}

func TestFlushAndFullDuplexCarryAConversation(t *testing.T) {
	onBoth(t, func(t *testing.T, on host) {
		w := on.ask(head("POST", "/", chunked), func(w writer, r *http.Request) {
			controller := http.NewResponseController(w)
			must(controller.EnableFullDuplex())
			for p := make([]byte, 1); controller.Flush() == nil; {
				if _, err := io.ReadFull(r.Body, p); err != nil {
					return
				}
				say(w, strings.ToUpper(string(p)))
			}
		})
		body := w.head().Body
		for _, letter := range []string{"a", "b", "c"} {
			w.send("1\r\n" + letter + "\r\n")
			assert.True(t, expect(body, strings.ToUpper(letter)))
		}
		w.send("0\r\n\r\n")
		assert.Empty(t, uvtest.Must(io.ReadAll(body)))
	})
}

func TestALongEchoArrivesWhole(t *testing.T) {
	onBoth(t, func(t *testing.T, on host) {
		sent := noise(4 << 20)
		w := on.ask(head("POST", "/", fmt.Sprint("Content-Length: ", len(sent))), func(w writer, r *http.Request) {
			must(http.NewResponseController(w).EnableFullDuplex())
			uvtest.Must(io.Copy(w, r.Body))
		})
		go func() { _, _ = w.Write(sent) }() // a failure shows in what comes back
		assert.True(t, bytes.Equal(sent, uvtest.Must(io.ReadAll(w.head().Body))))
	})
}

func TestASlowReaderHoldsItsHandlerBack(t *testing.T) {
	onBoth(t, func(t *testing.T, on host) {
		var written atomic.Int64
		headRead, errs := make(chan struct{}), make(chan error, 1)
		addr := on.start(nil, func(w writer, r *http.Request) {
			flush(w)
			<-headRead
			var err error
			for piece := make([]byte, 100<<10); err == nil && written.Load() < 1<<30; written.Add(int64(len(piece))) {
				if r.URL.Path == "/deadline" {
					must(http.NewResponseController(w).SetWriteDeadline(time.Now().Add(50 * time.Millisecond)))
				}
				_, err = w.Write(piece)
			}
			<-r.Context().Done()
			errs <- err
		})
		body := dial(t, addr).send(get("/deadline")).head().Body
		close(headRead)
		assert.ErrorIs(t, <-errs, os.ErrDeadlineExceeded)
		assert.Less(t, written.Load(), int64(32<<20))
		_, err := io.Copy(io.Discard, body)
		assert.Error(t, err, "the body cannot pass for whole")

		w := dial(t, addr).send(get("/"))
		w.head()
		must(w.Close())
		assert.Error(t, <-errs, "a write that waits ends when the client leaves")
	})
}

func TestALongWriteIsDoneWithItsBytesWhenItReturns(t *testing.T) {
	want := noise(3 << 20)
	onBoth(t, func(t *testing.T, on host) {
		w := on.ask(head("HEAD", "/")+get("/"), func(w writer, _ *http.Request) {
			for rest, size := want, 128<<10; len(rest) > 0; size = size*3/2 + 1 {
				p := slices.Clone(rest[:min(len(rest), size+1)])
				rest = rest[uvtest.Must(w.Write(p)):]
				clear(p)
				rest = rest[uvtest.Must(w.Write(rest[:min(len(rest), 1)])):]
			}
		})
		res := uvtest.Must(http.ReadResponse(w.reader, &http.Request{Method: http.MethodHead}))
		assert.Equal(t, http.DetectContentType(want), res.Header.Get("Content-Type"))
		assert.True(t, "200 "+string(want) == w.next())
	})
}

func TestALongWriteEndsWithItsDeadlineOrItsClient(t *testing.T) {
	body := make([]byte, 64<<20)
	onBoth(t, func(t *testing.T, on host) {
		errs := make(chan error, 1)
		addr := on.start(nil, func(w writer, r *http.Request) {
			if r.URL.Path == "/deadline" {
				must(http.NewResponseController(w).SetWriteDeadline(time.Now().Add(50 * time.Millisecond)))
			}
			n, err := w.Write(body)
			assert.Less(t, n, len(body)/2)
			errs <- err
		})
		dial(t, addr).send(get("/deadline"))
		assert.ErrorIs(t, <-errs, os.ErrDeadlineExceeded)

		uvtest.SkipOnWine(t, "under Wine a blocked write of package net does not notice that its peer has closed")
		w := dial(t, addr).send(get("/"))
		w.head()
		must(w.Close())
		assert.Error(t, <-errs)
	})
}

func TestAWriteDeadlineThatPassesLosesTheResponse(t *testing.T) {
	onBoth(t, func(t *testing.T, on host) {
		addr := on.start(nil, func(w writer, r *http.Request) {
			controller := http.NewResponseController(w)
			must(controller.SetWriteDeadline(time.Now().Add(-time.Second)))
			switch say(w, "a"); r.URL.Path {
			case "/lifted":
				must(controller.SetWriteDeadline(time.Time{}))
			case "/flushed":
				assert.ErrorIs(t, controller.Flush(), os.ErrDeadlineExceeded)
			}
		})
		assert.Equal(t, "200 a", dial(t, addr).send(get("/lifted")).next())
		assert.True(t, dial(t, addr).send(get("/")).closed())
		assert.True(t, dial(t, addr).send(get("/flushed")).closed())
	})
}

func TestHandlersThatUseASecondGoroutine(t *testing.T) {
	onBoth(t, func(t *testing.T, on host) {
		timedOut, errs := make(chan struct{}), make(chan error, 1)
		w := on.ask(get("/")+get("/slow")+get("/"), func(w writer, r *http.Request) {
			limit := time.Minute
			if r.URL.Path == "/slow" {
				limit = time.Millisecond
			}
			done := make(chan struct{})
			go func() {
				defer close(done)
				http.TimeoutHandler(http.HandlerFunc(func(w writer, r *http.Request) {
					if r.URL.Path == "/slow" {
						<-timedOut
						_, err := io.WriteString(w, "late")
						errs <- err
					}
					say(w, "quick")
				}), limit, "slow").ServeHTTP(w, r)
			}()
			<-done
		})
		assert.Equal(t, []string{"200 quick", "503 slow", "200 quick"}, []string{w.next(), w.next(), w.next()})
		close(timedOut)
		assert.ErrorIs(t, <-errs, http.ErrHandlerTimeout)
	})
}

func TestPipelinedRequestsAreAnsweredInOrder(t *testing.T) {
	onBoth(t, func(t *testing.T, on host) {
		const count = 200
		var text string
		for i := range count {
			text += head("POST", fmt.Sprint("/", i), "Content-Length: 1") + "b"
		}
		w := on.ask(text, func(w writer, r *http.Request) { say(w, r.URL.Path+string(uvtest.Must(io.ReadAll(r.Body)))) })
		must(w.CloseWrite())
		for i := range count {
			assert.Equal(t, fmt.Sprint("200 /", i, "b"), w.next())
		}
		assert.True(t, w.closed())
	})
}

func TestHandlersThatBlockDoNotHoldEachOtherUp(t *testing.T) {
	onBoth(t, func(t *testing.T, on host) {
		wires := make([]*wire, 40)
		var all sync.WaitGroup
		all.Add(len(wires))
		addr := on.start(nil, func(writer, *http.Request) { all.Done(); all.Wait() })
		for i := range wires {
			wires[i] = dial(t, addr).send(get("/"))
		}
		for _, w := range wires {
			assert.Equal(t, "200 ", w.next())
		}
	})
}

func TestHijack(t *testing.T) {
	onBoth(t, func(t *testing.T, on host) {
		addr := on.start(nil, func(w writer, r *http.Request) {
			if r.URL.Path == "/head" {
				w.Header().Set("Connection", "Upgrade")
				w.Header().Set("Upgrade", "other")
				w.WriteHeader(http.StatusSwitchingProtocols)
			}
			conn, buffered, err := http.NewResponseController(w).Hijack()
			must(err)
			assert.Equal(t, r.RemoteAddr, conn.RemoteAddr().String())
			assert.GreaterOrEqual(t, buffered.Reader.Buffered(), len("early "))
			_, err = w.Write([]byte("lost"))
			assert.ErrorIs(t, err, http.ErrHijacked)
			_, _, err = w.(http.Hijacker).Hijack()
			assert.ErrorIs(t, err, http.ErrHijacked)
			assert.NoError(t, r.Context().Err())
			if r.URL.Path != "/head" {
				uvtest.Must(buffered.WriteString("HTTP/1.1 101 Mine\r\nConnection: Upgrade\r\nUpgrade: other\r\n\r\n"))
				must(buffered.Flush())
			}
			go func() {
				defer conn.Close()
				<-r.Context().Done() // the connection outlives the handler
				uvtest.Must(conn.Write(uvtest.Must(io.ReadAll(buffered))))
			}()
		})
		for _, text := range []string{get("/", upgrading...), get("/head", upgrading...), head("CONNECT", "h:1"), head("POST", "/", "Content-Length: 10")} {
			w := dial(t, addr).send(text + "early ")
			res := w.head()
			res.Header.Del("Date")
			assert.Equal(t, http.StatusSwitchingProtocols, res.StatusCode)
			assert.Equal(t, http.Header{"Connection": {"Upgrade"}, "Upgrade": {"other"}}, res.Header)
			must(w.send("late").CloseWrite())
			assert.Equal(t, "early late", w.rest())
		}
	})
}
