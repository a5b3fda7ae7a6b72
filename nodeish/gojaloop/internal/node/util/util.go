// Package util is the Go half of the modules util and assert.
package util

import (
	"bytes"
	"strings"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/hidden"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

// Binding has the members that binding.d.ts describes.
func Binding(h *host.Host) host.Members {
	vm := h.VM
	return host.Members{
		"kindOf": func(a host.Args) goja.Value {
			if object, ok := a.Value(0).(*goja.Object); ok {
				return vm.ToValue(hidden.Kind(object))
			}
			return nil
		},
		"namedKeys": func(a host.Args) goja.Value { return h.Strings(hidden.NamedKeys(a.Object(0))) },
		"promiseState": func(a host.Args) goja.Value {
			if hidden.Kind(a.Object(0)) != "Promise" {
				return nil
			}
			promise := a.Object(0).Export().(*goja.Promise)
			if promise.State() == goja.PromiseStatePending {
				return vm.NewArray("pending")
			}
			if promise.State() == goja.PromiseStateRejected {
				return vm.NewArray("rejected", promise.Result())
			}
			return vm.NewArray("fulfilled", promise.Result())
		},
		"proxyParts": func(a host.Args) goja.Value {
			if hidden.Kind(a.Object(0)) != "Proxy" {
				return nil
			}
			proxy := a.Object(0).Export().(goja.Proxy)
			if proxy.Target() == nil {
				return nil
			}
			return vm.NewArray(proxy.Target(), proxy.Handler())
		},
		"remaining": func(a host.Args) goja.Value {
			entries, yields := hidden.Remaining(a.Object(0))
			isSet := hidden.Kind(a.Object(0)) == "SetIterator"
			items := make([]any, len(entries))
			for i, entry := range entries {
				if isSet {
					entry[1] = entry[0]
				}
				switch yields {
				case "keys":
					items[i] = entry[0]
				case "entries":
					items[i] = vm.NewArray(entry[0], entry[1])
				default:
					items[i] = entry[1]
				}
			}
			return vm.NewArray(vm.NewArray(items...), yields == "entries")
		},
		"sameBytes": func(a host.Args) goja.Value { return vm.ToValue(bytes.Equal(a.Bytes(0), a.Bytes(1))) },
		"width":     func(a host.Args) goja.Value { return vm.ToValue(columns(a.String(0))) },
		"escape": func(a host.Args) goja.Value {
			text, ok := a.Value(0).(goja.String)
			if !ok {
				return nil
			}
			return escape(text, a.Bool(1))
		},
		"systemErrors": func(host.Args) goja.Value {
			const lowest = -4095
			var all []any
			for errno := uv.Errno(-1); errno >= lowest; errno-- {
				if name := errno.Name(); !strings.HasPrefix(name, "Unknown") {
					all = append(all, vm.NewArray(int(errno), vm.NewArray(name, strings.TrimSuffix(errno.Error(), " ("+name+")"))))
				}
			}
			return vm.NewArray(all...)
		},
		"editScript": func(a host.Args) goja.Value {
			return vm.ToValue(editScript(h.RT.RootScope().Context(), a.Bytes(0), a.Bytes(1)))
		},
	}
}
