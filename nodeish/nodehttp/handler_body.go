package nodehttp

import (
	"bytes"
	"cmp"
	"io"
	"net/http"

	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// mostReadAhead is how much of a body may wait for its handler before reading stops.
const mostReadAhead = 64 << 10

// mostDiscarded is how much of a body that its handler has left unread is worth
// receiving to keep the connection, as in net/http.
const mostDiscarded = 256 << 10

// A callBody is a request's body as an http.Handler reads it. Its fields are under the
// call's lock.
type callBody struct {
	call    *call
	unread  bytes.Buffer
	err     error // what Read returns once unread is empty
	trailer Header

	owesContinue bool // the client waits for a 100, which the first Read sends
	paused       bool // the request's stream is paused, because unread is full
	closed       bool

	received, discarded int64
}

func (b *callBody) Read(p []byte) (int, error) {
	c := b.call
	c.mu.Lock()
	defer c.mu.Unlock()
	if b.owesContinue && !b.unwanted() && c.reply.status == 0 {
		c.inform(http.StatusContinue, nil)
	}
	for {
		switch {
		case b.unwanted():
			return 0, http.ErrBodyReadAfterClose
		case b.unread.Len() > 0 || b.err != nil || len(p) == 0:
			return b.take(p)
		case passed(c.readDeadline):
			b.err = c.timeout("read")
			c.cancel()
		default:
			c.wait(c.readDeadline)
		}
	}
}

// take reports the end together with the last bytes. So a reader that stops at the
// length which it expects has the trailers too.
func (b *callBody) take(p []byte) (int, error) {
	n := copy(p, b.unread.Next(len(p)))
	if b.unread.Len() > 0 {
		return n, nil
	}
	if b.paused {
		b.call.tellLoop()
	}
	if b.err == io.EOF { //nolint:errorlint // never wrapped
		r := &b.call.request
		if r.Trailer == nil && len(b.trailer) > 0 {
			r.Trailer = http.Header{}
		}
		for _, f := range b.trailer {
			r.Trailer.Add(f.Name, f.Value)
		}
		b.trailer = nil
	} else if n > 0 {
		return n, nil
	}
	return n, b.err
}

func (b *callBody) Close() error {
	b.call.update(func() {
		if b.closed = true; b.paused {
			b.call.tellLoop()
		}
	})
	return nil
}

func (b *callBody) unwanted() bool { return b.closed || b.call.returned || b.call.hijack != nil }

// bodyFeeder is the loop's side of a callBody. It is the [stream.Protocol] on the request's
// stream, and moves the bytes into the callBody.
type bodyFeeder callBody

func (f *bodyFeeder) stream() *stream.Base { return &f.call.exchange.req.body.stream }

func (f *bodyFeeder) Data(p []byte) {
	b, tooLong := (*callBody)(f), false
	b.call.update(func() {
		b.received += int64(len(p))
		if b.closed || b.call.returned || b.err != nil {
			b.discarded += int64(len(p))
			tooLong = b.discarded > mostDiscarded
		} else if b.unread.Write(p); b.unread.Len() >= mostReadAhead {
			b.paused = true
			f.stream().Pause()
		}
	})
	if tooLong {
		f.stream().Destroy(nil)
	}
	b.call.workers.yieldSoon()
}

func (f *bodyFeeder) End() { f.Close(nil) }

func (f *bodyFeeder) Close(err error) {
	x := f.call.exchange
	req := &x.req
	if err == nil && f.stream().ReadableEnded() {
		err = io.EOF
	} else if x.conn.peerEnded {
		err = io.ErrUnexpectedEOF
	}
	f.call.update(func() {
		if f.err == nil {
			f.unread.Write(req.body.leftover)
			f.err, f.trailer = cmp.Or(err, io.ErrUnexpectedEOF), req.Trailer()
		}
	})
}

// The stream is neither writable nor timed, so these are never called.
func (*bodyFeeder) Drain()   {}
func (*bodyFeeder) Timeout() {}
