package nodefs_test

import (
	"context"
	"io"
	"io/fs"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestFileOperationsRunInTheOrderOfTheirCalls(t *testing.T) {
	path := fileWith(t, "")
	async(t, func(rt *nodeish.Runtime) {
		file := value(nodefs.Open(rt, path, os.O_RDWR, 0))
		assert.Equal(t, path, file.Name())
		assert.Equal(t, path, file.Handle().Name())
		for digit := range byte(10) {
			file.Write([]byte{'0' + digit})
		}
		file.WriteAt([]byte("ab"), 2)
		file.Write([]byte("end"))
		file.Truncate(12)
		file.Sync()
		info, middle, closed := file.Stat(), file.ReadAt(4, 1), file.Close()
		assert.ErrorIs(t, reason(file.Read(1)), fs.ErrClosed)
		assert.Same(t, closed, file.Close())
		assert.EqualValues(t, 12, value(info).Size())
		assert.Equal(t, "1ab4", string(value(middle)))
		value(closed)
	})
	assert.Equal(t, "01ab456789en", contentsOf(path))
}

func TestFileReadsToTheEnd(t *testing.T) {
	path := fileWith(t, "01234")
	async(t, func(rt *nodeish.Runtime) {
		file := value(nodefs.Open(rt, path, os.O_RDONLY, 0))
		defer file.Close()
		assert.Equal(t, "012", string(value(file.Read(3))))
		assert.Equal(t, "1234", string(value(file.ReadAt(100, 1))))
		assert.Empty(t, value(file.Read(0)))
		assert.Equal(t, "34", string(value(file.Read(3))))
		assert.Equal(t, io.EOF, reason(file.Read(3)))
		assert.Equal(t, io.EOF, reason(file.ReadAt(3, 5)))
	})
}

func TestFileRefusesBadCalls(t *testing.T) {
	path := fileWith(t, "kept")
	async(t, func(rt *nodeish.Runtime) {
		reader, appender := value(nodefs.Open(rt, path, os.O_RDONLY, 0)), value(nodefs.Open(rt, path, os.O_WRONLY|os.O_APPEND, 0))
		defer reader.Close()
		defer appender.Close()
		assert.ErrorIs(t, reason(reader.Read(-1)), uv.EINVAL)
		assert.ErrorIs(t, reason(reader.Read(uv.MaxBufferSize+1)), uv.EINVAL)
		assert.ErrorIs(t, reason(reader.ReadAt(1, -1)), uv.EINVAL)
		assert.ErrorIs(t, reason(reader.Write([]byte("x"))), uv.EBADF)
		assert.ErrorIs(t, reason(appender.WriteAt([]byte("x"), 0)), uv.EINVAL)
		assert.ErrorIs(t, reason(appender.Truncate(-1)), uv.EINVAL)
		missing, err := nodefs.Open(rt, path+"2", os.O_RDONLY, 0).Await()
		assert.ErrorIs(t, err, fs.ErrNotExist)
		assert.Nil(t, missing)
	})
	assert.Equal(t, "kept", contentsOf(path))
}

func TestFileClosesUnderAnEndedContext(t *testing.T) {
	path := fileWith(t, "")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	async(t, func(rt *nodeish.Runtime) {
		file := value(nodefs.Open(rt, path, os.O_RDONLY, 0))
		rt.RunWith(ctx, func() {
			assert.ErrorIs(t, reason(file.Stat()), context.Canceled)
			assert.NoError(t, reason(file.Close()))
		})
	})
}

func TestAdoptLeavesTheOriginalOpen(t *testing.T) {
	original := uvtest.Must(os.Open(fileWith(t, "0123")))
	async(t, func(rt *nodeish.Runtime) {
		file := uvtest.Must(nodefs.Adopt(rt, original))
		assert.Equal(t, "01", string(value(file.Read(2))))
		value(file.Close())
		assert.Equal(t, "23", string(uvtest.Must(io.ReadAll(original))))
		require.NoError(t, original.Close())
		_, err := nodefs.Adopt(rt, original)
		assert.ErrorIs(t, err, fs.ErrClosed)
	})
}

func TestMetadata(t *testing.T) {
	path, first, second := fileWith(t, ""), time.Unix(1e9, 0), time.Unix(15e8, 0)
	async(t, func(rt *nodeish.Runtime) {
		file := value(nodefs.Open(rt, path, os.O_RDWR, 0))
		defer file.Close()
		value(nodefs.Chtimes(rt, path, time.Time{}, first))
		assert.True(t, first.Equal(value(file.Stat()).ModTime()))
		value(file.Chtimes(first, second))
		assert.True(t, second.Equal(value(nodefs.Stat(rt, path)).ModTime()))
		value(nodefs.Chmod(rt, path, 0o444))
		assert.Zero(t, value(file.Stat()).Mode()&0o200)
		value(nodefs.Chmod(rt, path, 0o644))
		value(nodefs.Access(rt, path, uv.AccessRead|uv.AccessWrite))
		value(nodefs.Chown(rt, path, os.Getuid(), -1))
		assert.ErrorIs(t, reason(file.Chown(-2, -1)), uv.EINVAL)
		if runtime.GOOS != "windows" { // which has one bit for all of them
			value(file.Chmod(0o640))
			assert.EqualValues(t, 0o640, value(file.Stat()).Mode())
		}
	})
}

// Whether the pool has begun is a race, so both outcomes get their turns.
func TestAResultThatComesAfterCancellationIsDisposedOf(t *testing.T) {
	at := tree(t, "file", "temp/")
	async(t, func(rt *nodeish.Runtime) {
		for i := range 20 {
			var opened, made error
			nodeish.Timeout(rt, time.Hour, func() (nodeish.Void, error) { // returning ends its context
				nodefs.Open(rt, at("file"), os.O_RDONLY, 0).OnSettled(func(_ *nodefs.File, err error) { opened = err })
				nodefs.MkdirTemp(rt, at("temp/x")).OnSettled(func(_ string, err error) { made = err })
				for i%2 == 0 && len(uvtest.Must(os.ReadDir(at("temp")))) == 0 {
					runtime.Gosched()
				}
				return nodeish.Void{}, nil
			})
			for made == nil || len(rt.ActiveResources()) > 0 {
				value(rt.Sleep(0))
			}
			assert.ErrorIs(t, opened, context.Canceled)
			assert.ErrorIs(t, made, context.Canceled)
			assert.Empty(t, uvtest.Must(os.ReadDir(at("temp"))))
		}
	})
}
