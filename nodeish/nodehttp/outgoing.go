package nodehttp

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"unsafe"

	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// A sender is what differs between a response and a client's request.
type sender interface {
	// appendHead appends all of the head but the framing field and the blank
	// line, and decides the framing.
	appendHead(b []byte) []byte
	// sent follows the last byte into the socket.
	sent()
	// broken gives the connection up, as the message cannot be completed.
	broken(err error)
}

// A framing says how the end of an outgoing body is marked.
type framing uint8

const (
	byLength framing = iota
	byChunks
	byClosing
	noBody // what is written is dropped
)

// outgoing is a message that is being sent.
type outgoing struct {
	socket  *nodenet.Socket
	sender  sender
	header  Header
	trailer *bytes.Buffer // nil without one
	body    *outgoingBody // nil until asked for
	err     error         // why nothing more can be sent
	left    int64         // of the body, or unknownLength

	framing                         framing
	announceLength, headSent, ended bool
	sendingFile                     bool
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
func (m *outgoing) Header() Header { return slices.Clone(m.header) }

// SetHeader replaces every field of that name. It fails with [ErrInvalidHead] for
// a character such as CR or LF, or for framing fields that conflict, and with
// [ErrHeadersSent]. It then changes nothing.
func (m *outgoing) SetHeader(name, value string) error {
	if err := m.editable(); err != nil {
		return err
	}
	if err := (Field{name, value}).checkAfter(m.header, true); err != nil {
		return err
	}
	m.header.Set(name, value)
	return nil
}

// AddHeader is like SetHeader, but keeps the other fields of that name.
func (m *outgoing) AddHeader(name, value string) error {
	err := cmp.Or(m.editable(), Field{name, value}.checkAfter(m.header, false))
	if err == nil {
		m.header.Add(name, value)
	}
	return err
}

// RemoveHeader removes every field of that name, or fails with [ErrHeadersSent].
func (m *outgoing) RemoveHeader(name string) error {
	err := m.editable()
	if err == nil {
		m.header.Del(name)
	}
	return err
}

// AddTrailer adds a field to follow the body. As in Node it is dropped if the body
// cannot be chunked, because Content-Length is set or the peer speaks HTTP/1.0.
func (m *outgoing) AddTrailer(name, value string) error {
	f := Field{name, value}
	if !f.validTrailer() {
		return fmt.Errorf("%w: the field %q cannot be a trailer, or has a character that is not allowed", ErrInvalidHead, name)
	}
	err := m.writable()
	if err == nil {
		m.trailer = cmp.Or(m.trailer, new(bytes.Buffer))
		m.trailer.Write(f.appendTo(m.trailer.AvailableBuffer()))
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
		_ = m.write(nil, false) // writing nothing cannot pass a length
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
		if !m.headSent {
			m.left = int64(len(p))
		}
		return m.write(p, true)
	}
	s := &m.body.stream
	if s.WritableEnded() {
		return stream.ErrWriteAfterEnd
	}
	if !m.headSent {
		m.left = int64(s.WritableLength() + len(p))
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

// leastUncopied is the size from which a part of a body is written by itself, and
// not appended to its framing.
const leastUncopied = 16 << 10

// write frames p, and hands it to the socket behind the head if that has not gone.
func (m *outgoing) write(p []byte, last bool) error {
	b := m.socket.AvailableBuffer()
	if !m.headSent {
		b = m.finishHead(m.sender.appendHead(b))
	}
	switch size := int64(len(p)); {
	case m.framing == noBody:
		p = nil
	case m.framing == byLength && (size > m.left || last && size < m.left):
		err := fmt.Errorf("%w: %d bytes were written where %d remained", ErrContentLength, size, m.left)
		m.giveUp(err)
		return err
	case m.framing == byLength:
		m.left -= size
	case m.framing == byChunks && size > 0:
		b = append(strconv.AppendInt(b, size, 16), "\r\n"...)
	}
	m.headSent = true
	if len(p) < leastUncopied {
		b = append(b, p...)
	} else {
		m.socket.Write(b)
		m.socket.Write(p)
		b = m.socket.AvailableBuffer()
	}
	if m.framing == byChunks {
		if len(p) > 0 {
			b = append(b, "\r\n"...)
		}
		if last {
			if b = append(b, "0\r\n"...); m.trailer != nil {
				b = append(b, m.trailer.Bytes()...)
			}
			b = append(b, "\r\n"...)
		}
	}
	m.socket.Write(b)
	if last {
		m.ended = true
		m.sender.sent()
	}
	return nil
}

// ownFields says which of the fields that have defaults the caller has set.
type ownFields struct{ date, connection, closes, keepAlive bool }

// appendFields appends the caller's fields, and chooses the framing that they ask for.
func (m *outgoing) appendFields(b []byte) (_ []byte, own ownFields) {
	if m.trailer != nil {
		m.left = unknownLength
	}
	m.announceLength = true
	for _, f := range m.header {
		kind := otherField
		if mayBeKnown(f.Name) {
			kind = kindOf(f.Name)
		}
		switch kind {
		case encodingField:
			m.left = unknownLength
			continue
		case lengthField:
			m.left, _ = parseLength(f.Value) // checked when it was set
			m.announceLength = false
		case dateField:
			own.date = true
		case keepAliveField:
			own.keepAlive = true
		case connectionField:
			own.connection = true
			own.closes = own.closes || hasToken(f.Value, "close")
		}
		b = f.appendTo(b)
	}
	if m.framing = byLength; m.left == unknownLength {
		m.framing, m.announceLength = byChunks, false
	}
	return b, own
}

func (m *outgoing) finishHead(b []byte) []byte {
	if m.framing == byChunks {
		b = append(b, "Transfer-Encoding: chunked\r\n"...)
	} else if m.announceLength {
		b = append(strconv.AppendInt(append(b, "Content-Length: "...), m.left, 10), "\r\n"...)
	}
	return append(b, "\r\n"...)
}

// abort fails the message unless all of it is with the socket.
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
