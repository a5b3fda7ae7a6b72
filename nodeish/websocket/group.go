package websocket

import (
	"fmt"
	"os"
	"slices"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

// A group is what the connections of one server or client share.
type group struct {
	rt       *nodeish.Runtime
	options  Options
	isClient bool

	conns []*Conn  // each knows its index
	spare *decoder // so that a read of whole messages allocates none

	idleTimer *nodeish.Timer
	unvisited []*Conn // by the round that the timer has begun
}

// adopt takes over a socket whose handshake is done.
func (g *group) adopt(socket *nodenet.Socket, agreed agreement) *Conn {
	c := &Conn{socket: socket, group: g, agreement: agreed, index: int32(len(g.conns))}
	g.conns = append(g.conns, c)
	if g.idleTimer == nil && g.options.IdleTimeout > 0 {
		g.rt.RootScope().Run(func() {
			g.idleTimer = g.rt.SetInterval(g.options.IdleTimeout/visitsPerTimeout, g.beginRound).Unref()
		})
	}
	socket.SetProtocol((*protocol)(c))
	socket.Resume()
	if socket.ReadableEnded() {
		(*protocol)(c).End()
	}
	return c
}

func (g *group) remove(c *Conn) {
	last := len(g.conns) - 1
	g.conns[c.index], g.conns[last].index = g.conns[last], c.index
	g.conns[last], g.conns = nil, g.conns[:last]
	if last == 0 {
		g.idleTimer.Clear()
		g.conns, g.idleTimer = nil, nil
	}
}

// open yields the connections that can send. It works on a copy, so that they may come
// and go meanwhile.
func (g *group) open(yield func(*Conn) bool) {
	if g.rt.Closed() {
		return
	}
	for _, c := range slices.Clone(g.conns) {
		if c.canSend() && !yield(c) {
			return
		}
	}
}

// Silent peers are found by visiting every connection now and then. A timer for each
// would cost every connection memory, and every read time.
const (
	visitsPerTimeout = 4
	// The first visit after a sign of life may come at once, so it does not count.
	visitsToPing = visitsPerTimeout/2 + 1
	visitsToDrop = visitsPerTimeout + 1
	// visitsPerTurn lets the loop do other work while it pings very many peers.
	visitsPerTurn = 256
)

var errSilent = fmt.Errorf("websocket: the peer has gone silent: %w", os.ErrDeadlineExceeded)

func (g *group) beginRound() {
	if g.unvisited == nil {
		g.unvisited = slices.Clone(g.conns)
		g.continueRound()
	}
}

func (g *group) continueRound() {
	n := min(len(g.unvisited), visitsPerTurn)
	for _, c := range g.unvisited[:n] {
		c.visit()
	}
	if g.unvisited = g.unvisited[n:]; len(g.unvisited) > 0 {
		g.rt.SetImmediate(g.continueRound)
	} else {
		g.unvisited = nil
	}
}

func (c *Conn) visit() {
	if !c.canSend() {
		return // CloseTimeout has taken over
	}
	if c.catchingUp() {
		c.silentVisits = 0
	}
	switch c.silentVisits++; c.silentVisits {
	case visitsToPing:
		c.writeControl(opPing, nil)
		c.sendNow()
	case visitsToDrop:
		if c.blocked() && c.socket.WritableLength() == 0 {
			c.silentVisits = 0 // the answer may be among what we have not read
		} else {
			c.Destroy(errSilent)
		}
	}
}

// catchingUp reports whether output waits, and the peer has taken some since the last
// call. Such a peer is alive, although a Ping or Close frame has yet to reach it.
func (c *Conn) catchingUp() bool {
	if c.socket.WritableLength() == 0 {
		return false
	}
	before := c.taken
	c.taken = uint32(c.socket.BytesWritten()) - uint32(c.socket.Handle().WriteQueueSize())
	return c.taken != before
}
