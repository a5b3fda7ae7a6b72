//go:build unix

package uv_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func isBlocking(t *testing.T, c syscall.Conn) (blocking bool) {
	require.NoError(t, uvtest.Must(c.SyscallConn()).Control(func(fd uintptr) {
		blocking = cbridge.Descriptor(fd).StatusFlags()&syscall.O_NONBLOCK == 0
	}))
	return blocking
}

func TestBlockingComesBackWithTheLastHandle(t *testing.T) {
	loop := uvtest.NewLoop(t)
	path := filepath.Join(t.TempDir(), "fifo") // an unnamed pipe may be opened anew
	require.NoError(t, exec.Command("mkfifo", path).Run())
	r := os.NewFile(uintptr(uvtest.Must(syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0))), path)
	defer r.Close()
	w := os.NewFile(uintptr(uvtest.Must(syscall.Open(path, syscall.O_WRONLY|syscall.O_CLOEXEC, 0))), path)
	defer w.Close()
	stdout, stderr, poll := uvtest.Must(uv.AdoptPipe(loop, w)), uvtest.Must(uv.AdoptPipe(loop, w)), uvtest.Must(uv.NewPoll(loop, w))
	reader := uvtest.Must(uv.AdoptPipe(loop, r))
	for _, h := range []uv.Handle{stdout, stderr, poll} {
		assert.False(t, isBlocking(t, w))
		h.Close(nil)
	}
	assert.True(t, isBlocking(t, w))

	_, err := uv.AdoptIPCPipe(loop, w)
	assert.ErrorContains(t, err, "only a Unix socket")
	assert.True(t, isBlocking(t, w), "a refusal changes nothing")
	reader.Close(nil)
	assert.False(t, isBlocking(t, r), "it was never blocking")
}

func TestAnUnusedSocketIsRefused(t *testing.T) {
	loop := uvtest.NewLoop(t)
	for _, family := range []int{syscall.AF_INET, syscall.AF_UNIX} {
		socket := os.NewFile(uintptr(uvtest.Must(syscall.Socket(family, syscall.SOCK_STREAM, 0))), "socket")
		_, err := uv.AdoptStream(loop, socket)
		assert.ErrorIs(t, err, uv.ENOTCONN)
		require.NoError(t, socket.Close())
	}
}

func TestAConnectOnAnAdoptedListenerFails(t *testing.T) {
	loop := uvtest.NewLoop(t)
	listener := uvtest.Must(uv.AdoptTCP(loop, netListener(t)))
	defer listener.Close(nil)
	assert.Error(t, listener.Connect(uvtest.Must(listener.LocalAddr()), nil))
	assert.Error(t, listener.Shutdown(nil))
	assert.Error(t, listener.Listen(0, func(*uv.TCP, error) {}))
	require.NoError(t, loop.Run())
}

func TestAnErrorStopsAPoll(t *testing.T) {
	loop := uvtest.NewLoop(t)
	conn, peer := netPair(t)
	poll := uvtest.Must(uv.NewPoll(loop, conn))
	defer poll.Close(nil)
	require.NoError(t, peer.SetLinger(0))
	require.NoError(t, peer.Close())
	var errs []error
	require.NoError(t, poll.Start(uv.PollReadable, func(_ uv.PollEvents, err error) {
		if errs = append(errs, err); err == nil {
			poll.Stop() // kqueue reports a reset as readable
		}
	}))
	require.NoError(t, loop.Run())
	require.Len(t, errs, 1)
	if uv.Backend() == "epoll" {
		assert.ErrorIs(t, errs[0], uv.EBADF)
	}
}

func TestPipesWorkAndLeakNothingWithStdinClosed(t *testing.T) {
	uvtest.Isolate(t, func() {
		loop := uvtest.NewLoop(t)
		_, w := osPipe(t)
		uses := []func() []uv.Stream{
			func() []uv.Stream {
				a, b := connectedPipes(t, loop, uv.NewIPCPipe)
				return []uv.Stream{a, b}
			},
			func() []uv.Stream {
				a, b, err := uv.NewSocketPair(loop)
				require.NoError(t, err)
				return []uv.Stream{a, b}
			},
			func() []uv.Stream {
				c := startChild(t, loop, uv.ProcessOptions{Args: []string{"true"}, Stdio: []uv.Stdio{uv.StdioDuplex(), uv.StdioFrom(w)}})
				return []uv.Stream{c.Pipe(0)}
			},
			func() []uv.Stream { return []uv.Stream{uvtest.Must(uv.AdoptPipe(loop, w))} },
		}
		round := func() {
			for _, use := range uses {
				_ = syscall.Close(0) // it may be closed already
				for _, s := range use() {
					s.Close(nil)
				}
				require.NoError(t, loop.Run())
			}
		}
		round()
		before := openDescriptorCount()
		round()
		assert.Equal(t, before, openDescriptorCount())
	})
}

func openDescriptorCount() (count int) {
	for fd := range cbridge.Descriptor(1024) {
		if fd.StatusFlags() != -1 {
			count++
		}
	}
	return count
}
