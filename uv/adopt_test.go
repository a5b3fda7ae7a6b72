package uv_test

import (
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func netListener(t *testing.T) *net.TCPListener {
	listener := uvtest.Must(net.ListenTCP("tcp", net.TCPAddrFromAddrPort(uvtest.AnyPort)))
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func netPair(t *testing.T) (a, b *net.TCPConn) {
	listener := netListener(t)
	a = uvtest.Must(net.Dial("tcp", listener.Addr().String())).(*net.TCPConn)
	b = uvtest.Must(listener.AcceptTCP())
	t.Cleanup(func() { _, _ = a.Close(), b.Close() })
	return a, b
}

func osPipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

func TestAnAdoptedConnectionOutlivesTheOriginal(t *testing.T) {
	loop := uvtest.NewLoop(t)
	original, peer := netPair(t)
	conn := uvtest.Must(uv.AdoptTCP(loop, original))
	require.NoError(t, original.Close())
	assert.Equal(t, peer.LocalAddr().String(), uvtest.Must(conn.RemoteAddr()).String())
	uvtest.Must(io.WriteString(peer, "ping"))
	require.NoError(t, peer.CloseWrite())
	require.NoError(t, conn.Write([]byte("pong"), nil))
	got := readToEnd(t, conn)
	require.NoError(t, loop.Run())
	assert.Equal(t, "ping", got.String())
	assert.Equal(t, "pong", string(uvtest.Must(io.ReadAll(peer))))
}

func TestAnAdoptedListenerOnlyListens(t *testing.T) {
	loop, original := uvtest.NewLoop(t), netListener(t)
	listener := uvtest.Must(uv.AdoptTCP(loop, original))
	require.NoError(t, original.Close())
	assert.ErrorIs(t, listener.Write([]byte("x"), nil), uv.ENOTCONN)
	assert.ErrorIs(t, listener.Shutdown(nil), uv.ENOTCONN)
	require.NoError(t, listener.Listen(0, func(conn *uv.TCP, err error) {
		listener.Close(nil)
		assert.NoError(t, err)
		assert.NoError(t, conn.Write([]byte("served"), func(error) { conn.Close(nil) }))
	}))
	client := uvtest.Must(net.Dial("tcp", original.Addr().String()))
	defer client.Close()
	require.NoError(t, loop.Run())
	assert.Equal(t, "served", string(uvtest.Must(io.ReadAll(client))))
}

func TestLoopsShareOneListener(t *testing.T) {
	loop := uvtest.NewLoop(t)
	first := uvtest.Must(uv.NewTCP(loop))
	require.NoError(t, first.Bind(uvtest.AnyPort))
	addr, shared := uvtest.Must(first.LocalAddr()), uvtest.Must(first.Dup())
	first.Close(nil)
	require.NoError(t, loop.Run())

	// Each loop serves one client and leaves, so that both must serve.
	listening, ended := make(chan error), make(chan error)
	for _, name := range []string{"a", "b"} {
		go func() {
			loop := uvtest.Must(uv.NewLoop())
			listener := uvtest.Must(uv.AdoptTCP(loop, shared))
			check(listener.SetSimultaneousAccepts(false))
			listening <- listener.Listen(0, func(conn *uv.TCP, err error) {
				check(err)
				listener.Close(func() { check(conn.Write([]byte(name), func(error) { conn.Close(nil) })) })
			})
			check(loop.Run())
			ended <- loop.Close()
		}()
		require.NoError(t, <-listening)
	}
	require.NoError(t, shared.Close())
	assert.ErrorIs(t, shared.Close(), fs.ErrClosed)
	var servers []string
	for range 2 {
		client := uvtest.Must(net.Dial("tcp", addr.String()))
		servers = append(servers, string(uvtest.Must(io.ReadAll(client))))
		require.NoError(t, client.Close())
		require.NoError(t, <-ended)
	}
	assert.ElementsMatch(t, []string{"a", "b"}, servers)
}

func TestBothEndsOfAnOSPipeCanBeAdopted(t *testing.T) {
	loop := uvtest.NewLoop(t)
	r, w := osPipe(t)
	reader, writer := uvtest.Must(uv.AdoptPipe(loop, r)), uvtest.Must(uv.AdoptPipe(loop, w))
	require.NoError(t, r.Close())
	require.NoError(t, w.Close())
	assert.False(t, reader.Writable())
	assert.False(t, writer.Readable())
	require.NoError(t, writer.Write([]byte("through"), func(error) { writer.Close(nil) }))
	got := readToEnd(t, reader)
	require.NoError(t, loop.Run())
	assert.Equal(t, "through", got.String())
}

func TestAdoptingTheWrongKindIsRefused(t *testing.T) {
	loop := uvtest.NewLoop(t)
	file, null := uvtest.Must(os.Create(filepath.Join(uvtest.TempDir(t), "file"))), uvtest.Must(os.Open(os.DevNull))
	defer file.Close()
	defer null.Close()
	pipe, _ := osPipe(t)
	tcp, _ := netPair(t)
	second := func(_ uv.Handle, err error) error { return err }

	for c, kind := range map[syscall.Conn]uv.DescriptorKind{file: uv.KindFile, null: uv.KindFile, pipe: uv.KindPipe, tcp: uv.KindTCP} {
		assert.Equal(t, kind, uvtest.Must(uv.KindOf(c)))
		assert.ErrorContains(t, second(uv.AdoptTTY(loop, c)), "it is a "+kind.String()+", not a terminal")
		assert.ErrorIs(t, second(uv.AdoptIPCPipe(loop, c)), uv.EINVAL, kind)
		if kind != uv.KindTCP {
			assert.ErrorIs(t, second(uv.AdoptTCP(loop, c)), uv.EINVAL, kind)
		}
		if kind != uv.KindPipe {
			assert.ErrorIs(t, second(uv.AdoptPipe(loop, c)), uv.EINVAL, kind)
		}
	}
	assert.Error(t, second(uv.NewPoll(loop, file)))
	stream, err := uv.AdoptStream(loop, file)
	assert.ErrorIs(t, err, uv.EINVAL)
	assert.True(t, stream == nil)

	require.NoError(t, file.Close())
	assert.ErrorIs(t, second(uv.AdoptPipe(loop, file)), fs.ErrClosed)
	assert.ErrorIs(t, second(uv.AdoptPipe(loop, &uv.Descriptor{})), fs.ErrClosed)
	assert.ErrorIs(t, second(uv.AdoptPipe(loop, (*os.File)(nil))), fs.ErrInvalid)
	assert.ErrorIs(t, second(uv.AdoptPipe(loop, nil)), uv.EINVAL)
	assert.ErrorIs(t, second(uv.AdoptPipe(nil, pipe)), uv.EINVAL)
}

func TestOnlyInheritedDescriptorsCanBeTaken(t *testing.T) {
	uvtest.Isolate(t, func() {
		r, w, err := uv.NewPipePair(uvtest.NewLoop(t))
		require.NoError(t, err)
		defer r.Close(nil)
		defer w.Close(nil)
		own := uvtest.Must(r.Dup())
		defer own.Close()
		var number int
		require.NoError(t, uvtest.Must(own.SyscallConn()).Control(func(fd uintptr) { number = int(fd) }))
		for number, want := range map[int]error{-1: uv.EINVAL, 2: uv.EINVAL, number: uv.EBADF, 1 << 20: uv.EBADF} {
			_, err := uv.InheritedDescriptor(number)
			assert.ErrorIs(t, err, want, number)
		}
	})
}
