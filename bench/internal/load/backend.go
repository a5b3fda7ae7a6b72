//go:build linux

package load

import (
	"bytes"
	"errors"
	"fmt"
	"net/netip"

	"golang.org/x/sys/unix"
)

// A Backend is the HTTP server behind a proxy. It shares the load's thread, which
// leaves the other core to the proxy.
type Backend struct {
	Addr netip.AddrPort

	epoll, listener int
	conns           map[int]bool
	events          []unix.EpollEvent
	response        []byte
}

// NewBackend listens on loopback, and will answer every GET with body.
func NewBackend(body string) (*Backend, error) {
	loopback := [4]byte{127, 0, 0, 1}
	epoll, errEpoll := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	listener, errSocket := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	b := &Backend{
		epoll: epoll, listener: listener, conns: map[int]bool{}, events: make([]unix.EpollEvent, 256),
		response: fmt.Appendf(nil, "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: %d\r\n\r\n%s", len(body), body),
	}
	errListen := errors.Join(unix.Bind(listener, &unix.SockaddrInet4{Addr: loopback}), unix.Listen(listener, unix.SOMAXCONN), b.watch(listener))
	bound, errName := unix.Getsockname(listener)
	if err := errors.Join(errEpoll, errSocket, errListen, errName); err != nil {
		b.Close()
		return nil, err
	}
	b.Addr = netip.AddrPortFrom(netip.AddrFrom4(loopback), uint16(bound.(*unix.SockaddrInet4).Port))
	return b, nil
}

func (b *Backend) watch(fd int) error {
	return unix.EpollCtl(b.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(fd)})
}

// Close closes the listener and every connection.
func (b *Backend) Close() {
	for fd := range b.conns {
		_ = unix.Close(fd)
	}
	_ = unix.Close(b.listener)
	_ = unix.Close(b.epoll)
}

// serve does what is ready. On a nil Backend that is nothing.
func (b *Backend) serve(buffer []byte) error {
	if b == nil {
		return nil
	}
	ready, err := poll(b.epoll, b.events)
	for _, event := range ready {
		if fd := int(event.Fd); fd == b.listener {
			err = errors.Join(err, b.accept())
		} else {
			err = errors.Join(err, b.answer(fd, buffer))
		}
	}
	return err
}

func (b *Backend) accept() error {
	fd, _, err := unix.Accept4(b.listener, unix.SOCK_CLOEXEC)
	if err != nil {
		return err
	}
	b.conns[fd] = true
	return b.watch(fd)
}

// answer relies on a short request coming whole, as it does on loopback.
func (b *Backend) answer(fd int, buffer []byte) error {
	count, err := transfer(unix.SYS_RECVFROM, fd, buffer)
	if err != nil || count == 0 { // the proxy has given the connection up
		delete(b.conns, fd)
		return unix.Close(fd)
	}
	if request := buffer[:count]; !bytes.HasPrefix(request, []byte("GET / HTTP/1.1\r\n")) || !bytes.HasSuffix(request, endOfHead) {
		return fmt.Errorf("the proxy sent %q", request)
	}
	return sendAll(fd, b.response)
}
