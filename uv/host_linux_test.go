package uv_test

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

// These tests check that the package leaves no mark on the process that uses it.

const normalPolicy, batchPolicy = 0, 3

func policyOf(thread int) int {
	policy, _, _ := syscall.RawSyscall(syscall.SYS_SCHED_GETSCHEDULER, uintptr(thread), 0, 0)
	return int(policy)
}

func countBatchThreads() (count int) {
	for _, thread := range uvtest.Must(os.ReadDir("/proc/self/task")) {
		if policyOf(uvtest.Must(strconv.Atoi(thread.Name()))) == batchPolicy {
			count++
		}
	}
	return count
}

// threadState is what a thread passes on to the threads and children that it makes.
type threadState struct {
	name    [16]byte
	policy  int
	blocked uint64
}

func currentThreadState() (s threadState) {
	s.policy = policyOf(0)
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_GET_NAME, uintptr(unsafe.Pointer(&s.name)), 0)
	_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGPROCMASK, 0, 0, uintptr(unsafe.Pointer(&s.blocked)), unsafe.Sizeof(s.blocked), 0, 0)
	return s
}

// occupyThreads calls f on so many threads at once, which makes Go start new ones.
func occupyThreads(count int, f func()) {
	var arrived, left sync.WaitGroup
	arrived.Add(count)
	for range count {
		left.Go(func() {
			runtime.LockOSThread() // the thread ends with the goroutine
			f()
			arrived.Done()
			arrived.Wait()
		})
	}
	left.Wait()
}

// fillPool has every thread of the pool run a work function that calls f.
func fillPool(t *testing.T, loop *uv.Loop, f func()) {
	var begun sync.WaitGroup
	begun.Add(defaultPoolSize)
	for range defaultPoolSize {
		uvtest.Must(uv.QueueWork(loop, func() error {
			begun.Done()
			begun.Wait()
			f()
			return nil
		}, func(err error) { assert.NoError(t, err) }))
	}
	require.NoError(t, loop.Run())
}

func TestGosThreadsInheritNothingFromThePool(t *testing.T) {
	uvtest.Isolate(t, func() {
		loop, want := uvtest.NewLoop(t), currentThreadState()
		inspect := func() { assert.Equal(t, want, currentThreadState()) }
		for range 20 {
			fillPool(t, loop, func() { occupyThreads(4, inspect) })
		}
		occupyThreads(32, inspect)
		inspect()
	})
}

func TestThePoolsThreadsYieldTheirCoreUntilALibraryMayUseThem(t *testing.T) {
	if policyOf(0) != normalPolicy {
		t.Skip("a policy that the user chose is left alone")
	}
	uvtest.Isolate(t, func() {
		loop := uvtest.NewLoop(t)
		fillPool(t, loop, func() {})
		assert.Equal(t, defaultPoolSize, countBatchThreads())
		require.NotNil(t, loop.UnsafePointer())
		assert.Zero(t, countBatchThreads())
	})
}

// signalActions returns the kernel's record of each signal's action.
func signalActions() (actions [lastLinuxSignal][4]uintptr) {
	for i := range actions {
		_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(i+1), 0, uintptr(unsafe.Pointer(&actions[i])), lastLinuxSignal/8, 0, 0)
	}
	return actions
}

const lastLinuxSignal = 64

func TestNoSignalsActionChanges(t *testing.T) {
	uvtest.Isolate(t, func() {
		before, loop := signalActions(), uvtest.NewLoop(t)
		watcher := uvtest.Must(uv.NewSignal(loop))
		require.NoError(t, watcher.Start(syscall.SIGTERM, func(os.Signal) {}))
		watcher.Close(nil)
		startChild(t, loop, shell("true"))
		assert.Equal(t, before, signalActions())
		fillPool(t, loop, func() {})
		assert.Equal(t, before, signalActions())
	})
}

func TestAnIgnoredSignalIsIgnoredAgainAfterItsLastWatcher(t *testing.T) {
	uvtest.Isolate(t, func() {
		const ignore = 1
		loop := uvtest.NewLoop(t)
		for _, sig := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT, syscall.SIGPIPE} {
			signal.Ignore(sig)
			for range 2 {
				watchers := []*uv.Signal{uvtest.Must(uv.NewSignal(loop)), uvtest.Must(uv.NewSignal(loop))}
				for _, watcher := range watchers {
					require.NoError(t, watcher.Start(sig, func(os.Signal) {}))
				}
				for _, watcher := range watchers {
					assert.NotEqualValues(t, ignore, signalActions()[sig-1][0], sig)
					watcher.Close(nil)
				}
				assert.EqualValues(t, ignore, signalActions()[sig-1][0], sig)
			}
		}
	})
}

func TestTheHostsChildrenInheritNoDescriptor(t *testing.T) {
	uvtest.Isolate(t, func() {
		inherited := func() string { return string(uvtest.Must(exec.Command("ls", "/proc/self/fd").Output())) }
		before, dir := inherited(), t.TempDir()
		loop := uvtest.Must(uv.NewLoop())
		_, slave := newPseudoTerminal(t)
		_, w := osPipe(t)
		require.NoError(t, syscall.SetNonblock(int(w.Fd()), false))
		uvtest.Must(uv.AdoptTTY(loop, slave))
		uvtest.Must(uv.AdoptPipe(loop, w))
		uvtest.Must(uv.NewPoll(loop, w))
		openFile(t, loop, filepath.Join(dir, "file"), os.O_RDWR|os.O_CREATE)
		uvtest.NetPeer(t, loop)
		connectedPipes(t, loop, uv.NewIPCPipe)
		require.NoError(t, uvtest.Must(uv.NewUDP(loop)).Bind(uvtest.AnyPort))
		uvtest.Must(uv.Spawn(loop, uv.ProcessOptions{Args: []string{"cat"}, Stdio: []uv.Stdio{uv.StdioInput(), uv.StdioOutput()}}, nil))
		assert.Equal(t, before, inherited())
		require.NoError(t, loop.Close())
	})
}

func TestAnAdoptedPipeStaysBlockingForItsOwner(t *testing.T) {
	loop := uvtest.NewLoop(t)
	r, w := osPipe(t)
	require.NoError(t, syscall.SetNonblock(int(r.Fd()), false))
	require.NoError(t, syscall.SetNonblock(int(w.Fd()), false))
	writer := uvtest.Must(uv.AdoptPipe(loop, w))
	assert.True(t, isBlocking(t, w))
	require.NoError(t, writer.Write([]byte("text"), nil))
	writer.Close(nil)
	require.NoError(t, w.Close())

	received := readToEnd(t, uvtest.Must(uv.AdoptPipe(loop, r))) // its end must be seen with no writer left
	assert.True(t, isBlocking(t, r))
	require.NoError(t, loop.Run())
	assert.Equal(t, "text", received.String())
}

func TestATerminalIsRestoredWhicheverRawHandleClosesLast(t *testing.T) {
	loop := uvtest.NewLoop(t)
	_, slave := newPseudoTerminal(t)
	original := ioctl(t, slave, syscall.TCGETS, syscall.Termios{})
	for last := range 2 {
		handles := []*uv.TTY{uvtest.Must(uv.AdoptTTY(loop, slave)), uvtest.Must(uv.AdoptTTY(loop, slave))}
		for _, tty := range handles {
			require.NoError(t, tty.SetMode(uv.TTYRaw))
		}
		handles[1-last].Close(nil)
		handles[last].Close(nil)
		assert.Equal(t, original, ioctl(t, slave, syscall.TCGETS, syscall.Termios{}))
	}
}
