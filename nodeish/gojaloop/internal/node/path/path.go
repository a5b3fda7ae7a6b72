// Package path tells the module path which system it runs on, so that it can load before process.
package path

import (
	"runtime"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// Binding returns the functions that binding.d.ts describes.
func Binding(h *host.Host) host.Members {
	return host.Members{"isWindows": func(host.Args) goja.Value { return h.VM.ToValue(runtime.GOOS == "windows") }}
}
