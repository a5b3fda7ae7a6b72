package uv

import (
	"net/netip"
	"runtime"
	"time"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A TCP is a TCP listener or connection, over IPv4 or IPv6 (uv_tcp_t).
//
// In the addresses that it returns, IPv4 peers of an IPv6 socket appear as
// IPv4, and a zone is an interface's number.
type TCP struct {
	stream
	// addr is the peer's address, or until there is a peer the bound one. It is
	// kept because the system forgets it when the connection is reset.
	addr netip.AddrPort
}

// maxKeepAlive is the longest delay that Linux accepts.
const maxKeepAlive = 32767 * time.Second

// NewTCP makes a TCP handle (uv_tcp_init). It has no socket until Bind or
// Connect.
func NewTCP(loop *Loop) (*TCP, error) {
	t := &TCP{}
	if err := t.init(loop, t, "tcp", cbridge.NewTCP); err != nil {
		return nil, err
	}
	return t, nil
}

// Bind gives the socket its local address (uv_tcp_bind); port 0 picks a free
// one. Unlike libuv, it reports [EADDRINUSE] at once. If the system refuses
// the address, the handle can only be closed.
func (t *TCP) Bind(addr netip.AddrPort, options ...BindOption) error {
	return opError("bind", addr.String(), t.bind(unmap(addr), options))
}

func (t *TCP) bind(addr netip.AddrPort, options []BindOption) error {
	switch {
	case !t.open():
		return ErrClosed
	case t.phase == streamBound:
		return refuse(EINVAL, "the stream is bound already")
	case t.phase != streamNew:
		return t.phaseError()
	}
	set, err := checkBind(addr, options, IPv6Only|ReusePort)
	if err != nil {
		return err
	}
	if err := errorOf(t.c.BindTCP(addr, set&IPv6Only != 0, set&ReusePort != 0)); err != nil {
		t.phase = streamFailed
		return err
	}
	t.phase = streamBound
	t.addr, _ = t.c.TCPAddress(false) // BindTCP has just read it
	return t.applyKeepAlive()
}

// Listen calls f with each new connection until Close (uv_listen, uv_accept).
// f must see that conn is closed in the end. A backlog below 1 means the
// system's longest.
//
// When descriptors run out, f gets [EMFILE]. Connections then wait in the backlog,
// and the listener goes on by itself once there is room. A failure that lasts is
// reported once, and a shortage that comes and goes at most once a second. On
// Windows a listener that has reported an error should be closed.
func (t *TCP) Listen(backlog int, f func(conn *TCP, err error)) error {
	return listen(&t.stream, backlog, t.accept, f)
}

func (t *TCP) accept() (*TCP, error) { return acceptTCP(&t.stream, t.setup.listener) }

func acceptTCP(from *stream, source cbridge.Listener) (*TCP, error) {
	conn, err := NewTCP(from.loop)
	if err != nil {
		return nil, err
	}
	if err := from.acceptInto(&conn.stream, source); err != nil {
		return nil, err
	}
	peer, _ := conn.c.TCPAddress(true) // a peer that has gone shows in the first read
	conn.addr = unmap(peer)
	return conn, nil
}

// Connect connects to addr (uv_tcp_connect) and calls done, which may be nil.
// Reads, writes and Shutdown may be started at once: they wait for the
// connection, and the writes and Shutdown fail if it does. After a failure the
// handle can only be closed.
func (t *TCP) Connect(addr netip.AddrPort, done func(error)) error {
	addr = unmap(addr)
	err := t.checkConnect()
	if err == nil && !addr.IsValid() {
		err = errNoAddress
	}
	if err == nil {
		t.addr = addr
		err = t.connect(done, func(id cbridge.ID) int { return t.c.ConnectTCP(id, addr) })
	}
	if err != nil {
		return opError("connect", addr.String(), err)
	}
	// The delay is in range, so only a dead socket refuses it, and done reports that.
	_ = t.applyKeepAlive()
	return nil
}

// LocalAddr returns the socket's own address (uv_tcp_getsockname).
func (t *TCP) LocalAddr() (netip.AddrPort, error) {
	if err := t.checkSocket(); err != nil {
		return netip.AddrPort{}, t.fail("get local address", err)
	}
	addr, code := t.c.TCPAddress(false)
	return unmap(addr), t.fail("get local address", errorOf(code))
}

// RemoteAddr returns the peer's address (uv_tcp_getpeername), even after the
// peer has reset the connection.
func (t *TCP) RemoteAddr() (netip.AddrPort, error) {
	var err error
	switch {
	case !t.open():
		err = ErrClosed
	case t.phase != streamConnected || !t.addr.IsValid():
		err = ENOTCONN
	default:
		return t.addr, nil
	}
	return netip.AddrPort{}, t.fail("get remote address", err)
}

// SetNoDelay turns Nagle's algorithm off, or on again (uv_tcp_nodelay). Unlike
// in package net, a new socket uses the algorithm.
func (t *TCP) SetNoDelay(noDelay bool) error {
	if !t.open() {
		return t.fail("set no delay", ErrClosed)
	}
	return t.fail("set no delay", errorOf(t.c.SetNoDelay(noDelay)))
}

// SetKeepAlive probes the peer once the connection has been silent for delay,
// which is rounded up to seconds and may be up to nine hours
// (uv_tcp_keepalive). Zero turns probing off.
func (t *TCP) SetKeepAlive(delay time.Duration) error {
	var err error
	switch {
	case !t.open():
		err = ErrClosed
	case delay < 0 || delay > maxKeepAlive:
		err = refuse(EINVAL, "the delay must be from 0 to "+maxKeepAlive.String())
	default:
		t.keepAlive = uint16(wholeSeconds(delay))
		if t.phase != streamNew {
			err = errorOf(t.c.SetKeepAlive(int(t.keepAlive)))
		}
	}
	return t.fail("set keep-alive", err)
}

// SetKeepAliveProbes is like SetKeepAlive on a handle that has a socket, and also
// drops the connection after count unanswered probes, from 1 to 127, sent
// interval apart (uv_tcp_keepalive_ex).
func (t *TCP) SetKeepAliveProbes(delay, interval time.Duration, count int) error {
	err := t.checkSocket()
	switch {
	case err != nil:
	case min(delay, interval) <= 0 || max(delay, interval) > maxKeepAlive:
		err = refuse(EINVAL, "the delay and interval must be positive and at most "+maxKeepAlive.String())
	case count < 1 || count > 127:
		err = refuse(EINVAL, "the count must be from 1 to 127")
	default:
		err = errorOf(t.c.SetKeepAliveProbes(wholeSeconds(delay), wholeSeconds(interval), count))
	}
	if err == nil {
		t.keepAlive = 0 // or Connect would apply an earlier delay
	}
	return t.fail("set keep-alive", err)
}

func wholeSeconds(d time.Duration) int { return int((d + time.Second - 1) / time.Second) }

func (t *TCP) applyKeepAlive() error {
	if t.keepAlive == 0 {
		return nil
	}
	return errorOf(t.c.SetKeepAlive(int(t.keepAlive)))
}

// SetSimultaneousAccepts says whether a Windows listener posts many accepts at
// once, as it does by default (uv_tcp_simultaneous_accepts). Turning that off
// spreads connections more evenly over processes that share the socket. It
// fails with [EINVAL] after Listen.
func (t *TCP) SetSimultaneousAccepts(on bool) error {
	err := t.checkConnect()
	// On Unix, off would only add a sleep to each accept.
	if err == nil && runtime.GOOS == "windows" {
		err = errorOf(t.c.SetSimultaneousAccepts(on))
	}
	return t.fail("set simultaneous accepts", err)
}

// CloseReset is like Close, but drops unsent data and resets the connection
// (uv_tcp_close_reset). It fails, and leaves the handle open, unless the handle
// is connected and has not been shut down.
func (t *TCP) CloseReset(done func()) error {
	var err error
	switch {
	case !t.open():
		err = ErrClosed
	case t.phase != streamConnected:
		err = t.phaseError()
	case t.writeEnded:
		err = refuse(EINVAL, "the stream has been shut down")
	default:
		err = errorOf(t.c.CloseReset())
	}
	if err != nil {
		return t.fail("reset", err)
	}
	t.state, t.onRead = handleClosing, nil
	t.forgetMode()
	t.afterClose(done)
	return nil
}

// SendBufferSize returns the size of the system's send buffer
// (uv_send_buffer_size). Linux reports twice what was set.
func (t *TCP) SendBufferSize() (int, error) { return t.bufferSize(true, t.checkSocket()) }

// ReceiveBufferSize is like SendBufferSize (uv_recv_buffer_size).
func (t *TCP) ReceiveBufferSize() (int, error) { return t.bufferSize(false, t.checkSocket()) }

// SetSendBufferSize sets the size of the system's send buffer, once there is a
// socket (uv_send_buffer_size).
func (t *TCP) SetSendBufferSize(size int) error { return t.setBufferSize(true, size, t.checkSocket()) }

// SetReceiveBufferSize is like SetSendBufferSize (uv_recv_buffer_size).
func (t *TCP) SetReceiveBufferSize(size int) error {
	return t.setBufferSize(false, size, t.checkSocket())
}

func (t *TCP) describe() loopcore.Resource {
	if !t.addr.IsValid() {
		return t.resource("tcp", "")
	}
	return t.resource("tcp", t.addr.String())
}
