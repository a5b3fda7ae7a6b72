package nodehttp

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

var acceptGzip, _ = http1.NewField("Accept-Encoding", "gzip") // it is valid

// askForGzip adds Accept-Encoding where it is of use. It skips a request for a range, since
// a part of a gzip stream cannot be decompressed.
func (req *ClientRequest) askForGzip() {
	if req.method != http.MethodHead && req.method != http.MethodConnect && !req.header.has("Accept-Encoding") && !req.header.has("Range") {
		req.header.add(acceptGzip)
		req.askedForGzip = true
	}
}

// noteGzip makes a response look uncompressed, if gzip is the one coding of its body.
func (res *ClientResponse) noteGzip() {
	if res.length == 0 || res.fields.Get("Content-Encoding") == "" {
		return
	}
	header := res.Header()
	if codings := header.Values("Content-Encoding"); len(codings) == 1 && (sameName(codings[0], "gzip") || sameName(codings[0], "x-gzip")) {
		header.Del("Content-Encoding")
		header.Del("Content-Length")
		res.needExtras().header, res.length = header, http1.UnknownLength
		res.gunzip = &gunzipBody{limit: res.request.conn.pool.client.options.MaxGunzipBytes}
	}
}

// The most that one body may decompress in a turn of the loop. Input counts too, because
// a stream of empty blocks takes time and gives nothing.
const gunzipInputPerTurn, gunzipOutputPerTurn = 32 << 10, 256 << 10

// A gunzipBody is the decompressed form of a body. Package gzip pulls its input, so it
// runs in an async function, which is suspended while there is no input or no room.
type gunzipBody struct {
	limit   int64
	source  stream.Readable
	output  stream.Readable // nil until asked for
	feed    *stream.Feed
	started bool
	wake    func(nodeish.Void) // set while the function waits for room

	read, written int // bytes since shareLoop last let the loop turn
}

func (g *gunzipBody) open(res *ClientResponse) stream.Readable {
	if g.output == nil {
		rt := res.socket.Runtime()
		g.source = res.bodyAsSent()
		rt.RunWith(res.request.context(), func() {
			g.output, g.feed = stream.NewReadable(rt, stream.Config{Read: g.wanted, Destroy: g.destroyed})
		})
		g.output.OnError(func(error) {}) // as with any body, the peer can cause one
		g.source.OnError(g.output.Destroy)
		if err := g.source.Err(); err != nil {
			g.output.Destroy(err)
		}
	}
	return g.output
}

func (g *gunzipBody) wanted(*stream.Feed) {
	if g.started {
		g.resume()
		return
	}
	g.started = true
	nodeish.Spawn(g.output.Runtime(), g.decompress).OnSettled(func(_ nodeish.Void, err error) {
		switch {
		case errors.Is(err, io.EOF):
			g.feed.End()
		case errors.Is(err, stream.ErrTooLarge):
			g.feed.Fail(err)
		default: // a failure of the source has destroyed the output already
			g.feed.Fail(fmt.Errorf("%w: the body is not valid gzip: %w", ErrMalformed, err))
		}
	})
}

func (g *gunzipBody) destroyed(err error, done func(error)) {
	g.source.Destroy(err)
	g.resume()
	done(nil)
}

func (g *gunzipBody) resume() {
	if wake := g.wake; wake != nil {
		g.wake = nil
		wake(nodeish.Void{})
	}
}

// decompress returns [io.EOF] after a whole body.
func (g *gunzipBody) decompress() error {
	r, err := gzip.NewReader(g)
	buffer := make([]byte, 32<<10)
	for left := g.limit; err == nil && !g.output.Destroyed(); {
		var n int
		n, err = r.Read(buffer)
		if left -= int64(n); left < 0 {
			return fmt.Errorf("nodehttp: the decompressed body is too large: %w of %d bytes", stream.ErrTooLarge, g.limit)
		}
		g.written += n
		if n > 0 && !g.feed.Push(bytes.Clone(buffer[:n])) && err == nil {
			err = g.awaitRoom()
		}
		if err == nil {
			err = g.shareLoop()
		}
	}
	return err
}

// Read gives package gzip its input.
func (g *gunzipBody) Read(p []byte) (int, error) {
	if err := g.shareLoop(); err != nil {
		return 0, err
	}
	chunk, err := g.source.Read(len(p)).Await()
	g.read += len(chunk)
	return copy(p, chunk), err
}

func (g *gunzipBody) awaitRoom() error {
	if g.output.Destroyed() {
		return stream.ErrDestroyed
	}
	var room *nodeish.Promise[nodeish.Void]
	room, g.wake, _ = nodeish.NewPromise[nodeish.Void](g.output.Runtime())
	_, err := room.Await()
	return err
}

// shareLoop lets the loop turn, once enough work has been done.
func (g *gunzipBody) shareLoop() error {
	if g.read < gunzipInputPerTurn && g.written < gunzipOutputPerTurn {
		return nil
	}
	g.read, g.written = 0, 0
	rt := g.output.Runtime()
	turned, resolve, _ := nodeish.NewPromise[nodeish.Void](rt)
	rt.SetImmediate(func() { resolve(nodeish.Void{}) })
	_, err := turned.Await()
	return err
}
