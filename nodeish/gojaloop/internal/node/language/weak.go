package language

import (
	"runtime"
	"time"
	"weak"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// A reference returns its target, or nil once that has been collected.
type reference func() goja.Value

func referenceTo[T any, P interface {
	*T
	goja.Value
}](target P) reference {
	pointer := weak.Make((*T)(target))
	return func() goja.Value {
		if alive := pointer.Value(); alive != nil {
			return P(alive)
		}
		return nil
	}
}

// weaks keeps what the language forbids to collect: a target that a script has just
// seen stays until the callback that runs has ended.
type weaks struct {
	*host.Host
	kept map[goja.Value]struct{}
}

func (w *weaks) keep(target goja.Value) goja.Value {
	if target == nil || w.RT.Closed() {
		return target
	}
	if w.kept == nil {
		w.kept = map[goja.Value]struct{}{}
		w.RT.SetImmediate(func() { w.kept = nil }).Unref()
	}
	w.kept[target] = struct{}{}
	return target
}

func weakMembers(h *host.Host) host.Members {
	w := &weaks{Host: h}
	// The collector holds what a cleanup refers to, and a runtime refers to its objects. So a
	// cleanup knows its callback only by number, and the runtime only weakly.
	type waiting struct {
		host      *host.Host
		callbacks map[int64]goja.Value
	}
	all := &waiting{h, map[int64]goja.Value{}}
	var count int64
	report := func(owner weak.Pointer[waiting]) func(int64) {
		return func(id int64) {
			if all := owner.Value(); all != nil {
				_ = all.host.RT.Post(func() { // a runtime that has ended owes no callback
					if callback, ok := all.callbacks[id]; ok {
						delete(all.callbacks, id)
						all.host.Call(callback)
					}
				})
			}
		}
	}
	return host.Members{
		"refer": func(a host.Args) goja.Value {
			if symbol, ok := w.keep(a.Value(0)).(*goja.Symbol); ok {
				return host.Wrap(h, referenceTo(symbol))
			}
			return host.Wrap(h, referenceTo(a.Object(0)))
		},
		"dereference": func(a host.Args) goja.Value { return w.keep(host.Unwrap[reference](a, 0)()) },
		"watch": func(a host.Args) goja.Value {
			callback := a.Function(1)
			count++
			if symbol, ok := a.Value(0).(*goja.Symbol); ok {
				runtime.AddCleanup(symbol, report(weak.Make(all)), count)
			} else {
				runtime.AddCleanup(a.Object(0), report(weak.Make(all)), count)
			}
			all.callbacks[count] = callback
			return h.VM.ToValue(count)
		},
		"unwatch": func(a host.Args) goja.Value {
			delete(all.callbacks, a.Int(0, 0, count))
			return nil
		},
		"sleep": func(a host.Args) goja.Value {
			const longest = 100 * 365 * 24 * time.Hour
			select {
			case <-time.After(time.Duration(min(a.Float(0)*float64(time.Millisecond), float64(longest)))):
			case <-h.RT.RootScope().Context().Done():
			}
			return nil
		},
	}
}
