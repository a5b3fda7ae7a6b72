package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// With this variable set, the test binary is the server.
const mainVariable = "KV_TEST_MAIN"

func TestMain(m *testing.M) {
	if os.Getenv(mainVariable) != "" {
		main()
		return
	}
	m.Run()
}

const patience = time.Minute

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// startKV runs the server until the test ends.
func startKV(t *testing.T) netip.AddrPort { return start(t, os.Stderr) }

// start is startKV with a place for the log, and perhaps a command to run it through.
func start(t *testing.T, log *os.File, through ...string) netip.AddrPort {
	emulator := strings.Fields(os.Getenv("UVGO_EXEC"))
	line := slices.Concat(through, emulator, []string{must(os.Executable()), "-addr", "127.0.0.1:0"})
	cmd := exec.CommandContext(t.Context(), line[0], line[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), mainVariable+"=1"), log
	output := must(cmd.StdoutPipe())
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it by then
	var addr string
	must(fmt.Fscanf(output, "listening on %s\n", &addr))
	return netip.MustParseAddrPort(addr)
}

// tool returns a command for one of Redis's programs, or skips the test.
func tool(t *testing.T, name string, args ...string) *exec.Cmd {
	if _, err := exec.LookPath(name); err != nil || runtime.GOOS == "windows" {
		t.Skip(name + " is not installed")
	}
	return exec.CommandContext(t.Context(), name, args...)
}

// array encodes a command as client libraries do.
func array(words ...string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "*%d\r\n", len(words))
	for _, word := range words {
		text.WriteString(bulkString(word))
	}
	return text.String()
}

func bulkString(word string) string { return fmt.Sprintf("$%d\r\n%s\r\n", len(word), word) }

// A peer is a test's end of a connection.
type peer struct {
	t       *testing.T
	conn    *net.TCPConn
	replies *bufio.Reader
}

func dial(t *testing.T, addr netip.AddrPort) peer {
	conn := must(net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(addr)))
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(patience)))
	return peer{t, conn, bufio.NewReader(conn)}
}

func (p peer) send(text string) {
	p.t.Helper()
	_, err := io.WriteString(p.conn, text)
	require.NoError(p.t, err)
}

// reply returns the bytes of the next reply.
func (p peer) reply() string {
	p.t.Helper()
	text, err := p.replies.ReadString('\n')
	require.NoError(p.t, err)
	n, _ := strconv.Atoi(strings.TrimSpace(text[1:])) // only the two cases below have a number
	switch {
	case text[0] == '$' && n >= 0:
		body := make([]byte, n+2)
		must(io.ReadFull(p.replies, body))
		text += string(body)
	case text[0] == '*':
		for range n {
			text += p.reply()
		}
	}
	return text
}

func (p peer) ask(words ...string) string {
	p.t.Helper()
	p.send(array(words...))
	return p.reply()
}

// rest returns all that comes until the server ends the connection.
func (p peer) rest() string {
	p.t.Helper()
	text, err := io.ReadAll(p.replies)
	require.NoError(p.t, err)
	return string(text)
}
