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
	Requests int
	Elapsed  time.Duration
	P99      time.Duration
}

// A Clients is a set of open connections to a server on loopback.
type Clients struct {
	epoll     int
	conns     []conn
	buffer    []byte
	latencies []time.Duration
}

type conn struct {
	fd       int
	protocol Protocol
	sentAt   time.Duration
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
	c := &Clients{epoll: epoll, buffer: make([]byte, 256<<10), latencies: make([]time.Duration, 0, 1<<21)}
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

// Run sends requests for duration, at least one on each connection, and waits
// for the last replies.
func (c *Clients) Run(duration time.Duration) (Result, error) {
	start := time.Now()
	c.latencies = c.latencies[:0]
	for i := range c.conns {
		if err := c.conns[i].send(time.Since(start)); err != nil {
			return Result{}, err
		}
	}
	var result Result
	events := make([]unix.EpollEvent, 1024)
	for waiting := len(c.conns); waiting > 0; {
		ready, err := c.poll(events)
		if err != nil {
			return Result{}, err
		}
		for _, event := range events[:ready] {
			conn := &c.conns[event.Fd]
			whole, err := conn.receive(c.buffer)
			if err != nil {
				return Result{}, err
			}
			if !whole {
				continue
			}
			now := time.Since(start)
			c.latencies = append(c.latencies, now-conn.sentAt)
			result.Requests += conn.requests
			if now >= duration {
				waiting--
			} else if err := conn.send(now); err != nil {
				return Result{}, err
			}
		}
	}
	result.Elapsed = time.Since(start)
	slices.Sort(c.latencies)
	result.P99 = c.latencies[len(c.latencies)*99/100]
	return result, nil
}

// poll spins rather than sleeps. Waking a sleeping core is paid for by the
// server's write, and would blur what is being measured.
func (c *Clients) poll(events []unix.EpollEvent) (int, error) {
	for start := time.Now(); time.Since(start) < stallLimit; {
		ready, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT,
			uintptr(c.epoll), uintptr(unsafe.Pointer(&events[0])), uintptr(len(events)), 0, 0, 0)
		if errno != 0 && errno != unix.EINTR {
			return 0, errno
		}
		if errno == 0 && ready > 0 {
			return int(ready), nil
		}
	}
	return 0, fmt.Errorf("no reply for %v", stallLimit)
}

func (c *conn) send(now time.Duration) error {
	var data []byte
	data, c.requests = c.protocol.Request()
	c.sentAt = now
	sent, err := transfer(unix.SYS_SENDTO, c.fd, data)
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
