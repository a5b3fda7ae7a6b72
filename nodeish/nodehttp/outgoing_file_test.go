package nodehttp_test

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func TestSendFile(t *testing.T) {
	path := filepath.Join(uvtest.TempDir(t), "digits")
	require.NoError(t, os.WriteFile(path, []byte("0123456789"), 0o644))
	results := make(chan error, 10)
	s := serve(t, options{}, nodehttp.Async(func(req *request, res *response) error {
		file := uvtest.Must(nodefs.Open(req.Socket().Runtime(), path, os.O_RDONLY, 0).Await())
		sending := res.SendFile(file, 2, int64(uvtest.Must(strconv.Atoi(req.Target[1:]))))
		assert.ErrorIs(t, res.SendString("between"), stream.ErrWriteAfterEnd)
		_, errSend := sending.Await()
		_, errClose := file.Close().Await()
		results <- errors.Join(errSend, errClose)
		return nil
	}))

	w := s.send(get("/3") + head("HEAD", "/5") + get("/0") + get("/8"))
	defer w.Close()
	assert.Equal(t, "200 234", w.next())
	assert.EqualValues(t, 5, uvtest.Must(http.ReadResponse(w.reader, &http.Request{Method: "HEAD"})).ContentLength)
	assert.Equal(t, "200 ", w.next())
	assert.Equal(t, "200 23456789", w.next())
	for range 4 {
		assert.NoError(t, <-results)
	}

	_, err := io.ReadAll(w.send(get("/9")).head().Body)
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF, "a short file must not pass for a whole body")
	assert.ErrorIs(t, <-results, io.ErrUnexpectedEOF)
}

func TestOnAbortTellsOnlyOfAResponseThatHadNotEnded(t *testing.T) {
	handled, aborts := make(chan bool, 2), make(chan string, 2)
	s := serve(t, options{}, func(req *request, res *response) {
		res.OnAbort(func(err error) {
			assert.ErrorIs(t, err, nodehttp.ErrAborted)
			assert.True(t, res.Aborted())
			aborts <- req.Target
		})
		if req.Target == "/ended" {
			must(res.SendString("done"))
		}
		handled <- res.Aborted()
	})
	assert.Contains(t, s.send(get("/ended", closing)).rest(), "done")
	w := s.send(get("/open"))
	for range 2 {
		assert.False(t, <-handled)
	}
	require.NoError(t, w.Close())
	assert.Equal(t, "/open", <-aborts)
}
