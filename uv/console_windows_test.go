package uv_test

import (
	"io"
	"os"
	"os/signal"
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

var consoleAPI = syscall.NewLazyDLL("kernel32.dll")

// inOwnConsole runs body in a process whose console is its own, so that keys and
// control events reach nobody else.
func inOwnConsole(t *testing.T, body func()) {
	if uvtest.InChild(t) {
		body()
		return
	}
	const createNoWindow = 0x08000000
	cmd := uvtest.Child(t)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: createNoWindow}
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func typeKeys(t *testing.T, console *os.File, keys string) {
	type keyRecord struct {
		kind                         uint16
		down                         int32
		repeat, key, scan, character uint16
		modifiers                    uint32
	}
	for _, key := range keys {
		record := keyRecord{kind: 1, down: 1, repeat: 1, character: uint16(key)}
		if key == '\r' {
			record.key = '\r'
		}
		var written uint32
		ok, _, err := consoleAPI.NewProc("WriteConsoleInputW").Call(console.Fd(), uintptr(unsafe.Pointer(&record)), 1, uintptr(unsafe.Pointer(&written)))
		require.NotZero(t, ok, err)
	}
}

func TestAConsoleReadsALineBesideTCPTraffic(t *testing.T) {
	inOwnConsole(t, func() {
		loop := uvtest.NewLoop(t)
		keyboard, screen := uvtest.Must(os.OpenFile("CONIN$", os.O_RDWR, 0)), uvtest.Must(os.OpenFile("CONOUT$", os.O_RDWR, 0))
		in, out := uvtest.Must(uv.AdoptTTY(loop, keyboard)), uvtest.Must(uv.AdoptTTY(loop, screen))
		defer in.Close(nil)
		defer out.Close(nil)
		width, _, err := out.Size()
		require.NoError(t, err)
		assert.Positive(t, width)
		require.NoError(t, out.Write([]byte("> "), func(err error) { assert.NoError(t, err) }))

		var typed string
		require.NoError(t, in.ReadStart(func(p []byte, _ error) {
			if typed += string(p); typed == "line\r\n" {
				assert.NoError(t, in.SetMode(uv.TTYRaw))
			}
		}))
		conn, peer := uvtest.NetPeer(t, loop)
		defer conn.Close(nil)
		uvtest.Must(io.WriteString(peer, "network"))
		require.NoError(t, conn.ReadStart(func(p []byte, _ error) {
			typeKeys(t, keyboard, "line\r")
			assert.Equal(t, "network", string(p))
		}))
		uvtest.RunUntil(t, loop, func() bool { return typed == "line\r\n" })
		typeKeys(t, keyboard, "k")
		uvtest.RunUntil(t, loop, func() bool { return typed == "line\r\nk" })
		assert.ErrorIs(t, in.SetMode(uv.TTYBinary), uv.ENOTSUP)
	})
}

func TestCtrlCReachesTheLoopAndOSSignal(t *testing.T) {
	inOwnConsole(t, func() {
		loop := uvtest.NewLoop(t)
		channel := make(chan os.Signal, 1)
		signal.Notify(channel, os.Interrupt)
		interrupt, other := uvtest.Must(uv.NewSignal(loop)), uvtest.Must(uv.NewSignal(loop))
		defer interrupt.Close(nil)
		defer other.Close(nil)
		require.NoError(t, other.Start(uv.SIGBREAK, func(os.Signal) { t.Error("nobody pressed Ctrl-Break") }))
		other.Unref()
		var got []os.Signal
		require.NoError(t, interrupt.StartOnce(os.Interrupt, func(sig os.Signal) { got = append(got, sig) }))

		ok, _, err := consoleAPI.NewProc("GenerateConsoleCtrlEvent").Call(syscall.CTRL_C_EVENT, 0)
		require.NotZero(t, ok, err)
		require.NoError(t, loop.Run())
		assert.Equal(t, []os.Signal{<-channel}, got)
	})
}
