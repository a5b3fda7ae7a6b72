package stream

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"sync"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// mostEmptyReads is how often a reader may return nothing, as in package bufio.
const mostEmptyReads = 100

// FromReader makes a stream of a reader that may block. Each Read runs on another
// goroutine, and keeps the loop alive until it returns. If r is an [io.Closer],
// destroying the stream closes it, even during a Read.
func FromReader(rt *nodeish.Runtime, r io.Reader) Readable {
	buffer := make([]byte, DefaultHighWaterMark)
	var last error // came with the last chunk, and waits until that has been consumed
	read := func(context.Context) (readResult, error) {
		for range mostEmptyReads {
			if n, err := r.Read(buffer); n > 0 || err != nil {
				return readResult{bytes.Clone(buffer[:n]), err}, nil
			}
		}
		return readResult{}, io.ErrNoProgress
	}
	stream, _ := NewReadable(rt, Config{
		// One chunk at a time, so that an error cannot overtake the data before it.
		HighWaterMark: 1,
		Read: func(feed *Feed) {
			if last != nil {
				feed.stop(last)
				return
			}
			nodeish.Go(rt, read).OnSettled(func(result readResult, err error) {
				last = cmp.Or(err, result.err)
				feed.Push(result.data)
			})
		},
		Destroy: func(_ error, done func(error)) {
			if c, ok := r.(io.Closer); ok {
				cleanUp(rt, c.Close, done)
			} else {
				done(nil)
			}
		},
	})
	return stream
}

type readResult struct {
	data []byte
	err  error
}

func (f *Feed) stop(err error) {
	if err == io.EOF { //nolint:errorlint // an error that wraps it is a failure
		f.End()
	} else {
		f.Fail(err)
	}
}

// FromWriter makes a stream of a writer that may block. Each Write runs on another
// goroutine, and keeps the loop alive until it returns. If w is an [io.Closer] it
// is closed before the finish event, or when the stream is destroyed. That
// interrupts a Write on a file, connection or [io.PipeWriter], and waits for any other.
func FromWriter(rt *nodeish.Runtime, w io.Writer) Writable {
	b := &blockingWriter{w: w}
	return NewWritable(rt, Config{
		Write: func(p []byte, done func(error)) {
			offLoop(rt, func() error { return b.write(p) }, done)
		},
		Final: func(done func(error)) {
			offLoop(rt, func() error { return b.close(nil) }, done)
		},
		Destroy: func(err error, done func(error)) {
			cleanUp(rt, func() error { return b.close(cmp.Or(err, ErrPrematureClose)) }, done)
		},
	})
}

type blockingWriter struct {
	w         io.Writer
	closeOnce sync.Once
	mu        sync.Mutex // held during a Write
	closed    bool
}

func (b *blockingWriter) write(p []byte) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return ErrDestroyed
	}
	n, err := b.w.Write(p)
	if err == nil && n < len(p) {
		return io.ErrShortWrite
	}
	return err
}

func (b *blockingWriter) close(cause error) (err error) {
	b.closeOnce.Do(func() {
		switch w := b.w.(type) {
		case *io.PipeWriter:
			err = w.CloseWithError(cause)
		case interface {
			io.Closer
			SetDeadline(time.Time) error
		}:
			err = w.Close()
		case io.Closer:
			b.mu.Lock()
			defer b.mu.Unlock()
			b.closed = true
			err = w.Close()
		}
	})
	return err
}

func offLoop(rt *nodeish.Runtime, f func() error, done func(error)) {
	nodeish.Go(rt, func(context.Context) (nodeish.Void, error) { return nodeish.Void{}, f() }).
		OnSettled(func(_ nodeish.Void, err error) { done(err) })
}

// cleanUp runs f on another goroutine, as offLoop does, even if the current context has
// ended.
func cleanUp(rt *nodeish.Runtime, f func() error, done func(error)) {
	rt.RunWith(context.WithoutCancel(rt.Context()), func() { offLoop(rt, f, done) })
}
