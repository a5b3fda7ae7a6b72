package process

import (
	"runtime/metrics"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

func usage(h *host.Host) host.Members {
	return host.Members{
		"usage": func(host.Args) goja.Value {
			u, err := uv.ResourceUsage()
			h.Throw(err)
			const unkept = 0 // by every current system
			return h.VM.NewArray(u.UserTime.Microseconds(), u.SystemTime.Microseconds(), u.MaxResident>>10, unkept, unkept, unkept,
				u.MinorFaults, u.MajorFaults, u.Swaps, u.BlockReads, u.BlockWrites, u.MessagesSent, u.MessagesReceived,
				u.Signals, u.VoluntarySwitches, u.InvoluntarySwitches)
		},
		"threadTimes": func(host.Args) goja.Value {
			user, system, err := threadTimes(h.RT.Loop())
			h.Throw(err)
			return h.VM.NewArray(user.Microseconds(), system.Microseconds())
		},
		"heap": func(host.Args) goja.Value {
			// Unlike runtime.ReadMemStats, this does not stop the host's goroutines.
			samples := []metrics.Sample{
				{Name: "/memory/classes/heap/objects:bytes"},
				{Name: "/memory/classes/heap/unused:bytes"},
				{Name: "/memory/classes/heap/free:bytes"},
			}
			metrics.Read(samples)
			used := samples[0].Value.Uint64()
			return h.VM.NewArray(used+samples[1].Value.Uint64()+samples[2].Value.Uint64(), used)
		},
		"residentMemory": func(host.Args) goja.Value {
			size, err := uv.ResidentMemory()
			h.Throw(err)
			return h.VM.ToValue(size)
		},
		"availableMemory": func(host.Args) goja.Value {
			h.Require(h.Grants.Environment, "Environment", "process.availableMemory")
			size, err := uv.AvailableMemory()
			if err != nil { // an older libuv knows only of the whole machine
				size = uv.FreeMemory()
			}
			return h.VM.ToValue(size)
		},
		"constrainedMemory": func(host.Args) goja.Value {
			h.Require(h.Grants.Environment, "Environment", "process.constrainedMemory")
			return h.VM.ToValue(uv.ConstrainedMemory())
		},
		"activeResources": func(host.Args) goja.Value {
			var kinds []string
			for _, r := range h.RT.Loop().ActiveResources() {
				kinds = append(kinds, r.Kind)
			}
			return h.Strings(kinds)
		},
	}
}
