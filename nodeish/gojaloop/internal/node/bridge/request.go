// Package bridge lets a script use the host's streams, sockets and HTTP requests.
package bridge

import (
	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/http"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

// Describe returns the members of Exchange in handler.js.
func Describe(h *host.Host, req *nodehttp.Request) host.Members {
	return host.Members{
		"head": func(host.Args) goja.Value {
			minor := 1
			if req.Proto == "HTTP/1.0" {
				minor = 0
			}
			return h.VM.ToValue(map[string]any{
				"method": req.Method, "url": http.Latin1(h.VM, req.Target), "versionMinor": minor,
				"rawHeaders": listOf(h.VM, req.Header()), "upgrade": false,
			})
		},
		"trailers":    func(host.Args) goja.Value { return listOf(h.VM, req.Trailer()) },
		"isEncrypted": func(host.Args) goja.Value { return h.VM.ToValue(req.Socket().TLS() != nil) },
		"address": func(a host.Args) goja.Value {
			address := req.Socket().LocalAddr()
			if a.Bool(0) {
				address = req.Socket().RemoteAddr()
			}
			if !address.IsValid() {
				return nil
			}
			family := "IPv6"
			if address.Addr().Is4() {
				family = "IPv4"
			}
			return h.VM.NewArray(address.Addr().String(), family, address.Port())
		},
	}
}

func listOf(vm *goja.Runtime, header nodehttp.Header) goja.Value {
	items := make([]any, 0, 2*len(header))
	for _, field := range header {
		items = append(items, field.Name, http.Latin1(vm, field.Value))
	}
	return vm.NewArray(items...)
}
