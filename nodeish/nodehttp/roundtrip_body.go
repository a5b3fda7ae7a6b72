package nodehttp

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"sync"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// A blockingBody is filled by the loop and read by another goroutine. The loop runs ahead of
// the reader, so that a short body frees its connection at once, and what came before a
// failure can still be read.
type blockingBody struct {
	rt      *nodeish.Runtime
	ctx     context.Context // once it has ended, nothing more will come
	end     context.CancelCauseFunc
	changed chan struct{}

	response *http.Response // gets the trailer at the end
	trailer  http.Header    // set before the end

	mu     sync.Mutex
	unread bytes.Buffer
	err    error  // follows the unread bytes
	resume func() // set while the source is paused
}

// fillFrom consumes the body of res, and calls done after its end or failure.
func (b *blockingBody) fillFrom(res *ClientResponse, done func()) {
	source := res.Body()
	finish := func(err error) {
		if !res.Decompressed() {
			b.add(res.body.leftover)
		}
		b.finish(err)
		done()
	}
	if source.Destroyed() {
		finish(cmp.Or(source.Err(), ErrAborted))
		return
	}
	source.OnEnd(func() { finish(io.EOF) })
	source.OnError(finish)
	source.OnData(func(p []byte) {
		b.add(p)
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.unread.Len() >= stream.DefaultHighWaterMark {
			source.Pause()
			b.resume = source.Resume
		}
	})
}

func (b *blockingBody) add(p []byte) {
	b.change(func() {
		if b.err == nil {
			b.unread.Write(p)
		}
	})
}

func (b *blockingBody) finish(err error) {
	b.change(func() { b.err = cmp.Or(b.err, goError(err)) })
}

func (b *blockingBody) change(f func()) {
	b.mu.Lock()
	f()
	b.mu.Unlock()
	select {
	case b.changed <- struct{}{}:
	default:
	}
}

func (b *blockingBody) Read(p []byte) (int, error) {
	if b.rt.IsCurrent() {
		return 0, nodeish.ErrDeadlock
	}
	for {
		if n, err := b.take(p); n > 0 || err != nil || len(p) == 0 {
			return n, err
		}
		select {
		case <-b.changed:
		case <-b.ctx.Done():
			b.finish(context.Cause(b.ctx))
		}
	}
}

// take does not wait.
func (b *blockingBody) take(p []byte) (n int, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if n, _ = b.unread.Read(p); b.unread.Len() > 0 {
		return n, nil
	}
	if b.resume != nil {
		_ = b.rt.Post(b.resume) // if the runtime has ended, so does ctx
		b.resume = nil
	}
	if b.err == io.EOF && len(b.trailer) > 0 { //nolint:errorlint // an error that wraps it is a failure
		if b.response.Trailer == nil {
			b.response.Trailer = http.Header{}
		}
		maps.Copy(b.response.Trailer, b.trailer)
		b.trailer = nil
	}
	return n, b.err
}

// Close interrupts a Read. Unless all of the body has come, it gives the connection up.
func (b *blockingBody) Close() error {
	b.change(func() { b.unread, b.err = bytes.Buffer{}, http.ErrBodyReadAfterClose })
	b.end(http.ErrBodyReadAfterClose)
	return nil
}
