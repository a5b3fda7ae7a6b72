package uv

import "net/netip"

// A Membership names a multicast group, and where to listen to it.
type Membership struct {
	Group netip.Addr
	// Interface picks the interface: by one of its addresses for IPv4, and by
	// the zone for IPv6, as in "::%eth0". If it is zero, the system picks.
	Interface netip.Addr
	// Source, if not zero, is the one sender to accept. OpenBSD, NetBSD,
	// DragonFly and Android then fail with [ENOSYS].
	Source netip.Addr
}

// JoinGroup makes a bound socket receive a multicast group's datagrams
// (uv_udp_set_membership, uv_udp_set_source_membership).
func (u *UDP) JoinGroup(m Membership) error {
	return opError("join group", m.Group.String(), u.setMembership(m, true))
}

// LeaveGroup undoes JoinGroup.
func (u *UDP) LeaveGroup(m Membership) error {
	return opError("leave group", m.Group.String(), u.setMembership(m, false))
}

func (u *UDP) setMembership(m Membership, join bool) error {
	if err := u.checkSocket(); err != nil {
		return err
	}
	group, via, source := m.Group.Unmap(), m.Interface.Unmap(), m.Source.Unmap()
	if !group.IsMulticast() {
		return refuse(EINVAL, "the group is not a multicast address")
	}
	if err := u.checkFamily(group, via, source); err != nil {
		return err
	}
	if !via.IsValid() && group.Zone() != "" {
		via = netip.IPv6Unspecified().WithZone(group.Zone())
	}
	return errorOf(u.c.SetMembership(group, via, source, join))
}

// checkFamily refuses an address of the other IP version, which only some systems would
// accept.
func (u *UDP) checkFamily(addrs ...netip.Addr) error {
	for _, addr := range addrs {
		if addr.IsValid() && addr.Is4() != u.local.Addr().Is4() {
			return refuse(EINVAL, addr.String()+" is not of the socket's IP version")
		}
	}
	return nil
}

// SetMulticastInterface picks the interface on which a bound socket sends to
// groups (uv_udp_set_multicast_interface). via is as in [Membership].
func (u *UDP) SetMulticastInterface(via netip.Addr) error {
	via = via.Unmap()
	err := u.checkSocket()
	if err == nil {
		err = u.checkFamily(via)
	}
	if err == nil {
		err = errorOf(u.c.SetMulticastInterface(via))
	}
	return u.fail("set multicast interface", err)
}

// SetMulticastLoop says whether this machine receives what a bound socket sends
// to a group, as it does by default (uv_udp_set_multicast_loop).
func (u *UDP) SetMulticastLoop(on bool) error {
	return u.setOption("set multicast loop", nil, func() int { return u.c.SetMulticastLoop(on) })
}

// SetMulticastTTL sets how many hops, from 0 to 255, a bound socket's multicast
// datagrams may make (uv_udp_set_multicast_ttl).
func (u *UDP) SetMulticastTTL(hops int) error {
	var invalid error
	if hops < 0 || hops > 255 {
		invalid = refuse(EINVAL, "the hops must be from 0 to 255")
	}
	return u.setOption("set multicast TTL", invalid, func() int { return u.c.SetMulticastTTL(hops) })
}

// SetTTL sets how many hops, from 1 to 255, a bound socket's other datagrams
// may make (uv_udp_set_ttl).
func (u *UDP) SetTTL(hops int) error {
	var invalid error
	if hops < 1 || hops > 255 {
		invalid = refuse(EINVAL, "the hops must be from 1 to 255")
	}
	return u.setOption("set TTL", invalid, func() int { return u.c.SetTTL(hops) })
}

// SetBroadcast says whether a bound socket may send to a broadcast address
// (uv_udp_set_broadcast).
func (u *UDP) SetBroadcast(on bool) error {
	return u.setOption("set broadcast", nil, func() int { return u.c.SetBroadcast(on) })
}

func (u *UDP) setOption(op string, invalid error, set func() int) error {
	err := u.checkSocket()
	switch {
	case err != nil:
	case invalid != nil:
		err = invalid
	default:
		err = errorOf(set())
	}
	return u.fail(op, err)
}

// SendBufferSize returns the size of the system's send buffer
// (uv_send_buffer_size). Linux reports twice what was set.
func (u *UDP) SendBufferSize() (int, error) { return u.bufferSize(true, u.checkSocket()) }

// ReceiveBufferSize is like SendBufferSize (uv_recv_buffer_size).
func (u *UDP) ReceiveBufferSize() (int, error) { return u.bufferSize(false, u.checkSocket()) }

// SetSendBufferSize sets the size of a bound socket's send buffer
// (uv_send_buffer_size).
func (u *UDP) SetSendBufferSize(size int) error { return u.setBufferSize(true, size, u.checkSocket()) }

// SetReceiveBufferSize is like SetSendBufferSize (uv_recv_buffer_size).
func (u *UDP) SetReceiveBufferSize(size int) error {
	return u.setBufferSize(false, size, u.checkSocket())
}
