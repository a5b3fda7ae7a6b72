package cbridge

/*
#include "lookup.h"
*/
import "C"

import "net/netip"

// The portable flags of getaddrinfo and getnameinfo. libuv aborts on the error
// codes that some others bring.
const (
	AddrPassive        = C.AI_PASSIVE
	AddrCanonicalName  = C.AI_CANONNAME
	AddrNumericHost    = C.AI_NUMERICHOST
	AddrNumericService = C.AI_NUMERICSERV
	AddrConfigured     = C.AI_ADDRCONFIG
	AddrV4Mapped       = C.AI_V4MAPPED
	AddrAll            = C.AI_ALL

	NameNumericHost    = C.NI_NUMERICHOST
	NameNumericService = C.NI_NUMERICSERV
	NameRequired       = C.NI_NAMEREQD
	NameDatagram       = C.NI_DGRAM
)

func cText(s string) *C.char { return cBytes(append([]byte(s), 0)) }

// GetAddrInfo is uv_getaddrinfo. version is 4, 6, or 0 for both.
func (l *Loop) GetAddrInfo(id ID, host, service string, version int, datagram bool, flags int) (PoolRequest, int) {
	l.StartPool()
	var request C.uintptr_t
	code := C.uvgo_getaddrinfo(l.c, C.uintptr_t(id), cText(host), cText(service), C.int(version), cBool(datagram), C.int(flags), &request)
	return PoolRequest(request), int(code)
}

// GetNameInfo is uv_getnameinfo.
func (l *Loop) GetNameInfo(id ID, addr netip.AddrPort, flags int) (PoolRequest, int) {
	address, code := cAddress(addr)
	if code < 0 {
		return 0, code
	}
	l.StartPool()
	var request C.uintptr_t
	code = int(C.uvgo_getnameinfo(l.c, C.uintptr_t(id), address, C.int(flags), &request))
	return PoolRequest(request), code
}

// LookupNames returns the names that a look-up found. For GetAddrInfo, host is
// the canonical name.
func (e Event) LookupNames() (host, service string) {
	result := (*C.uvgo_lookup_result)(e.detail)
	return C.GoString(result.host), C.GoString(result.service)
}

// LookupAddresses returns the addresses that GetAddrInfo found, once.
func (e Event) LookupAddresses() (addrs []netip.AddrPort) {
	var address C.uvgo_address
	for C.uvgo_next_address((*C.uvgo_lookup_result)(e.detail), &address) != 0 {
		if address.version != 0 {
			addrs = append(addrs, goAddress(&address))
		}
	}
	return addrs
}
