// Package url is the Go half of the module url.
package url

import (
	"github.com/dop251/goja"
	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

var setters = map[string]func(*whatwg.Url, string){
	"protocol": (*whatwg.Url).SetProtocol,
	"username": (*whatwg.Url).SetUsername,
	"password": (*whatwg.Url).SetPassword,
	"host":     (*whatwg.Url).SetHost,
	"hostname": (*whatwg.Url).SetHostname,
	"port":     (*whatwg.Url).SetPort,
	"pathname": setPathname,
	"search":   (*whatwg.Url).SetSearch,
	"hash":     (*whatwg.Url).SetHash,
}

// Binding returns the functions that binding.d.ts describes.
func Binding(h *host.Host) host.Members {
	partsOf := func(u *whatwg.Url) goja.Value {
		if u == nil {
			return nil
		}
		return h.Strings([]string{u.Href(false), u.Protocol(), u.Username(), u.Password(), u.Hostname(), u.Port(), u.Pathname(), u.Search(), u.Hash()})
	}
	onText := func(f func(string) string) host.Func {
		return func(a host.Args) goja.Value { return h.VM.ToValue(f(a.String(0))) }
	}
	return host.Members{
		"parse": func(a host.Args) goja.Value {
			var base *whatwg.Url
			if a.Has(1) {
				if base = parse(a.String(1), nil); base == nil {
					return nil
				}
			}
			return partsOf(parse(a.String(0), base))
		},
		"change": func(a host.Args) goja.Value {
			u := parse(a.String(0), nil)
			if set, ok := setters[a.String(1)]; ok && u != nil {
				set(u, a.String(2))
			}
			return partsOf(u)
		},
		"nameToASCII":   onText(nameToASCII),
		"nameToUnicode": onText(nameToUnicode),
		"parseForm":     func(a host.Args) goja.Value { return h.Strings(parseForm(a.String(0))) },
		"escapeForm":    onText(escapeForm),
		"unescape":      func(a host.Args) goja.Value { return h.ArrayBuffer(unescape(a.String(0))) },
	}
}
