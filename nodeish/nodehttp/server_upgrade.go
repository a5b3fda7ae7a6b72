package nodehttp

import (
	"errors"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

var errNotOffered = errors.New("nodehttp: the request is not an upgrade or CONNECT that waits for its listeners")

// An upgradeOffer holds what the server needs to take a socket back from the
// listeners of an upgrade or CONNECT.
type upgradeOffer struct {
	exchange  *exchange
	input     *input // its decoder stands before the request's body
	invalid   error  // why the request cannot be answered as an ordinary one
	timeout   time.Duration
	undecided int    // listeners that have not declined
	unwatch   func() // set if the request's context watches the socket
}

// handOver gives the socket to the listeners, with what followed the head.
func (c *serverConn) handOver(x *exchange, rest []byte, invalid error, listeners *requestEvent[*nodenet.Socket]) {
	if listeners.Len() == 0 || c.peerEnded {
		c.linger(nil)
		return
	}
	life := x.req.needLife()
	life.offer = &upgradeOffer{exchange: x, input: c.input, invalid: invalid, timeout: c.socket.Timeout(), undecided: listeners.Len()}
	c.forget()
	release(c.socket, rest)
	err := c.server.rt.Try(func() {
		for f := range listeners.All() {
			if life.offer != nil {
				f(withRequest[*nodenet.Socket]{&x.req, c.socket})
			}
		}
	})
	if err != nil {
		c.socket.Destroy(nil)
		c.server.report(&x.req, err)
	}
}

// release frees a socket for another protocol, which begins with unread.
func release(socket *nodenet.Socket, unread []byte) {
	socket.SetProtocol(nil)
	socket.SetTimeout(0)
	socket.Unshift(unread)
}

// Decline is for a listener of [Server.OnUpgrade] or [Server.OnConnect] that has neither
// read nor written the socket. It gives the socket back to the server, at once or later, so
// that the request is answered as an ordinary one and the connection goes on with HTTP.
//
// If answer is not nil, it gets the request, and no further listener does. If answer is nil,
// only this listener declines, and the server's handler gets the request once every listener
// has declined. No handler is called if the client has left meanwhile. Decline fails for any
// other request, and for one that has been given back.
func (req *Request) Decline(answer Handler) error {
	req.socket.Destroyed() // panics on another goroutine
	if req.extras == nil || req.extras.life == nil || req.extras.life.offer == nil {
		return errNotOffered
	}
	life := req.extras.life
	offer := life.offer
	if offer.undecided--; answer != nil || offer.undecided == 0 {
		life.offer = nil
		req.socket.Scope().Run(func() { req.socket.Runtime().NextTick(func() { offer.takeBack(answer) }) })
	}
	return nil
}

func (offer *upgradeOffer) takeBack(answer Handler) {
	x := offer.exchange
	c := x.conn
	if offer.unwatch != nil {
		offer.unwatch()
	}
	c.socket.SetProtocol(c)
	if c.socket.Destroyed() {
		x.req.needLife().end(aborted(c.socket.Err()))
		return
	}
	c.closing, c.input, c.peerEnded = false, offer.input, c.socket.ReadableEnded()
	c.resting = false // the timer has been cleared, so it cannot be restarted
	c.server.add(c)
	c.server.watchSends()
	c.socket.SetTimeout(offer.timeout)
	if offer.invalid != nil {
		c.refuse(offer.invalid)
		x.req.needLife().end(aborted(offer.invalid))
		return
	}
	c.consuming = true
	c.begin(x, answer)
	c.consuming = false
	c.advance()
}
