package process

import (
	"os"
	"strconv"
	"syscall"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

func signals(h *host.Host) host.Members {
	watchers := map[string]*uv.Signal{} // by name, since a signal may have two
	watch := func(name string, signal syscall.Signal, arrived goja.Value) error {
		if !h.Grants.Signals {
			return &host.Denial{Permission: "Signals", Resource: name}
		}
		if watchers[name] != nil {
			return nil
		}
		watcher, err := uv.NewSignal(h.RT.Loop())
		if err != nil {
			return err
		}
		if err := watcher.Start(signal, func(os.Signal) { h.Call(arrived) }); err != nil {
			watcher.Close(nil)
			return err
		}
		watcher.Unref()
		watchers[name] = watcher
		return nil
	}
	return host.Members{
		"watchSignal": func(a host.Args) goja.Value {
			return h.ErrorValue(watch(a.String(0), syscall.Signal(int32At(a, 1)), a.Function(2)))
		},
		"unwatchSignal": func(a host.Args) goja.Value {
			if watcher := watchers[a.String(0)]; watcher != nil {
				watcher.Close(nil)
				delete(watchers, a.String(0))
			}
			return nil
		},
		"kill": func(a host.Args) goja.Value {
			pid := int32At(a, 0)
			h.Require(h.Grants.Signals, "Signals", strconv.Itoa(pid))
			return h.VM.ToValue(int(kill(pid, syscall.Signal(int32At(a, 1)))))
		},
		"systemError":      func(a host.Args) goja.Value { return h.ErrorValue(uv.Errno(int32At(a, 0))) },
		"maySignal":        func(host.Args) goja.Value { return h.VM.ToValue(h.Grants.Signals) },
		"hasDefaultGrants": func(host.Args) goja.Value { return h.VM.ToValue(h.Grants.Default) },
	}
}
