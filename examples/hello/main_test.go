package main

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestMain(m *testing.M) { uvtest.Main(m, main) }

var client = http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

func start(t *testing.T, workers int) uvtest.Server {
	if workers > 0 {
		uvtest.SkipOnQEMU(t, "a program cannot start itself without the emulator")
	}
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	return uvtest.StartServer(t, "-addr", "127.0.0.1:0", "-workers", strconv.Itoa(workers))
}

func pidOf(t *testing.T, response *http.Response, err error) int {
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, "200 Hello, World!", fmt.Sprint(response.StatusCode, " ", string(uvtest.Must(io.ReadAll(response.Body)))))
	return uvtest.Must(strconv.Atoi(response.Header.Get("X-Pid")))
}

// count makes n connections, and counts them by the process that answered.
func count(t *testing.T, server uvtest.Server, n int) map[int]int {
	counts := map[int]int{}
	for range n {
		response, err := client.Get("http://" + server.Addr.String())
		counts[pidOf(t, response, err)]++
	}
	return counts
}

func TestServesDirectlyWithoutWorkers(t *testing.T) {
	server := start(t, 0)
	assert.Equal(t, map[int]int{server.Cmd.Process.Pid: 3}, count(t, server, 3))
	output := uvtest.Must(nodetrace.Tool(t, "curl", "-sS", "--noproxy", "*", "http://"+server.Addr.String()).Output())
	assert.Equal(t, "Hello, World!", string(output))
}

func TestWorkersTakeTurns(t *testing.T) {
	server := start(t, 3)
	counts := count(t, server, 12)
	assert.Equal(t, []int{4, 4, 4}, slices.Collect(maps.Values(counts)))
	assert.NotContains(t, counts, server.Cmd.Process.Pid)
}

func TestASignalLetsARequestFinish(t *testing.T) {
	uvtest.SkipOnWindows(t, "one process cannot send another a signal")
	for _, workers := range []int{0, 2} {
		for _, sig := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
			t.Run(fmt.Sprint(workers, sig), func(t *testing.T) {
				server := start(t, workers)
				conn := uvtest.Must(net.Dial("tcp", server.Addr.String()))
				defer conn.Close()
				fmt.Fprint(conn, "GET / HTTP/1.1\r\n")
				count(t, server, 2) // so the first has been accepted
				require.NoError(t, server.Cmd.Process.Signal(sig))
				require.Eventually(t, func() bool {
					other, err := net.Dial("tcp", server.Addr.String())
					return err != nil || other.Close() != nil
				}, time.Minute, 5*time.Millisecond)
				fmt.Fprint(conn, "Host: x\r\n\r\n")
				response, err := http.ReadResponse(bufio.NewReader(conn), nil)
				pidOf(t, response, err)
				conn.Close()
				assert.NoError(t, server.Cmd.Wait())
			})
		}
	}
}

func TestHangupReplacesTheWorkers(t *testing.T) {
	uvtest.SkipOnWindows(t, "there is no SIGHUP to send")
	server := start(t, 2)
	old := count(t, server, 2)
	require.NoError(t, server.Cmd.Process.Signal(syscall.SIGHUP))
	for deadline := time.Now().Add(time.Minute); ; {
		now := count(t, server, 4)
		maps.DeleteFunc(now, func(pid, n int) bool { return old[pid] > 0 || n != 2 })
		if len(now) == 2 {
			break
		}
		require.True(t, time.Now().Before(deadline), "the old workers still answer")
	}
	require.NoError(t, server.Cmd.Process.Signal(syscall.SIGTERM))
	assert.NoError(t, server.Cmd.Wait())
}

func TestSaysWhyItCannotStart(t *testing.T) {
	taken := uvtest.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer taken.Close()
	cases := map[string]string{"-workers -1": "0 to 1024 workers", "-addr " + taken.Addr().String(): "EADDRINUSE"}
	if runtime.GOOS == "windows" || os.Getenv("UVGO_EXEC") == "" {
		cases["-workers 2 -addr "+taken.Addr().String()] = "EADDRINUSE"
	}
	for args, want := range cases {
		output, err := uvtest.Program(t, strings.Fields(args)...).CombinedOutput()
		require.Error(t, err)
		assert.Contains(t, string(output), want)
		assert.NotContains(t, string(output), "listening on")
	}
}

func TestDropsAClientThatStopsReading(t *testing.T) {
	server := uvtest.StartServer(t, "-addr", "127.0.0.1:0", "-send-timeout", "50ms")
	server.DialHTTP(t).RequireDroppedUnread(t, "/")
	assert.Equal(t, http.StatusOK, server.DialHTTP(t).Get(t, "/"))
}

func TestSurvivesACrowdAtItsDescriptorLimit(t *testing.T) {
	server := uvtest.StartCrampedServer(t, "-addr", "127.0.0.1:0")
	early := server.DialHTTP(t)
	server.Crowd(t, func() { assert.Equal(t, http.StatusOK, early.Get(t, "/")) })
	assert.Equal(t, http.StatusOK, server.DialHTTP(t).Get(t, "/"))
}
