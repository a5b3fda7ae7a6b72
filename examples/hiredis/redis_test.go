//go:build unix

package main

import (
	"bufio"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

type redisServer struct {
	addr    string
	process *os.Process
}

// startRedis runs redis-server on loopback until the test ends.
func startRedis(t *testing.T) redisServer {
	var log strings.Builder
	// Redis cannot choose a port, and another process may take ours before it does.
	for range 5 {
		addr := unusedAddr(t)
		host, port, _ := strings.Cut(addr, ":")
		cmd := exec.CommandContext(t.Context(), "redis-server", "--bind", host, "--port", port, "--save", "", "--dir", t.TempDir())
		stdout, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start(), "./build.sh test installs redis-server")
		t.Cleanup(func() { _ = cmd.Wait() }) // The test's context has killed it by then.
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			if strings.Contains(lines.Text(), "Ready to accept connections") {
				return redisServer{addr, cmd.Process}
			}
			log.WriteString(lines.Text() + "\n")
		}
	}
	require.FailNow(t, "redis-server did not start", log.String())
	return redisServer{}
}

// unusedAddr returns an address on loopback where nothing listens.
func unusedAddr(t *testing.T) string {
	listener := listen(t)
	require.NoError(t, listener.Close())
	return listener.Addr().String()
}

func listen(t *testing.T) *net.TCPListener {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}
