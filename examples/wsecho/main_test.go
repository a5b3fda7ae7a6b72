package main

import (
	"bytes"
	"net/http"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/nodeish/websocket"
)

func TestMain(m *testing.M) { uvtest.Main(m, main) }

// talk connects with a client that offers compression and sends no Origin.
func talk(t *testing.T, server uvtest.Server, path string, f func(*nodeish.Runtime, *websocket.Conn)) {
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		client := websocket.NewClient(rt, websocket.ClientOptions{Options: websocket.Options{Compress: true}})
		conn, err := client.Dial("ws://"+server.Addr.String()+path, nil).Await()
		require.NoError(t, err)
		defer conn.Destroy(nil)
		f(rt, conn)
	}, nodeishtest.WithRealClock())
}

func TestEchoesOnAnyPath(t *testing.T) {
	for _, compress := range []bool{false, true} {
		server := uvtest.StartServer(t, "-addr", "127.0.0.1:0", "-compress="+strconv.FormatBool(compress))
		for _, path := range []string{"", "/a/b?c", "//x", "/%zz"} {
			talk(t, server, path, func(_ *nodeish.Runtime, conn *websocket.Conn) {
				assert.Equal(t, compress, conn.Compressed())
				for _, m := range []websocket.Message{websocket.Text("héllo"), websocket.Binary(bytes.Repeat([]byte{0xff}, 1<<17))} {
					require.NoError(t, conn.Send(m))
					assert.Equal(t, m, uvtest.Must(conn.Receive().Await()))
				}
			})
		}
		res := uvtest.Must(http.Get("http://" + server.Addr.String()))
		require.NoError(t, res.Body.Close())
		assert.Equal(t, http.StatusUpgradeRequired, res.StatusCode)
	}
}

func TestWaitsForAClientThatDoesNotRead(t *testing.T) {
	uvtest.SkipOnWindows(t, "its system may take a write of any size")
	talk(t, uvtest.StartServer(t, "-addr", "127.0.0.1:0"), "/", func(rt *nodeish.Runtime, conn *websocket.Conn) {
		m, sent := websocket.Binary(make([]byte, 256<<10)), 0
		for stalled := error(nil); stalled == nil; sent++ {
			require.Less(t, sent, 512, "the server kept reading")
			require.NoError(t, conn.Send(m))
			_, stalled = nodeish.Timeout(rt, 200*time.Millisecond, func() (nodeish.Void, error) { return conn.Flush().Await() }).Await()
		}
		for range sent {
			require.Len(t, uvtest.Must(conn.Receive().Await()).Data, len(m.Data))
		}
	})
}

func TestSaysGoodbyeOnASignal(t *testing.T) {
	uvtest.SkipOnWindows(t, "Windows has no SIGTERM")
	for _, workers := range []string{"0", "2"} {
		if workers != "0" {
			uvtest.SkipOnQEMU(t, "a program cannot start itself without the emulator")
		}
		server := uvtest.StartServer(t, "-addr", "127.0.0.1:0", "-workers", workers)
		talk(t, server, "/", func(_ *nodeish.Runtime, conn *websocket.Conn) {
			require.NoError(t, server.Cmd.Process.Signal(syscall.SIGTERM))
			assert.Equal(t, &websocket.CloseError{Code: websocket.CloseGoingAway}, uvtest.Must(conn.Wait().Await()))
		})
		assert.NoError(t, server.Cmd.Wait())
	}
}
