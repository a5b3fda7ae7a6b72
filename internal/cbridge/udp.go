package cbridge

/*
#cgo noescape uvgo_udp_send
#cgo nocallback uvgo_udp_send
#cgo noescape uvgo_udp_try_send
#cgo nocallback uvgo_udp_try_send
#cgo noescape uvgo_udp_try_send_batch
#cgo nocallback uvgo_udp_try_send_batch
#include "udp.h"
*/
import "C"

import (
	"net/netip"
	"unsafe"
)

// MaxBatch is the most datagrams that one system call sends or receives.
const MaxBatch = C.UVGO_MAX_BATCH

// A Datagram is a message and its destination, which is zero on a connected
// socket.
type Datagram struct {
	Data []byte
	To   netip.AddrPort
}

// NewUDP is uv_udp_init_ex.
func NewUDP(l *Loop, id ID) (Handle, int) {
	var h C.uintptr_t
	code := C.uvgo_udp_new(l.c, C.uintptr_t(id), &h)
	return Handle(h), int(code)
}

// OpenUDP is uv_udp_open. It takes d over, and closes it on failure.
func (h Handle) OpenUDP(d Descriptor) int {
	code := int(C.uvgo_udp_open(C.uintptr_t(h), C.uintptr_t(d)))
	if code < 0 {
		d.Close()
	}
	return code
}

// BindUDP is uv_udp_bind.
func (h Handle) BindUDP(addr netip.AddrPort, ipv6Only, reuseAddr, reusePort bool) int {
	address, code := cAddress(addr)
	if code < 0 {
		return code
	}
	return int(C.uvgo_udp_bind(C.uintptr_t(h), address, cBool(ipv6Only), cBool(reuseAddr), cBool(reusePort)))
}

// ConnectUDP is uv_udp_connect. The zero address disconnects.
func (h Handle) ConnectUDP(addr netip.AddrPort) int {
	address, code := cAddress(addr)
	if code < 0 {
		return code
	}
	return int(C.uvgo_udp_connect(C.uintptr_t(h), address))
}

// UDPAddress is uv_udp_getpeername or uv_udp_getsockname.
func (h Handle) UDPAddress(remote bool) (netip.AddrPort, int) {
	var address C.uvgo_address
	code := C.uvgo_udp_address(C.uintptr_t(h), cBool(remote), &address)
	return goAddress(&address), int(code)
}

// Send is uv_udp_send of a copy of d.
func (h Handle) Send(id ID, d Datagram) int {
	to, code := cAddress(d.To)
	if code < 0 {
		return code
	}
	return int(C.uvgo_udp_send(C.uintptr_t(h), C.uintptr_t(id), cBytes(d.Data), C.size_t(len(d.Data)), to))
}

// TrySend is uv_udp_try_send.
func (h Handle) TrySend(d Datagram) int {
	to, code := cAddress(d.To)
	if code < 0 {
		return code
	}
	return int(C.uvgo_udp_try_send(C.uintptr_t(h), cBytes(d.Data), C.size_t(len(d.Data)), to))
}

// TrySendBatch is uv_udp_try_send2, of 1 to [MaxBatch] datagrams.
func (h Handle) TrySendBatch(l *Loop, batch []Datagram) int {
	var datagrams [MaxBatch]C.uvgo_datagram
	defer l.vectorPins.Unpin()
	for i, d := range batch {
		var code int
		if datagrams[i].to, code = cAddress(d.To); code < 0 {
			return code
		}
		if len(d.Data) > 0 {
			l.vectorPins.Pin(&d.Data[0])
			datagrams[i].base, datagrams[i].size = cBytes(d.Data), C.size_t(len(d.Data))
		}
	}
	return int(C.uvgo_udp_try_send_batch(C.uintptr_t(h), &datagrams[0], C.uint(len(batch))))
}

// ReceiveStart is uv_udp_recv_start. Each datagram is an [EventRead].
func (h Handle) ReceiveStart() int { return int(C.uvgo_udp_receive_start(C.uintptr_t(h))) }

// ReceiveStop is uv_udp_recv_stop. The rest of a batch is still delivered.
func (h Handle) ReceiveStop() { C.uvgo_udp_receive_stop(C.uintptr_t(h)) }

// CancelReceive ends a pending receive on Windows, for which uv_close would wait. Call
// it just before Close.
func (h Handle) CancelReceive() { C.uvgo_udp_cancel_receive(C.uintptr_t(h)) }

// SetReceiveBatch says how many datagrams one system call may read.
func (h Handle) SetReceiveBatch(count int) int {
	return int(C.uvgo_udp_set_batch(C.uintptr_t(h), C.int(count)))
}

// Sender returns where the datagram of a UDP handle's [EventRead] came from.
func (e Event) Sender() netip.AddrPort { return goAddress((*C.uvgo_address)(e.detail)) }

// SetMembership is uv_udp_set_membership, or with a source
// uv_udp_set_source_membership. via and source may be zero.
func (h Handle) SetMembership(group, via, source netip.Addr, join bool) int {
	via, code := withLibuvZone(via)
	if code < 0 {
		return code
	}
	return int(C.uvgo_udp_membership(C.uintptr_t(h),
		addressText(group.WithZone("")), addressText(via), addressText(source.WithZone("")), cBool(join)))
}

// SetMulticastInterface is uv_udp_set_multicast_interface. via may be zero.
func (h Handle) SetMulticastInterface(via netip.Addr) int {
	via, code := withLibuvZone(via)
	if code < 0 {
		return code
	}
	return int(C.uvgo_udp_multicast_interface(C.uintptr_t(h), addressText(via)))
}

// SetMulticastLoop is uv_udp_set_multicast_loop.
func (h Handle) SetMulticastLoop(on bool) int {
	return int(C.uvgo_udp_multicast_loop(C.uintptr_t(h), cBool(on)))
}

// SetMulticastTTL is uv_udp_set_multicast_ttl.
func (h Handle) SetMulticastTTL(ttl int) int {
	return int(C.uvgo_udp_multicast_ttl(C.uintptr_t(h), C.int(ttl)))
}

// SetTTL is uv_udp_set_ttl.
func (h Handle) SetTTL(ttl int) int { return int(C.uvgo_udp_ttl(C.uintptr_t(h), C.int(ttl))) }

// SetBroadcast is uv_udp_set_broadcast.
func (h Handle) SetBroadcast(on bool) int {
	return int(C.uvgo_udp_broadcast(C.uintptr_t(h), cBool(on)))
}

// withLibuvZone spells a zone as libuv reads it: a name on Unix and a number on
// Windows. libuv would take any other for the default interface.
func withLibuvZone(addr netip.Addr) (netip.Addr, int) {
	if addr.Zone() == "" {
		return addr, 0
	}
	var id [C.UV_IF_NAMESIZE]C.char
	size := C.size_t(len(id))
	index, ok := zoneIndex(addr.Zone())
	if !ok || C.uv_if_indextoiid(C.uint(index), &id[0], &size) < 0 {
		return addr, ENODEV
	}
	return addr.WithZone(C.GoString(&id[0])), 0
}

// addressText returns addr as a C string in Go memory, or nil if it is zero.
func addressText(addr netip.Addr) *C.char {
	if !addr.IsValid() {
		return nil
	}
	return (*C.char)(unsafe.Pointer(&append(addr.AppendTo(nil), 0)[0]))
}
