package uvtest

import (
	"bufio"
	"io"
	"net"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const crampedDescriptors = 48

// A CrampedServer is a program under test that may open only a few descriptors.
type CrampedServer struct {
	Server
	log io.Reader
}

// StartCrampedServer is [StartServer] under a low limit on descriptors.
func StartCrampedServer(t testing.TB, args ...string) CrampedServer {
	t.Helper()
	SkipOnWindows(t, "Windows has no limit on descriptors")
	cmd := Program(t, args...)
	cmd.Path = Must(exec.LookPath("sh"))
	cmd.Args = append([]string{"sh", "-c", `ulimit -n "$0" && exec "$@"`, strconv.Itoa(crampedDescriptors)}, cmd.Args...)
	log := Must(cmd.StderrPipe())
	return CrampedServer{start(t, cmd), log}
}

// Crowd connects until the server logs that it has no descriptor left, calls
// meanwhile, and then closes those connections.
func (s CrampedServer) Crowd(t testing.TB, meanwhile func()) {
	t.Helper()
	for range 2 * crampedDescriptors {
		conn, err := net.Dial("tcp", s.Addr.String())
		require.NoError(t, err)
		defer conn.Close()
	}
	for lines := bufio.NewScanner(s.log); !strings.Contains(lines.Text(), "too many open files"); {
		require.True(t, lines.Scan(), "the server ended")
	}
	go func() { _, _ = io.Copy(io.Discard, s.log) }() // a full pipe would block the server
	meanwhile()
}
