// Package stream is Node's stream module, for bytes: readable and writable
// streams with backpressure, [Pipe], and bridges to [io.Reader] and [io.Writer].
//
// A stream belongs to its runtime's loop. Its listeners and its implementation
// run under the context that was current when it was made. Each On… method
// returns a function that removes the listener.
//
// A [Config] makes a stream from a few functions. A [Protocol] consumes a socket with no
// copy, and a [Base] is the state machine on which sockets themselves are built.
package stream

import (
	"errors"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// DefaultHighWaterMark is how many bytes a stream buffers in each direction
// before it pushes back: 64 KiB.
const DefaultHighWaterMark = 64 << 10

var (
	// ErrDestroyed means that a stream was destroyed before it had taken what
	// was written (ERR_STREAM_DESTROYED).
	ErrDestroyed = errors.New("stream: the stream has been destroyed")
	// ErrPrematureClose means that a stream was destroyed, without an error,
	// before its end (ERR_STREAM_PREMATURE_CLOSE).
	ErrPrematureClose = errors.New("stream: closed before its end")
	// ErrWriteAfterEnd destroys a stream that is written to after End
	// (ERR_STREAM_WRITE_AFTER_END).
	ErrWriteAfterEnd = errors.New("stream: write after end")
	// ErrPushAfterEnd destroys a stream that is given data after its end
	// (ERR_STREAM_PUSH_AFTER_EOF, ERR_STREAM_UNSHIFT_AFTER_END_EVENT).
	ErrPushAfterEnd = errors.New("stream: data added after the end")
)

// A Stream is what readable and writable streams share. A stream destroys itself
// once each of its sides has ended, or when it fails.
type Stream interface {
	// Runtime returns the runtime that the stream belongs to.
	Runtime() *nodeish.Runtime
	// Destroy discards what is buffered and closes the stream. The error event
	// follows if err is not nil, and then the close event. Only the first call counts.
	Destroy(err error)
	// Destroyed reports whether the stream has been destroyed.
	Destroyed() bool
	// Closed reports whether the close event has come.
	Closed() bool
	// Err returns the error that destroyed the stream, or nil.
	Err() error
	// OnError calls f with the error that destroyed the stream. With no listener
	// the error is uncaught, unless a Flush reports it or Read is in use.
	OnError(f func(err error)) (remove func())
	// OnClose calls f once the stream has let go of what it held. It is the
	// last event, and always comes.
	OnClose(f func()) (remove func())
}

// A Readable is a source of bytes. Consume it with OnData, Read or [Pipe]; until
// then it buffers no more than its high-water mark.
type Readable interface {
	Stream
	// OnData calls f with each chunk, which f may keep and change. It resumes
	// the stream unless Pause was called. Removing f does not pause it.
	OnData(f func(p []byte)) (remove func())
	// OnEnd calls f once all data has been consumed.
	OnEnd(f func()) (remove func())
	// Pause stops data events until Resume.
	Pause()
	// Resume lets data flow, from the next tick. With no listener it is discarded.
	Resume()
	// Hold is a Pause for one consumer among several: data flows again once
	// every hold has been released. Resume does not undo it.
	Hold() (release func())
	// Paused reports whether Pause or Hold is in force.
	Paused() bool
	// Read returns a promise for the next chunk, which is never empty and, if
	// limit is positive, no longer than that. It rejects with [io.EOF] at the
	// end. A Read that its context cancels consumes nothing. From the first
	// Read to the end, an error waits for the next Read and is not uncaught.
	Read(limit int) *nodeish.Promise[[]byte]
	// Unshift puts a copy of p back at the front of the unread data.
	Unshift(p []byte)
	// ReadableLength returns the number of bytes that wait for a consumer.
	ReadableLength() int
	// ReadableEnded reports whether the end event has come.
	ReadableEnded() bool
}

// A Writable is a destination for bytes.
type Writable interface {
	Stream
	// Write queues p, which it does not keep. It reports false once the buffer has reached
	// the high-water mark; stop writing then until the drain event, because nothing else
	// limits the buffer. After Destroy it does nothing and reports false.
	Write(p []byte) bool
	// WriteString is Write of a string.
	WriteString(s string) bool
	// Flush returns a promise that is fulfilled once everything written so far has been
	// sent, which is when Node would call a write's callback. Cancelling it does not take
	// the bytes back.
	Flush() *nodeish.Promise[nodeish.Void]
	// End finishes the stream once everything written has gone. It may be called twice.
	End()
	// Cork holds writes back until as many calls of Uncork, or End.
	Cork()
	// Uncork undoes one Cork.
	Uncork()
	// OnDrain calls f when the buffer has emptied after Write reported false.
	// It does not come after End.
	OnDrain(f func()) (remove func())
	// OnFinish calls f when everything has gone after End.
	OnFinish(f func()) (remove func())
	// NeedsDrain reports whether a drain event is to come.
	NeedsDrain() bool
	// WritableLength returns the number of written bytes that have yet to go.
	WritableLength() int
	// WritableEnded reports whether End has been called.
	WritableEnded() bool
	// WritableFinished reports whether the finish event has come.
	WritableFinished() bool
}

// A Duplex is readable and writable, with a buffer for each direction.
type Duplex interface {
	Readable
	Writable
}
