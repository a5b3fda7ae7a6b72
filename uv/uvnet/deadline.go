package uvnet

import (
	"net"
	"time"
)

// A deadline is guarded by its connection's mutex.
type deadline struct {
	timer  *time.Timer
	passed bool
}

func (d *deadline) clear() {
	if d.timer != nil {
		d.timer.Stop()
	}
	*d = deadline{}
}

// SetDeadline implements [net.Conn].
func (c *Conn) SetDeadline(t time.Time) error {
	return c.setDeadlines(t, &c.readDeadline, &c.writeDeadline)
}

// SetReadDeadline implements [net.Conn].
func (c *Conn) SetReadDeadline(t time.Time) error { return c.setDeadlines(t, &c.readDeadline) }

// SetWriteDeadline implements [net.Conn].
func (c *Conn) SetWriteDeadline(t time.Time) error { return c.setDeadlines(t, &c.writeDeadline) }

func (c *Conn) setDeadlines(t time.Time, deadlines ...*deadline) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.isClosed() {
		return c.fail("set", net.ErrClosed)
	}
	for _, d := range deadlines {
		d.clear()
		if wait := time.Until(t); wait > 0 {
			c.expireAfter(wait, d)
		} else if !t.IsZero() {
			d.passed = true
			c.changed.Broadcast()
		}
	}
	return nil
}

func (c *Conn) expireAfter(wait time.Duration, d *deadline) {
	var timer *time.Timer
	timer = time.AfterFunc(wait, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if d.timer == timer { // it may have been replaced while this waited for the lock
			d.passed = true
			c.changed.Broadcast()
		}
	})
	d.timer = timer
}
