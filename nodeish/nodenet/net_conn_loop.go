package nodenet

import (
	"io"
	"net"
	"net/netip"
	"os"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// connLinger is how long a Conn that has been closed may take to send what was written.
const connLinger = 30 * time.Second

// A connProtocol is the half of a Conn that belongs to the loop.
type connProtocol struct {
	conn    *Conn
	socket  *Socket
	release func()
	unwatch func() bool
	linger  *nodeish.Timer // set once the Conn is closed
}

func (p *connProtocol) Data(data []byte) {
	c := p.conn
	c.update(func() {
		if c.closed { // discard it and read on: the peer may not read until it has written
			return
		}
		if c.unread.Write(data); c.unread.Len() >= connBuffer {
			c.paused = true
			p.socket.Pause()
		}
	})
}

func (p *connProtocol) End()     { p.conn.update(func() { p.conn.readErr = io.EOF }) }
func (p *connProtocol) Drain()   { p.catchUp() }
func (p *connProtocol) Timeout() { p.socket.Destroy(os.ErrDeadlineExceeded) }

func (p *connProtocol) Close(err error) {
	p.conn.lost(err)
	p.linger.Clear()
	p.unwatch()
	p.release()
}

// catchUp does what the goroutines have asked for since the last time.
func (p *connProtocol) catchUp() {
	c, socket := p.conn, p.socket
	var unsent []byte
	var resume, end, closed bool
	c.update(func() {
		closed, end = c.closed, c.closed || c.writeClosed
		if c.posted = false; end || !socket.NeedsDrain() {
			unsent, c.unsent = c.unsent, nil
		}
		if resume = c.paused && c.unread.Len() == 0; resume {
			c.paused = false
		}
	})
	if resume {
		socket.Resume()
	}
	if len(unsent) > 0 {
		socket.Write(unsent)
	}
	if end {
		socket.End()
	}
	if closed && p.linger == nil && !socket.Destroyed() {
		p.linger = c.rt.SetTimeout(connLinger, socket.Reset).Unref()
		socket.DestroySoon()
	}
}

func netAddr(handle uv.Stream, ask func(*uv.TCP) (netip.AddrPort, error)) net.Addr {
	if _, ok := handle.(*uv.TCP); ok {
		return net.TCPAddrFromAddrPort(addressOf(handle, ask))
	}
	return &net.UnixAddr{Net: "unix"}
}
