package uv_test

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestAChildStartsWithNoSignalIgnoredOrBlocked(t *testing.T) {
	uvtest.SkipOnQEMU(t, "the emulator keeps signals of its own")
	uvtest.Isolate(t, func() {
		signal.Ignore(syscall.SIGPIPE, syscall.SIGTERM, syscall.Signal(40))
		runtime.LockOSThread()
		blocked := uint64(1) << (syscall.SIGUSR1 - 1)
		_, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGPROCMASK, 0, uintptr(unsafe.Pointer(&blocked)), 0, unsafe.Sizeof(blocked), 0, 0)
		require.Zero(t, errno)
		status := outputOf(t, uv.ProcessOptions{Args: []string{"cat", "/proc/self/status"}})
		// The C library does not let a program touch signals 32 and 33.
		assert.Regexp(t, `SigBlk:\s+0+\nSigIgn:\s+0{7}[01][08]0{7}\n`, status)
	})
}

func TestALiveChildCostsNoGoroutine(t *testing.T) {
	pidfd, ok := cbridge.OpenPIDFD(os.Getpid())
	if !ok {
		t.Skip("the system has no pidfd")
	}
	pidfd.Close()
	uvtest.Isolate(t, func() {
		loop, before := uvtest.NewLoop(t), runtime.NumGoroutine()
		c := startChild(t, loop, uv.ProcessOptions{Args: []string{"cat"}, Stdio: []uv.Stdio{uv.StdioInput()}})
		assert.LessOrEqual(t, runtime.NumGoroutine(), before) // some from the start may have ended since
		c.Pipe(0).Close(nil)
		require.NoError(t, loop.Run())
	})
}

func TestAChildOfAnotherUserLeavesThisProcessDumpable(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can change the user")
	}
	options := shell("true")
	options.UID, options.Dir = new(uint32(1234)), "/"
	outputOf(t, options)
	dumpable, _, _ := syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_GET_DUMPABLE, 0, 0)
	assert.EqualValues(t, 1, dumpable)
}

// BenchmarkSpawn reports how long Spawn holds the loop, which must not grow with the heap.
func BenchmarkSpawn(b *testing.B) {
	for _, megabytes := range []int{10, 2000} {
		b.Run(fmt.Sprintf("heap=%dMB", megabytes), func(b *testing.B) {
			heap := make([]byte, megabytes<<20)
			for i := 0; i < len(heap); i += os.Getpagesize() {
				heap[i] = 1
			}
			loop := uvtest.NewLoop(b)
			var paused time.Duration
			for b.Loop() {
				start := time.Now()
				process := uvtest.Must(uv.Spawn(loop, uv.ProcessOptions{Args: []string{"/bin/true"}}, nil))
				paused += time.Since(start)
				require.NoError(b, loop.Run())
				process.Close(nil)
			}
			b.ReportMetric(float64(paused.Nanoseconds())/float64(b.N), "paused-ns/op")
			runtime.KeepAlive(heap)
		})
	}
}
