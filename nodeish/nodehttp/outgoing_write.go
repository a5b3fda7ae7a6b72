package nodehttp

import (
	"fmt"

	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

// leastUncopied is the size from which a part of a body is written by itself, and
// not appended to its framing.
const leastUncopied = 16 << 10

var (
	errLongBody  = fmt.Errorf("%w: it is too long", ErrContentLength)
	errShortBody = fmt.Errorf("%w: it is too short", ErrContentLength)
)

// write frames p, and hands it to the socket behind the head if that has not gone.
func (m *outgoing) write(p []byte, last bool) error {
	if err := m.encode(p, last); err != nil {
		m.giveUp(err)
		return err
	}
	m.headSent = true
	if last {
		m.ended = true
		m.sender.sent()
	}
	return nil
}

func (m *outgoing) encode(p []byte, last bool) (err error) {
	m.payContinue()
	b := m.socket.AvailableBuffer()
	if !m.headSent {
		b = m.sender.appendHead(b, m.expectedLength(p, last))
		if b, err = m.encoder.EndHead(b); err != nil {
			return fmt.Errorf("%w: %w", ErrInvalidHead, err)
		}
	}
	if m.dropsBody() {
		p = nil
	}
	b, after, err := m.encoder.Frame(b, int64(len(p)))
	if err != nil {
		return errLongBody
	}
	if len(p) < leastUncopied {
		b = append(b, p...)
	} else {
		m.socket.Write(b)
		m.socket.Write(p)
		b = m.socket.AvailableBuffer()
	}
	if b = append(b, after...); last {
		for _, f := range m.trailer() {
			b = m.encoder.Trailer(b, f)
		}
		if b, err = m.encoder.End(b); err != nil {
			return errShortBody // the trailers were checked when they were added
		}
	}
	m.socket.Write(b)
	return nil
}

func (m *outgoing) dropsBody() bool { return m.encoder.Framing() == http1.NoBody }

// expectedLength is that of a body which begins with p, unless a field says otherwise.
func (m *outgoing) expectedLength(p []byte, last bool) int64 {
	switch {
	case m.trailer() != nil:
	case last:
		return int64(len(p))
	case m.body != nil:
		return m.body.length
	}
	return http1.UnknownLength
}

// ownFields says which of the fields that have defaults the caller has set.
type ownFields struct{ date, connection, closes, keepAlive, expects bool }

// appendFields appends the caller's fields.
func (m *outgoing) appendFields(b []byte) (_ []byte, own ownFields) {
	own.date, own.connection = m.omitsDate, m.omitsConnection
	for _, f := range m.header.fields {
		switch kindOf(f.Name()) {
		case dateField:
			own.date = true
		case expectField:
			own.expects = true
		case keepAliveField:
			own.keepAlive = true
		case connectionField:
			own.connection = true
			own.closes = own.closes || http1.HasToken(f.Value(), "close")
		}
		b = m.encoder.Field(b, f)
	}
	return b, own
}
