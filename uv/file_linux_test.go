package uv_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func newFIFO(t *testing.T) string {
	path := filepath.Join(uvtest.TempDir(t), "fifo")
	require.NoError(t, syscall.Mkfifo(path, 0o600))
	return path
}

// awaitStart returns once a pool of two threads has begun every request made so far.
func awaitStart(t *testing.T, loop *uv.Loop) {
	done := false
	uvtest.Must(uv.Access(loop, ".", uv.AccessExists, func(error) { done = true }))
	uvtest.RunUntil(t, loop, func() bool { return done })
}

func TestAFullDiskFailsEachWriteOnce(t *testing.T) {
	loop := uvtest.NewLoop(t)
	f, r, sent := openFile(t, loop, "/dev/full", os.O_RDWR), replyOf[int](t, loop), replyOf[int64](t, loop)
	assert.EqualError(t, r.wait(f.Write([]byte("text"), r.take)), "write /dev/full: no space left on device (ENOSPC)")
	assert.Zero(t, r.value)
	source := openFile(t, loop, scratchFile(t, "text"), os.O_RDONLY)
	assert.ErrorIs(t, sent.wait(f.SendFile(source, 0, 4, sent.take)), syscall.ENOSPC)
	assert.Equal(t, 4, r.get(f.Read(make([]byte, 4), r.take)))
}

func TestAWriteThatStopsHalfWayReportsCountAndCause(t *testing.T) {
	uvtest.Isolate(t, func() {
		loop := uvtest.NewLoop(t)
		f, r := openFile(t, loop, scratchFile(t, ""), os.O_WRONLY), replyOf[int](t, loop)
		const limit = 1 << 20
		require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit}))
		assert.ErrorIs(t, r.wait(f.WriteAt(make([]byte, 30), limit-10, r.take)), uv.EFBIG)
		assert.Equal(t, 10, r.value)
	})
}

func TestReadFileReadsFilesThatReportNoSize(t *testing.T) {
	loop, fifo := uvtest.NewLoop(t), newFIFO(t)
	r := replyOf[[]byte](t, loop)
	assert.Equal(t, uvtest.Must(os.ReadFile("/proc/self/cmdline")), r.get(uv.ReadFile(loop, "/proc/self/cmdline", r.take)))
	long := make([]byte, 100_000)
	long[len(long)-1] = 1
	go func() { assert.NoError(t, os.WriteFile(fifo, long, 0)) }()
	assert.Equal(t, long, r.get(uv.ReadFile(loop, fifo, r.take)))
	if uvtest.Full() {
		assert.ErrorIs(t, r.wait(uv.ReadFile(loop, "/dev/zero", r.take)), uv.EFBIG)
	}
}

func TestReadFileRefusesAHugeFile(t *testing.T) {
	loop, path := uvtest.NewLoop(t), scratchFile(t, "")
	require.NoError(t, os.Truncate(path, uv.MaxBufferSize+1))
	r := replyOf[[]byte](t, loop)
	err := r.wait(uv.ReadFile(loop, path, r.take))
	assert.ErrorIs(t, err, uv.EFBIG)
	assert.ErrorContains(t, err, "1 GiB")
}

func TestOffsetsPastFourGiB(t *testing.T) {
	loop := uvtest.NewLoop(t)
	f, r, info := openFile(t, loop, scratchFile(t, ""), os.O_RDWR), replyOf[int](t, loop), replyOf[fs.FileInfo](t, loop)
	p := make([]byte, 3)
	r.get(f.WriteAt([]byte("end"), 5<<30, r.take))
	assert.Equal(t, "end", string(p[:r.get(f.ReadAt(p, 5<<30, r.take))]))
	assert.Equal(t, int64(5<<30+3), info.get(f.Stat(info.take)).Size())
}

func TestABlockedReadSurvivesSignalsOnEveryThread(t *testing.T) {
	uvtest.Isolate(t, func() {
		loop := uvtest.NewLoop(t)
		reader, writer := osPipe(t)
		f, r, p := closeAtEnd(t, loop, uvtest.Must(uv.AdoptFile(loop, reader))), replyOf[int](t, loop), make([]byte, 8)
		request, err := f.Read(p, r.take)
		for range 100 {
			for _, task := range uvtest.Must(os.ReadDir("/proc/self/task")) {
				for _, signal := range []syscall.Signal{syscall.SIGURG, syscall.SIGPROF, syscall.SIGUSR1} {
					_ = syscall.Tgkill(os.Getpid(), uvtest.Must(strconv.Atoi(task.Name())), signal) // the thread may have ended
				}
			}
		}
		uvtest.Must(writer.WriteString("text"))
		assert.Equal(t, "text", string(p[:r.get(request, err)]))
	})
}

func TestCloseContextNamesAStuckRead(t *testing.T) {
	uvtest.Isolate(t, func() {
		require.NoError(t, uv.SetThreadPoolSize(2))
		loop, fifo := uvtest.NewLoop(t), newFIFO(t)
		f := openFile(t, loop, fifo, os.O_RDWR)
		uvtest.Must(f.Read(make([]byte, 64), func(int, error) { t.Error("an abandoned request completed") }))
		awaitStart(t, loop)
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		err := loop.CloseContext(ctx)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.ErrorContains(t, err, "read "+fifo)

		for range 3 { // collecting the pin of its buffer would be fatal
			runtime.GC()
		}
		require.NoError(t, os.WriteFile(fifo, []byte("late"), 0))
	})
}

func TestLoopCloseLeavesNoDescriptor(t *testing.T) {
	uvtest.Isolate(t, func() {
		require.NoError(t, uv.SetThreadPoolSize(2))
		path, fifo := scratchFile(t, ""), newFIFO(t)
		round := func() (descriptors int) {
			loop := uvtest.NewLoop(t)
			openFile(t, loop, path, os.O_RDONLY)
			uvtest.Must(uv.OpenDir(loop, ".", func(_ *uv.Dir, err error) { assert.NoError(t, err) }))
			require.NoError(t, loop.Run())

			// This open is running when Close begins, and succeeds during it.
			late := replyOf[*uv.File](t, loop)
			uvtest.Must(uv.Open(loop, fifo, os.O_RDONLY, 0, late.take))
			awaitStart(t, loop)
			require.NoError(t, os.WriteFile(fifo, nil, 0))
			require.NoError(t, loop.Close())
			require.NoError(t, late.err)
			assert.ErrorIs(t, late.value.Close(nil), uv.ErrClosed)
			return len(uvtest.Must(os.ReadDir("/proc/self/fd")))
		}
		assert.Equal(t, round(), round())
	})
}

func TestAFileNeverTakesThePlaceOfStdin(t *testing.T) {
	uvtest.Isolate(t, func() {
		loop, path := uvtest.NewLoop(t), scratchFile(t, "text")
		require.NoError(t, os.Stdin.Close())
		f, r := openFile(t, loop, path, os.O_RDONLY), replyOf[int](t, loop)
		assert.Equal(t, os.DevNull, uvtest.Must(os.Readlink("/proc/self/fd/0")))
		assert.Equal(t, 4, r.get(f.Read(make([]byte, 8), r.take)))
	})
}

func TestModesAndOwners(t *testing.T) {
	loop, path := uvtest.NewLoop(t), scratchFile(t, "")
	r, info, f := errorReply(t, loop), replyOf[fs.FileInfo](t, loop), openFile(t, loop, path, os.O_RDWR)
	require.NoError(t, os.Symlink(path, path+".link"))
	r.get(uv.Mkdir(loop, path+".dir", 0o700, r.takeError))
	assert.Equal(t, fs.ModeDir|0o700, uvtest.Must(os.Stat(path+".dir")).Mode())
	r.get(uv.Chmod(loop, path, fs.ModeSetuid|fs.ModeSticky|0o751, r.takeError))
	assert.Equal(t, fs.ModeSetuid|fs.ModeSticky|0o751, uvtest.Must(os.Stat(path)).Mode())
	for _, path := range []string{path, path + ".link", path + ".dir", newFIFO(t), os.DevNull} {
		want, got := uvtest.Must(os.Lstat(path)), info.get(uv.Lstat(loop, path, info.take))
		assert.Equal(t, want.Mode(), got.Mode(), path)
		assert.Equal(t, want.Sys().(*syscall.Stat_t).Ino, got.Sys().(*uv.FileStat).Ino, path)
	}

	if os.Getuid() != 0 {
		assert.ErrorIs(t, r.wait(uv.Chown(loop, path, 0, -1, r.takeError)), fs.ErrPermission)
		assert.ErrorIs(t, r.wait(uv.Lchown(loop, path, 0, -1, r.takeError)), fs.ErrPermission)
		assert.ErrorIs(t, r.wait(f.Chown(0, -1, r.takeError)), fs.ErrPermission)
		return
	}
	r.get(uv.Chown(loop, path+".link", 1, 2, r.takeError))
	r.get(f.Chown(-1, 3, r.takeError))
	r.get(uv.Lchown(loop, path+".link", 4, 5, r.takeError))
	for path, want := range map[string][]int{path: {1, 3}, path + ".link": {4, 5}} {
		stat := info.get(uv.Lstat(loop, path, info.take)).Sys().(*uv.FileStat)
		assert.Equal(t, want, []int{stat.UID, stat.GID})
	}
}
