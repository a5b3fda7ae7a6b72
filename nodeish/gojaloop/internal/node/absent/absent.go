// Package absent serves the modules that load, because packages require them as they load,
// but whose work gojaloop cannot do.
package absent

import (
	"net/netip"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	return host.Members{
		"requireNetwork": func(host.Args) goja.Value {
			h.Require(len(h.Grants.Network) > 0, "Net", "")
			return nil
		},
		"ipVersion": func(a host.Args) goja.Value {
			switch addr, err := netip.ParseAddr(a.String(0)); {
			case err != nil:
				return h.VM.ToValue(0)
			case addr.Is4():
				return h.VM.ToValue(4)
			}
			return h.VM.ToValue(6)
		},
	}
}
