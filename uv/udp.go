package uv

import (
	"net/netip"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A UDP is a datagram socket, over IPv4 or IPv6 (uv_udp_t).
//
// An IPv6 socket reaches IPv4 peers too, unless it is bound with [IPv6Only].
// They appear as IPv4 in the addresses that it takes and returns.
type UDP struct {
	handle
	local netip.AddrPort // as bound; zero until then
	peer  netip.AddrPort // zero unless connected
	// bindFailed means that a socket may exist, with options that cannot be undone.
	bindFailed bool

	sends, sendBytes int    // of the Sends that have yet to complete
	laterBatch       uint32 // see flushLater

	onReceive func([]byte, netip.AddrPort, error) // nil unless receiving
	unread    []unreadDatagram
}

var (
	errNotBound   = refuse(EINVAL, "the socket is not bound; call Bind first")
	errBindFailed = refuse(EINVAL, "an earlier bind failed; close the socket and make a new one")
	errSending    = refuse(EBUSY, "datagrams are waiting to be sent")
)

// NewUDP makes a UDP handle (uv_udp_init_ex). It has no socket until Bind.
// Connect and the sending methods bind it, if need be, to a free port on every
// interface.
func NewUDP(loop *Loop) (*UDP, error) {
	u := &UDP{}
	if err := u.init(loop, u, "udp", cbridge.NewUDP); err != nil {
		return nil, err
	}
	return u, nil
}

// Bind gives the socket its local address (uv_udp_bind); port 0 picks a free
// one. If the system refuses the address, the handle can only be closed.
func (u *UDP) Bind(addr netip.AddrPort, options ...BindOption) error {
	return opError("bind", addr.String(), u.bind(unmap(addr), options...))
}

func (u *UDP) bind(addr netip.AddrPort, options ...BindOption) error {
	switch {
	case !u.open():
		return ErrClosed
	case u.bindFailed:
		return errBindFailed
	case u.local.IsValid():
		return refuse(EINVAL, "the socket is bound already")
	}
	set, err := checkBind(addr, options, IPv6Only|ReuseAddr|ReusePort)
	if err != nil {
		return err
	}
	code := u.c.BindUDP(addr, set&IPv6Only != 0, set&ReuseAddr != 0, set&ReusePort != 0)
	if code == 0 {
		u.local, code = u.c.UDPAddress(false)
	}
	// If descriptors ran out, no socket was made, so a later Send can try again.
	u.bindFailed = code < 0 && Errno(code) != EMFILE && Errno(code) != ENFILE
	return errorOf(code)
}

// checkSocket returns why the handle has no socket to use.
func (u *UDP) checkSocket() error {
	switch {
	case !u.open():
		return ErrClosed
	case u.bindFailed:
		return errBindFailed
	case !u.local.IsValid():
		return errNotBound
	}
	return nil
}

// route converts addr to the socket's IP version, and binds the socket if that has yet
// to happen. The handle must be open.
func (u *UDP) route(addr netip.AddrPort) (netip.AddrPort, error) {
	addr = unmap(addr)
	if !addr.IsValid() || addr.Port() == 0 {
		return addr, errNoAddress
	}
	if !u.local.IsValid() {
		wildcard := netip.IPv6Unspecified()
		if addr.Addr().Is4() {
			wildcard = netip.IPv4Unspecified()
		}
		if err := u.bind(netip.AddrPortFrom(wildcard, 0)); err != nil {
			return addr, err
		}
	}
	switch {
	case addr.Addr().Is4() == u.local.Addr().Is4():
		return addr, nil
	case addr.Addr().Is4():
		return netip.AddrPortFrom(netip.AddrFrom16(addr.Addr().As16()), addr.Port()), nil
	}
	return addr, refuse(EAFNOSUPPORT, "an IPv4 socket cannot reach an IPv6 address")
}

// Connect makes addr the socket's only peer (uv_udp_connect). Nothing is sent.
// It fails with [EISCONN] if there is a peer already, and with [EBUSY] until
// every Send has completed.
func (u *UDP) Connect(addr netip.AddrPort) error {
	return opError("connect", addr.String(), u.connect(addr))
}

func (u *UDP) connect(addr netip.AddrPort) error {
	switch {
	case !u.open():
		return ErrClosed
	case u.peer.IsValid():
		return EISCONN
	case u.sends > 0:
		return errSending
	}
	addr, err := u.route(addr)
	if err == nil {
		err = errorOf(u.c.ConnectUDP(addr))
	}
	if err == nil {
		u.peer = unmap(addr)
	}
	return err
}

// Disconnect undoes Connect (uv_udp_connect with no address). The socket keeps
// its port. It fails with [EBUSY] until every Send has completed.
func (u *UDP) Disconnect() error { return u.fail("disconnect", u.disconnect()) }

func (u *UDP) disconnect() error {
	switch {
	case !u.open():
		return ErrClosed
	case !u.peer.IsValid():
		return ENOTCONN
	case u.sends > 0:
		return errSending
	}
	if code := u.c.ConnectUDP(netip.AddrPort{}); code < 0 {
		return Errno(code)
	}
	u.peer = netip.AddrPort{}
	// Disconnecting on Linux releases a port that the system chose, and the socket would
	// then receive nothing. So bind it to that port again.
	if now, code := u.c.UDPAddress(false); code < 0 || now.Port() != 0 {
		return errorOf(code)
	}
	return errorOf(u.c.BindUDP(u.local, false, false, false))
}

// LocalAddr returns the socket's own address (uv_udp_getsockname).
func (u *UDP) LocalAddr() (netip.AddrPort, error) {
	if err := u.checkSocket(); err != nil {
		return netip.AddrPort{}, u.fail("get local address", err)
	}
	addr, code := u.c.UDPAddress(false)
	return unmap(addr), u.fail("get local address", errorOf(code))
}

// RemoteAddr returns the peer of a connected socket (uv_udp_getpeername).
func (u *UDP) RemoteAddr() (netip.AddrPort, error) {
	switch {
	case !u.open():
		return netip.AddrPort{}, u.fail("get remote address", ErrClosed)
	case !u.peer.IsValid():
		return netip.AddrPort{}, u.fail("get remote address", ENOTCONN)
	}
	return u.peer, nil
}

// fail wraps cause, unless it is nil, with the socket's address if it has one.
func (u *UDP) fail(op string, cause error) error {
	if cause == nil {
		return nil
	}
	return opError(op, addressSubject(u.local), cause)
}

func addressSubject(addr netip.AddrPort) string {
	if !addr.IsValid() {
		return ""
	}
	return unmap(addr).String()
}

func (u *UDP) shut() {
	u.onReceive, u.unread = nil, nil
	if u.state == handleOpen {
		u.c.CancelReceive()
	}
	u.handle.shut()
}

func (u *UDP) closed() {
	u.loop.flushLater(u.laterBatch)
	u.handle.closed()
}

func (u *UDP) describe() loopcore.Resource { return u.resource("udp", addressSubject(u.local)) }
