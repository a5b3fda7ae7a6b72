//go:build linux

package load

import (
	"errors"
	"time"
)

// RunAtRate sends so many requests a second, evenly spaced, however slow the replies
// are. It does so for duration, or until burst, which may be nil, has been answered.
//
// A request goes on any connection that is free. Its latency runs from the time at
// which it was due, so it includes any wait for a connection or for the load itself.
func (c *Clients) RunAtRate(rate float64, duration time.Duration, burst *Burst) (Result, error) {
	free := make(chan *conn, len(c.conns))
	for i := range c.conns {
		free <- &c.conns[i]
	}
	began, gap := time.Since(c.start), time.Duration(float64(time.Second)/rate)
	due, end, lastReply := began, began+duration, began
	result := Result{latencies: make([]time.Duration, 0, duration/gap+1)}
	for due <= end || len(free) < len(c.conns) || !burst.over() {
		now := time.Since(c.start)
		if now-lastReply > stallLimit {
			return Result{}, errStalled
		}
		if !burst.over() {
			end = max(end, now)
		}
		if due <= min(now, end) && len(free) > 0 {
			if err := (<-free).send(due); err != nil {
				return Result{}, err
			}
			due += gap
		}
		ready, errPoll := poll(c.epoll, c.events)
		for _, event := range ready {
			conn := &c.conns[event.Fd]
			whole, err := conn.receive(c.buffer)
			if err != nil {
				return Result{}, err
			}
			if whole {
				lastReply = time.Since(c.start)
				result.latencies = append(result.latencies, lastReply-conn.sentAt)
				result.Requests += conn.requests
				free <- conn
			}
		}
		if err := errors.Join(errPoll, burst.step()); err != nil {
			return Result{}, err
		}
	}
	result.Elapsed = time.Since(c.start) - began
	return result, nil
}
