package uvnet

import (
	"io"
	"net"
	"os"
	"sync"
	"time"

	"github.com/uvgo-dev/uvgo/uv"
)

const (
	// bufferLimit bounds both what is read ahead of Read and what Write leaves
	// queued on the loop.
	bufferLimit = 64 << 10

	// The keep-alive settings of package net.
	keepAliveDelay    = 15 * time.Second
	keepAliveInterval = 15 * time.Second
	keepAliveProbes   = 9
)

// A Conn is a TCP connection that behaves like a [*net.TCPConn]. As in package
// net, Nagle's algorithm is off and keep-alive probes are on.
type Conn struct {
	net           *Net
	tcp           *uv.TCP   // belongs to the loop's thread
	linger        *uv.Timer // likewise; set by a Close that has bytes left to send
	local, remote *net.TCPAddr

	writing sync.Mutex // keeps the pieces of one Write together
	readers sync.Mutex // lets one Read wait at a time, so that an event wakes only one

	mu      sync.Mutex
	changed sync.Cond
	closed  bool

	unread       []byte
	readErr      error
	reading      bool // the loop reads, or has been asked to
	readDeadline deadline

	queued        bool // a piece of a write waits on the loop
	awaited       bool // the Write that queued it has yet to return
	dropped       int  // bytes of the piece that were dropped, which that Write must not count
	writeErr      error
	writeDeadline deadline
}

func (n *Net) newConn(tcp *uv.TCP) *Conn {
	// These fail only if the system lacks an option, which net ignores too, or on a
	// socket that has died, which the first read reports.
	local, _ := tcp.LocalAddr()
	remote, _ := tcp.RemoteAddr()
	_ = tcp.SetNoDelay(true)
	_ = tcp.SetKeepAliveProbes(keepAliveDelay, keepAliveInterval, keepAliveProbes)

	c := &Conn{net: n, tcp: tcp, local: net.TCPAddrFromAddrPort(local), remote: net.TCPAddrFromAddrPort(remote)}
	c.changed.L = &c.mu
	n.open[c] = struct{}{}
	return c
}

// Read implements [net.Conn].
func (c *Conn) Read(p []byte) (int, error) {
	c.readers.Lock()
	defer c.readers.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	for {
		if err := c.blockedBy(&c.readDeadline); err != nil {
			return 0, c.fail("read", err)
		}
		if len(c.unread) > 0 || len(p) == 0 {
			n := copy(p, c.unread)
			if c.unread = c.unread[n:]; len(c.unread) == 0 {
				c.unread = nil // an idle connection owns no buffer
			}
			return n, nil
		}
		if c.readErr != nil {
			return 0, c.readErr
		}
		if !c.reading {
			if c.net.loop.Post(c.startReading) != nil {
				return 0, c.fail("read", net.ErrClosed)
			}
			c.reading = true
		}
		c.changed.Wait()
	}
}

func (c *Conn) startReading() {
	if err := c.tcp.ReadStart(c.onRead); err != nil {
		c.onRead(nil, err)
	}
}

func (c *Conn) onRead(p []byte, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return
	}
	defer c.changed.Broadcast()
	c.net.woke = true
	c.unread = append(c.unread, p...)
	switch {
	case err == io.EOF: //nolint:errorlint // never wrapped
		c.readErr = err
	case err != nil:
		c.readErr = c.fail("read", netCause(err))
	case len(c.unread) >= bufferLimit:
		c.reading = false
		c.tcp.ReadStop()
	}
}

// Write implements [net.Conn]. If it times out, the bytes that it counts are
// still sent.
func (c *Conn) Write(p []byte) (int, error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	written := 0
	err := c.awaitQueue()
	for err == nil && written < len(p) {
		queued := false
		err = c.net.call(func() (err error) {
			var taken int
			taken, queued, err = c.send(p[written:])
			written += taken
			return err
		})
		if err == nil && (queued || written < len(p)) {
			err = c.awaitQueue()
		}
	}
	return written - c.endWrite(), c.fail("write", err)
}

// endWrite returns how many of the bytes that Write has counted will not be sent.
func (c *Conn) endWrite() (dropped int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	dropped, c.dropped, c.awaited = c.dropped, 0, false
	return dropped
}

// send gives the system what it takes of p, or else queues a piece. A queued
// write cannot be taken back, so it counts as written.
func (c *Conn) send(p []byte) (taken int, queued bool, err error) {
	sent, err := c.tcp.TryWrite(p[:min(len(p), uv.MaxBufferSize)])
	if err != nil || sent == len(p) {
		return sent, false, err
	}
	piece := p[sent:min(len(p), sent+bufferLimit)]
	if err := c.tcp.Write(piece, c.onWritten); err != nil {
		return sent, false, err
	}
	c.setQueued(true, nil)
	return sent + len(piece), true, nil
}

func (c *Conn) onWritten(err error) {
	c.setQueued(false, err)
	if c.linger != nil {
		c.closeSocket()
	}
}

func (c *Conn) setQueued(queued bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queued, c.awaited, c.writeErr = queued, queued, netCause(err)
	c.changed.Broadcast()
}

func (c *Conn) awaitQueue() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for {
		if err := c.blockedBy(&c.writeDeadline); err != nil {
			return err
		}
		if !c.queued {
			return c.writeErr
		}
		c.changed.Wait()
	}
}

// CloseWrite ends the sending side once all that was written has gone, and the
// peer then reads [io.EOF].
func (c *Conn) CloseWrite() error {
	c.mu.Lock()
	closed := c.isClosed()
	c.mu.Unlock()
	if closed {
		return c.fail("close", net.ErrClosed)
	}
	return c.fail("close", c.net.call(func() error {
		if !c.tcp.Closing() && !c.tcp.Writable() {
			return nil // done already
		}
		return c.tcp.Shutdown(nil)
	}))
}

func (c *Conn) interrupt() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.isClosed() {
		return false
	}
	c.closed, c.unread = true, nil
	c.readDeadline.clear()
	c.writeDeadline.clear()
	c.changed.Broadcast()
	return true
}

func (c *Conn) isClosed() bool { return c.closed || c.net == nil }

// blockedBy returns why a call under d may not go on.
func (c *Conn) blockedBy(d *deadline) error {
	switch {
	case c.isClosed():
		return net.ErrClosed
	case d.passed:
		return os.ErrDeadlineExceeded
	}
	return nil
}

// LocalAddr returns a [*net.TCPAddr].
func (c *Conn) LocalAddr() net.Addr { return c.local }

// RemoteAddr returns a [*net.TCPAddr].
func (c *Conn) RemoteAddr() net.Addr { return c.remote }

func (c *Conn) fail(op string, cause error) error {
	if cause == nil {
		return nil
	}
	return &net.OpError{Op: op, Net: "tcp", Source: c.local, Addr: c.remote, Err: cause}
}
