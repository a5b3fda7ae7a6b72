package stream_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func TestAwaitReaderServesTheStandardLibrary(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		assert.NoError(t, iotest.TestReader(stream.AwaitReader(chunked(rt, "some", "", " bytes")), []byte("some bytes")))

		source := chunked(rt, "HE", "ADfirst li", "ne\n{\"n\":", "42}")
		head := make([]byte, 4)
		uvtest.Must(io.ReadFull(stream.AwaitReader(source), head))
		assert.Equal(t, "HEAD", string(head))

		lines := bufio.NewReader(stream.AwaitReader(source))
		assert.Equal(t, "first line\n", uvtest.Must(lines.ReadString('\n')))
		var value struct{ N int }
		require.NoError(t, json.NewDecoder(lines).Decode(&value))
		assert.Equal(t, 42, value.N)
	})
}

func TestAwaitWriter(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		var got bytes.Buffer
		dst := collector(rt, &got)
		w := stream.AwaitWriter(dst)
		require.NoError(t, json.NewEncoder(w).Encode([]int{1}))
		assert.Zero(t, got.Len(), "it waited although there was room")
		uvtest.Must(w.Write(make([]byte, stream.DefaultHighWaterMark)))
		assert.Equal(t, 4+stream.DefaultHighWaterMark, got.Len(), "it did not wait although the stream was full")
		uvtest.Must(io.WriteString(w, "end"))
		require.NoError(t, w.Close())
		assert.Regexp(t, `^\[1\]\n\x00+end$`, got.String())
		assert.True(t, dst.WritableFinished())
		assert.NoError(t, w.Close())
		_, err := w.Write([]byte("late"))
		assert.ErrorIs(t, err, stream.ErrDestroyed)

		w = stream.AwaitWriter(stream.NewWritable(rt, stream.Config{Write: func(_ []byte, done func(error)) { done(errFull) }}))
		n, err := w.Write([]byte("a"))
		assert.Zero(t, n)
		assert.ErrorIs(t, err, errFull)
		assert.ErrorIs(t, w.Close(), errFull)
	})
}

func TestBlockingReadersAndWriters(t *testing.T) {
	text := strings.Repeat("0123456789", 50_000)
	var packed bytes.Buffer
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		src := stream.FromReader(rt, iotest.DataErrReader(strings.NewReader(text)))
		assert.NoError(t, nodetrace.Reason(stream.Pipe(stream.FromWriter(rt, gzip.NewWriter(&packed)), src)))
	})
	assert.True(t, text == string(uvtest.Must(io.ReadAll(uvtest.Must(gzip.NewReader(&packed))))))
}

func TestABlockingReadersErrorFollowsItsData(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		failing := iotest.DataErrReader(io.MultiReader(strings.NewReader("abc"), iotest.ErrReader(errBroken)))
		got, err := io.ReadAll(iotest.OneByteReader(stream.AwaitReader(stream.FromReader(rt, failing))))
		assert.Equal(t, "abc", string(got))
		assert.ErrorIs(t, err, errBroken)
	})
}

func TestDestroyInterruptsBlockedCalls(t *testing.T) {
	silent, _ := io.Pipe()
	unread, stuck := io.Pipe()
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		src, dst := stream.FromReader(rt, silent), stream.FromWriter(rt, stuck)
		dst.WriteString("nobody reads this")
		piped := stream.Pipe(dst, src)
		uvtest.Must(rt.Sleep(0).Await())
		src.Destroy(errBroken)
		assert.ErrorIs(t, nodetrace.Reason(piped), errBroken)
	})
	_, err := unread.Read(make([]byte, 1))
	assert.ErrorIs(t, err, errBroken, "a failure must not look like the end")
}
