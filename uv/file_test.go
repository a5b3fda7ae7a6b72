package uv_test

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

const scratchName = "文件 one.txt"

// scratchFile makes a file, alone in its directory, with an awkward name.
func scratchFile(t *testing.T, text string) string {
	path := filepath.Join(uvtest.TempDir(t), scratchName)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func assertContents(t *testing.T, want, path string) {
	t.Helper()
	assert.Equal(t, want, string(uvtest.Must(os.ReadFile(path))))
}

func openFile(t *testing.T, loop *uv.Loop, path string, flag int) *uv.File {
	t.Helper()
	r := replyOf[*uv.File](t, loop)
	return closeAtEnd(t, loop, r.get(uv.Open(loop, path, flag, 0o644, r.take)))
}

func closeAtEnd(t *testing.T, loop *uv.Loop, f *uv.File) *uv.File {
	t.Cleanup(func() {
		if f.Close(nil) == nil {
			assert.NoError(t, loop.Run())
		}
	})
	return f
}

func TestOpenFlags(t *testing.T) {
	for name, c := range map[string]struct {
		flag              int
		readErr, writeErr error
		after             string
	}{
		"read":            {os.O_RDONLY, nil, uv.EBADF, "a\r\nb"},
		"write":           {os.O_WRONLY, uv.EBADF, nil, "\n\r\nb"},
		"both":            {os.O_RDWR, nil, nil, "\n\r\nb"},
		"append":          {os.O_RDWR | os.O_APPEND, nil, nil, "a\r\nb\n"},
		"truncate":        {os.O_RDWR | os.O_TRUNC, io.EOF, nil, "\n"},
		"create existing": {os.O_RDWR | os.O_CREATE, nil, nil, "\n\r\nb"},
		"sync":            {os.O_RDWR | os.O_SYNC, nil, nil, "\n\r\nb"},
	} {
		t.Run(name, func(t *testing.T) {
			loop, path := uvtest.NewLoop(t), scratchFile(t, "a\r\nb")
			f, r := openFile(t, loop, path, c.flag), replyOf[int](t, loop)
			assert.Equal(t, path, f.Name())
			assert.False(t, loop.Alive())
			assert.ErrorIs(t, r.wait(f.ReadAt(make([]byte, 1), 0, r.take)), c.readErr)
			assert.ErrorIs(t, r.wait(f.Write([]byte("\n"), r.take)), c.writeErr)
			assertContents(t, c.after, path)
		})
	}
	t.Run("create", func(t *testing.T) {
		loop, path := uvtest.NewLoop(t), filepath.Join(uvtest.TempDir(t), "new")
		openFile(t, loop, path, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
		assertContents(t, "", path)
	})
}

func TestPositionedCallsLeaveThePositionAlone(t *testing.T) {
	loop, path := uvtest.NewLoop(t), scratchFile(t, "0123456789")
	f, r, p := openFile(t, loop, path, os.O_RDWR), replyOf[int](t, loop), make([]byte, 4)
	assert.Equal(t, "0123", string(p[:r.get(f.Read(p, r.take))]))
	assert.Equal(t, 2, r.get(f.WriteAt([]byte("ab"), 8, r.take)))
	assert.Equal(t, io.EOF, r.wait(f.ReadAt(p, 7, r.take)))
	assert.Equal(t, "7ab", string(p[:r.value]))
	assert.Equal(t, "4567", string(p[:r.get(f.Read(p, r.take))]))
	assert.Equal(t, "ab", string(p[:r.get(f.Read(p, r.take))]))
	assert.Equal(t, io.EOF, r.wait(f.Read(p, r.take)))
	assert.Zero(t, r.value)
	assert.Zero(t, r.get(f.Read(nil, r.take)))
	assert.Zero(t, r.get(f.Write(nil, r.take)))
}

func TestAFilesRequestsRunInOrderAndCloseComesLast(t *testing.T) {
	loop, path := uvtest.NewLoop(t), scratchFile(t, "")
	f := openFile(t, loop, path, os.O_RDWR)
	var want, reused []byte
	completed := 0
	for i := range 100 {
		reused = fmt.Appendf(reused[:0], "%03d", i)
		uvtest.Must(f.Write(reused, nil))
		if i > 0 {
			assert.True(t, uvtest.Must(f.Write([]byte("withdrawn"), nil)).Cancel())
		}
		for range 2 {
			p := make([]byte, 3)
			uvtest.Must(f.ReadAt(p, int64(len(want)), func(_ int, err error) {
				completed++
				assert.NoError(t, err)
				assert.Equal(t, fmt.Sprintf("%03d", i), string(p))
			}))
		}
		want = append(want, reused...)
	}
	r := errorReply(t, loop)
	require.NoError(t, f.Close(func(err error) { assert.Equal(t, 200, completed); r.takeError(err) }))
	assert.ErrorIs(t, f.Close(r.takeError), fs.ErrClosed)
	assert.ErrorIs(t, refusalOf(f.Write(reused, nil)), uv.ErrClosed)
	r.get(uv.Request{}, nil)
	assertContents(t, string(want), path)
}

func TestZeroAndCopiedFilesActClosed(t *testing.T) {
	loop := uvtest.NewLoop(t)
	f := openFile(t, loop, scratchFile(t, ""), os.O_RDWR)
	copied := *f
	for _, closed := range []*uv.File{&copied, {}} {
		assert.ErrorIs(t, closed.Close(nil), uv.ErrClosed)
		assert.ErrorIs(t, refusalOf(closed.Sync(nil)), uv.ErrClosed)
		assert.ErrorIs(t, refusalOf(closed.SendFile(f, 0, 1, nil)), uv.ErrClosed)
		assert.ErrorIs(t, refusalOf(f.SendFile(closed, 0, 1, nil)), uv.ErrClosed)
	}
	assert.ErrorIs(t, new(uv.Dir).Close(nil), uv.ErrClosed)
	assert.ErrorIs(t, refusalOf(uv.Rmdir(new(uv.Loop), "absent", nil)), uv.ErrClosed)
}

func TestTruncateAndSync(t *testing.T) {
	loop, path := uvtest.NewLoop(t), scratchFile(t, "0123456789")
	f, r := openFile(t, loop, path, os.O_RDWR), errorReply(t, loop)
	r.get(f.Truncate(2, r.takeError))
	r.get(f.Truncate(4, r.takeError))
	r.get(f.Sync(r.takeError))
	r.get(f.SyncData(r.takeError))
	assertContents(t, "01\x00\x00", path)
	assert.ErrorIs(t, r.wait(openFile(t, loop, path, os.O_RDONLY).Truncate(0, r.takeError)), uv.EINVAL)
}

func TestSendFile(t *testing.T) {
	text := strings.Repeat("0123456789", 20_000)
	for name, flag := range map[string]int{"plain": os.O_WRONLY, "append": os.O_WRONLY | os.O_APPEND} {
		t.Run(name, func(t *testing.T) {
			loop, path := uvtest.NewLoop(t), scratchFile(t, "")
			source, target := openFile(t, loop, scratchFile(t, ""), os.O_RDWR), openFile(t, loop, path, flag)
			r, read, p := replyOf[int64](t, loop), replyOf[int](t, loop), make([]byte, 2)
			uvtest.Must(source.WriteAt([]byte(text), 0, nil))
			uvtest.Must(target.Write([]byte(">"), nil))
			assert.EqualValues(t, 3, r.get(target.SendFile(source, 5, 3, r.take)))
			assert.EqualValues(t, len(text)-1, r.get(target.SendFile(source, 1, 1<<63-1, r.take)))
			assertContents(t, ">567"+text[1:], path)
			assert.Equal(t, "01", string(p[:read.get(source.Read(p, read.take))]))
			assert.ErrorIs(t, r.wait(source.SendFile(target, 0, 1, r.take)), uv.EBADF)
		})
	}
}

func TestABufferLivesUntilItsReadCompletes(t *testing.T) {
	loop := uvtest.NewLoop(t)
	f, r := openFile(t, loop, scratchFile(t, "text"), os.O_RDONLY), replyOf[int](t, loop)
	_, release := occupyPool(t, loop, defaultPoolSize)
	defer release()
	type holder struct { // cgo refuses a plain pointer into such a struct
		self  *holder
		bytes [64]byte
	}
	h := &holder{}
	h.self = h
	watched := weak.Make(h)
	request, err := f.Read(h.bytes[:], r.take)
	runtime.GC()
	assert.NotNil(t, watched.Value())
	release()
	assert.Equal(t, 4, r.get(request, err))
	runtime.GC()
	assert.Nil(t, watched.Value())
}

func TestAnAdoptedFileOutlivesTheOriginal(t *testing.T) {
	loop, path := uvtest.NewLoop(t), scratchFile(t, "")
	original, r := uvtest.Must(os.OpenFile(path, os.O_RDWR, 0)), replyOf[int](t, loop)
	f, closedFirst := closeAtEnd(t, loop, uvtest.Must(uv.AdoptFile(loop, original))), uvtest.Must(uv.AdoptFile(loop, original))
	require.NoError(t, closedFirst.Close(nil))
	require.NoError(t, loop.Run())
	uvtest.Must(original.WriteString("one\n"))
	require.NoError(t, original.Close())
	r.get(f.Write([]byte("two\n"), r.take))
	assertContents(t, "one\ntwo\n", path)

	_, err := uv.AdoptFile(loop, original)
	assert.ErrorIs(t, err, fs.ErrClosed)
	_, err = uv.AdoptFile(loop, nil)
	assert.ErrorIs(t, err, uv.EINVAL)
}

func TestAWriteToAPipeIsContinuedUntilWhole(t *testing.T) {
	loop, text := uvtest.NewLoop(t), strings.Repeat("0123456789abcdef", 1<<16)
	reader, writer := osPipe(t)
	f, r := closeAtEnd(t, loop, uvtest.Must(uv.AdoptFile(loop, writer))), replyOf[int](t, loop)
	received := make(chan []byte)
	go func() { received <- uvtest.Must(io.ReadAll(io.LimitReader(reader, int64(len(text))))) }()
	assert.Equal(t, len(text), r.get(f.Write([]byte(text), r.take)))
	assert.True(t, text == string(<-received))
}

func TestAWriteToABrokenPipeFailsWithoutASignal(t *testing.T) {
	uvtest.Isolate(t, func() {
		require.NoError(t, uv.SetThreadPoolSize(1))
		loop := uvtest.NewLoop(t)
		reader, writer := osPipe(t)
		require.NoError(t, reader.Close())
		f, r := closeAtEnd(t, loop, uvtest.Must(uv.AdoptFile(loop, writer))), replyOf[int](t, loop)
		assert.ErrorIs(t, r.wait(f.Write([]byte("x"), r.take)), uv.EPIPE)
		r.get(uv.QueueWork(loop, func() error { return nil }, r.takeError))
		assert.ErrorIs(t, r.wait(f.Write([]byte("x"), r.take)), uv.EPIPE, "after the thread has run Go code")
	})
}
