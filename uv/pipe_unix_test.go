//go:build unix

package uv_test

import (
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestTheLongestSocketPathIsNotCut(t *testing.T) {
	loop, name := uvtest.NewLoop(t), newPipeName(t)
	name += strings.Repeat("x", len(syscall.RawSockaddrUnix{}.Path)-1-len(name))
	pipe := uvtest.Must(uv.NewPipe(loop))
	assert.ErrorIs(t, pipe.Bind(name+"x"), uv.ENAMETOOLONG)
	require.NoError(t, pipe.Bind(name))
	assert.Equal(t, name, uvtest.Must(pipe.LocalName()))

	require.NoError(t, os.Chmod(name, 0o600))
	require.NoError(t, pipe.Chmod(true, false))
	assert.Equal(t, fs.ModeSocket|0o644, uvtest.Must(os.Stat(name)).Mode())
	pipe.Close(nil)
	assert.Empty(t, uvtest.Must(os.ReadDir(filepath.Dir(name))))
}

func TestBindingInAMissingDirectorySaysSo(t *testing.T) {
	pipe := uvtest.Must(uv.NewPipe(uvtest.NewLoop(t)))
	defer pipe.Close(nil)
	assert.ErrorIs(t, pipe.Bind(filepath.Join(newPipeName(t), "socket")), fs.ErrNotExist)
}

func TestAnAbstractName(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has abstract names")
	}
	loop, name := uvtest.NewLoop(t), fmt.Sprint("\x00uvgo-", os.Getpid())
	listener, client := uvtest.Must(uv.NewPipe(loop)), uvtest.Must(uv.NewPipe(loop))
	defer listener.Close(nil)
	defer client.Close(nil)
	if !cbridge.HeaderVersion.AtLeast(46) {
		assert.ErrorIs(t, listener.Bind(name), uv.ENOSYS)
		return
	}
	require.NoError(t, listener.Bind(name))
	require.NoError(t, listener.Listen(0, func(conn *uv.Pipe, _ error) {
		conn.Close(nil)
		listener.Close(nil)
	}))
	require.NoError(t, client.Connect(name, func(err error) { assert.NoError(t, err) }))
	require.NoError(t, loop.Run())
	assert.Equal(t, name, uvtest.Must(client.RemoteName()))
}

func TestPipesAndUnixListenersTravelOverAPipe(t *testing.T) {
	loop, name := uvtest.NewLoop(t), newPipeName(t)
	sender, receiver := connectedPipes(t, loop, uv.NewIPCPipe)
	r, w, err := uv.NewPipePair(loop)
	require.NoError(t, err)
	original := uvtest.Must(net.ListenUnix("unix", &net.UnixAddr{Name: name}))
	defer original.Close()
	for _, h := range []uv.Handle{w, uvtest.Must(uv.AdoptPipe(loop, original))} {
		require.NoError(t, sender.WriteHandle([]byte("h"), h, nil))
		h.Close(nil)
	}
	require.NoError(t, sender.Shutdown(func(error) { sender.Close(nil) }))
	require.NoError(t, receiver.ReadStart(func([]byte, error) {}))
	require.NoError(t, loop.Run())

	w, listener := uvtest.Must(receiver.ReceiveHandle()).(*uv.Pipe), uvtest.Must(receiver.ReceiveHandle()).(*uv.Pipe)
	receiver.Close(nil)
	assert.False(t, w.Readable())
	require.NoError(t, w.Write([]byte("by pipe"), func(error) { w.Close(nil) }))
	require.NoError(t, listener.Listen(0, func(conn *uv.Pipe, _ error) {
		assert.NoError(t, conn.Write([]byte("by socket"), func(error) { conn.Close(nil) }))
		listener.Close(nil)
	}))
	client := uvtest.Must(net.Dial("unix", name))
	defer client.Close()
	got := readToEnd(t, r)
	require.NoError(t, loop.Run())
	assert.Equal(t, "by pipe", got.String())
	assert.Equal(t, "by socket", string(uvtest.Must(io.ReadAll(client))))
}

func TestAFileSentByAForeignPeerIsReportedInItsTurn(t *testing.T) {
	loop := uvtest.NewLoop(t)
	ends := uvtest.Must(syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0))
	ours := os.NewFile(uintptr(ends[0]), "socket")
	defer ours.Close()
	file := uvtest.Must(os.Create(filepath.Join(t.TempDir(), "file")))
	defer file.Close()
	_, blockingPipe := osPipe(t)
	require.NoError(t, syscall.Sendmsg(ends[1], []byte("x"), syscall.UnixRights(int(file.Fd()), int(blockingPipe.Fd())), nil, 0))
	require.NoError(t, syscall.Close(ends[1]))

	receiver := uvtest.Must(uv.AdoptIPCPipe(loop, ours))
	defer receiver.Close(nil)
	require.NoError(t, receiver.ReadStart(func([]byte, error) {}))
	require.NoError(t, loop.Run())
	h, err := receiver.ReceiveHandle()
	assert.True(t, h == nil)
	assert.ErrorContains(t, err, "it is a file")
	pipe := uvtest.Must(receiver.ReceiveHandle()).(*uv.Pipe)
	defer pipe.Close(nil)
	assert.Less(t, uvtest.Must(pipe.TryWrite(make([]byte, 4<<20))), 4<<20)
}
