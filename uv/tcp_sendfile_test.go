package uv_test

import (
	"io"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestTrySendFileOutlivesItsHandle(t *testing.T) {
	loop := uvtest.NewLoop(t)
	source, r := openFile(t, loop, scratchFile(t, "0123456789"), os.O_RDONLY), replyOf[int64](t, loop)
	conn, peer := uvtest.NetPeer(t, loop)
	request, err := conn.TrySendFile(source, 7, 100, r.take)
	conn.Close(nil)
	want := ""
	if runtime.GOOS == "linux" {
		want = "789"
	}
	assert.EqualValues(t, len(want), r.get(request, err))
	assert.Equal(t, want, string(uvtest.Must(io.ReadAll(peer))))
}

func TestTrySendFileNeverWaitsOrJumpsTheQueue(t *testing.T) {
	const size = 64 << 20
	loop, path := uvtest.NewLoop(t), scratchFile(t, "")
	require.NoError(t, os.Truncate(path, size))
	source, r := openFile(t, loop, path, os.O_RDONLY), replyOf[int64](t, loop)
	conn, _ := uvtest.NetPeer(t, loop)
	defer conn.Close(nil)
	assert.Less(t, r.get(conn.TrySendFile(source, 0, size, r.take)), int64(size))
	assert.ErrorIs(t, refusalOf(conn.TrySendFile(nil, 0, 1, nil)), uv.EINVAL)
	assert.ErrorIs(t, refusalOf(conn.TrySendFile(source, -1, 1, nil)), uv.EINVAL)
	require.NoError(t, conn.Write(make([]byte, size), nil))
	assert.ErrorIs(t, refusalOf(conn.TrySendFile(source, 0, 1, nil)), uv.EBUSY)
}
