package main

import (
	"bytes"
	"crypto/sha256"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func TestMain(m *testing.M) { uvtest.Main(m, main) }

func dial(t *testing.T, server uvtest.Server) *net.TCPConn {
	conn, err := net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(server.Addr))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestEchoesEverythingBeforeClosing(t *testing.T) {
	conn := dial(t, uvtest.StartServer(t, "-addr", "localhost:0"))
	sent := uvtest.Must(io.ReadAll(io.LimitReader(rand.NewChaCha8([32]byte{}), 8<<20)))
	go func() {
		_, err := conn.Write(sent)
		assert.NoError(t, err)
		assert.NoError(t, conn.CloseWrite())
	}()
	received, err := io.ReadAll(conn)
	require.NoError(t, err)
	assert.Equal(t, sha256.Sum256(sent), sha256.Sum256(received))
}

func TestAPeerThatNeverReadsIsPushedBack(t *testing.T) {
	const moreThanSocketsHold = 256 << 20
	server := uvtest.StartServer(t, "-addr", "127.0.0.1:0")
	flooder, chunk := dial(t, server), bytes.Repeat([]byte("x"), 64<<10)
	var err error
	for total := 0; err == nil; total += len(chunk) {
		require.Less(t, total, moreThanSocketsHold, "the server kept reading")
		require.NoError(t, flooder.SetWriteDeadline(time.Now().Add(300*time.Millisecond)))
		_, err = flooder.Write(chunk)
	}
	require.ErrorIs(t, err, os.ErrDeadlineExceeded)

	other := dial(t, server)
	uvtest.Must(other.Write([]byte("still here")))
	require.NoError(t, other.CloseWrite())
	assert.Equal(t, "still here", string(uvtest.Must(io.ReadAll(other))))
}

func TestAPeerThatStopsReadingIsDisconnected(t *testing.T) {
	flooder, chunk := dial(t, uvtest.StartServer(t, "-addr", "127.0.0.1:0", "-stall", "50ms")), make([]byte, 64<<10)
	require.NoError(t, flooder.SetWriteDeadline(time.Now().Add(time.Minute)))
	var err error
	for err == nil {
		_, err = flooder.Write(chunk)
	}
	assert.NotErrorIs(t, err, os.ErrDeadlineExceeded)
}

func TestReportsABadAddress(t *testing.T) {
	output, err := uvtest.Program(t, "-addr", "127.0.0.1").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "missing port")
}
