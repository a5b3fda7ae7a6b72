package uv_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestAWorkerServesTheHandlesItIsSent(t *testing.T) {
	loop := uvtest.NewLoop(t)
	worker := startChild(t, loop, uv.ProcessOptions{Args: roleArgs("worker"), Stdio: []uv.Stdio{{}, {}, uv.StdioFrom(os.Stderr), uv.StdioIPC()}})
	channel, greeting := worker.Pipe(3), fmt.Sprint("hello from ", worker.PID())
	var replies string
	require.NoError(t, channel.ReadStart(func(p []byte, _ error) { replies += string(p) }))
	send := func(mark string, tcp *uv.TCP) {
		require.NoError(t, channel.WriteHandle([]byte(mark), tcp, func(err error) { assert.NoError(t, err) }))
		tcp.Close(nil)
	}

	conn, peer := uvtest.NetPeer(t, loop)
	send("c", conn)
	listener := uvtest.Must(uv.NewTCP(loop))
	require.NoError(t, listener.Bind(uvtest.AnyPort))
	addr := uvtest.Must(listener.LocalAddr())
	send("l", listener)
	traveller, travellersPeer := uvtest.NetPeer(t, loop)
	send("r", traveller)
	uvtest.RunUntil(t, loop, func() bool { return replies == "lr" })

	assert.Equal(t, greeting, string(uvtest.Must(io.ReadAll(peer))))
	client := uvtest.Must(net.Dial("tcp", addr.String()))
	defer client.Close()
	assert.Equal(t, greeting, string(uvtest.Must(io.ReadAll(client))))

	require.Equal(t, 1, channel.PendingHandles())
	returned := uvtest.Must(channel.ReceiveHandle()).(*uv.TCP)
	assert.Equal(t, travellersPeer.LocalAddr().String(), uvtest.Must(returned.RemoteAddr()).String())
	require.NoError(t, returned.Write([]byte("back"), func(error) { returned.Close(nil) }))
	channel.Close(nil)
	require.NoError(t, loop.Run())
	assert.Equal(t, "back", string(uvtest.Must(io.ReadAll(travellersPeer))))
	assert.Equal(t, []uv.ExitStatus{{}}, worker.exits)
}

func TestAHandleMayCloseWhileItsWriteIsQueued(t *testing.T) {
	loop := uvtest.NewLoop(t)
	sender, receiver := connectedPipes(t, loop, uv.NewIPCPipe)
	conn, peer := uvtest.NetPeer(t, loop)
	const ahead = 1 << 20
	require.NoError(t, sender.Write(make([]byte, ahead), nil))
	require.NoError(t, sender.WriteHandle([]byte("h"), conn, func(err error) { assert.NoError(t, err) }))
	closed := false
	conn.Close(func() { closed = true })
	uvtest.RunUntil(t, loop, func() bool { return closed })

	count := 0
	require.NoError(t, receiver.ReadStart(func(p []byte, _ error) { count += len(p) }))
	uvtest.RunUntil(t, loop, func() bool { return count == ahead+1 })
	received := uvtest.Must(receiver.ReceiveHandle()).(*uv.TCP)
	_, err := receiver.ReceiveHandle()
	assert.ErrorIs(t, err, uv.EAGAIN)
	receiver.Close(nil)
	sender.Close(nil)
	require.NoError(t, received.Write([]byte("alive"), func(error) { received.Close(nil) }))
	require.NoError(t, loop.Run())
	assert.Equal(t, "alive", string(uvtest.Must(io.ReadAll(peer))))
}

func TestUnclaimedHandlesCloseWithThePipe(t *testing.T) {
	loop := uvtest.NewLoop(t)
	sender, receiver := connectedPipes(t, loop, uv.NewIPCPipe)
	conn, peer := uvtest.NetPeer(t, loop)
	for range 3 {
		require.NoError(t, sender.WriteHandle([]byte("h"), conn, nil))
	}
	conn.Close(nil)
	require.NoError(t, receiver.ReadStart(func([]byte, error) {}))
	uvtest.RunUntil(t, loop, func() bool { return receiver.PendingHandles() == 3 })
	receiver.Close(nil)
	sender.Close(nil)
	require.NoError(t, loop.Run())
	assert.Empty(t, uvtest.Must(io.ReadAll(peer)))
}

func TestWriteHandleRefusesWhatLibuvWouldMishandle(t *testing.T) {
	loop := uvtest.NewLoop(t)
	ipc, ipcPeer := connectedPipes(t, loop, uv.NewIPCPipe)
	plain, plainPeer := connectedPipes(t, loop, uv.NewPipe)
	conn, _ := uvtest.NetPeer(t, loop)
	foreign, _ := uvtest.NetPeer(t, uvtest.NewLoop(t))
	unused, timer := uvtest.Must(uv.NewTCP(loop)), uvtest.Must(uv.NewTimer(loop))
	for _, h := range []uv.Handle{ipc, ipcPeer, plain, plainPeer, conn, foreign, unused, timer} {
		defer h.Close(nil)
	}
	data := []byte("x")
	assert.ErrorIs(t, plain.WriteHandle(data, conn, nil), uv.EINVAL)
	assert.ErrorIs(t, ipc.WriteHandle(nil, conn, nil), uv.EINVAL)
	assert.ErrorIs(t, ipc.WriteHandle(data, nil, nil), uv.EINVAL)
	assert.ErrorIs(t, ipc.WriteHandle(data, (*uv.TCP)(nil), nil), uv.EINVAL)
	assert.ErrorIs(t, ipc.WriteHandle(data, foreign, nil), uv.EINVAL)
	assert.ErrorIs(t, ipc.WriteHandle(data, unused, nil), uv.EBADF)
	assert.ErrorIs(t, ipc.WriteHandle(data, &uv.TCP{}, nil), uv.EBADF)
	assert.ErrorIs(t, ipc.WriteHandle(data, timer, nil), uv.ENOTSUP)
	if runtime.GOOS == "windows" {
		assert.ErrorIs(t, ipc.WriteHandle(data, plain, nil), uv.ENOTSUP)
	}
	conn.Close(nil)
	assert.ErrorIs(t, ipc.WriteHandle(data, conn, nil), uv.EBADF)
}
