// Package url is the Go half of the module url.
package url

import (
	"strings"
	"sync"

	"github.com/dop251/goja"
	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/idna"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// The standard has added "^" to the characters that a path escapes.
var parser = sync.OnceValue(func() whatwg.Parser {
	return whatwg.NewParser(whatwg.WithPathPercentEncodeSet(whatwg.PathPercentEncodeSet.Set('^')))
})

// legacyHosts maps names as the standard does. It is for url.parse, to which a host that looks like a number is a name.
var legacyHosts = sync.OnceValue(func() *idna.Profile {
	return idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
})

var setters = map[string]func(*whatwg.Url, string){
	"protocol": (*whatwg.Url).SetProtocol,
	"username": (*whatwg.Url).SetUsername,
	"password": (*whatwg.Url).SetPassword,
	"host":     (*whatwg.Url).SetHost,
	"hostname": (*whatwg.Url).SetHostname,
	"port":     (*whatwg.Url).SetPort,
	"pathname": (*whatwg.Url).SetPathname,
	"search":   (*whatwg.Url).SetSearch,
	"hash":     (*whatwg.Url).SetHash,
}

// Binding returns the functions that binding.d.ts describes.
func Binding(h *host.Host) host.Members {
	partsOf := func(u *whatwg.Url, err error) goja.Value {
		if err != nil {
			return nil
		}
		return h.Strings([]string{u.Href(false), u.Protocol(), u.Username(), u.Password(), u.Hostname(), u.Port(), u.Pathname(), u.Search(), u.Hash()})
	}
	return host.Members{
		"parse": func(a host.Args) goja.Value {
			if !a.Has(1) {
				return partsOf(parser().Parse(a.String(0)))
			}
			base, err := parser().Parse(a.String(1))
			if err != nil {
				return nil
			}
			return partsOf(base.Parse(a.String(0)))
		},
		"change": func(a host.Args) goja.Value {
			u, err := parser().Parse(a.String(0))
			if set, ok := setters[a.String(1)]; ok && err == nil {
				set(u, a.String(2))
			}
			return partsOf(u, err)
		},
		"legacyHostToASCII": func(a host.Args) goja.Value {
			name, err := legacyHosts().ToASCII(a.String(0))
			if err != nil {
				name = ""
			}
			return h.VM.ToValue(name)
		},
		"hostToUnicode": func(a host.Args) goja.Value {
			labels := strings.Split(a.String(0), ".")
			for i, label := range labels {
				if decoded, err := idna.Punycode.ToUnicode(label); err == nil {
					labels[i] = decoded
				}
			}
			return h.VM.ToValue(strings.Join(labels, "."))
		},
		"parseForm":  func(a host.Args) goja.Value { return h.Strings(parseForm(a.String(0))) },
		"escapeForm": func(a host.Args) goja.Value { return h.VM.ToValue(escapeForm(a.String(0))) },
		"unescape":   func(a host.Args) goja.Value { return h.ArrayBuffer(unescape(a.String(0))) },
	}
}
