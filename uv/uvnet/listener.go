package uvnet

import (
	"errors"
	"net"
	"net/netip"
	"sync/atomic"

	"github.com/uvgo-dev/uvgo/uv"
)

// acceptAhead is how many connections the loop accepts ahead of Accept. The rest
// wait in the system's backlog, where they take no descriptor.
const acceptAhead = 32

type listener struct {
	net     *Net
	network string
	tcp     *uv.TCP
	addr    *net.TCPAddr

	waiting  chan accepted
	paused   atomic.Bool // waiting is full, or was when the loop last looked
	closed   chan struct{}
	isClosed atomic.Bool
}

type accepted struct {
	conn *Conn
	err  error
}

// Listen listens like [net.Listen], on network "tcp", "tcp4" or "tcp6". Accept
// returns a [*Conn].
//
// When descriptors run out, Accept returns a temporary error that matches
// [uv.EMFILE], and the listener goes on once there is room.
func (n *Net) Listen(network, address string) (net.Listener, error) {
	addr, err := net.ResolveTCPAddr(network, address)
	if err != nil {
		return nil, &net.OpError{Op: "listen", Net: network, Err: resolveCause(err)}
	}
	l := &listener{net: n, network: network, addr: addr, waiting: make(chan accepted, acceptAhead), closed: make(chan struct{})}
	if err := n.call(l.open); err != nil {
		return nil, l.fail("listen", err)
	}
	return l, nil
}

func (l *listener) open() error {
	addr := l.addr.AddrPort()
	if addr.Addr().IsValid() {
		return l.listenAt(addr)
	}
	if l.network != "tcp4" {
		err := l.listenAt(netip.AddrPortFrom(netip.IPv6Unspecified(), addr.Port()))
		if l.network == "tcp6" || !errors.Is(err, uv.EAFNOSUPPORT) {
			return err
		}
	}
	return l.listenAt(netip.AddrPortFrom(netip.IPv4Unspecified(), addr.Port()))
}

func (l *listener) listenAt(addr netip.AddrPort) (err error) {
	if l.tcp, err = uv.NewTCP(l.net.loop); err != nil {
		return err
	}
	var options uv.BindOption
	if l.network == "tcp6" {
		options = uv.IPv6Only
	}
	if err = l.tcp.Bind(addr, options); err == nil {
		err = l.tcp.Listen(0, l.onConnection)
	}
	if err == nil {
		addr, err = l.tcp.LocalAddr()
	}
	if err != nil {
		l.tcp.Close(nil)
		return err
	}
	l.addr = net.TCPAddrFromAddrPort(addr)
	l.net.open[l] = struct{}{}
	return nil
}

// onConnection never blocks: only this thread sends, and it pauses when there is no room.
func (l *listener) onConnection(tcp *uv.TCP, err error) {
	if err != nil {
		l.waiting <- accepted{err: netCause(err)}
	} else {
		l.waiting <- accepted{conn: l.net.newConn(tcp)}
	}
	l.regulate()
}

// regulate accepts only while waiting has room.
func (l *listener) regulate() {
	l.paused.Store(true) // set first, so that an Accept that makes room meanwhile posts regulate again
	full := len(l.waiting) == cap(l.waiting)
	l.paused.Store(full)
	l.tcp.SetAccepting(!full)
}

func (l *listener) Accept() (net.Conn, error) {
	if l.isClosed.Load() {
		return nil, l.fail("accept", net.ErrClosed)
	}
	select {
	case next := <-l.waiting:
		if l.paused.Load() {
			_ = l.net.loop.Post(l.regulate) // if the loop has gone, so has the listener
		}
		if next.err != nil {
			return nil, l.fail("accept", next.err)
		}
		return next.conn, nil
	case <-l.closed:
		return nil, l.fail("accept", net.ErrClosed)
	}
}

func (l *listener) Close() error {
	if !l.interrupt() {
		return l.fail("close", net.ErrClosed)
	}
	_ = l.net.call(func() error { // if the loop has gone, so have the sockets
		l.end()
		return nil
	})
	return nil
}

func (l *listener) end() {
	l.interrupt()
	delete(l.net.open, l)
	l.tcp.Close(nil)
	for {
		select {
		case next := <-l.waiting:
			if next.conn != nil {
				next.conn.end()
			}
		default:
			return
		}
	}
}

func (l *listener) Addr() net.Addr { return l.addr }

func (l *listener) interrupt() bool {
	first := !l.isClosed.Swap(true)
	if first {
		close(l.closed)
	}
	return first
}

func (l *listener) fail(op string, cause error) error {
	return &net.OpError{Op: op, Net: l.network, Addr: l.addr, Err: cause}
}
