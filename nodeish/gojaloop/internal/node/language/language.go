// Package language is the Go half of what goja lacks of the language.
package language

import (
	"errors"
	"maps"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/loader"
)

// Binding has the members that binding.d.ts describes. It installs the error
// constructors and the limits.
func Binding(h *host.Host) host.Members {
	s := &stacks{Host: h}
	s.install()
	installLimits(h.VM)
	members := host.Members{
		"adoptStack": func(a host.Args) goja.Value {
			s.adopt(a.Object(0))
			return nil
		},
		"placesAfter": func(a host.Args) goja.Value {
			frames, _ := after(s.callers(), a.Object(0))
			return s.places(frames[:min(int64(len(frames)), a.Int(1, 0, 1000))])
		},
		"callerLine": func(a host.Args) goja.Value {
			frames, _ := after(s.callers(), a.Object(0))
			if len(frames) == 0 {
				return nil
			}
			p := h.Position(frames[0])
			return h.VM.NewArray(h.SourceLine(p), p.Column)
		},
		"translateSets": func(a host.Args) goja.Value {
			return h.VM.NewArray(loader.TranslateSets(a.String(0), a.String(1)))
		},
		"callCatchingOverflow": func(a host.Args) goja.Value {
			f, _ := goja.AssertFunction(a.Function(0))
			_, err := f(goja.Undefined())
			if _, ok := errors.AsType[*goja.StackOverflowError](err); ok {
				return h.VM.ToValue(true)
			}
			must(err)
			return h.VM.ToValue(false)
		},
	}
	maps.Copy(members, weakMembers(h))
	return members
}
