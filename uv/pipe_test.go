package uv_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

var pipeNames atomic.Int32

func newPipeName(t *testing.T) string {
	if runtime.GOOS == "windows" {
		return fmt.Sprintf(`\\.\pipe\uvgo ü-%d-%d`, os.Getpid(), pipeNames.Add(1))
	}
	return filepath.Join(uvtest.TempDir(t), "a ü")
}

// connectedPipes returns both ends of a connection, which the test must close.
func connectedPipes(t *testing.T, loop *uv.Loop, create func(*uv.Loop) (*uv.Pipe, error)) (client, server *uv.Pipe) {
	t.Helper()
	name := newPipeName(t)
	listener, client := uvtest.Must(create(loop)), uvtest.Must(create(loop))
	defer listener.Close(nil)
	require.NoError(t, listener.Bind(name))
	require.NoError(t, listener.Listen(0, func(conn *uv.Pipe, err error) {
		server = conn
		assert.NoError(t, err)
	}))
	require.NoError(t, client.Connect(name, func(err error) { assert.NoError(t, err) }))
	uvtest.RunUntil(t, loop, func() bool { return server != nil && client.Writable() })
	return client, server
}

func TestAPipeServerGetsWhatWasWrittenWhileConnecting(t *testing.T) {
	loop, name := uvtest.NewLoop(t), newPipeName(t)
	listener, client := uvtest.Must(uv.NewPipe(loop)), uvtest.Must(uv.NewPipe(loop))
	require.NoError(t, listener.SetPendingInstances(2))
	require.NoError(t, listener.Bind(name))
	assert.Equal(t, name, uvtest.Must(listener.LocalName()))
	var got *bytes.Buffer
	require.NoError(t, listener.Listen(0, func(conn *uv.Pipe, err error) {
		listener.Close(nil)
		if assert.NoError(t, err) {
			got = readToEnd(t, conn)
		}
	}))
	require.NoError(t, client.Connect(name, func(err error) {
		assert.NoError(t, err)
		assert.Equal(t, name, uvtest.Must(client.RemoteName()))
	}))
	assert.ErrorIs(t, client.Connect(name, nil), uv.EALREADY)
	require.NoError(t, client.Write([]byte("early"), func(err error) {
		assert.NoError(t, err)
		client.Close(nil)
	}))
	require.NoError(t, loop.Run())
	assert.Equal(t, "early", got.String())

	again := uvtest.Must(uv.NewPipe(loop))
	defer again.Close(nil)
	assert.NoError(t, again.Bind(name), "Close frees the name")
}

func TestAPipeListenerOnlyAcceptsAndCloses(t *testing.T) {
	loop, name := uvtest.NewLoop(t), newPipeName(t)
	listener := uvtest.Must(uv.NewPipe(loop))
	defer listener.Close(nil)
	accept := func(*uv.Pipe, error) {}
	assert.ErrorIs(t, listener.Listen(0, accept), uv.EINVAL)
	assert.ErrorIs(t, listener.Chmod(true, true), uv.EINVAL)
	assert.ErrorIs(t, listener.SetPendingInstances(0), uv.EINVAL)
	require.NoError(t, listener.Bind(name))
	assert.ErrorIs(t, listener.Connect(name, nil), uv.EINVAL)
	require.NoError(t, listener.Listen(0, accept))

	_, nameErr := listener.RemoteName()
	assert.ErrorIs(t, nameErr, uv.ENOTCONN)
	for _, err := range []error{
		listener.Listen(0, accept), listener.Bind(name), listener.Connect(name, nil), listener.Write([]byte("x"), nil),
		listener.Shutdown(nil), listener.ReadStart(func([]byte, error) {}), listener.SetPendingInstances(1), listener.Chmod(false, false),
	} {
		assert.ErrorIs(t, err, uv.EINVAL)
	}
}

func TestAPipeNameCanBeBoundOnce(t *testing.T) {
	uvtest.SkipOnWine(t, "Wine ignores FILE_FLAG_FIRST_PIPE_INSTANCE")
	loop, name := uvtest.NewLoop(t), newPipeName(t)
	first, second := uvtest.Must(uv.NewPipe(loop)), uvtest.Must(uv.NewPipe(loop))
	defer first.Close(nil)
	require.NoError(t, first.Bind(name))
	assert.ErrorIs(t, second.Bind(name), uv.EADDRINUSE)
	second.Close(nil)
	assert.NoError(t, first.Chmod(true, true), "the loser must not remove the winner's file")
}

func TestBadPipeNamesAreRefused(t *testing.T) {
	pipe, name := uvtest.Must(uv.NewPipe(uvtest.NewLoop(t))), newPipeName(t)
	defer pipe.Close(nil)
	for bad, want := range map[string]error{"": uv.EINVAL, name + "\x00x": uv.EINVAL, name + strings.Repeat("x", 256): uv.ENAMETOOLONG} {
		assert.ErrorIs(t, pipe.Bind(bad), want)
		assert.ErrorIs(t, pipe.Connect(bad, nil), want)
	}
	assert.NoError(t, pipe.Bind(name))
}

func TestConnectingToNoPipeFailsTheHeldWrite(t *testing.T) {
	loop, name := uvtest.NewLoop(t), newPipeName(t)
	pipe := uvtest.Must(uv.NewPipe(loop))
	defer pipe.Close(nil)
	var errs []error
	note := func(err error) { errs = append(errs, err) }
	require.NoError(t, pipe.Connect(name, note))
	require.NoError(t, pipe.Write([]byte("x"), note))
	require.NoError(t, loop.Run())
	require.Len(t, errs, 2)
	for _, err := range errs {
		assert.ErrorIs(t, err, fs.ErrNotExist)
		assert.ErrorContains(t, err, name)
	}
}

func TestClosingAConnectingPipeCancelsIt(t *testing.T) {
	loop, name := uvtest.NewLoop(t), newPipeName(t)
	listener := uvtest.Must(uv.NewPipe(loop))
	require.NoError(t, listener.Bind(name))
	require.NoError(t, listener.Listen(0, func(conn *uv.Pipe, _ error) { conn.Close(nil) }))
	var order []string
	const clients = 8 // more than a Windows listener is ready for
	for range clients {
		pipe := uvtest.Must(uv.NewPipe(loop))
		cancelled := false
		require.NoError(t, pipe.Connect(name, func(err error) { cancelled = assert.ErrorIs(t, err, uv.ECANCELED) }))
		pipe.Close(func() { order = append(order, fmt.Sprint(cancelled)) })
	}
	uvtest.RunUntil(t, loop, func() bool { return len(order) == clients })
	listener.Close(nil)
	assert.NotContains(t, order, "false")
}

func TestAPipeDoesNotReadPastItsEnd(t *testing.T) {
	loop := uvtest.NewLoop(t)
	client, server := connectedPipes(t, loop, uv.NewPipe)
	defer client.Close(nil)
	got := readToEnd(t, server)
	var ends []error
	require.NoError(t, client.ReadStart(func(_ []byte, err error) { ends = append(ends, err) }))
	sent := uvtest.Must(client.TryWrite([]byte("last words")))
	require.NoError(t, client.Write([]byte("last words")[sent:], nil))
	require.NoError(t, client.Shutdown(nil))
	require.NoError(t, loop.Run())
	assert.Equal(t, "last words", got.String())
	assert.Equal(t, []error{io.EOF}, ends)
	assert.ErrorIs(t, client.ReadStart(func([]byte, error) {}), uv.ENOTCONN)
}

func TestAPipePairGoesOneWay(t *testing.T) {
	loop := uvtest.NewLoop(t)
	r, w, err := uv.NewPipePair(loop)
	require.NoError(t, err)
	assert.False(t, w.Readable())
	text := strings.Repeat("x", 300_000)
	require.NoError(t, w.Write([]byte(text), func(error) { w.Close(nil) }))
	got := readToEnd(t, r)
	require.NoError(t, loop.Run())
	assert.Equal(t, len(text), got.Len())
}

func TestASocketPairGoesBothWays(t *testing.T) {
	loop := uvtest.NewLoop(t)
	a, b, err := uv.NewSocketPair(loop)
	require.NoError(t, err)
	for s, text := range map[uv.Stream]string{a: "from a", b: "from b"} {
		require.NoError(t, s.Write([]byte(text), nil))
		require.NoError(t, s.Shutdown(nil))
	}
	require.NoError(t, loop.Run())
	atA, atB := readToEnd(t, a), readToEnd(t, b)
	require.NoError(t, loop.Run())
	assert.Equal(t, "from b", atA.String())
	assert.Equal(t, "from a", atB.String())
}
