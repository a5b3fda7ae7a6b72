package main

import (
	"bytes"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// linger is how long a client has to close its side after the server has.
const linger = 5 * time.Second

// A client is the protocol of one connection. Between commands it owns no buffer.
type client struct {
	db       *database
	socket   *nodenet.Socket
	partial  []byte // the start of a command whose rest is still to come
	parser   parser
	channels map[string]struct{}
}

var _ stream.Protocol = (*client)(nil)

// Data runs each whole command straight from p, which is valid only during the call, and
// copies only an incomplete one at the end. The socket joins the replies into one system
// call.
func (c *client) Data(p []byte) {
	if c.partial != nil {
		c.partial = append(c.partial, p...)
		p = c.partial
	}
	defer c.db.scratch.release()
	for len(p) > 0 && !c.socket.WritableEnded() && !c.socket.Destroyed() {
		words, size, err := c.parser.next(p, &c.db.scratch)
		if size == 0 && err == nil {
			if c.partial == nil {
				c.partial = bytes.Clone(p)
			}
			return
		}
		p, c.partial = p[size:], nil
		if err != nil {
			c.writeError("Protocol error: " + err.Error())
			c.hangUp()
		} else if len(words) > 0 {
			c.run(words)
		}
		if c.socket.NeedsDrain() {
			// The client is not reading its replies. A short command can have a long
			// reply, so even the commands that have already arrived must wait.
			c.socket.Pause()
			c.socket.Unshift(p)
			return
		}
	}
}

// Drain takes up the commands that had to wait.
func (c *client) Drain() { c.socket.Resume() }

// End unsubscribes a client that has ended its side, since the socket is about to end
// ours too.
func (c *client) End() { c.leaveAll() }

// Timeout is never called: as in Redis, a client may be idle for ever.
func (c *client) Timeout() {}

// Close ignores the error, for a client that vanishes is no fault of the server's.
func (c *client) Close(error) { c.leaveAll() }

// hangUp ends the connection after the replies so far. Closing with input unread
// would reset it and could lose them, so Data goes on discarding for a while.
func (c *client) hangUp() {
	c.leaveAll()
	c.socket.End()
	c.socket.OnFinish(func() {
		timer := c.socket.Runtime().SetTimeout(linger, func() { c.socket.Destroy(nil) })
		c.socket.OnClose(timer.Clear)
	})
}
