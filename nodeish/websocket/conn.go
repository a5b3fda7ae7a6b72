package websocket

import (
	"github.com/uvgo-dev/uvgo/internal/fifo"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

// A Message is text, which must be UTF-8, or binary data.
type Message struct {
	Data   []byte
	Binary bool
}

// Text returns a text message.
func Text(text string) Message { return Message{Data: []byte(text)} }

// Binary returns a binary message, which shares data.
func Binary(data []byte) Message { return Message{Data: data, Binary: true} }

// A Conn is one end of a WebSocket connection. It answers pings and the peer's Close
// frame by itself.
//
// A server's listeners run under the context of its socket, and a client's with the
// values of the context of Dial. A panic in one closes the connection with
// [CloseInternalError], and is an uncaught error.
type Conn struct {
	socket  *nodenet.Socket
	group   *group
	decoder *decoder // nil between messages
	extras  *extras  // nil until needed

	onMessage nodeish.Event[Message]
	onClose   nodeish.Event[*CloseError]

	agreement
	index        int32  // in the group
	taken        uint32 // the bytes that the system had accepted when last looked at, modulo 2³²
	silentVisits uint8
	paused       bool
	closeSent    bool // or else it is too late to send it
	closed       bool // the listeners have been told
}

// extras is the state for which a connection with only OnMessage and OnClose has no use
// until it closes.
type extras struct {
	inbox     fifo.Queue[Message] // what has come while nobody was reading
	inboxSize int
	inboxFull bool // until it is empty
	receives  fifo.Queue[*nodeish.Operation[Message]]

	pings     fifo.Queue[pendingPing]
	pingsSent uint64
	owedPong  *[]byte // the payload of the newest ping that is unanswered
	onDrain   nodeish.Event[nodeish.Void]

	outcome    *CloseError // once it is set, nothing more is read
	closeTimer *nodeish.Timer
}

func (c *Conn) needExtras() *extras {
	if c.extras == nil {
		c.extras = new(extras)
	}
	return c.extras
}

// Subprotocol returns the one that both ends agreed on, or "".
func (c *Conn) Subprotocol() string {
	if c.subprotocol < 0 {
		return ""
	}
	return c.group.options.Subprotocols[c.subprotocol]
}

// Compressed reports whether both ends agreed on permessage-deflate.
func (c *Conn) Compressed() bool { return c.compress }

// Socket returns the connection underneath, for its addresses, its TLS state and
// Unref. Reading or writing it corrupts the frames.
func (c *Conn) Socket() *nodenet.Socket { return c.socket }

// tell runs a user's code.
func (c *Conn) tell(call func()) {
	if err := c.group.rt.Try(func() { c.socket.Scope().Run(call) }); err != nil {
		c.failInternally(err)
	}
}

// failInternally closes at once, since the uncaught error may end the runtime.
func (c *Conn) failInternally(err error) {
	if c.end(&CloseError{Code: CloseInternalError, Err: err}); c.hasOutcome() {
		c.sayGoodbye()
	}
	c.group.rt.ReportUncaught(err)
}
