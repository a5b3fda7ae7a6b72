package nodehttp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func TestABodyIsEitherTakenOrStreamed(t *testing.T) {
	const short = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nab"
	long := strings.Repeat("x", 100_000) // more than one read
	for _, c := range []struct {
		name, reply     string
		streamFirst, ok bool
		taken, streamed string
	}{
		{name: "short", reply: short, ok: true, taken: "ab"},
		{name: "empty", reply: "HTTP/1.1 204 No Content\r\n\r\n", ok: true},
		{name: "after Body", reply: short, streamFirst: true, streamed: "ab"},
		{name: "chunked", reply: "HTTP/1.1 200 OK\r\n" + chunked + "\r\n\r\n2\r\nab\r\n0\r\n\r\n", streamed: "ab"},
		{name: "long", reply: "HTTP/1.1 200 OK\r\nContent-Length: 100000\r\n\r\n" + long, streamed: long},
	} {
		t.Run(c.name, func(t *testing.T) {
			url, _ := script(t, c.reply)
			withClient(t, clientOptions{}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
				res := uvtest.Must(client.Get(url).Await())
				if c.streamFirst {
					res.Body()
				}
				taken, ok := res.TakeBody()
				assert.Equal(t, c.ok, ok)
				assert.Equal(t, c.taken, string(taken))
				_, again := res.TakeBody()
				assert.False(t, again)
				assert.Equal(t, c.streamed, string(uvtest.Must(stream.ReadAll(res.Body(), 1<<20).Await())))
			})
		})
	}
}

func TestResponsesStayValidAfterManyMore(t *testing.T) {
	s := serve(t, options{}, func(req *request, res *response) {
		must(res.SetHeader("Target", req.Target))
		must(res.SendString(req.Target))
	})
	withClient(t, clientOptions{}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		var kept []*nodehttp.ClientResponse
		for i := range 100 { // their heads fill several blocks
			kept = append(kept, uvtest.Must(client.Get(fmt.Sprintf("http://%s/%d", s.addr, i)).Await()))
		}
		for i, res := range kept {
			assert.Equal(t, fmt.Sprint("/", i), res.Header().Get("Target"))
			assert.Equal(t, fmt.Sprint("/", i), string(uvtest.Must(stream.ReadAll(res.Body(), 100).Await())))
		}
	})
}
