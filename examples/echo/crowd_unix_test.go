//go:build unix

package main

import (
	"bufio"
	"io"
	"net"
	"net/netip"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestSurvivesACrowdAtItsDescriptorLimit(t *testing.T) {
	cmd := uvtest.Program(t, "-addr", "127.0.0.1:0")
	cmd.Path = uvtest.Must(exec.LookPath("sh"))
	cmd.Args = append([]string{"sh", "-c", `ulimit -n 48 && exec "$@" 2>&1`, "sh"}, cmd.Args...)
	output := bufio.NewReader(uvtest.Must(cmd.StdoutPipe()))
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it by then
	address := strings.TrimPrefix(strings.TrimSpace(uvtest.Must(output.ReadString('\n'))), "listening on ")
	server := uvtest.Server{Addr: netip.MustParseAddrPort(address)}

	var crowd []*net.TCPConn
	for range 100 {
		crowd = append(crowd, dial(t, server))
	}
	assert.Contains(t, uvtest.Must(output.ReadString('\n')), "EMFILE")

	// Each client that leaves makes room for one that waits, so all are served.
	for _, conn := range crowd {
		uvtest.Must(conn.Write([]byte("hello")))
		require.NoError(t, conn.CloseWrite())
		assert.Equal(t, "hello", string(uvtest.Must(io.ReadAll(conn))))
	}
}
