package main

import (
	"net"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestMain(m *testing.M) { uvtest.Main(m, main) }

func TestRefusesALongPasswordAndEndsOnASignal(t *testing.T) {
	server := uvtest.StartServer(t, "-addr", "127.0.0.1:0", "-debug")
	response, err := http.Post("http://"+server.Addr.String(), "text/plain", strings.NewReader(strings.Repeat("x", longestPassword+1)))
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Equal(t, http.StatusRequestEntityTooLarge, response.StatusCode)

	uvtest.SkipOnWindows(t, "one process cannot send another a signal")
	require.NoError(t, server.Cmd.Process.Signal(os.Interrupt))
	assert.NoError(t, server.Cmd.Wait())
}

func TestSaysWhyItCannotListen(t *testing.T) {
	taken := uvtest.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer taken.Close()
	output, err := uvtest.Program(t, "-addr", taken.Addr().String()).CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "EADDRINUSE")
}
