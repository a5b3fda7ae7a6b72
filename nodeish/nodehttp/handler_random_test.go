package nodehttp_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// handlerSteps are what a handler may do, in any order and whatever has failed before.
var handlerSteps = []func(w writer, r *http.Request){
	func(w writer, _ *http.Request) { say(w, "a") },
	func(w writer, _ *http.Request) { _, _ = w.Write(make([]byte, 300<<10)) },
	func(w writer, _ *http.Request) { flush(w) },
	func(w writer, _ *http.Request) { w.WriteHeader(http.StatusEarlyHints) },
	func(w writer, _ *http.Request) { w.WriteHeader(http.StatusSwitchingProtocols) },
	func(w writer, _ *http.Request) { w.Header().Set("Content-Length", "1") },
	func(w writer, _ *http.Request) { w.Header().Set(http.TrailerPrefix+"Sum", "1") },
	func(w writer, _ *http.Request) { _ = http.NewResponseController(w).SetWriteDeadline(time.Now()) },
	func(w writer, _ *http.Request) { _ = http.NewResponseController(w).SetReadDeadline(time.Now()) },
	func(_ writer, r *http.Request) { _, _ = r.Body.Read(make([]byte, 10)) },
	func(_ writer, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) },
	func(_ writer, r *http.Request) { go func() { _, _ = io.Copy(io.Discard, r.Body) }() },
	func(_ writer, r *http.Request) { _ = r.Body.Close() },
	func(writer, *http.Request) { runtime.Gosched() },
	func(writer, *http.Request) { panic(http.ErrAbortHandler) },
	func(w writer, _ *http.Request) {
		if conn, _, err := w.(http.Hijacker).Hijack(); err == nil {
			_ = conn.Close()
		}
	},
}

func TestNothingThatHandlersAndClientsDoLeavesAnythingBehind(t *testing.T) {
	r := startRun(t, options{}, func(w writer, r *http.Request) {
		for _, letter := range r.URL.Path[1:] {
			handlerSteps[letter-'a'](w, r)
		}
	})
	r.do(func() { r.server.OnHandlerError(func(req *request, err error) { t.Error(req.Target, err) }) })
	var clients sync.WaitGroup
	for seed := range uint64(4) {
		clients.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 50 {
				converseAtRandom(dial(t, r.addr), random)
			}
		})
	}
	clients.Wait()
	r.do(func() { r.server.Close() })
	assert.NoError(t, <-r.ended)
	r.awaitNoGoroutineIn("#")
}

// converseAtRandom sends a few requests, perhaps cut short, and reads all, some or none of the answers.
func converseAtRandom(w *wire, random *rand.Rand) {
	defer w.Close()
	var text []byte
	for range 1 + random.IntN(3) {
		target := "/"
		for range random.IntN(5) {
			target += string(rune('a' + random.IntN(len(handlerSteps))))
		}
		size := []int{0, 5, 200 << 10}[random.IntN(3)]
		field := []string{"A: b", "A: b", "Expect: 100-continue", closing}[random.IntN(4)]
		text = append(append(text, head("POST", target, field, fmt.Sprint("Content-Length: ", size))...), make([]byte, size)...)
	}
	if random.IntN(4) == 0 {
		text = text[:random.IntN(len(text))]
	}
	go func() { // the server may close first
		_, _ = w.Write(text)
		_ = w.CloseWrite()
	}()
	_, err := io.CopyN(io.Discard, w, []int64{0, 1, 1 << 30, 1 << 30}[random.IntN(4)])
	assert.NotErrorIs(w.t, err, os.ErrDeadlineExceeded, "the server has left the connection hanging")
}
