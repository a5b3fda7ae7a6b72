package cbridge

/*
#include "address.h"
*/
import "C"

import (
	"net/netip"
	"strconv"
	"strings"
	"unsafe"
)

// cAddress converts addr. It fails with ENODEV if the zone is neither a number
// nor the name of an interface. An IPv4-mapped address stays IPv6.
func cAddress(addr netip.AddrPort) (C.uvgo_address, int) {
	out := C.uvgo_address{port: C.uint16_t(addr.Port())}
	ip := (*[16]byte)(unsafe.Pointer(&out.ip))
	switch a := addr.Addr(); {
	case a.Is4():
		out.version = 4
		*(*[4]byte)(ip[:]) = a.As4()
	case a.Is6():
		out.version = 6
		*ip = a.As16()
		scope, ok := zoneIndex(a.Zone())
		if !ok {
			return out, ENODEV
		}
		out.scope = C.uint32_t(scope)
	}
	return out, 0
}

func zoneIndex(zone string) (uint32, bool) {
	if zone == "" {
		return 0, true
	}
	if index, err := strconv.ParseUint(zone, 10, 32); err == nil {
		return uint32(index), true
	}
	if strings.ContainsRune(zone, 0) {
		return 0, false
	}
	index := C.uvgo_interface_index(cBytes([]byte(zone + "\x00")))
	return uint32(index), index != 0
}

// goAddress converts from. A zone becomes the interface's number.
func goAddress(from *C.uvgo_address) netip.AddrPort {
	ip := *(*[16]byte)(unsafe.Pointer(&from.ip))
	var addr netip.Addr
	switch from.version {
	case 4:
		addr = netip.AddrFrom4([4]byte(ip[:]))
	case 6:
		addr = netip.AddrFrom16(ip)
		if from.scope != 0 {
			addr = addr.WithZone(strconv.FormatUint(uint64(from.scope), 10))
		}
	}
	return netip.AddrPortFrom(addr, uint16(from.port))
}
