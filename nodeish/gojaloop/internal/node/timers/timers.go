// Package timers binds the runtime's timers and immediates.
package timers

import (
	"math"
	"time"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	callback := func(function goja.Value, args ...goja.Value) func() { return func() { h.Call(function, args...) } }
	return host.Members{
		"setTimer": func(a host.Args) goja.Value {
			set := h.RT.SetTimeout
			if a.Bool(2) {
				set = h.RT.SetInterval
			}
			return host.Wrap(h, set(time.Duration(a.Int(1, 0, math.MaxInt32))*time.Millisecond, callback(a.Function(0), a.From(3)...)))
		},
		"clearTimer":   method((*nodeish.Timer).Clear),
		"refreshTimer": method(func(t *nodeish.Timer) { t.Refresh() }),
		"refTimer":     method(func(t *nodeish.Timer) { t.Ref() }),
		"unrefTimer":   method(func(t *nodeish.Timer) { t.Unref() }),

		"setImmediate":   func(a host.Args) goja.Value { return host.Wrap(h, h.RT.SetImmediate(callback(a.Function(0)))) },
		"clearImmediate": method(nodeish.Immediate.Clear),
		"refImmediate":   method(func(im nodeish.Immediate) { im.Ref() }),
		"unrefImmediate": method(func(im nodeish.Immediate) { im.Unref() }),

		"runMicrotask": func(a host.Args) goja.Value {
			h.CallInJob(a.Function(0))
			return nil
		},
	}
}

func method[Handle any](f func(Handle)) host.Func {
	return func(a host.Args) goja.Value {
		f(host.Unwrap[Handle](a, 0))
		return nil
	}
}
