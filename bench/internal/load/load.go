//go:build linux

// Package load sends requests to a server on loopback, and checks and times the
// replies. It drives epoll from one thread, so that it costs less than the server
// it measures.
package load

import (
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Protocol is what one connection says and expects.
type Protocol interface {
	// Request returns the next bytes to send, and how many requests they hold. A
	// client that only listens returns no bytes.
	Request() (data []byte, requests int)
	// Receive takes the next bytes of the reply and reports whether it is whole.
	// It fails if they are wrong.
	Receive(p []byte) (whole bool, err error)
}

// A Result is what one run saw.
type Result struct {
	Requests  int
	Elapsed   time.Duration
	latencies []time.Duration
}

// Add counts another run in.
func (r *Result) Add(other Result) {
	r.Requests += other.Requests
	r.Elapsed += other.Elapsed
	r.latencies = append(r.latencies, other.latencies...)
}

// Latency returns the time within which the given share of the replies came.
func (r Result) Latency(share float64) time.Duration {
	slices.Sort(r.latencies)
	return r.latencies[int(share*float64(len(r.latencies)-1))]
}

// A Clients is a set of open connections to a server on loopback.
type Clients struct {
	// Think, if positive, is how long each client waits between a reply and its
	// next request.
	Think time.Duration
	// Backend, if set, is served on the same thread.
	Backend *Backend

	source      netip.Addr
	addr        netip.AddrPort
	newProtocol func() Protocol

	epoll     int
	conns     []conn
	buffer    []byte
	events    []unix.EpollEvent
	latencies []time.Duration
	thinking  []*conn // in the order in which they are due
	start     time.Time
}

type conn struct {
	fd       int
	protocol Protocol
	sentAt   time.Duration // or when it will be, while the client thinks
	requests int
}

const stallLimit = 20 * time.Second

var errStalled = fmt.Errorf("no reply for %v", stallLimit)

// Run has each connection send a request, wait for the reply and send the next, for
// duration and at least once. It then waits for the last replies. Clients that think
// do not wait, for a server may never get to them: they go on in the next run.
func (c *Clients) Run(duration time.Duration) (Result, error) {
	c.latencies = c.latencies[:0]
	began := time.Since(c.start)
	if err := c.begin(began); err != nil {
		return Result{}, err
	}
	var result Result
	for waiting, lastReply := len(c.conns), began; waiting > 0; {
		now := time.Since(c.start)
		if c.Think > 0 && now >= began+duration {
			break
		}
		if now-lastReply > stallLimit {
			return Result{}, errStalled
		}
		ready, errPoll := poll(c.epoll, c.events)
		if err := errors.Join(errPoll, c.sendDue(now), c.Backend.serve(c.buffer)); err != nil {
			return Result{}, err
		}
		for _, event := range ready {
			conn := &c.conns[event.Fd]
			whole, err := conn.receive(c.buffer)
			if err != nil {
				return Result{}, err
			}
			if !whole {
				continue
			}
			lastReply = time.Since(c.start)
			c.latencies = append(c.latencies, lastReply-conn.sentAt)
			result.Requests += conn.requests
			switch {
			case c.Think > 0:
				c.think(conn, lastReply+c.Think)
			case lastReply >= began+duration:
				waiting--
			default:
				if err := conn.send(lastReply); err != nil {
					return Result{}, err
				}
			}
		}
	}
	if len(c.latencies) == 0 {
		return Result{}, fmt.Errorf("no reply in %v", duration)
	}
	result.Elapsed = time.Since(c.start) - began
	result.latencies = slices.Clone(c.latencies)
	return result, nil
}

// begin sends the first requests. Those of clients that think are spread out.
func (c *Clients) begin(now time.Duration) error {
	for i := range c.conns {
		switch conn := &c.conns[i]; {
		case c.Think == 0:
			if err := conn.send(now); err != nil {
				return err
			}
		case conn.sentAt == 0:
			c.think(conn, now+c.Think*time.Duration(i)/time.Duration(len(c.conns)))
		}
	}
	return nil
}

func (c *Clients) think(conn *conn, until time.Duration) {
	conn.sentAt = until
	c.thinking = append(c.thinking, conn)
}

func (c *Clients) sendDue(now time.Duration) error {
	for ; len(c.thinking) > 0 && c.thinking[0].sentAt <= now; c.thinking = c.thinking[1:] {
		if err := c.thinking[0].send(now); err != nil {
			return err
		}
	}
	return nil
}

// poll never sleeps. Waking a sleeping core is paid for by the server's write,
// and would blur what is being measured.
func poll(epoll int, events []unix.EpollEvent) (ready []unix.EpollEvent, err error) {
	count, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT,
		uintptr(epoll), uintptr(unsafe.Pointer(&events[0])), uintptr(len(events)), 0, 0, 0)
	switch errno {
	case 0:
		return events[:count], nil
	case unix.EINTR:
		return nil, nil
	}
	return nil, errno
}

func (c *conn) send(now time.Duration) error {
	var data []byte
	data, c.requests = c.protocol.Request()
	if c.sentAt = now; len(data) == 0 {
		return nil
	}
	return sendAll(c.fd, data)
}

func sendAll(fd int, data []byte) error {
	sent, err := transfer(unix.SYS_SENDTO, fd, data)
	if err == nil && sent < len(data) {
		err = io.ErrShortWrite
	}
	return err
}

func (c *conn) receive(buffer []byte) (whole bool, err error) {
	count, err := receive(c.fd, buffer)
	if err != nil {
		return false, err
	}
	return c.protocol.Receive(buffer[:count])
}

func receive(fd int, buffer []byte) (int, error) {
	count, err := transfer(unix.SYS_RECVFROM, fd, buffer)
	if err == nil && count == 0 {
		err = errors.New("the server closed a connection")
	}
	return count, err
}

func transfer(call uintptr, fd int, p []byte) (int, error) {
	count, _, errno := unix.RawSyscall6(call, uintptr(fd), uintptr(unsafe.Pointer(&p[0])), uintptr(len(p)), unix.MSG_DONTWAIT, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(count), nil
}
