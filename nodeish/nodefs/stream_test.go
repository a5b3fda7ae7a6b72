package nodefs_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// fileWith makes a file in a directory of its own.
func fileWith(t *testing.T, contents string) string {
	path := filepath.Join(uvtest.TempDir(t), "a файл")
	require.NoError(t, os.WriteFile(path, []byte(contents), 0o644))
	return path
}

func contentsOf(path string) string { return string(uvtest.Must(os.ReadFile(path))) }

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
