package nodehttp

// A loan is a long Write whose bytes the loop reads in place, while the handler waits.
// That saves a copy, and two switches between threads for each piece. Its fields are
// under the call's lock.
type loan struct {
	rest  []byte // what the loop has yet to take
	inUse bool   // the loop is sending a piece, so the Write must not return
}

// lend returns once the loop has sent p, or will read no more of it. The caller holds
// the lock, and has released the head.
func (c *call) lend(p []byte) (n int, err error) {
	l := &loan{rest: p}
	c.loan = l
	c.tellLoop()
	for len(l.rest) > 0 && err == nil {
		if err = c.checkWriteDeadline(); err == nil {
			c.wait(c.writeDeadline)
		}
	}
	n, l.rest = len(p)-len(l.rest), nil
	for l.inUse {
		c.changed.Wait()
	}
	c.loan = nil
	return n, err
}

// borrow takes the next piece, if there is one. The caller holds the lock. A piece is
// short, because the socket copies what it cannot send at once.
func (l *loan) borrow() (piece []byte) {
	if l != nil && len(l.rest) > 0 {
		n := min(len(l.rest), mostUnsent)
		piece, l.rest, l.inUse = l.rest[:n], l.rest[n:], true
	}
	return piece
}

// giveBack runs on the loop once it has written a borrowed piece to the socket.
func (c *call) giveBack() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.loan.inUse = false; len(c.loan.rest) == 0 {
		c.changed.Broadcast()
		c.workers.yieldSoon()
	} else if !c.exchange.conn.socket.NeedsDrain() { // otherwise the drain event takes the next piece
		c.tellLoop()
	}
}
