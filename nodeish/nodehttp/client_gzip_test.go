package nodehttp_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func gzipped(p []byte) []byte {
	var b bytes.Buffer
	w := uvtest.Must(gzip.NewWriterLevel(&b, gzip.BestSpeed))
	w.Name = "name"
	uvtest.Must(w.Write(p))
	must(w.Close())
	return b.Bytes()
}

// gzipEcho returns a function that has its argument sent back, labelled as gzip.
func gzipEcho(t *testing.T, client *nodehttp.Client) func([]byte) reply {
	s := serve(t, options{}, func(req *request, res *response) {
		must(res.SetHeader("Content-Encoding", "GZip"))
		stream.ReadAll(req.Body(), 8<<20).OnSettled(func(body []byte, err error) { must(res.Send(uvtest.Must(body, err))) })
	})
	return func(body []byte) reply { return client.Do("http://"+s.addr, requestOptions{Method: "POST"}, body) }
}

func TestGzipIsUndoneOnlyIfTheClientAskedForIt(t *testing.T) {
	packed := string(gzipped([]byte("text")))
	answer := func(coding string) string {
		return fmt.Sprintf("HTTP/1.1 200 OK\r\n%s\r\nContent-Encoding: %s\r\nContent-Length: %d\r\n\r\n%s", closing, coding, len(packed), packed)
	}
	url, heads := script(t, answer("gzip"))
	withClient(t, clientOptions{}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		assert.Equal(t, "200 "+packed, text(client.Get(url)))
		assert.NotContains(t, <-heads, "gzip")
	})
	withClient(t, clientOptions{MaxGunzipBytes: 4}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		pending := client.Get(url)
		res := uvtest.Must(pending.Await())
		_, taken := res.TakeBody()
		assert.False(t, taken)
		assert.True(t, res.Decompressed())
		assert.Equal(t, field("Connection", "close"), res.Header())
		assert.EqualValues(t, -1, res.ContentLength())
		assert.Equal(t, "200 text", text(pending))
		assert.Contains(t, <-heads, "Accept-Encoding: gzip\r\n")

		for _, header := range []nodehttp.Header{field("accept-encoding", "gzip"), field("Range", "bytes=0-")} {
			assert.Equal(t, "200 "+packed, text(client.Do(url, requestOptions{Header: header}, nil)))
			assert.NotContains(t, <-heads, "Accept-Encoding")
		}
		for _, coding := range []string{"br", "gzip, br", "gzip\r\nContent-Encoding: gzip"} {
			other, _ := script(t, answer(coding))
			assert.Equal(t, "200 "+packed, text(client.Get(other)))
		}
		cut, _ := script(t, answer("gzip")[:len(answer("gzip"))-1])
		_, err := read(client.Get(cut))
		assert.ErrorIs(t, err, nodehttp.ErrAborted)
	})
}

func TestGzipThatIsCutOrCorruptFails(t *testing.T) {
	withClient(t, clientOptions{MaxGunzipBytes: 1 << 20}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		echo, whole := gzipEcho(t, client), gzipped([]byte("some text"))
		assert.Equal(t, "200 some textsome text", text(echo(bytes.Repeat(whole, 2))))
		assert.Equal(t, "200 ", text(echo(nil)))
		large := noise(1 << 20)
		assert.True(t, "200 "+string(large) == text(echo(gzipped(large))))

		wrongSum := bytes.Clone(whole)
		wrongSum[len(whole)-5]++
		bad := [][]byte{wrongSum, []byte("this is plain text"), append(bytes.Clone(whole), "more"...)}
		for length := 1; length < len(whole); length++ {
			bad = append(bad, whole[:length])
		}
		for _, body := range bad {
			_, err := read(echo(body))
			assert.ErrorIs(t, err, nodehttp.ErrMalformed, "%q", body)
		}
	})
}

func TestGzipStopsAtItsLimitAndWaitsForItsReader(t *testing.T) {
	const limit = 4 << 20
	megabyte := gzipped(make([]byte, 1<<20))
	withClient(t, clientOptions{MaxGunzipBytes: limit}, func(rt *nodeish.Runtime, client *nodehttp.Client) {
		echo := gzipEcho(t, client)
		turn := func() {
			turned, resolve, _ := nodeish.NewPromise[nodeish.Void](rt)
			rt.SetImmediate(func() { resolve(nodeish.Void{}) })
			uvtest.Must(turned.Await())
		}
		body := uvtest.Must(echo(bytes.Repeat(megabyte, 1024)).Await()).Body()
		total := len(uvtest.Must(body.Read(1).Await()))
		for range 20 {
			turn()
		}
		assert.LessOrEqual(t, body.ReadableLength(), 2*stream.DefaultHighWaterMark)

		body.OnData(func(p []byte) { total += len(p) })
		for before := total; !body.Destroyed(); before = total {
			turn()
			assert.Less(t, total-before, 1<<20, "in one turn of the loop")
		}
		assert.ErrorIs(t, body.Err(), stream.ErrTooLarge)
		assert.LessOrEqual(t, total, limit)

		assert.Len(t, text(echo(bytes.Repeat(megabyte, 4))), len("200 ")+limit)
		_, err := read(echo(append(bytes.Repeat(megabyte, 4), gzipped([]byte("1"))...)))
		assert.ErrorIs(t, err, stream.ErrTooLarge)
	})
}

func TestGzipIsStreamedAndCanBeGivenUp(t *testing.T) {
	left := make(chan struct{})
	url := goOrigin(t, "http", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		fmt.Fprint(packer, "first")
		must(packer.Flush())
		must(http.NewResponseController(w).Flush())
		<-r.Context().Done()
		close(left)
	})
	withClient(t, clientOptions{MaxGunzipBytes: 100}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		body := uvtest.Must(client.Get(url).Await()).Body()
		assert.Equal(t, "first", string(uvtest.Must(body.Read(0).Await())))
		body.Destroy(nil)
		assert.ErrorIs(t, nodetrace.Reason(stream.Finished(body)), stream.ErrPrematureClose)
		<-left
	})
}
