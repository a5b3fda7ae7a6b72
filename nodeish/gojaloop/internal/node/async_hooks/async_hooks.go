// Package asynchooks lets AsyncLocalStorage ride on the runtime's scope, so that Go and
// JavaScript share one context.
package asynchooks

import (
	"context"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// A storesContext carries what the JavaScript half keeps for a scope.
type storesContext struct {
	context.Context
	owner  *host.Host // a context may travel to another runtime
	stores goja.Value
}

func (c *storesContext) Value(key any) any {
	if key == c.owner {
		return c.stores
	}
	return c.Context.Value(key)
}

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	return host.Members{
		"stores": func(host.Args) goja.Value {
			stores, _ := h.RT.Context().Value(h).(goja.Value)
			return stores
		},
		"setStores": func(a host.Args) goja.Value {
			ctx := h.RT.Context()
			if earlier, ok := ctx.(*storesContext); ok && earlier.owner == h {
				ctx = earlier.Context // or a job that restarts itself would grow a chain
			}
			var scope nodeish.Scope
			h.RT.RunWith(&storesContext{ctx, h, a.Value(0)}, func() { scope = h.RT.Scope() })
			scope.Restore()
			return nil
		},
		"scope": func(host.Args) goja.Value { return host.Wrap(h, h.RT.Scope()) },
		"restore": func(a host.Args) goja.Value {
			host.Unwrap[nodeish.Scope](a, 0).Restore()
			return nil
		},
	}
}
