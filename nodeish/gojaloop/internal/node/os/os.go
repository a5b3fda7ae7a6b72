// Package os binds what module os tells of the machine and its user.
package os

import (
	"iter"
	"math"
	"net"
	"net/netip"
	"os"
	"runtime"
	"strconv"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	members := host.Members{
		"errorNumbers":  func(host.Args) goja.Value { return table(h, errorNumbers) },
		"signalNumbers": func(host.Args) goja.Value { return table(h, signalNumbers) },
		"parallelism":   func(host.Args) goja.Value { return h.VM.ToValue(runtime.NumCPU()) },
		"type": func(host.Args) goja.Value {
			system, err := uv.Uname()
			h.Throw(err)
			return h.VM.ToValue(system.Name)
		},
		"setPriority": func(a host.Args) goja.Value {
			h.Require(h.Grants.Signals, "Signals", "os.setPriority")
			h.Throw(uv.SetPriority(pidOf(a), int(a.Int(1, uv.PriorityHighest, uv.PriorityLow))))
			return nil
		},
	}
	for name, member := range aboutMachine(h) {
		members[name] = func(a host.Args) goja.Value {
			h.Require(h.Grants.Environment, "Environment", name)
			return member(a)
		}
	}
	return members
}

func aboutMachine(h *host.Host) host.Members {
	return host.Members{
		"hostname": func(host.Args) goja.Value {
			name, err := os.Hostname()
			h.Throw(err)
			return h.VM.ToValue(name)
		},
		"uname": func(host.Args) goja.Value {
			system, err := uv.Uname()
			h.Throw(err)
			return h.VM.NewArray(system.Release, system.Version, system.Machine)
		},
		"uptime": func(host.Args) goja.Value {
			uptime, err := uv.Uptime()
			h.Throw(err)
			return h.VM.ToValue(uptime.Seconds())
		},
		"memory":      func(host.Args) goja.Value { return h.VM.NewArray(uv.FreeMemory(), uv.TotalMemory()) },
		"loadAverage": func(host.Args) goja.Value { return h.VM.NewArray(uv.LoadAverage()) },
		"cpus": func(host.Args) goja.Value {
			cpus, _ := uv.CPUs() // Node too gives an empty list where the system gives none
			var rows []any
			for _, c := range cpus {
				rows = append(rows, h.VM.NewArray(c.Model, c.MHz,
					c.User.Milliseconds(), c.Nice.Milliseconds(), c.System.Milliseconds(), c.Idle.Milliseconds(), c.IRQ.Milliseconds()))
			}
			return h.VM.NewArray(rows...)
		},
		"addresses": func(host.Args) goja.Value {
			addresses, err := uv.InterfaceAddresses()
			h.Throw(err)
			var rows []any
			for _, a := range addresses {
				mask, _ := netip.AddrFromSlice(net.CIDRMask(a.Prefix.Bits(), a.Addr.BitLen()))
				scope, _ := strconv.Atoi(a.Addr.Zone()) // 0 without a zone
				rows = append(rows, h.VM.NewArray(a.Name, a.Addr.WithZone("").String(), mask.String(), a.Prefix.Bits(),
					net.HardwareAddr(a.HardwareAddr[:]).String(), a.Internal, scope))
			}
			return h.VM.NewArray(rows...)
		},
		"user": func(host.Args) goja.Value {
			user, err := uv.CurrentUser()
			h.Throw(err)
			return h.VM.NewArray(user.UID, user.GID, user.Name, user.HomeDir, user.Shell)
		},
		"priority": func(a host.Args) goja.Value {
			priority, err := uv.Priority(pidOf(a))
			h.Throw(err)
			return h.VM.ToValue(priority)
		},
	}
}

func pidOf(a host.Args) int { return int(a.Int(0, math.MinInt32, math.MaxInt32)) }

func table(h *host.Host, numbers iter.Seq2[string, int]) goja.Value {
	object := h.VM.CreateObject(nil)
	for name, number := range numbers {
		h.Throw(object.Set(name, number))
	}
	return object
}
