package uvtest

import (
	"bufio"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const mainVariable = "UVGO_TEST_MAIN"

// Main is the TestMain of a program. In a process started by [Program] it runs
// the program's main function in place of the tests.
func Main(m *testing.M, main func()) {
	if os.Getenv(mainVariable) == "" {
		os.Exit(m.Run())
	}
	main()
	os.Exit(0)
}

// Program returns a command that runs the program under test with args. The
// test binary stands in for it, so that it also runs under an emulator.
func Program(t testing.TB, args ...string) *exec.Cmd {
	cmd := Self(t, args...)
	cmd.Env = append(os.Environ(), mainVariable+"=1")
	return cmd
}

// A Server is a program under test that is listening.
type Server struct {
	Addr netip.AddrPort
	Cmd  *exec.Cmd
}

// StartServer runs the program under test until the test ends, and waits for
// its "listening on" line.
func StartServer(t testing.TB, args ...string) Server {
	t.Helper()
	cmd := Program(t, args...)
	cmd.Stderr = os.Stderr
	return start(t, cmd)
}

func start(t testing.TB, cmd *exec.Cmd) Server {
	t.Helper()
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it by then
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	text, ok := strings.CutPrefix(strings.TrimSpace(line), "listening on ")
	require.True(t, ok, "the first line was %q", line)
	return Server{Addr: netip.MustParseAddrPort(text), Cmd: cmd}
}

// PeakResident returns the most memory that the server has had resident, in
// bytes. Only Linux tells; elsewhere ok is false.
func (s Server) PeakResident(t testing.TB) (bytes int, ok bool) {
	t.Helper()
	if runtime.GOOS != "linux" {
		return 0, false
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Cmd.Process.Pid))
	require.NoError(t, err)
	match := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)
	require.NotNil(t, match)
	return Must(strconv.Atoi(string(match[1]))) << 10, true
}
