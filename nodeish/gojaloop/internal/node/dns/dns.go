// Package dns is the Go half of the module dns: the system's resolver, and the
// messages that a Resolver exchanges with name servers.
package dns

import (
	"net/netip"
	"slices"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

type binding struct{ *host.Host }

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	b := binding{h}
	return host.Members{
		"ipVersion":     b.ipVersion,
		"lookup":        b.lookup,
		"lookupService": b.lookupService,
		"encodeQuery":   b.encodeQuery,
		"decodeReply":   b.decodeReply,
		"parseServer":   b.parseServer,
		"systemServers": b.systemServers,
		"reverseName":   b.reverseName,
	}
}

func (b binding) ipVersion(a host.Args) goja.Value {
	switch addr, err := netip.ParseAddr(a.String(0)); {
	case err != nil:
		return b.VM.ToValue(0)
	case addr.Is4():
		return b.VM.ToValue(4)
	}
	return b.VM.ToValue(6)
}

func (b binding) lookup(a host.Args) goja.Value {
	done, name := a.Function(0), a.String(1)
	hints := uv.AddrHints{IPVersion: int(a.Int(2, 0, 6)), Configured: a.Bool(3), V4Mapped: a.Bool(4), All: a.Bool(5)}
	b.Throw(b.Network.CheckLookup(name))
	_, err := uv.GetAddrInfo(b.RT.Loop(), name, "", hints, func(info uv.AddrInfo, err error) {
		b.report(done, err, func() goja.Value {
			var addrs []netip.Addr
			var texts []string
			for _, found := range info.Addrs {
				if addr := found.Addr(); !slices.Contains(addrs, addr) {
					addrs, texts = append(addrs, addr), append(texts, addr.String())
				}
			}
			b.Network.Resolved(name, addrs)
			return b.Strings(texts)
		})
	})
	b.Throw(err)
	return nil
}

func (b binding) lookupService(a host.Args) goja.Value {
	done, text, port := a.Function(0), a.String(1), uint16(a.Int(2, 0, 65535))
	addr, err := netip.ParseAddr(text)
	if err != nil {
		b.Throw(uv.EINVAL)
	}
	b.Throw(b.Network.CheckLookup(text))
	_, err = uv.GetNameInfo(b.RT.Loop(), netip.AddrPortFrom(addr, port), uv.NameHints{NameRequired: true}, func(name, service string, err error) {
		b.report(done, err, func() goja.Value { return b.Strings([]string{name, service}) })
	})
	b.Throw(err)
	return nil
}

// report calls done with err, or else with null and the result.
func (b binding) report(done goja.Value, err error, result func() goja.Value) {
	switch {
	case b.RT.Closed() || b.RT.RootScope().Context().Err() != nil || !b.RT.ReportUncaught(nil):
	case err == nil:
		b.Call(done, goja.Null(), result())
	default: // To make an error runs JavaScript, which may throw.
		b.Call(done, b.Call(b.VM.ToValue(func(goja.FunctionCall) goja.Value { return b.ErrorValue(err) })))
	}
}
