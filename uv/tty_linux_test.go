package uv_test

import (
	"fmt"
	"os"
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func ioctl[T any](t *testing.T, f *os.File, request uintptr, argument T) T {
	require.NoError(t, uvtest.Must(f.SyscallConn()).Control(func(fd uintptr) {
		_, _, errno := syscall.Syscall(syscall.SYS_IOCTL, fd, request, uintptr(unsafe.Pointer(&argument)))
		require.Zero(t, errno)
	}))
	return argument
}

func newPseudoTerminal(t *testing.T) (master, slave *os.File) {
	master = uvtest.Must(os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0))
	ioctl(t, master, syscall.TIOCSPTLCK, int32(0))
	path := fmt.Sprint("/dev/pts/", ioctl(t, master, syscall.TIOCGPTN, uint32(0)))
	slave = os.NewFile(uintptr(uvtest.Must(syscall.Open(path, syscall.O_RDWR|syscall.O_NOCTTY|syscall.O_CLOEXEC, 0))), path)
	t.Cleanup(func() { _, _ = master.Close(), slave.Close() })
	return master, slave
}

func TestARawTerminalGivesEachKeyAndIsRestoredOnClose(t *testing.T) {
	master, slave := newPseudoTerminal(t)
	ioctl(t, master, syscall.TIOCSWINSZ, [4]uint16{24, 80})
	original := ioctl(t, slave, syscall.TCGETS, syscall.Termios{})
	loop := uvtest.Must(uv.NewLoop())
	tty := uvtest.Must(uv.AdoptStream(loop, slave)).(*uv.TTY)
	assert.True(t, isBlocking(t, slave), "libuv has opened the terminal anew")
	assert.True(t, tty.VirtualTerminal())
	width, height, err := tty.Size()
	require.NoError(t, err)
	assert.Equal(t, [2]int{80, 24}, [2]int{width, height})

	assert.ErrorIs(t, tty.SetMode(-1), uv.EINVAL)
	assert.ErrorIs(t, tty.SetMode(4), uv.EINVAL)
	if err := tty.SetMode(uv.TTYRawVT); cbridge.LoadedVersion.AtLeast(51) {
		assert.NoError(t, err)
	} else {
		assert.ErrorIs(t, err, uv.ENOSYS)
	}
	require.NoError(t, tty.SetMode(uv.TTYRaw))
	uvtest.Must(master.WriteString("k\x03"))
	var keys string
	require.NoError(t, tty.ReadStart(func(p []byte, _ error) { keys += string(p) }))
	uvtest.RunUntil(t, loop, func() bool { return keys == "k\x03" })

	require.NoError(t, tty.SetMode(uv.TTYBinary))
	require.NoError(t, tty.Write([]byte("\n"), nil))
	screen := make([]byte, 8)
	assert.Equal(t, "\n", string(screen[:uvtest.Must(master.Read(screen))]))
	require.NoError(t, loop.Close())
	assert.Equal(t, original, ioctl(t, slave, syscall.TCGETS, syscall.Termios{}))
	assert.ErrorIs(t, tty.SetMode(uv.TTYRaw), uv.ErrClosed)
}

func TestClosingOneHandleOnATerminalNeverMakesAnotherBlock(t *testing.T) {
	loop := uvtest.NewLoop(t)
	_, slave := newPseudoTerminal(t)
	tty := uvtest.Must(uv.AdoptTTY(loop, slave))
	reopened := uvtest.Must(tty.Dup())
	defer reopened.Close()
	onReopened := uvtest.Must(uv.AdoptPipe(loop, reopened))
	first, second := uvtest.Must(uv.AdoptPipe(loop, slave)), uvtest.Must(uv.AdoptPipe(loop, slave))

	tty.Close(nil)
	first.Close(nil)
	assert.False(t, isBlocking(t, reopened))
	assert.False(t, isBlocking(t, slave))
	second.Close(nil)
	assert.True(t, isBlocking(t, slave))
	assert.False(t, isBlocking(t, reopened))
	onReopened.Close(nil)
	require.NoError(t, loop.Run())
}

func TestMastersKeepTheirOwnModes(t *testing.T) {
	loop := uvtest.NewLoop(t)
	blocking, _ := newPseudoTerminal(t)
	other, _ := newPseudoTerminal(t)
	require.NoError(t, syscall.SetNonblock(int(blocking.Fd()), false))
	a, b := uvtest.Must(uv.AdoptPipe(loop, blocking)), uvtest.Must(uv.AdoptPipe(loop, other))
	a.Close(nil)
	assert.True(t, isBlocking(t, blocking))
	b.Close(nil)
	assert.False(t, isBlocking(t, other))
	require.NoError(t, loop.Run())
}

func TestAMasterIsAPipeWhoseWritesDoNotBlock(t *testing.T) {
	loop := uvtest.NewLoop(t)
	master, slave := newPseudoTerminal(t)
	_, err := uv.AdoptTTY(loop, master)
	assert.ErrorContains(t, err, "use AdoptPipe")
	pipe, tty := uvtest.Must(uv.AdoptStream(loop, master)).(*uv.Pipe), uvtest.Must(uv.AdoptTTY(loop, slave))
	defer pipe.Close(nil)
	defer tty.Close(nil)
	require.NoError(t, tty.SetMode(uv.TTYBinary))

	const size = 1 << 20
	require.NoError(t, pipe.Write(make([]byte, size), nil))
	assert.Positive(t, pipe.WriteQueueSize())
	count := 0
	require.NoError(t, tty.ReadStart(func(p []byte, _ error) { count += len(p) }))
	uvtest.RunUntil(t, loop, func() bool { return count == size })
}

func TestATerminalLeaksNoDescriptor(t *testing.T) {
	uvtest.Isolate(t, func() {
		loop := uvtest.NewLoop(t)
		_, slave := newPseudoTerminal(t)
		uvtest.Must(uv.NewPipe(loop)).Close(nil) // a loop's first stream opens a spare descriptor
		before := openDescriptorCount()
		require.NoError(t, os.Stdin.Close())
		uvtest.Must(uv.AdoptTTY(loop, slave)).Close(nil)
		require.NoError(t, loop.Run())
		assert.Equal(t, before, openDescriptorCount())
	})
}
