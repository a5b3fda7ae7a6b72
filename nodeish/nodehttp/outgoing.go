package nodehttp

import (
	"fmt"
	"unsafe"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// A sender is what differs between a response and a client's request.
type sender interface {
	// appendHead encodes all of the head but its end, for a body of that length.
	appendHead(b []byte, length int64) []byte
	// sent is called once the message's last byte has been written to the socket.
	sent()
	// broken gives the connection up, as the message cannot be completed.
	broken(err error)
}

// outgoing is a message that is being sent.
type outgoing struct {
	socket  *nodenet.Socket
	sender  sender
	header  fieldList
	extras  *outgoingExtras // nil until needed
	body    *outgoingBody   // nil until asked for
	err     error           // why nothing more can be sent
	encoder http1.Encoder

	headSent, ended, sendingFile bool
	// These are for a response.
	owesContinue               bool // a 100 is to go before anything else
	omitsDate, omitsConnection bool
}

// outgoingExtras holds the parts that most messages never need.
type outgoingExtras struct {
	trailer []http1.Field
	reason  string               // of a response
	onAbort nodeish.Event[error] // likewise
	call    *call                // likewise, if an http.Handler writes it
}

func (m *outgoing) needExtras() *outgoingExtras {
	if m.extras == nil {
		m.extras = &outgoingExtras{}
	}
	return m.extras
}

func (m *outgoing) trailer() []http1.Field {
	if m.extras == nil {
		return nil
	}
	return m.extras.trailer
}

// editable returns why the head cannot be changed, or nil.
func (m *outgoing) editable() error {
	if m.HeadersSent() {
		return ErrHeadersSent
	}
	return nil
}

// HeadersSent reports whether the head has been written. That happens with the
// first bytes of the body, its end, or FlushHeaders.
func (m *outgoing) HeadersSent() bool {
	m.socket.Destroyed() // panics on another goroutine
	return m.headSent
}

// Header returns a copy of the fields that have been set.
func (m *outgoing) Header() Header { return m.header.header() }

// SetHeader replaces every field of that name. It fails with [ErrInvalidHead] for
// a character such as CR or LF, or for framing fields that conflict, and with
// [ErrHeadersSent]. It then changes nothing.
func (m *outgoing) SetHeader(name, value string) error { return m.put(name, value, true) }

// AddHeader is like SetHeader, but keeps the other fields of that name.
func (m *outgoing) AddHeader(name, value string) error { return m.put(name, value, false) }

func (m *outgoing) put(name, value string, replacing bool) error {
	if err := m.editable(); err != nil {
		return err
	}
	return m.header.put(name, value, replacing)
}

// RemoveHeader removes every field of that name, or fails with [ErrHeadersSent].
func (m *outgoing) RemoveHeader(name string) error {
	err := m.editable()
	if err == nil {
		m.header.remove(name)
	}
	return err
}

// AddTrailer adds a field to follow the body. As in Node it is dropped if the body
// cannot be chunked, because Content-Length is set or the peer speaks HTTP/1.0.
func (m *outgoing) AddTrailer(name, value string) error {
	f, kind, err := checkField(name, value)
	switch {
	case err != nil:
	case kind.frames():
		err = fmt.Errorf("%w: %s cannot be a trailer", ErrInvalidHead, name)
	default:
		if err = m.writable(); err == nil {
			m.needExtras().trailer = append(m.trailer(), f)
		}
	}
	return err
}

// writable returns why nothing more can be sent, or nil.
func (m *outgoing) writable() error {
	switch destroyed := m.socket.Destroyed(); {
	case m.err != nil:
		return m.err
	case m.ended || m.sendingFile:
		return stream.ErrWriteAfterEnd
	case destroyed:
		return aborted(m.socket.Err())
	}
	return nil
}

// FlushHeaders writes the head now, without waiting for the body.
func (m *outgoing) FlushHeaders() {
	if m.writable() == nil && !m.headSent {
		_ = m.write(nil, false) // an empty write cannot exceed Content-Length
	}
}

// Send writes p, which it does not keep, as the rest of the body and ends the
// message (end(data)). If p is all of the body, it sets Content-Length. An error
// means that the message had ended or broken, or is [ErrContentLength].
func (m *outgoing) Send(p []byte) error {
	if err := m.writable(); err != nil {
		return err
	}
	if m.body == nil {
		return m.write(p, true)
	}
	s := &m.body.stream
	if s.WritableEnded() {
		return stream.ErrWriteAfterEnd
	}
	if !m.headSent {
		m.body.length = int64(s.WritableLength() + len(p))
	}
	s.Write(p)
	s.End()
	return m.err
}

// SendString is Send of a string.
func (m *outgoing) SendString(s string) error {
	return m.Send(unsafe.Slice(unsafe.StringData(s), len(s))) // Send neither changes nor keeps it
}

// Body returns the stream of the body, which is chunked unless Content-Length is
// set. Ending it ends the message, and destroying it first closes the connection.
// If the connection breaks, the stream fails with [ErrAborted].
func (m *outgoing) Body() stream.Writable {
	if m.body == nil {
		m.socket.Scope().Run(m.startBody)
	}
	return &m.body.writable
}

// abort fails the message unless all of it has been written to the socket.
func (m *outgoing) abort(err error) {
	if !m.ended && m.err == nil {
		m.fail(err)
	}
}

func (m *outgoing) fail(err error) {
	m.err = err
	if m.body != nil {
		destroyQuietly(&m.body.stream, err)
	}
}

// drained lets the body go on once the socket has room.
func (m *outgoing) drained() {
	if call := m.call(); call != nil {
		call.catchUp()
	}
	if b := m.body; b != nil && b.waits {
		b.waits = false
		contain(m.socket.Runtime(), func() { stream.ControlOf(&b.stream).Wrote(nil) })
	}
}

// giveUp closes the connection, as the message cannot be completed.
func (m *outgoing) giveUp(err error) {
	m.abort(err)
	m.sender.broken(err)
}
