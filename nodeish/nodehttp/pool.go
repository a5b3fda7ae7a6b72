package nodehttp

import (
	"cmp"
	"container/list"
	"context"
	"net"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

// An origin is where a connection leads.
type origin struct {
	address, pipe string
	proxy         string // its URL, or empty
	secure        bool
}

// A ticket is a request that waits for a connection.
type ticket struct {
	op  *nodeish.Operation[*ClientRequest]
	req *ClientRequest
}

// A pool holds a client's connections to one origin. It exists while it has any.
type pool struct {
	client  *Client
	origin  origin
	conns   map[*clientConn]struct{}
	idle    idleList
	dials   map[*ticket]context.CancelCauseFunc
	waiting list.List // of *ticket
}

// An idleList is linked through its connections, so it allocates nothing.
type idleList struct {
	newest *clientConn
	count  int
}

func (l *idleList) add(c *clientConn) {
	if c.older, l.newest = l.newest, c; c.older != nil {
		c.older.newer = c
	}
	l.count++
}

// remove does nothing if c is not idle.
func (l *idleList) remove(c *clientConn) {
	switch {
	case c.newer != nil:
		c.newer.older = c.older
	case l.newest == c:
		l.newest = c.older
	default:
		return
	}
	if c.older != nil {
		c.older.newer = c.newer
	}
	c.older, c.newer = nil, nil
	l.count--
}

func (p *pool) acquire(wanted ticket) {
	if p.idle.count > 0 { // so nobody is waiting
		p.takeIdle().assign(&wanted)
		return
	}
	t := new(wanted)
	place := p.waiting.PushBack(t)
	t.op.OnCancel(func() {
		p.waiting.Remove(place)
		if cancel := p.dials[t]; cancel != nil {
			cancel(context.Canceled)
		}
	})
	p.serve()
}

// serve gives connections to as many waiting requests as it may.
func (p *pool) serve() {
	limit := p.client.options.MaxPerHost
	for p.waiting.Len() > 0 && (p.idle.count > 0 || limit < 1 || len(p.conns)+len(p.dials) < limit) {
		t := p.waiting.Remove(p.waiting.Front()).(*ticket)
		if p.idle.count > 0 {
			p.takeIdle().assign(t)
		} else {
			p.dial(t)
		}
	}
	if len(p.conns)+len(p.dials) == 0 {
		delete(p.client.pools, p.origin)
	}
}

func (p *pool) takeIdle() *clientConn {
	c := p.idle.newest
	p.idle.remove(c)
	return c
}

// connect makes a connection that is ready for requests to an origin.
func (c *Client) connect(to origin) *nodeish.Promise[*nodenet.Socket] {
	options := c.options.Net
	if options.TLS = nil; to.secure {
		options.TLS = c.options.Net.TLS.Clone()
		host, _, _ := net.SplitHostPort(to.address) // parseURL made it
		options.TLS.ServerName = cmp.Or(options.TLS.ServerName, host)
	}
	switch {
	case to.pipe != "":
		return nodenet.ConnectPipe(c.rt, to.pipe, options)
	case to.proxy != "":
		return c.connectByProxy(to, options.TLS)
	}
	return nodenet.Connect(c.rt, to.address, options)
}

func (p *pool) dial(t *ticket) {
	ctx, cancel := context.WithCancelCause(t.req.context())
	p.dials[t] = cancel
	var connecting *nodeish.Promise[*nodenet.Socket]
	p.client.rt.RunWith(ctx, func() { connecting = p.client.connect(p.origin) })
	connecting.OnSettled(func(socket *nodenet.Socket, err error) {
		delete(p.dials, t)
		cancel(nil)
		if err != nil {
			t.op.Settle(nil, err)
			p.serve()
			return
		}
		c := &clientConn{pool: p, socket: socket}
		c.decoder.SetMaxHeaderBytes(p.client.options.MaxHeaderBytes)
		p.conns[c] = struct{}{}
		socket.SetProtocol(c)
		if t.op.Pending() {
			c.assign(t)
		} else {
			p.release(c, p.client.options.IdleTimeout)
		}
	})
}

func (c *clientConn) assign(t *ticket) {
	c.socket.Ref()
	c.socket.SetTimeout(c.pool.client.options.Net.Timeout)
	req := t.req
	req.conn, req.socket, req.reused = c, c.socket, c.used
	c.current, c.used = req, true
	c.decoder.ExpectResponse(req.method)
	t.op.Settle(req, nil)
}

// release takes back a connection, and keeps it for at most keep.
func (p *pool) release(c *clientConn, keep time.Duration) {
	if p.client.closed || keep <= 0 || p.idle.count >= p.client.options.MaxIdlePerHost {
		c.fail(nil)
		return
	}
	c.used = true
	c.socket.Unref()
	if keep == c.keep {
		c.idleTimer.Refresh()
	} else {
		c.idleTimer.Clear()
		c.keep = keep
		c.socket.Scope().Run(func() { c.idleTimer = p.client.rt.SetTimeout(min(keep, nodeish.MaxDelay), c.keptTooLong).Unref() })
	}
	p.idle.add(c)
	p.serve()
}

// remove forgets a connection that has closed or been upgraded.
func (p *pool) remove(c *clientConn) {
	if _, known := p.conns[c]; !known {
		return
	}
	c.idleTimer.Clear()
	delete(p.conns, c)
	p.idle.remove(c)
	p.serve()
}

func (p *pool) close() {
	for p.waiting.Len() > 0 {
		p.waiting.Remove(p.waiting.Front()).(*ticket).op.Settle(nil, ErrClientClosed)
	}
	for t, cancel := range p.dials {
		t.op.Settle(nil, ErrClientClosed)
		cancel(ErrClientClosed)
	}
	for c := range p.conns {
		c.fail(ErrClientClosed)
	}
}
