package websocket

import (
	"unicode/utf8"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// Send queues m, whose Data it does not keep. The messages of one callback leave in one
// system call. It never waits, so stop while [Conn.NeedsDrain] reports true.
//
// Text that is not UTF-8 fails with [ErrInvalidData], and the connection stays open.
// Every other error matches [ErrClosed], and also [ErrBacklog] if the peer has been
// dropped for not reading.
func (c *Conn) Send(m Message) error {
	if err := c.makeReady(); err != nil {
		return err
	}
	if err := m.check(); err != nil {
		return err
	}
	c.writeMessage(m.encode(c.compress))
	return nil
}

// NeedsDrain reports whether the output has reached the socket's high-water mark. A
// sender should then wait for OnDrain or Flush.
func (c *Conn) NeedsDrain() bool { return c.canSend() && c.socket.NeedsDrain() }

// OnDrain calls f when the output has emptied after NeedsDrain became true.
func (c *Conn) OnDrain(f func()) (remove func()) {
	c.group.rt.Closed() // panics on another goroutine
	return c.needExtras().onDrain.Notify(c.group.rt, f)
}

// Flush returns a promise that the system has taken all that has been sent. It rejects
// with a [*CloseError] if the connection is lost first. Cancelling it takes nothing back.
func (c *Conn) Flush() *nodeish.Promise[nodeish.Void] {
	return c.socket.Flush().Catch(func(err error) (nodeish.Void, error) {
		if c.socket.Destroyed() {
			err = c.whyClosed()
		}
		return nodeish.Void{}, err
	})
}

func (m Message) check() error {
	if !m.Binary && !utf8.Valid(m.Data) {
		return errNotUTF8
	}
	return nil
}

// encode returns the arguments of [framing.appendMessage].
func (m Message) encode(compress bool) (kind byte, payload []byte) {
	if kind = byte(opText); m.Binary {
		kind = byte(opBinary)
	}
	if compress {
		if compressed, ok := deflate(m.Data); ok {
			return kind | compressedBit, compressed
		}
	}
	return kind, m.Data
}

func (c *Conn) canSend() bool {
	return !c.socket.Destroyed() && !c.closeSent && !c.socket.WritableEnded()
}

// makeReady precedes each frame that a user asks for, and says why it cannot be sent.
func (c *Conn) makeReady() error {
	if c.canSend() && c.socket.WritableLength() > c.group.options.MaxUnsent {
		c.Destroy(ErrBacklog)
	}
	if !c.canSend() {
		return c.whyClosed()
	}
	c.payPong()
	return nil
}

func (c *Conn) framing() framing {
	return framing{masked: c.group.isClient, fragmentSize: c.group.options.FragmentSize}
}

func (c *Conn) writeMessage(kind byte, payload []byte) {
	if f := c.framing(); f != (framing{}) {
		c.socket.Write(f.appendMessage(c.socket.AvailableBuffer(), kind, payload))
		return
	}
	// The socket joins a short payload to its header, and sends a long one with no copy.
	c.socket.Write(appendHeader(c.socket.AvailableBuffer(), finalBit|kind, len(payload)))
	c.socket.Write(payload)
}

func (c *Conn) writeControl(op opcode, payload []byte) {
	c.socket.Write(c.framing().appendFrame(c.socket.AvailableBuffer(), finalBit|byte(op), payload))
}

// sendNow does not wait for the end of the callback. A callback that writes to many
// sockets can then use one buffer for all of them in turn.
func (c *Conn) sendNow() {
	c.socket.Cork()
	c.socket.Uncork()
}
