package nodenet

import (
	"bytes"
	"cmp"
	"context"
	"net"
	"os"
	"sync"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

// connBuffer bounds both what is read ahead of Read and what Write leaves for the loop.
const connBuffer = 64 << 10

// A Conn is a [Socket] as a [net.Conn], for code that blocks. Any goroutine may use it.
// On the socket's own loop, a call that would have to wait fails with [nodeish.ErrDeadlock].
//
// Write returns once its bytes are queued, as it does on a system's socket, so a
// failure shows in a later call. A reset or a failed write ends reading too, so a reader
// that is more than 64 KiB behind may then miss the last bytes that arrived. Once the
// runtime has ended, calls fail with [net.ErrClosed].
type Conn struct {
	rt            *nodeish.Runtime
	local, remote net.Addr
	loopSide      connProtocol

	writing sync.Mutex // keeps the pieces of one Write together

	mu                          sync.Mutex
	changed                     sync.Cond
	unread                      bytes.Buffer
	unsent                      []byte
	readErr, writeErr           error
	readDeadline, writeDeadline time.Time
	paused                      bool // the socket is paused, because unread is full
	posted                      bool // catchUp has been posted to the loop, and has not run yet
	writeClosed, closed         bool
}

var _ net.Conn = (*Conn)(nil)

// NetConn hands the socket to goroutines. Call it on the loop, and from then on use only the
// result. Its first reads return the bytes that the socket has received but not yet
// delivered, and under TLS it carries the plain text. It stays writable after the peer has
// ended its side. The socket's idle timeout closes it. It keeps the loop alive until it is
// closed or the connection fails.
func (s *Socket) NetConn() *Conn {
	c := &Conn{rt: s.Runtime(), local: netAddr(s.handle, (*uv.TCP).LocalAddr), remote: netAddr(s.handle, (*uv.TCP).RemoteAddr)}
	c.changed.L = &c.mu
	c.loopSide = connProtocol{conn: c, socket: s}
	if s.Destroyed() {
		c.lost(s.Err())
		return c
	}
	c.loopSide.release = c.rt.Hold()
	c.loopSide.unwatch = context.AfterFunc(c.rt.RootScope().Context(), func() { c.lost(nil) })
	if s.ReadableEnded() {
		c.loopSide.End()
	}
	c.writeClosed = s.WritableEnded()
	stream.ControlOf(&s.duplex).AllowHalfOpen()
	s.SetProtocol(&c.loopSide)
	s.Resume()
	return c
}

// Read implements [net.Conn].
func (c *Conn) Read(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.await(&c.readDeadline, func() bool { return c.unread.Len() > 0 || len(p) == 0 || c.readErr != nil }); err != nil {
		return 0, c.opError("read", err)
	}
	if c.unread.Len() == 0 && len(p) > 0 {
		return 0, c.readErr
	}
	n := copy(p, c.unread.Next(len(p)))
	if c.unread.Len() == 0 {
		c.unread = bytes.Buffer{} // an idle connection owns no buffer
		if c.paused {
			c.tellLoop()
		}
	}
	return n, nil
}

// Write implements [net.Conn]. If it times out, the bytes that it counts are still sent.
func (c *Conn) Write(p []byte) (n int, err error) {
	if !c.writing.TryLock() {
		if c.rt.IsCurrent() {
			return 0, c.opError("write", nodeish.ErrDeadlock)
		}
		c.writing.Lock()
	}
	defer c.writing.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	for more := true; more; more = n < len(p) {
		err = c.await(&c.writeDeadline, func() bool { return len(c.unsent) < connBuffer || c.writeClosed || c.writeErr != nil })
		if err == nil && c.writeClosed {
			err = uv.EPIPE
		}
		if err = cmp.Or(err, c.writeErr); err != nil {
			break
		}
		piece := p[n:min(len(p), n+connBuffer)]
		c.unsent, n = append(c.unsent, piece...), n+len(piece)
		c.tellLoop()
	}
	return n, c.opError("write", err)
}

// await waits until ready, or returns why it cannot. The caller holds the lock.
func (c *Conn) await(deadline *time.Time, ready func() bool) error {
	for {
		switch {
		case c.closed:
			return net.ErrClosed
		case !deadline.IsZero() && time.Until(*deadline) <= 0:
			return os.ErrDeadlineExceeded
		case ready():
			return nil
		case c.rt.IsCurrent():
			return nodeish.ErrDeadlock
		case deadline.IsZero():
			c.changed.Wait()
		default:
			timer := time.AfterFunc(time.Until(*deadline), func() { c.update(func() {}) })
			c.changed.Wait()
			timer.Stop()
		}
	}
}

// update makes a change under the lock, and wakes the calls that wait.
func (c *Conn) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	c.changed.Broadcast()
}

// tellLoop asks the loop to act on the changes to c's fields. The caller holds the lock.
func (c *Conn) tellLoop() {
	if !c.posted && c.writeErr == nil {
		c.posted = true
		_ = c.rt.Post(c.loopSide.catchUp) // refused only if the runtime is ending, which calls lost
	}
}

// lost records that the connection is gone. Writes fail from now on, and reads fail once the
// buffered bytes have been read.
func (c *Conn) lost(cause error) {
	cause = cmp.Or(cause, net.ErrClosed)
	c.update(func() {
		c.readErr, c.writeErr, c.unsent = cmp.Or(c.readErr, c.opError("read", cause)), cmp.Or(c.writeErr, cause), nil
	})
}

// ifOpen makes a change as update does, or returns an error if Close has been called.
func (c *Conn) ifOpen(op string, change func()) (err error) {
	c.update(func() {
		if c.closed {
			err = c.opError(op, net.ErrClosed)
		} else {
			change()
		}
	})
	return err
}

// CloseWrite ends the sending side once all that was written has gone, and the peer
// then reads [io.EOF].
func (c *Conn) CloseWrite() error {
	return c.ifOpen("close", func() {
		c.writeClosed = true
		c.tellLoop()
	})
}

// Close implements [net.Conn]. It does not wait: the loop goes on sending what was
// written, for up to 30 seconds.
func (c *Conn) Close() error {
	return c.ifOpen("close", func() {
		c.closed, c.unread = true, bytes.Buffer{}
		c.tellLoop()
	})
}

// SetDeadline implements [net.Conn].
func (c *Conn) SetDeadline(t time.Time) error {
	return c.ifOpen("set", func() { c.readDeadline, c.writeDeadline = t, t })
}

// SetReadDeadline implements [net.Conn].
func (c *Conn) SetReadDeadline(t time.Time) error {
	return c.ifOpen("set", func() { c.readDeadline = t })
}

// SetWriteDeadline implements [net.Conn].
func (c *Conn) SetWriteDeadline(t time.Time) error {
	return c.ifOpen("set", func() { c.writeDeadline = t })
}

// LocalAddr returns a [*net.TCPAddr], or for a pipe a [*net.UnixAddr] with no path.
func (c *Conn) LocalAddr() net.Addr { return c.local }

// RemoteAddr is like LocalAddr, for the peer.
func (c *Conn) RemoteAddr() net.Addr { return c.remote }

func (c *Conn) opError(op string, cause error) error {
	if cause == nil {
		return nil
	}
	return &net.OpError{Op: op, Net: c.local.Network(), Source: c.local, Addr: c.remote, Err: cause}
}
