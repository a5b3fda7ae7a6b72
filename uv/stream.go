package uv

import (
	"io"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// A Stream is a handle that carries bytes in order (uv_stream_t): a [*TCP],
// [*Pipe] or [*TTY]. The methods of those types give the contracts; see
// [TCP.ReadStart] and [TCP.Write] first.
type Stream interface {
	Handle
	ReadStart(f func(p []byte, err error)) error
	ReadStop()
	Write(p []byte, done func(error)) error
	Writev(bufs [][]byte, done func(error)) error
	TryWrite(p []byte) (int, error)
	TryWritev(bufs [][]byte) (int, error)
	Shutdown(done func(error)) error
	WriteQueueSize() int
	Readable() bool
	Writable() bool
	Dup() (*Descriptor, error)
}

// streamPhase is checked before every call into C, because libuv asserts or
// loses requests when a stream is used in the wrong one.
type streamPhase uint8

const (
	streamNew streamPhase = iota
	streamBound
	streamConnecting
	streamConnected
	streamListening
	streamFailed // a bind or connect failed, and systems differ in what is left
)

// stream is embedded in every kind of stream.
type stream struct {
	handle
	onRead func([]byte, error) // nil unless reading
	setup  *streamSetup        // nil unless connecting or listening

	lastRequest *streamRequest // the newest write or shutdown that has yet to complete

	laterBatch uint32 // see flushLater
	socket     int32  // for package direct: zero until asked for, negative if there is none
	// keepAlive is a TCP's delay, kept until there is a socket because libuv would forget
	// it. Here it fills padding, where in TCP it would add 16 bytes to each connection.
	keepAlive  uint16
	phase      streamPhase
	readEnded  bool
	writeEnded bool
}

// phaseError explains why a call does not suit the stream's phase.
func (s *stream) phaseError() error {
	switch s.phase {
	case streamNew:
		return refuse(ENOTCONN, "the stream is neither bound nor connected")
	case streamBound:
		return refuse(ENOTCONN, "the stream is bound but not connected")
	case streamConnecting:
		return refuse(EALREADY, "the stream is connecting")
	case streamConnected:
		return refuse(EISCONN, "the stream is connected")
	case streamListening:
		return refuse(EINVAL, "the stream is listening")
	default:
		return refuse(ENOTCONN, "an earlier bind or connect failed; close the stream and make a new one")
	}
}

// fail wraps cause, unless it is nil, with the stream's address if it is open.
func (s *stream) fail(op string, cause error) error {
	if cause == nil {
		return nil
	}
	var subject string
	if s.owned() && s.state != handleClosed {
		subject = s.loop.table.Get(s.id).describe().Subject
	}
	return opError(op, subject, cause)
}

// checkData returns why bytes cannot flow, now or once connected.
func (s *stream) checkData() error {
	switch {
	case !s.open():
		return ErrClosed
	case s.phase != streamConnected && s.phase != streamConnecting:
		return s.phaseError()
	}
	return nil
}

// ReadStart calls f with each piece of data until ReadStop, Close or the end
// (uv_read_start). The last call has a nil p and [io.EOF] or the error, and
// reading cannot be started after it. Starting again replaces f. On a stream
// that is connecting, reading starts once it has connected.
//
// p is the loop's one read buffer, and is overwritten after f returns. Copy
// what you keep.
func (s *stream) ReadStart(f func(p []byte, err error)) error {
	err := s.checkData()
	switch {
	case err != nil:
	case f == nil:
		err = errNilCallback
	case s.readEnded:
		err = refuse(ENOTCONN, "the stream has nothing more to read")
	case s.onRead == nil && s.phase == streamConnected:
		err = errorOf(s.c.ReadStart())
	}
	if err != nil {
		return s.fail("read", err)
	}
	s.onRead, s.scope = f, s.loop.core.Capture()
	return nil
}

// ReadStop pauses reading (uv_read_stop). Unread data waits in the system, which
// in time makes the peer wait too.
func (s *stream) ReadStop() {
	if !s.open() || s.onRead == nil {
		return
	}
	s.onRead = nil
	if s.phase == streamConnected {
		s.c.ReadStop()
	}
}

// Readable reports whether the stream is connected and may have more to read
// (uv_is_readable).
func (s *stream) Readable() bool { return s.open() && s.phase == streamConnected && !s.readEnded }

// Writable reports whether the stream is connected and has not been shut down
// (uv_is_writable).
func (s *stream) Writable() bool { return s.open() && s.phase == streamConnected && !s.writeEnded }

func (s *stream) notify(event cbridge.Event) {
	if event.Kind == cbridge.EventConnection {
		s.connectionCame(errorOf(event.Status))
		return
	}
	if event.Status < 0 {
		s.endReading(Errno(event.Status))
		return
	}
	if f, p := s.onRead, s.loop.core.Native.ReadBuffer[:event.Status:event.Status]; f != nil {
		s.loop.core.Invoke(s.scope, func() { f(p, nil) })
	}
}

func (s *stream) endReading(code Errno) {
	f := s.onRead
	s.onRead, s.readEnded = nil, true
	if f == nil {
		return
	}
	err := io.EOF
	if code != cbridge.EOF {
		err = s.fail("read", code)
	}
	s.loop.core.Invoke(s.scope, func() { f(nil, err) })
}

func (s *stream) shut() {
	s.onRead = nil
	if s.listening() {
		s.setup.listener.Close()
	}
	s.handle.shut()
}

func (s *stream) closed() {
	s.state = handleClosed // it has left the table
	s.loop.flushLater(s.laterBatch)
	s.setup = nil
	s.handle.closed()
}

// checkSocket returns why the stream has no socket to ask.
func (s *stream) checkSocket() error {
	switch {
	case !s.open():
		return ErrClosed
	case s.phase == streamNew || s.phase == streamFailed:
		return s.phaseError()
	}
	return nil
}
