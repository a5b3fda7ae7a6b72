package nodefs_test

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestPipeCopiesAFile(t *testing.T) {
	want := bytes.Repeat([]byte("0123456789a"), 100_000)
	path := fileWith(t, string(want))
	async(t, func(rt *nodeish.Runtime) {
		from := nodefs.NewReadStream(rt, path, nodefs.ReadOptions{})
		to := nodefs.NewWriteStream(rt, path+".copy", nodefs.WriteOptions{Sync: true})
		require.NoError(t, reason(stream.Pipe(to, from)))
		assert.EqualValues(t, len(want), from.BytesRead())
		assert.EqualValues(t, len(want), to.BytesWritten())
	})
	assert.True(t, string(want) == contentsOf(path+".copy"))
}

func TestReadStreamRanges(t *testing.T) {
	path := fileWith(t, "0123456789")
	for options, want := range map[nodefs.ReadOptions]string{
		{}:                                       "0123456789",
		{Offset: 7}:                              "789",
		{Length: 1}:                              "0",
		{Offset: 2, Length: 5, HighWaterMark: 2}: "23456",
		{Offset: 8, Length: 5}:                   "89",
		{Offset: 20}:                             "",
	} {
		async(t, func(rt *nodeish.Runtime) {
			file := uvtest.Must(nodefs.Open(rt, path, os.O_RDONLY, 0).Await())
			for _, s := range []stream.Readable{file.ReadStream(options), nodefs.NewReadStream(rt, path, options)} {
				assert.Equal(t, want, string(uvtest.Must(stream.ReadAll(s, 100).Await())), "%+v", options)
			}
		})
	}
}

func TestWriteStreamOptions(t *testing.T) {
	for options, want := range map[nodefs.WriteOptions]string{
		{}:                             "abc",
		{Flag: os.O_APPEND}:            "01234abc",
		{Flag: os.O_RDWR}:              "abc34",
		{Flag: os.O_WRONLY, Offset: 1}: "0abc4",
		{Offset: 1, HighWaterMark: 1}:  "\x00abc",
	} {
		path := fileWith(t, "01234")
		async(t, func(rt *nodeish.Runtime) {
			s := nodefs.NewWriteStream(rt, path, options)
			s.WriteString("a")
			s.WriteString("bc")
			s.End()
		})
		assert.Equal(t, want, contentsOf(path), "%+v", options)
	}
}

func TestALargeWriteAtAnOffsetArrivesWhole(t *testing.T) {
	path, want := fileWith(t, ">"), bytes.Repeat([]byte("0123456789a"), 900_000)
	async(t, func(rt *nodeish.Runtime) {
		s := value(nodefs.Open(rt, path, os.O_WRONLY, 0)).WriteStream(nodefs.WriteOptions{Offset: 1})
		assert.False(t, s.Write(want))
		s.End()
	})
	assert.True(t, ">"+string(want) == contentsOf(path))
}

func TestKeepOpenLeavesTheFileToItsOwner(t *testing.T) {
	path := fileWith(t, "0123")
	async(t, func(rt *nodeish.Runtime) {
		file := value(nodefs.Open(rt, path, os.O_RDWR, 0))
		defer file.Close()
		value(file.Read(1))
		assert.Equal(t, "123", string(value(stream.ReadAll(file.ReadStream(nodefs.ReadOptions{KeepOpen: true}), 10))))
		value(stream.Pipe(file.WriteStream(nodefs.WriteOptions{KeepOpen: true}), file.ReadStream(nodefs.ReadOptions{Length: 2, KeepOpen: true})))
		value(file.Write([]byte("!")))
	})
	assert.Equal(t, "012301!", contentsOf(path))
}

func TestAStreamThatIsNotReadStopsAtItsMark(t *testing.T) {
	path := fileWith(t, "0123456789")
	var s *nodefs.ReadStream
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		s = nodefs.NewReadStream(rt, path, nodefs.ReadOptions{HighWaterMark: 2})
		s.Read(0)
	}))
	assert.EqualValues(t, 4, s.BytesRead())
}

func TestStreamsRefuseBadOptions(t *testing.T) {
	path := fileWith(t, "kept")
	async(t, func(rt *nodeish.Runtime) {
		for _, options := range []nodefs.ReadOptions{{Offset: -1}, {Length: -1}} {
			assert.ErrorIs(t, reason(stream.ReadAll(nodefs.NewReadStream(rt, path, options), 10)), uv.EINVAL)
		}
		for options, want := range map[nodefs.WriteOptions]error{
			{Offset: -1}:                    uv.EINVAL,
			{Offset: 1, Flag: os.O_APPEND}:  uv.EINVAL,
			{Flag: os.O_CREATE | os.O_EXCL}: fs.ErrExist,
		} {
			s := nodefs.NewWriteStream(rt, path, options)
			s.WriteString("x")
			assert.ErrorIs(t, reason(s.Flush()), want)
		}
	})
	assert.Equal(t, "kept", contentsOf(path))
}

func TestCancellingAPipeClosesBothFiles(t *testing.T) {
	path := fileWith(t, string(make([]byte, 1<<20)))
	async(t, func(rt *nodeish.Runtime) {
		from := nodefs.NewReadStream(rt, path, nodefs.ReadOptions{HighWaterMark: 1})
		begun, resolve, _ := nodeish.NewPromise[[]byte](rt)
		from.OnData(resolve)
		var piped void
		// This context ends on the loop, so the pipe cannot finish before it hears of that.
		nodeish.Timeout(rt, time.Hour, func() ([]byte, error) {
			piped = stream.Pipe(nodefs.NewWriteStream(rt, path+"2", nodefs.WriteOptions{}), from)
			return begun.Await()
		})
		assert.ErrorIs(t, reason(piped), context.Canceled)
	})
}

func TestEndingFinishesQueuedWrites(t *testing.T) {
	at, want := tree(t), strings.Repeat("line\n", 200)
	async(t, func(rt *nodeish.Runtime) {
		file := value(nodefs.Open(rt, at("file"), os.O_WRONLY|os.O_CREATE, 0o644))
		out := nodefs.NewWriteStream(rt, at("stream"), nodefs.WriteOptions{HighWaterMark: 8})
		for line := range strings.Lines(want) {
			file.Write([]byte(line))
			out.WriteString(line)
		}
		file.Close()
		out.End()
	})
	assert.Equal(t, want, contentsOf(at("file")))
	assert.Equal(t, want, contentsOf(at("stream")))
}
