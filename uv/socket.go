package uv

import (
	"net/netip"
	"runtime"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// A BindOption changes how a socket is bound.
type BindOption uint8

const (
	// IPv6Only keeps a socket on an IPv6 address from serving IPv4 too.
	IPv6Only BindOption = 1 << iota
	// ReusePort lets several sockets share an address, with the system
	// spreading the load. It fails with [ENOTSUP] before libuv 1.49, and where
	// the system cannot, as on Windows and macOS.
	ReusePort
	// ReuseAddr lets several UDP sockets bind one address, as the receivers of
	// a multicast group do. Only one of them gets each unicast datagram.
	ReuseAddr
)

var errNoAddress = refuse(EINVAL, "the address is not valid")

// checkBind validates a socket's address and options, and joins the options.
func checkBind(addr netip.AddrPort, options []BindOption, allowed BindOption) (BindOption, error) {
	var set BindOption
	for _, option := range options {
		set |= option
	}
	switch {
	case !addr.IsValid():
		return 0, errNoAddress
	case set&^allowed != 0:
		return 0, refuse(EINVAL, "a bind option does not apply to this kind of socket")
	case set&IPv6Only != 0 && !addr.Addr().Is6():
		return 0, refuse(EINVAL, "IPv6Only needs an IPv6 address")
	case set&ReusePort != 0 && (!cbridge.LoadedVersion.AtLeast(49) || runtime.GOOS == "windows"):
		// Older releases would ignore the flag and report success.
		return 0, refuse(ENOTSUP, "ReusePort needs libuv 1.49 and a system that spreads the load")
	}
	return set, nil
}

func unmap(addr netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}

// bufferSize returns the size of a socket's buffer. If refused is not nil, it fails with
// that error instead.
func (h *handle) bufferSize(send bool, refused error) (int, error) {
	if refused != nil {
		return 0, opError("get buffer size", "", refused)
	}
	size := h.c.BufferSize(send, 0)
	return max(size, 0), opError("get buffer size", "", errorOf(size))
}

func (h *handle) setBufferSize(send bool, size int, refused error) error {
	err := refused
	switch {
	case err != nil:
	case size < 1 || size > MaxBufferSize:
		err = refuse(EINVAL, "the size must be from 1 byte to 1 GiB")
	default:
		err = errorOf(h.c.BufferSize(send, size))
	}
	return opError("set buffer size", "", err)
}
