package uvnet

import (
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/uvgo-dev/uvgo/uv"
)

const (
	// lingerLimit is how long a closed connection may take to send its queue.
	lingerLimit = 30 * time.Second
	// lastLingerLimit is how long Net.Close waits for such connections.
	lastLingerLimit = 2 * time.Second
)

// Close implements [net.Conn]. It does not wait for the last piece of a Write
// that was cut short; the loop goes on sending that for up to 30 seconds.
func (c *Conn) Close() error {
	if !c.interrupt() {
		return c.fail("close", net.ErrClosed)
	}
	_ = c.net.call(func() error { // if the loop has gone, so has the socket
		c.release()
		return nil
	})
	return nil
}

// release closes the socket once nothing is queued.
func (c *Conn) release() {
	c.mu.Lock()
	queued := c.queued
	c.mu.Unlock()
	if !queued || c.tcp.Closing() {
		c.closeSocket()
	} else if c.linger == nil {
		c.startLinger()
	}
}

func (c *Conn) startLinger() {
	var err error
	if c.linger, err = uv.NewTimer(c.net.loop); err != nil {
		c.closeSocket()
		return
	}
	_ = c.linger.Start(lingerLimit, 0, c.closeSocket) // the timer is new
	// Input is discarded, because the peer may not read until it has written, and
	// closing with unread input would reset the connection.
	c.startReading()
}

func (c *Conn) closeSocket() {
	delete(c.net.open, c)
	c.tcp.Close(nil)
	if c.linger != nil {
		c.linger.Close(nil)
	}
}

// end closes the connection on behalf of [Net.Close]. If a Write is still waiting for its
// last piece to be sent, that Write can report the piece as unwritten, so the piece need not
// be sent.
func (c *Conn) end() {
	c.mu.Lock()
	unwanted := c.awaited && !c.closed
	if unwanted {
		c.dropped = c.tcp.WriteQueueSize()
	}
	c.mu.Unlock()
	c.interrupt()
	if unwanted {
		c.closeSocket()
	} else {
		c.release()
	}
}

// Close closes every listener and connection, and waits for the loop's thread to
// finish. Blocked and later calls fail with [net.ErrClosed].
//
// Bytes that a Write has counted but left queued get two seconds to go. The error
// names each connection whose peer did not take them. Closing again returns the
// same result.
func (n *Net) Close() error {
	if n.loop == nil {
		return nil
	}
	_ = n.loop.Post(n.endAll) // refused only if it is closing already
	<-n.done
	return n.err
}

// endAll closes every endpoint. After it, only the connections that are still sending queued
// bytes keep the loop alive.
func (n *Net) endAll() {
	if n.closing {
		return
	}
	n.closing = true
	n.beforePoll.Close(nil)
	for e := range n.open {
		e.end()
	}
	timer, err := uv.NewTimer(n.loop)
	if err != nil {
		n.loop.Stop()
		return
	}
	timer.Unref()
	_ = timer.Start(lastLingerLimit, 0, n.loop.Stop) // the timer is new
}

// unsent describes what the lingering connections still hold.
func (n *Net) unsent() error {
	var errs []error
	for e := range n.open {
		if c, ok := e.(*Conn); ok && c.tcp.WriteQueueSize() > 0 {
			cause := fmt.Errorf("the peer did not take the last %d bytes: %w", c.tcp.WriteQueueSize(), os.ErrDeadlineExceeded)
			errs = append(errs, c.fail("close", cause))
		}
	}
	return errors.Join(errs...)
}
