//go:build linux

package load

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"net/netip"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// A greeter is a Protocol that begins with a handshake.
type greeter interface {
	greet(conn io.ReadWriter) error
}

// greetedTogether is how many handshakes are in progress at once.
const greetedTogether = 64

// Dial opens count connections, each speaking a protocol of its own, and completes
// their handshakes.
func Dial(addr netip.AddrPort, count int, newProtocol func() Protocol) (*Clients, error) {
	return DialFrom(netip.Addr{}, addr, count, newProtocol)
}

// DialFrom is [Dial] from the given address. Each address has its own range of ports.
func DialFrom(source netip.Addr, addr netip.AddrPort, count int, newProtocol func() Protocol) (*Clients, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	c := &Clients{
		source: source, addr: addr, newProtocol: newProtocol, epoll: epoll, start: time.Now(),
		buffer: make([]byte, 256<<10), events: make([]unix.EpollEvent, 1024), latencies: make([]time.Duration, 0, 1<<18),
	}
	if err := c.open(count); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Redial replaces every connection with a new one.
func (c *Clients) Redial() error {
	count := len(c.conns)
	c.hangUp()
	return c.open(count)
}

// Close closes every connection.
func (c *Clients) Close() {
	c.hangUp()
	_ = unix.Close(c.epoll)
}

func (c *Clients) hangUp() {
	for _, conn := range c.conns {
		_ = unix.Close(conn.fd)
	}
	c.conns = nil
}

func (c *Clients) open(count int) (err error) {
	for len(c.conns) < count && err == nil {
		first := len(c.conns)
		for len(c.conns) < min(first+greetedTogether, count) && err == nil {
			err = c.add()
		}
		if err == nil {
			err = greetAll(c.conns[first:])
		}
	}
	if err != nil {
		return fmt.Errorf("with %d of %d connections open: %w", len(c.conns), count, err)
	}
	return nil
}

func (c *Clients) add() error {
	fd, err := connect(c.source, c.addr)
	if err != nil {
		return err
	}
	c.conns = append(c.conns, conn{fd: fd, protocol: c.newProtocol()})
	return unix.EpollCtl(c.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(len(c.conns) - 1)})
}

// connect lets the system choose the source if that is the zero address.
func connect(source netip.Addr, addr netip.AddrPort) (fd int, err error) {
	if !addr.Addr().Is4() || !addr.Addr().IsLoopback() {
		return 0, fmt.Errorf("load goes only to IPv4 loopback, not to %s", addr)
	}
	if fd, err = unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0); err != nil {
		return 0, err
	}
	if source.IsValid() {
		err = errors.Join(
			unix.SetsockoptInt(fd, unix.IPPROTO_IP, unix.IP_BIND_ADDRESS_NO_PORT, 1),
			unix.Bind(fd, &unix.SockaddrInet4{Addr: source.As4()}))
	}
	err = errors.Join(err,
		unix.Connect(fd, &unix.SockaddrInet4{Addr: addr.Addr().As4(), Port: int(addr.Port())}),
		unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1),
		// Closing with a reset leaves no port in TIME_WAIT for the next round.
		unix.SetsockoptLinger(fd, unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1}))
	if err != nil {
		_ = unix.Close(fd)
	}
	return fd, err
}

// greetAll runs the handshakes as coroutines, so that the server has work while
// this thread computes.
func greetAll(conns []conn) (err error) {
	var waiting []func() (struct{}, bool)
	for _, conn := range conns {
		if g, ok := conn.protocol.(greeter); ok {
			resume, stop := iter.Pull(func(yield func(struct{}) bool) {
				if failure := g.greet(yieldingConn{conn.fd, yield}); err == nil {
					err = failure
				}
			})
			defer stop()
			waiting = append(waiting, resume)
		}
	}
	for start := time.Now(); len(waiting) > 0 && err == nil; {
		if time.Since(start) > stallLimit {
			return errStalled
		}
		waiting = slices.DeleteFunc(waiting, func(resume func() (struct{}, bool)) bool {
			_, more := resume()
			return !more
		})
	}
	return err
}

// A yieldingConn is a socket whose Read suspends its coroutine until there is data.
type yieldingConn struct {
	fd    int
	yield func(struct{}) bool
}

func (c yieldingConn) Write(p []byte) (int, error) { return len(p), sendAll(c.fd, p) }

func (c yieldingConn) Read(p []byte) (int, error) {
	for {
		if count, err := receive(c.fd, p); !errors.Is(err, unix.EAGAIN) || !c.yield(struct{}{}) {
			return count, err
		}
	}
}
