package nodehttp

import (
	"fmt"
	"os"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
)

const (
	// keepAliveMargin separates the announced timeout from each side's own, so that a client
	// does not send a request just as the server closes the connection.
	keepAliveMargin = time.Second
	// How long a server that is closing waits for a request that may be on its way.
	idleGrace, newGrace = 500 * time.Millisecond, 5 * time.Second
	// After the last response, a client may be silent for lingerTime before it closes.
	// One that reads only once it has sent its whole request may go on for longestLinger.
	lingerTime, longestLinger = 2 * time.Second, 30 * time.Second
)

// A wait says what a connection is waiting for, and so which timeout its one timer measures.
type wait uint8

const (
	waitNothing wait = iota
	waitHead
	waitBody
	waitNextRequest
	waitLastRequest
	waitPeerClose
)

func (c *serverConn) awaited() wait {
	switch {
	case c.closing:
		return waitPeerClose
	case c.current != nil && !c.current.req.Complete():
		return waitBody
	case c.current != nil || c.pending() != nil:
		return waitNothing
	case c.midway():
		return waitHead
	case c.server.closing:
		return waitLastRequest
	case c.served == 0:
		return waitHead
	}
	return waitNextRequest
}

// setTimer runs once for each read, not each request. While requests come whole,
// it only restarts the keep-alive timer.
func (c *serverConn) setTimer() {
	awaited := c.awaited()
	switch {
	case awaited == c.timing && !c.retimes:
	case c.resting && awaited == waitNothing:
		c.timing = awaited
	case c.resting && awaited == waitNextRequest:
		c.timing = awaited
		c.timer.Refresh()
	default:
		c.timer.Clear()
		c.timer, c.timing, c.resting = nodeish.Timer{}, awaited, awaited == waitNextRequest
		if delay := c.delay(); delay > 0 {
			c.socket.Scope().Run(func() { c.timer = *c.server.rt.SetTimeout(min(delay, nodeish.MaxDelay), c.expired).Unref() })
		}
	}
	c.retimes = false
}

// delay is not positive if the wait has no limit.
func (c *serverConn) delay() time.Duration {
	options := &c.server.options
	switch c.timing {
	case waitHead:
		c.began, c.waited = c.server.age(), true
		if options.HeadersTimeout < 0 || options.RequestTimeout > 0 && options.RequestTimeout < options.HeadersTimeout {
			return options.RequestTimeout
		}
		return options.HeadersTimeout
	case waitBody:
		if !c.waited || options.RequestTimeout < 0 {
			return options.RequestTimeout
		}
		return max(options.RequestTimeout-c.sinceBegan(), time.Millisecond)
	case waitNextRequest:
		return options.KeepAliveTimeout
	case waitLastRequest:
		if c.served == 0 {
			return newGrace
		}
		return idleGrace
	case waitPeerClose:
		c.began = c.server.age()
		return lingerTime
	}
	return 0
}

// age is in milliseconds. It wraps around, but no wait lasts long enough to notice.
func (s *Server) age() uint32 { return uint32(s.rt.Now().Sub(s.made).Milliseconds()) }

func (c *serverConn) sinceBegan() time.Duration {
	return time.Duration(c.server.age()-c.began) * time.Millisecond
}

// prolongLinger restarts the wait for the client's close after more input has been
// discarded, up to longestLinger in all.
func (c *serverConn) prolongLinger() {
	if c.timing == waitPeerClose && c.sinceBegan() < longestLinger-lingerTime {
		c.timer.Refresh()
	}
}

func (c *serverConn) expired() {
	switch {
	case c.timing == waitNothing:
	case c.timing == waitHead || c.timing == waitBody:
		c.refuse(fmt.Errorf("nodehttp: the request came too slowly: %w", os.ErrDeadlineExceeded))
	case c.socket.WritableLength() > 0: // a slow reader is not idle
		c.timer.Refresh()
	default:
		c.closing = true
		c.socket.DestroySoon()
	}
}
