//go:build linux

// Package load is a closed-loop load generator: each connection sends a request,
// waits for the whole reply, checks it and sends the next. It drives epoll from
// one thread, so that it costs less than the server it measures.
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
	// Request returns the next bytes to send, and how many requests they hold.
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

// P99 returns the time within which 99 replies in 100 came.
func (r Result) P99() time.Duration {
	slices.Sort(r.latencies)
	return r.latencies[len(r.latencies)*99/100]
}

// A Clients is a set of open connections to a server on loopback.
type Clients struct {
	// Think, if positive, is how long each client waits between a reply and its
	// next request.
	Think time.Duration
	// Backend, if set, is served on the same thread.
	Backend *Backend

	epoll     int
	conns     []conn
	buffer    []byte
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

// Dial opens count connections, each speaking a protocol of its own.
func Dial(addr netip.AddrPort, count int, newProtocol func() Protocol) (*Clients, error) {
	if !addr.Addr().Is4() || !addr.Addr().IsLoopback() {
		return nil, fmt.Errorf("load goes only to IPv4 loopback, not to %s", addr)
	}
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	c := &Clients{epoll: epoll, start: time.Now(), buffer: make([]byte, 256<<10), latencies: make([]time.Duration, 0, 1<<21)}
	for i := range count {
		if err := c.dial(addr, newProtocol()); err != nil {
			c.Close()
			return nil, fmt.Errorf("connection %d of %d: %w", i+1, count, err)
		}
	}
	return c, nil
}

func (c *Clients) dial(addr netip.AddrPort, protocol Protocol) error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	index := int32(len(c.conns))
	c.conns = append(c.conns, conn{fd: fd, protocol: protocol})
	return errors.Join(
		unix.Connect(fd, &unix.SockaddrInet4{Addr: addr.Addr().As4(), Port: int(addr.Port())}),
		unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1),
		// Closing with a reset leaves no port in TIME_WAIT for the next round.
		unix.SetsockoptLinger(fd, unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1}),
		unix.EpollCtl(c.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: index}),
	)
}

// Close closes every connection.
func (c *Clients) Close() {
	for _, conn := range c.conns {
		_ = unix.Close(conn.fd)
	}
	_ = unix.Close(c.epoll)
}

// Run sends requests for duration, at least one on each connection, and waits for
// the last replies. Clients that think do not wait, for a server may never get
// to them: they go on where they were in the next run.
func (c *Clients) Run(duration time.Duration) (Result, error) {
	c.latencies = c.latencies[:0]
	began := time.Since(c.start)
	if err := c.begin(began); err != nil {
		return Result{}, err
	}
	var result Result
	events := make([]unix.EpollEvent, 1024)
	for waiting, lastReply := len(c.conns), began; waiting > 0; {
		now := time.Since(c.start)
		if c.Think > 0 && now >= began+duration {
			break
		}
		if now-lastReply > stallLimit {
			return Result{}, fmt.Errorf("no reply for %v", stallLimit)
		}
		ready, errPoll := poll(c.epoll, events)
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
	c.sentAt = now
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
	count, err := transfer(unix.SYS_RECVFROM, c.fd, buffer)
	if err != nil {
		return false, err
	}
	if count == 0 {
		return false, errors.New("the server closed a connection")
	}
	return c.protocol.Receive(buffer[:count])
}

func transfer(call uintptr, fd int, p []byte) (int, error) {
	count, _, errno := unix.RawSyscall6(call, uintptr(fd), uintptr(unsafe.Pointer(&p[0])), uintptr(len(p)), unix.MSG_DONTWAIT, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(count), nil
}
