package main

import (
	"bufio"
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestMain(m *testing.M) { uvtest.Main(m, main) }

func start(t *testing.T, handlers ...http.HandlerFunc) (proxy uvtest.Server, url string, backends []*httptest.Server) {
	return startWith(t, "0", handlers...)
}

func startWith(t *testing.T, workers string, handlers ...http.HandlerFunc) (proxy uvtest.Server, url string, backends []*httptest.Server) {
	args := []string{"-addr", "127.0.0.1:0", "-workers", workers}
	for _, handler := range handlers {
		b := httptest.NewServer(handler)
		t.Cleanup(b.Close)
		backends, args = append(backends, b), append(args, "-backend", b.Listener.Addr().String())
	}
	proxy = uvtest.StartServer(t, args...)
	return proxy, "http://" + proxy.Addr.String(), backends
}

func text(response *http.Response, err error) string {
	defer uvtest.Must(response, err).Body.Close()
	return fmt.Sprint(response.StatusCode, " ", string(uvtest.Must(io.ReadAll(response.Body))))
}

func named(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, name, string(uvtest.Must(io.ReadAll(r.Body))))
	}
}

func TestBalancesAndSkipsTheDead(t *testing.T) {
	_, url, backends := start(t, named("a"), named("b"), named("c"))
	count := func() map[string]int {
		answers := map[string]int{}
		for range 6 {
			answers[text(http.Get(url))]++
		}
		return answers
	}
	assert.Equal(t, map[string]int{"200 a": 2, "200 b": 2, "200 c": 2}, count())
	backends[1].Close()
	count()
	assert.Equal(t, map[string]int{"200 a": 3, "200 c": 3}, count())
	backends[0].Close()
	backends[2].Close()
	assert.Equal(t, map[string]int{"502 Bad Gateway\n": 6}, count())
}

func TestEachWorkerProxiesItsShare(t *testing.T) {
	uvtest.SkipOnQEMU(t, "a program cannot start itself without the emulator")
	// A worker keeps its connection to the backend, so the peer's port tells which it is.
	_, url, _ := startWith(t, "3", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.RemoteAddr) })
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	answers := map[string]int{}
	for range 12 {
		answers[text(client.Get(url))]++
	}
	assert.Equal(t, []int{4, 4, 4}, slices.Collect(maps.Values(answers)), "%v", answers)
}

func TestBodyReachesTheBackendAfterADeadOne(t *testing.T) {
	_, url, backends := start(t, named("a"), named("b"))
	backends[1].Close()
	for range 2 {
		assert.Equal(t, "200 a+body", text(http.Post(url, "", strings.NewReader("+body"))))
	}
}

func TestSendsOnlyIdempotentRequestsTwice(t *testing.T) {
	var calls atomic.Int32
	hangUp := func(http.ResponseWriter, *http.Request) {
		calls.Add(1)
		panic(http.ErrAbortHandler)
	}
	_, url, _ := start(t, hangUp, hangUp)
	assert.Equal(t, "502 Bad Gateway\n", text(http.Post(url, "", nil)))
	assert.EqualValues(t, 1, calls.Swap(0))
	assert.Equal(t, "502 Bad Gateway\n", text(http.Get(url)))
	assert.EqualValues(t, 2, calls.Load())
}

func TestDropsHopByHopFields(t *testing.T) {
	_, url, _ := start(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Connection"], w.Header()["Private"], w.Header()["Set-Cookie"] = []string{"private"}, []string{"1"}, []string{"a=1", "b=2"}
		w.Header().Set("Trailer", "Sum")
		w.WriteHeader(http.StatusTeapot)
		fmt.Fprint(w, r.Host, r.RequestURI, r.Header)
		w.Header().Set("Sum", "7")
	})
	request := uvtest.Must(http.NewRequest(http.MethodGet, url+"/a%2Fb?c", nil))
	request.Host = "site"
	request.Header = http.Header{
		"Connection": {"secret"}, "Secret": {"1"}, "Upgrade": {"x"}, "Te": {"trailers"}, "Proxy-Authorization": {"x"},
		"User-Agent": {"u"}, "Accept-Encoding": {"e"}, "X-Forwarded-For": {"earlier"},
	}
	response, err := http.DefaultClient.Do(request)
	assert.Equal(t, "418 site/a%2Fb?cmap[Accept-Encoding:[e] User-Agent:[u] X-Forwarded-For:[earlier, 127.0.0.1]]", text(response, err))
	assert.NotContains(t, response.Header, "Private")
	assert.Equal(t, []string{"a=1", "b=2"}, response.Header["Set-Cookie"])
	assert.Equal(t, "7", response.Trailer.Get("Sum"))

	output := uvtest.Must(nodetrace.Tool(t, "curl", "-sS", "--noproxy", "*", "--head", url, url).Output())
	assert.Equal(t, 2, strings.Count(string(output), "HTTP/1.1 418 I'm a teapot\r\n"))
}

func TestStreamsBothWaysAtOnce(t *testing.T) {
	_, url, _ := start(t, func(w http.ResponseWriter, r *http.Request) {
		control := http.NewResponseController(w)
		assert.NoError(t, control.EnableFullDuplex())
		for lines := bufio.NewScanner(r.Body); control.Flush() == nil && lines.Scan(); {
			fmt.Fprintln(w, strings.ToUpper(lines.Text()))
		}
	})
	body, upload := io.Pipe()
	defer upload.Close()
	response := uvtest.Must(http.Post(url, "", body))
	defer response.Body.Close()
	replies := bufio.NewReader(response.Body)
	for _, word := range []string{"one\n", "two\n"} {
		fmt.Fprint(upload, word)
		assert.Equal(t, strings.ToUpper(word), uvtest.Must(replies.ReadString('\n')))
	}
}

func TestPassesABreakOnEitherWay(t *testing.T) {
	arrived, left := make(chan struct{}), make(chan struct{})
	_, url, _ := start(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/break" {
			fmt.Fprint(w, "part")
			assert.NoError(t, http.NewResponseController(w).Flush())
			panic(http.ErrAbortHandler)
		}
		close(arrived)
		<-r.Context().Done()
		close(left)
	})
	_, err := io.ReadAll(uvtest.Must(http.Get(url + "/break")).Body)
	assert.Error(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-arrived; cancel() }()
	_, err = http.DefaultClient.Do(uvtest.Must(http.NewRequestWithContext(ctx, http.MethodGet, url, nil)))
	require.ErrorIs(t, err, context.Canceled)
	<-left
}

// slowChecksum stalls now and then, so that the sender runs ahead.
func slowChecksum(r io.Reader) uint32 {
	sum := crc32.NewIEEE()
	for err := error(nil); err == nil; _, err = io.CopyN(sum, r, 64<<20) {
		time.Sleep(250 * time.Millisecond)
	}
	return sum.Sum32()
}

func TestLargeBodiesNeedLittleMemory(t *testing.T) {
	size := int64(63 << 20)
	if uvtest.Full() {
		size = 1 << 30
	}
	content := func() io.Reader { return io.LimitReader(rand.NewChaCha8([32]byte{}), size) }
	proxy, url, _ := start(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			fmt.Fprint(w, slowChecksum(r.Body))
		} else {
			uvtest.Must(io.Copy(w, content()))
		}
	})
	atStart, measurable := proxy.PeakResident(t)
	want := crc32.NewIEEE()
	response := uvtest.Must(http.Get(url))
	defer response.Body.Close()
	uploaded := text(http.Post(url, "", io.TeeReader(content(), want)))
	assert.Equal(t, fmt.Sprint("200 ", want.Sum32()), uploaded)
	assert.Equal(t, want.Sum32(), slowChecksum(response.Body))
	if peak, _ := proxy.PeakResident(t); measurable {
		t.Logf("%d MiB each way with at most %.1f MB resident", size>>20, float64(peak)/1e6)
		// An instrumented build starts large, so only its growth tells anything.
		assert.Less(t, peak, max(50_000_000, atStart+25_000_000))
	}
}

func TestNeedsABackend(t *testing.T) {
	for want, args := range map[string][]string{"at least one -backend": nil, "missing port": {"-backend", "localhost"}} {
		output, err := uvtest.Program(t, args...).CombinedOutput()
		require.Error(t, err)
		assert.Contains(t, string(output), want)
	}
}

func TestSkipsABackendThatFailedARequestWhichCannotBeRepeated(t *testing.T) {
	_, url, _ := start(t, named("a"), func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	answers := map[string]int{}
	for range 6 {
		answers[text(http.Post(url, "", nil))]++
	}
	assert.Equal(t, map[string]int{"200 a": 5, "502 Bad Gateway\n": 1}, answers)
}
