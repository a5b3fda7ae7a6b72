package main

import (
	"bufio"
	"io"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/nodeish/websocket"
)

// startChat runs the program until the test ends, and returns the URL of its page too.
func startChat(t *testing.T, args ...string) (server uvtest.Server, page string) {
	server.Cmd = uvtest.Program(t, append([]string{"-addr", "127.0.0.1:0"}, args...)...)
	server.Cmd.Stderr = os.Stderr
	output := bufio.NewScanner(uvtest.Must(server.Cmd.StdoutPipe()))
	require.NoError(t, server.Cmd.Start())
	t.Cleanup(func() { _ = server.Cmd.Wait() }) // the test's context has killed it by then
	lastWord := func() string {
		require.True(t, output.Scan())
		return output.Text()[strings.LastIndexByte(output.Text(), ' ')+1:]
	}
	server.Addr = netip.MustParseAddrPort(lastWord())
	return server, lastWord()
}

func TestServesItsPageEvenIfTheUsualPortIsTaken(t *testing.T) {
	_, first := startChat(t)
	_, second := startChat(t)
	for url, want := range map[string]string{first: markup, second + "?a": markup, second + "chat.js": script, second + "main.go": ""} {
		res := uvtest.Must(http.Get(url))
		assert.Equal(t, want, string(uvtest.Must(io.ReadAll(res.Body))))
		assert.Equal(t, want == "", res.StatusCode == http.StatusNotFound)
		require.NoError(t, res.Body.Close())
	}
}

func TestBothKindsOfVisitorShareTheRoom(t *testing.T) {
	server, page := startChat(t, "-http", "127.0.0.1:0")
	typist := join(t, server, "typist")
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		client := websocket.NewClient(rt, websocket.ClientOptions{})
		_, err := client.Dial(page+"room", nodehttp.Header{{Name: "Origin", Value: "http://other.example"}}).Await()
		assert.ErrorContains(t, err, "403")

		conn := uvtest.Must(client.Dial(page+"room", nil).Await())
		defer conn.Destroy(nil)
		hears := func(lines ...string) {
			for _, line := range lines {
				require.Equal(t, websocket.Text(line), uvtest.Must(conn.Receive().Await()))
			}
		}
		for _, line := range []string{"typist", "web", "one\n* typist has left"} {
			require.NoError(t, conn.Send(websocket.Text(line)))
		}
		hears("* what is your name?", "* pick another name", "* web has joined", "<web> one* typist has left")
		typist.hears("* web has joined", "<web> one* typist has left")

		typist.says("not \xff UTF-8\n")
		hears("<typist> not \uFFFD UTF-8")

		require.NoError(t, conn.Send(websocket.Text(strings.Repeat("x", longestLine))))
		assert.Equal(t, websocket.CloseTooLarge, uvtest.Must(conn.Wait().Await()).Code)
		typist.hears("<typist> not \uFFFD UTF-8", "* web has left")
	}, nodeishtest.WithRealClock())
}
