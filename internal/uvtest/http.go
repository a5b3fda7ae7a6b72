package uvtest

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// An HTTPConn is one connection to a [Server], for a test that must know which it uses.
type HTTPConn struct {
	net.Conn
	reader *bufio.Reader
}

// DialHTTP opens a connection that closes with the test, and lasts a minute at most.
func (s Server) DialHTTP(t testing.TB) HTTPConn {
	conn := Must(net.Dial("tcp", s.Addr.String()))
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	return HTTPConn{conn, bufio.NewReader(conn)}
}

// Ask sends all of request, and only then reads a response, whose status it returns.
func (c HTTPConn) Ask(t testing.TB, request string) int {
	t.Helper()
	_, err := io.WriteString(c, request)
	require.NoError(t, err)
	response, err := http.ReadResponse(c.reader, nil)
	require.NoError(t, err)
	_, err = io.Copy(io.Discard, response.Body)
	require.NoError(t, err)
	return response.StatusCode
}

// Get is Ask for a GET.
func (c HTTPConn) Get(t testing.TB, target string) int {
	t.Helper()
	return c.Ask(t, getRequest(target))
}

// GetOnceAvailable repeats Get while the status is 503, as it is until a server that ran
// out of descriptors has noticed that connections have closed.
func (c HTTPConn) GetOnceAvailable(t testing.TB, target string) int {
	t.Helper()
	for {
		if status := c.Get(t, target); status != http.StatusServiceUnavailable {
			return status
		}
	}
}

func getRequest(target string) string { return "GET " + target + " HTTP/1.1\r\nHost: h\r\n\r\n" }

// RequireDroppedUnread asks for target again and again and reads nothing, until the
// server breaks the connection. It fails if the server does not.
func (c HTTPConn) RequireDroppedUnread(t testing.TB, target string) {
	t.Helper()
	requests := []byte(strings.Repeat(getRequest(target), 1000))
	var err error
	for err == nil {
		_, err = c.Write(requests)
	}
	require.False(t, errors.Is(err, os.ErrDeadlineExceeded), "the server keeps the connection")
}
