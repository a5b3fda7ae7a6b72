package main

import (
	"bufio"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestMain(m *testing.M) { uvtest.Main(m, main) }

type guest struct {
	t     *testing.T
	conn  *net.TCPConn
	lines *bufio.Reader
}

func arrive(t *testing.T, server uvtest.Server) guest {
	conn := uvtest.Must(net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(server.Addr)))
	t.Cleanup(func() { _ = conn.Close() })
	v := guest{t, conn, bufio.NewReader(conn)}
	v.hears("* what is your name?")
	return v
}

func join(t *testing.T, server uvtest.Server, name string) guest {
	v := arrive(t, server)
	v.says(name + "\n")
	v.hears("* " + name + " has joined")
	return v
}

func (v guest) says(text string) { uvtest.Must(io.WriteString(v.conn, text)) }

func (v guest) next() string {
	return strings.TrimSuffix(uvtest.Must(v.lines.ReadString('\n')), "\n")
}

func (v guest) hears(lines ...string) {
	v.t.Helper()
	for _, line := range lines {
		require.Equal(v.t, line, v.next())
	}
}

func TestConversation(t *testing.T) {
	server := uvtest.StartServer(t, "-addr", "127.0.0.1:0")
	first, second := join(t, server, "one"), arrive(t, server)
	second.says("one\r\n二\r\nhel")
	second.hears("* pick another name", "* 二 has joined")
	second.says("lo\r\n\x1b[2Jlast, with no newline")
	require.NoError(t, second.conn.CloseWrite())
	second.hears("<二> hello", "<二> [2Jlast, with no newline")
	assert.Empty(t, uvtest.Must(io.ReadAll(second.lines)))
	first.hears("* 二 has joined", "<二> hello", "<二> [2Jlast, with no newline", "* 二 has left")
}

func TestOutlivesBadVisitors(t *testing.T) {
	server := uvtest.StartServer(t, "-addr", "127.0.0.1:0")
	witness, rude := join(t, server, "witness"), join(t, server, "rude")
	require.NoError(t, rude.conn.SetLinger(0))
	require.NoError(t, rude.conn.Close())
	witness.hears("* rude has joined", "* rude has left")

	wordy := join(t, server, "wordy")
	wordy.says(strings.Repeat("x", longestLine))
	wordy.hears("* that line is too long")
	witness.hears("* wordy has joined", "* wordy has left")
}

func TestDropsAVisitorWhoDoesNotRead(t *testing.T) {
	server := uvtest.StartServer(t, "-addr", "127.0.0.1:0")
	join(t, server, "deaf")
	talker := join(t, server, "talker")
	const batch = 32
	lines := strings.Repeat(strings.Repeat("x", 4000)+"\n", batch)
	for range 500 {
		talker.says(lines)
		for range batch {
			if talker.next() == "* deaf has left" {
				return
			}
		}
	}
	t.Fatal("the server kept buffering")
}

func TestOutlivesItsDescriptorLimit(t *testing.T) {
	server := uvtest.StartCrampedServer(t, "-addr", "127.0.0.1:0")
	early := join(t, server.Server, "early")
	server.Crowd(t, func() {
		early.says("still here\n")
		early.hears("<early> still here")
	})
	join(t, server.Server, "late")
}
