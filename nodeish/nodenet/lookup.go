package nodenet

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"strconv"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// Lookup returns a promise for the addresses of host, in the system's order of
// preference (dns.lookup with all). A numeric address is its own answer. The
// system's resolver runs on the thread pool; see [uv.GetAddrInfo].
func Lookup(rt *nodeish.Runtime, host string) *nodeish.Promise[[]netip.Addr] {
	op := nodeish.NewOperation[[]netip.Addr](rt)
	if addr, err := netip.ParseAddr(host); err == nil {
		op.Settle([]netip.Addr{addr}, nil)
	}
	if !op.Pending() {
		return op.Promise()
	}
	req, err := uv.GetAddrInfo(rt.Loop(), host, "", uv.AddrHints{}, func(info uv.AddrInfo, err error) {
		var addrs []netip.Addr
		for _, found := range info.Addrs {
			if !slices.Contains(addrs, found.Addr()) {
				addrs = append(addrs, found.Addr())
			}
		}
		op.Settle(addrs, err)
	})
	if err != nil {
		op.Settle(nil, err)
	}
	op.OnCancel(func() { req.Cancel() })
	return op.Promise()
}

// A LookupFunc finds the addresses of a host, as [Lookup] does.
type LookupFunc func(rt *nodeish.Runtime, host string) *nodeish.Promise[[]netip.Addr]

// splitAddress parses "host:port", whose port is a number.
func splitAddress(op, address string) (host string, port uint16, err error) {
	host, portText, err := net.SplitHostPort(address)
	if err != nil {
		return "", 0, &uv.OpError{Op: op, Err: err}
	}
	number, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return "", 0, &uv.OpError{Op: op, Err: &net.AddrError{Err: "the port must be a number from 0 to 65535", Addr: address}}
	}
	return host, uint16(number), nil
}

// resolve calls done with at least one address or an error; at once if host is numeric.
func resolve(rt *nodeish.Runtime, lookup LookupFunc, host string, done func([]netip.Addr, error)) {
	if addr, err := netip.ParseAddr(host); err == nil {
		done([]netip.Addr{addr}, nil)
		return
	}
	lookup(rt, host).OnSettled(func(addrs []netip.Addr, err error) {
		if err == nil && len(addrs) == 0 {
			err = &uv.OpError{Op: "look up", Subject: host, Err: uv.EAI_NODATA}
		}
		done(addrs, err)
	})
}

// bindable is a *uv.TCP or a *uv.UDP.
type bindable interface {
	uv.Handle
	Bind(netip.AddrPort, ...uv.BindOption) error
}

// bindAddress calls done with a new handle that is bound to address; at once
// unless the host is a name. An empty host means every interface.
func bindAddress[H bindable](rt *nodeish.Runtime, create func(*uv.Loop) (H, error), address string, options []uv.BindOption, done func(H, error)) {
	var none H
	host, port, err := splitAddress("bind", address)
	if err != nil {
		done(none, err)
		return
	}
	bindFirst := func(addrs []netip.Addr, err error) {
		for _, addr := range addrs {
			var handle H
			if handle, err = create(rt.Loop()); err != nil {
				break
			}
			if err = handle.Bind(netip.AddrPortFrom(addr, port), options...); err == nil {
				done(handle, nil)
				return
			}
			handle.Close(nil)
			if !errors.Is(err, uv.EAFNOSUPPORT) && !errors.Is(err, uv.EADDRNOTAVAIL) {
				break // the machine has this family, so another address would only hide the cause
			}
		}
		done(none, err)
	}
	if host == "" {
		bindFirst([]netip.Addr{netip.IPv6Unspecified(), netip.IPv4Unspecified()}, nil)
	} else {
		resolve(rt, Lookup, host, bindFirst)
	}
}
