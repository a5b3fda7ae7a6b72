package uv

import (
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// AdoptUDP is like [AdoptTCP] for a UDP socket, such as a *net.UDPConn
// (uv_udp_open). The socket must be bound, and may be connected. On Windows it
// must not have a completion port yet, as those of package net and of loops do.
func AdoptUDP(loop *Loop, c syscall.Conn) (*UDP, error) { return adopt(loop, c, openUDP) }

func openUDP(loop *Loop, d cbridge.Descriptor) (*UDP, error) {
	if err := checkAdoptable(d, KindUDP); err != nil {
		return nil, err
	}
	u, err := NewUDP(loop)
	if err != nil {
		d.Close()
		return nil, err
	}
	if err = errorOf(u.c.OpenUDP(d)); err == nil {
		err = u.discoverAddresses()
	}
	if err != nil {
		u.Close(nil)
		return nil, err
	}
	return u, nil
}

func (u *UDP) discoverAddresses() error {
	local, _ := u.c.UDPAddress(false) // Windows fails where Unix gives port 0
	if local.Port() == 0 {
		return errUnusedSocket
	}
	peer, _ := u.c.UDPAddress(true) // zero unless connected
	u.local, u.peer = local, unmap(peer)
	return nil
}

// Dup returns a duplicate of a bound socket's descriptor (uv_fileno). The socket
// stays open until both are closed.
func (u *UDP) Dup() (*Descriptor, error) {
	if err := u.checkSocket(); err != nil {
		return nil, u.fail("duplicate", err)
	}
	d, err := u.duplicate()
	if err != nil {
		return nil, u.fail("duplicate", err)
	}
	return newDescriptor(d), nil
}
