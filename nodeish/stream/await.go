package stream

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// AwaitReader returns a reader whose Read awaits r, so that an async function can
// use bufio, io.ReadFull, encoding/json and the like. It keeps no bytes of its
// own. From now on r's error goes to the reader, and is not uncaught.
func AwaitReader(r Readable) io.Reader {
	r.OnError(func(error) {})
	return awaitReader{r}
}

type awaitReader struct{ stream Readable }

func (r awaitReader) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	chunk, err := r.stream.Read(len(p)).Await()
	return copy(p, chunk), err
}

// AwaitWriter returns a writer for an async function. Write awaits until the
// bytes have gone, so wrap it in a bufio.Writer for many small ones. If a timeout
// or the context cuts it short, they stay queued and are counted as written.
// Close ends w and awaits its finish. From now on w's error goes to the writer,
// and is not uncaught.
func AwaitWriter(w Writable) io.WriteCloser {
	w.OnError(func(error) {})
	return awaitWriter{w}
}

type awaitWriter struct{ stream Writable }

func (w awaitWriter) Write(p []byte) (int, error) {
	s := w.stream
	switch {
	case s.Destroyed():
		return 0, cmp.Or(s.Err(), ErrDestroyed)
	case s.WritableEnded():
		return 0, ErrWriteAfterEnd
	}
	s.Write(p)
	_, err := s.Flush().Await()
	if err != nil && s.Destroyed() {
		return 0, err
	}
	return len(p), err
}

func (w awaitWriter) Close() error {
	s := w.stream
	s.End()
	if s.WritableFinished() {
		return nil
	}
	if _, err := s.Flush().Await(); err != nil || s.WritableFinished() {
		return err
	}
	_, err := waitFor(s, s.WritableFinished, s.OnFinish).Await()
	return err
}

// Finished returns a promise that s has closed (stream.finished). It rejects with
// the stream's error, which is then not uncaught, or with [ErrPrematureClose] if
// a side had not ended. It consumes nothing.
func Finished(s Stream) *nodeish.Promise[nodeish.Void] {
	return waitFor(s, func() bool {
		r, readable := s.(Readable)
		w, writable := s.(Writable)
		return (!readable || r.ReadableEnded()) && (!writable || w.WritableFinished())
	}, s.OnClose)
}

// waitFor settles at an event or at the close, by whether s is complete then.
func waitFor(s Stream, complete func() bool, on func(func()) func()) *nodeish.Promise[nodeish.Void] {
	op := nodeish.NewOperation[nodeish.Void](s.Runtime())
	var listeners removers
	settle := func() {
		listeners.removeAll()
		err := s.Err()
		if err == nil && !complete() {
			err = ErrPrematureClose
		}
		op.Settle(nodeish.Void{}, err)
	}
	if s.Closed() {
		settle()
	} else if op.Pending() {
		listeners = removers{s.OnError(func(error) {}), on(settle), s.OnClose(settle)}
		op.OnCancel(listeners.removeAll)
	}
	return op.Promise()
}

// ErrTooLarge means that a stream held more than [ReadAll] was to accept.
var ErrTooLarge = errors.New("stream: more data than the limit")

// ReadAll returns a promise for the rest of r. Past limit bytes it destroys r and
// rejects with [ErrTooLarge].
func ReadAll(r Readable, limit int) *nodeish.Promise[[]byte] {
	return nodeish.Async(r.Runtime(), func() ([]byte, error) {
		var all []byte
		for {
			chunk, err := r.Read(0).Await()
			switch {
			case err == io.EOF: //nolint:errorlint // an error that wraps it is a failure
				return all, nil
			case err != nil:
				return nil, err
			case len(chunk) > limit-len(all):
				err = fmt.Errorf("%w of %d bytes", ErrTooLarge, limit)
				destroyQuietly(r, err)
				return nil, err
			}
			all = append(all, chunk...)
		}
	})
}
