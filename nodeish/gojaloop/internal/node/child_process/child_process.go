// Package childprocess binds Node's child_process to [uv.Spawn].
package childprocess

import (
	"errors"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

type binding struct {
	*host.Host
	running map[*child]struct{} // those that must not outlive the runtime
}

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	b := &binding{h, map[*child]struct{}{}}
	h.OnClose(b.endChildren)
	return host.Members{
		"isGranted": func(host.Args) goja.Value { return h.VM.ToValue(h.Grants.ChildProcesses) },
		"describe":  b.describe,
		"spawn":     b.spawn,
		"run":       b.run,
		"kill":      b.kill,
		"refChild":  refChild,

		"openParentChannel": b.openParentChannel,
		"listen":            listen,
		"send":              send,
		"takeHandle":        takeHandle,
		"refChannel":        refChannel,
		"closeChannel":      closeChannel,
	}
}

// call calls function, unless the runtime has ended.
func (b *binding) call(function goja.Value, args ...any) {
	if b.RT.Closed() {
		return
	}
	values := make([]goja.Value, len(args))
	for i, arg := range args {
		values[i] = b.VM.ToValue(arg)
	}
	b.Call(function, values...)
}

// errnoOf returns libuv's number for err, or 0 for nil.
func errnoOf(err error) int {
	if err == nil {
		return 0
	}
	if errno, ok := errors.AsType[uv.Errno](err); ok {
		return int(errno)
	}
	return int(uv.EINVAL)
}

func setRef(handle uv.Handle, referenced bool) {
	if referenced {
		handle.Ref()
	} else {
		handle.Unref()
	}
}
