package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestMain(m *testing.M) { uvtest.Main(m, main) }

const patience = time.Minute

func startKV(t *testing.T) uvtest.Server { return uvtest.StartServer(t, "-addr", "127.0.0.1:0") }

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
	conn := uvtest.Must(net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(addr)))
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
		uvtest.Must(io.ReadFull(p.replies, body))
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
