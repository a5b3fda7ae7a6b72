package nodehttp

import (
	"cmp"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// outgoingBody drives the stream of a body.
type outgoingBody struct {
	message  *outgoing
	stream   stream.Base
	writable struct{ stream.Writable }
	length   int64 // known once Send has been called
	waits    bool  // for the socket to drain
}

func (m *outgoing) startBody() {
	b := &outgoingBody{message: m, length: http1.UnknownLength}
	b.writable.Writable, m.body = &b.stream, b
	stream.ControlOf(&b.stream).Init(m.socket.Runtime(), b, stream.Options{Writable: true})
	if m.err != nil {
		destroyQuietly(&b.stream, m.err)
	} else if m.ended {
		b.stream.End()
	}
}

// put reports whether p reached the socket. If not, the stream has been destroyed.
func (b *outgoingBody) put(p []byte, last bool) bool {
	if err := b.message.writable(); err != nil {
		b.message.fail(err)
		return false
	}
	return b.message.write(p, last) == nil
}

func (b *outgoingBody) Write(p []byte) {
	switch m := b.message; {
	case !b.put(p, false):
	case m.dropsBody(): // no socket pushes back, so a writer could starve the loop
		b.stream.Runtime().SetImmediate(func() { stream.ControlOf(&b.stream).Wrote(nil) })
	case m.socket.NeedsDrain():
		b.waits = true
	default:
		stream.ControlOf(&b.stream).Wrote(nil)
	}
}

func (b *outgoingBody) Final() {
	m := b.message
	if !m.ended && !b.put(nil, true) {
		return
	}
	if m.socket.WritableLength() == 0 && m.socket.Err() == nil {
		stream.ControlOf(&b.stream).Finished(nil)
		return
	}
	m.socket.Flush().OnSettled(func(_ nodeish.Void, err error) {
		if err != nil {
			destroyQuietly(&b.stream, aborted(err))
		} else {
			stream.ControlOf(&b.stream).Finished(nil)
		}
	})
}

func (b *outgoingBody) Destroy(err error) {
	if m := b.message; !m.ended && m.err == nil {
		m.err = cmp.Or(err, stream.ErrDestroyed)
		m.sender.broken(m.err)
	}
	stream.ControlOf(&b.stream).Closed(nil)
}

// Read is never called, as the stream is not readable.
func (*outgoingBody) Read() {}
