package dns

import (
	"errors"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/windows"
)

// placeholders holds the servers that Windows lists for an adapter that has none.
var placeholders = netip.MustParsePrefix("fec0::/10")

func systemServers() (servers []netip.Addr) {
	for adapter := firstAdapter(); adapter != nil; adapter = adapter.Next {
		for server := adapter.FirstDnsServerAddress; server != nil && adapter.OperStatus == windows.IfOperStatusUp; server = server.Next {
			if addr, ok := netip.AddrFromSlice(server.Address.IP()); ok && !placeholders.Contains(addr) {
				servers = append(servers, addr.Unmap())
			}
		}
	}
	return servers
}

func firstAdapter() *windows.IpAdapterAddresses {
	for size := uint32(16 << 10); ; {
		first := (*windows.IpAdapterAddresses)(unsafe.Pointer(&make([]byte, size)[0]))
		switch err := windows.GetAdaptersAddresses(windows.AF_UNSPEC, 0, 0, first, &size); {
		case err == nil:
			return first
		case !errors.Is(err, windows.ERROR_BUFFER_OVERFLOW):
			return nil
		}
	}
}
