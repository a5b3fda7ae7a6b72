package nodehttp

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// incoming is a message that is being received.
type incoming struct {
	fields http1.Fields
	length int64
	socket *nodenet.Socket
	extras *incomingExtras // nil until needed
	body   *incomingBody   // nil until asked for, if the message came whole
}

// incomingExtras holds the parts of a message that are allocated only when they are asked
// for.
type incomingExtras struct {
	header Header
	life   *requestLife // of a server's request
}

// needExtras returns extras that may be changed. If the message shares the extras or the
// life of the variable answered, it first gets its own copies.
func (m *incoming) needExtras() *incomingExtras {
	if m.extras == nil {
		m.extras = &incomingExtras{}
	} else if m.extras.life == answered.life {
		m.extras = &incomingExtras{header: m.extras.header, life: new(*answered.life)}
	}
	return m.extras
}

// Header returns the message's fields. Each call returns the same slice.
func (m *incoming) Header() Header {
	extras := m.needExtras()
	if extras.header == nil {
		extras.header = headerOf(m.fields)
	}
	return extras.header
}

// ContentLength returns the length of the body, or -1 if only its end will tell.
func (m *incoming) ContentLength() int64 { return m.length }

// Trailer returns the fields that followed a chunked body, once it is complete.
func (m *incoming) Trailer() Header {
	if m.body == nil {
		return nil
	}
	return m.body.trailer
}

// Complete reports whether all of the message has arrived.
func (m *incoming) Complete() bool { return m.body == nil || m.body.complete }

// Socket returns the connection, for its addresses and TLS state. Reading or
// writing it corrupts the exchange, unless the connection has been upgraded.
func (m *incoming) Socket() *nodenet.Socket { return m.socket }

// A bodySource is the connection from which a body is still arriving. The body tells it to
// read on, or that the rest is not wanted.
type bodySource interface {
	bodyWanted()
	bodyAbandoned(err error)
}

// incomingBody drives the stream of a body.
type incomingBody struct {
	stream         stream.Base
	readable       struct{ stream.Readable }
	source         bodySource // nil once the body is complete or given up
	trailer        Header
	leftover       []byte // what the stream had not given out when it was aborted
	full, complete bool
}

func (m *incoming) makeBody(source bodySource) {
	b := &incomingBody{source: source}
	b.readable.Readable, m.body = &b.stream, b
	stream.ControlOf(&b.stream).Init(m.socket.Runtime(), b, stream.Options{Readable: true})
}

// feed passes on the content in p, and returns what follows the body.
func (b *incomingBody) feed(decoder *http1.Decoder, p []byte) (rest []byte, err error) {
	for len(p) > 0 && !b.complete {
		var event http1.Event
		if p, err = decoder.Next(p, &event); err != nil {
			return nil, unreadable(err)
		}
		switch event.Kind {
		case http1.DataEvent: // a listener's panic must not lose the rest of p
			contain(b.stream.Runtime(), func() {
				b.full = !stream.ControlOf(&b.stream).PushBorrowed(event.Data) && !b.stream.Destroyed()
			})
		case http1.TrailerEvent:
			b.trailer = headerOf(event.Trailer)
		}
		if event.Last {
			b.end()
		}
	}
	return p, nil
}

func (b *incomingBody) end() {
	b.complete, b.source, b.full = true, nil, false
	stream.ControlOf(&b.stream).PushEnd()
}

// abort fails the body unless all of it has arrived. A stream that fails drops its buffered
// bytes, but an io.Reader must return them before its error, so they are saved in leftover.
func (b *incomingBody) abort(err error) {
	if b != nil && !b.complete {
		b.source = nil
		b.leftover = append(b.leftover, stream.ControlOf(&b.stream).TakeUnread()...)
		destroyQuietly(&b.stream, err)
	}
}

func (b *incomingBody) Read() {
	if b.full && b.source != nil {
		b.full = false
		b.source.bodyWanted()
	}
}

func (b *incomingBody) Destroy(err error) {
	if source := b.source; source != nil {
		b.source, b.full = nil, false
		source.bodyAbandoned(err)
	}
	stream.ControlOf(&b.stream).Closed(nil)
}

// The stream is not writable, so these are never called.
func (*incomingBody) Write([]byte) {}
func (*incomingBody) Final()       {}

// destroyQuietly destroys s with an error that needs no listener.
func destroyQuietly(s *stream.Base, err error) {
	if !s.Destroyed() {
		s.OnError(func(error) {})
		s.Destroy(err)
	}
}

// contain reports a panic of f as uncaught, without unwinding the caller.
func contain(rt *nodeish.Runtime, f func()) {
	if err := rt.Try(f); err != nil {
		rt.ReportUncaught(err)
	}
}

func aborted(cause error) error {
	if cause == nil {
		return ErrAborted
	}
	return fmt.Errorf("%w: %w", ErrAborted, cause)
}

func malformed(cause string) error { return fmt.Errorf("%w: %s", ErrMalformed, cause) }

// A body in another transfer coding is refused. It would otherwise reach its reader, or pass
// through a proxy, still encoded but with nothing to say so.
var errOtherCoding = malformed("Transfer-Encoding is not plain chunked")

// unreadable wraps a decoder's error with this package's.
func unreadable(err error) error {
	if parse, ok := errors.AsType[*http1.ParseError](err); ok && parse.Status() == http.StatusRequestHeaderFieldsTooLarge {
		return fmt.Errorf("%w: %w", ErrHeaderTooLarge, err)
	}
	return fmt.Errorf("%w: %w", ErrMalformed, err)
}
