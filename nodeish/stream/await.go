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

// AwaitWriter returns a writer for an async function. Write queues the bytes, and waits for
// them to be sent only if w has reached its high-water mark. If a timeout or the context
// ends that wait, the bytes stay queued and are counted as written. From now on w's error is
// returned by the writer's next call, and is not uncaught. So that no error is missed,
// finish by calling Close, which ends w and waits for it to finish, or by awaiting w's
// Flush.
//
// Do not write while holding a lock that other code on the loop takes: that code would block
// the loop for good. Loggers hold one, so give them a [LogWriter]. If this writer finds that
// package log or log/slog is calling it, it does not wait, and drops records as a LogWriter
// does.
func AwaitWriter(w Writable) io.WriteCloser {
	w.OnError(func(error) {})
	return awaitWriter{w}
}

type awaitWriter struct{ stream Writable }

func (w awaitWriter) Write(p []byte) (int, error) {
	s := w.stream
	if err := refusalOf(s); err != nil {
		return 0, err
	}
	if s.WritableLength()+len(p) > MaxLogBacklog && calledByLogger() {
		return 0, ErrLogBacklog
	}
	hasRoom := s.Write(p) && s.Runtime().Context().Err() == nil
	if hasRoom || calledByLogger() {
		return len(p), nil
	}
	_, err := s.Flush().Await()
	if err != nil && s.Destroyed() {
		return 0, err
	}
	return len(p), err
}

// refusalOf returns why s takes no more bytes, or nil.
func refusalOf(s Writable) error {
	switch {
	case s.Destroyed():
		return cmp.Or(s.Err(), ErrDestroyed)
	case s.WritableEnded():
		return ErrWriteAfterEnd
	}
	return nil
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

// waitFor returns a promise that settles at the event to which on subscribes, or when s
// closes. It rejects if s has failed by then, or if complete reports false.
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
			case all == nil: // a short body is one chunk, which needs no copy
				all = chunk
			default:
				all = append(all, chunk...)
			}
		}
	})
}
