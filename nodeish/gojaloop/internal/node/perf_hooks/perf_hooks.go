// Package perfhooks binds the runtime's clock and its counters.
package perfhooks

import (
	"time"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	milliseconds := func(d time.Duration) goja.Value { return h.VM.ToValue(float64(d) / float64(time.Millisecond)) }
	return host.Members{
		"now":        func(host.Args) goja.Value { return milliseconds(h.RT.Now().Sub(h.Started)) },
		"timeOrigin": func(host.Args) goja.Value { return milliseconds(h.Started.Sub(time.Unix(0, 0))) },
		"loopTimes": func(host.Args) goja.Value {
			stats := h.RT.Stats()
			return h.VM.NewArray(milliseconds(stats.Idle), milliseconds(stats.Busy))
		},
	}
}
