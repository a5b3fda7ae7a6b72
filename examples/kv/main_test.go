package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLargeCommands(t *testing.T) {
	p := dial(t, startKV(t))
	value := strings.Repeat("\x00\r\n$*\xff!", 1<<20)
	require.Equal(t, replyOK, p.ask("SET", "k", value))
	require.True(t, p.ask("GET", "k") == bulkString(value))
	require.Equal(t, ":1\r\n", p.ask(strings.Fields("DEL"+strings.Repeat(" k", 100_000))...))
}

func TestAnErrorReachesAClientThatGoesOnSending(t *testing.T) {
	addr := startKV(t)
	more := strings.Repeat("SET k v\r\n", 1<<20) // more than the sockets hold
	for input, want := range map[string]string{
		"*1\r\n$67108864\r\n":                "invalid bulk length",
		"*1\r\n$" + strings.Repeat("1", 30):  "invalid bulk length",
		"*2000000\r\n":                       "invalid multibulk length",
		"*1\n":                               "invalid multibulk length",
		"*1\r\n$2\r\nPING\r\n":               "expected CRLF after a bulk string",
		strings.Repeat("x", longestInline+1): "too big inline request",
		"POST / HTTP/1.1\r\n":                "this is not an HTTP server",
	} {
		p := dial(t, addr)
		p.send("PING\r\n" + input + more)
		assert.Equal(t, "+PONG\r\n-ERR Protocol error: "+want+"\r\n", p.rest())
	}
	assert.Equal(t, replyNull, dial(t, addr).ask("GET", "k"))
}

func TestAClientThatDoesNotReadIsHeldBack(t *testing.T) {
	addr := startKV(t)
	greedy, witness := dial(t, addr), dial(t, addr)
	const gets = 400
	value := strings.Repeat("v", 256<<10)
	greedy.ask("SET", "k", value)
	greedy.ask("SET", "done", "0")
	greedy.send(strings.Repeat("GET k\r\nINCR done\r\n", gets))
	require.NoError(t, greedy.conn.CloseWrite())
	must(greedy.replies.Peek(1))

	done := must(strconv.Atoi(strings.Fields(witness.ask("GET", "done"))[1]))
	assert.Less(t, done, gets/2)
	for i := range gets {
		require.True(t, greedy.reply() == bulkString(value))
		require.Equal(t, ":"+strconv.Itoa(i+1)+"\r\n", greedy.reply())
	}
	assert.Empty(t, greedy.rest())
}

func TestAClientThatIsHeldBackIsNotReadFrom(t *testing.T) {
	p := dial(t, startKV(t))
	command := array("ECHO", strings.Repeat("x", 32<<10))
	var err error
	for sent := 0; err == nil && sent < 256<<20; sent += len(command) {
		require.NoError(t, p.conn.SetWriteDeadline(time.Now().Add(200*time.Millisecond)))
		_, err = io.WriteString(p.conn, command)
	}
	assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
}

func TestASubscriberThatDoesNotReadIsDropped(t *testing.T) {
	addr := startKV(t)
	deaf, keen, publisher := dial(t, addr), dial(t, addr), dial(t, addr)
	deaf.ask("SUBSCRIBE", "news")
	keen.ask("SUBSCRIBE", "news")
	message := strings.Repeat("m", 1<<20)
	sent := 0
	for reached := ""; reached != ":1\r\n"; sent += len(message) {
		require.Less(t, sent, 3*mostUnsent, "the server kept buffering")
		reached = publisher.ask("PUBLISH", "news", message)
		require.True(t, keen.reply() == array("message", "news", message))
	}
	assert.Greater(t, sent, mostUnsent)
	_, err := io.Copy(io.Discard, deaf.replies)
	assert.NotErrorIs(t, err, os.ErrDeadlineExceeded)
}

func TestOutlivesItsDescriptorLimit(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no limit on descriptors")
	}
	log, logWriter, err := os.Pipe()
	require.NoError(t, err)
	defer log.Close()
	addr := start(t, logWriter, "sh", "-c", `ulimit -n 48 && exec "$@"`, "sh")
	require.NoError(t, errors.Join(logWriter.Close(), log.SetDeadline(time.Now().Add(patience))))

	early := dial(t, addr)
	early.ask("SET", "k", "1")
	var crowd []peer
	for range 96 {
		crowd = append(crowd, dial(t, addr))
	}
	assert.Contains(t, must(bufio.NewReader(log).ReadString('\n')), "EMFILE")
	assert.Equal(t, ":2\r\n", early.ask("INCR", "k"))
	for _, p := range crowd {
		require.NoError(t, p.conn.Close())
	}
	assert.Equal(t, ":3\r\n", dial(t, addr).ask("INCR", "k"))
}
