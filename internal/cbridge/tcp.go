package cbridge

/*
#cgo noescape uvgo_tcp_new
#cgo nocallback uvgo_tcp_new
#cgo noescape uvgo_tcp_address
#cgo nocallback uvgo_tcp_address
#include "tcp.h"
*/
import "C"

import "net/netip"

// NewTCP is uv_tcp_init.
func NewTCP(l *Loop, id ID) (Handle, int) {
	var h C.uintptr_t
	code := C.uvgo_tcp_new(l.c, C.uintptr_t(id), &h)
	return Handle(h), int(code)
}

// BindTCP is uv_tcp_bind, and reports EADDRINUSE at once.
func (h Handle) BindTCP(addr netip.AddrPort, ipv6Only, reusePort bool) int {
	address, code := cAddress(addr)
	if code < 0 {
		return code
	}
	return int(C.uvgo_tcp_bind(C.uintptr_t(h), address, cBool(ipv6Only), cBool(reusePort)))
}

// ConnectTCP is uv_tcp_connect.
func (h Handle) ConnectTCP(id ID, addr netip.AddrPort) int {
	address, code := cAddress(addr)
	if code < 0 {
		return code
	}
	return int(C.uvgo_tcp_connect(C.uintptr_t(h), C.uintptr_t(id), address))
}

// TCPAddress is uv_tcp_getpeername or uv_tcp_getsockname.
func (h Handle) TCPAddress(remote bool) (netip.AddrPort, int) {
	var address C.uvgo_address
	code := C.uvgo_tcp_address(C.uintptr_t(h), cBool(remote), &address)
	return goAddress(&address), int(code)
}

// TCPDescriptor is uv_fileno, or -1 if h is not a TCP handle with a socket.
func (h Handle) TCPDescriptor() int { return int(C.uvgo_tcp_descriptor(C.uintptr_t(h))) }

// SetNoDelay is uv_tcp_nodelay.
func (h Handle) SetNoDelay(on bool) int { return int(C.uvgo_tcp_nodelay(C.uintptr_t(h), cBool(on))) }

// SetKeepAlive is uv_tcp_keepalive. Zero seconds turns it off.
func (h Handle) SetKeepAlive(seconds int) int {
	return int(C.uvgo_tcp_keepalive(C.uintptr_t(h), cBool(seconds > 0), C.uint(seconds)))
}

// SetKeepAliveProbes is uv_tcp_keepalive_ex, or before 1.52 the socket options that
// it sets. The times are in seconds.
func (h Handle) SetKeepAliveProbes(delay, interval, count int) int {
	return int(C.uvgo_tcp_keepalive_probes(C.uintptr_t(h), C.uint(delay), C.uint(interval), C.uint(count)))
}

// SetSimultaneousAccepts is uv_tcp_simultaneous_accepts.
func (h Handle) SetSimultaneousAccepts(on bool) int {
	return int(C.uvgo_tcp_simultaneous_accepts(C.uintptr_t(h), cBool(on)))
}

// CloseReset is uv_tcp_close_reset.
func (h Handle) CloseReset() int { return int(C.uvgo_tcp_close_reset(C.uintptr_t(h))) }
