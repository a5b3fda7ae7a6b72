// Package process binds what a script sees as its process. All that a script can change
// of it belongs to its runtime.
package process

import (
	"maps"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	members := host.Members{
		"nextTick": func(a host.Args) goja.Value {
			callback, args := a.Function(0), a.From(1)
			h.RT.NextTick(func() { h.Call(callback, args...) })
			return nil
		},
		"exit": func(a host.Args) goja.Value {
			h.Exit(int32At(a, 0))
			return nil
		},
		"setExitCode": func(a host.Args) goja.Value {
			h.RT.SetExitCode(int32At(a, 0))
			return nil
		},
		"nanoseconds": func(host.Args) goja.Value { return h.VM.ToValue(int64(h.RT.Now().Sub(h.Started))) },

		"cwd": func(host.Args) goja.Value {
			dir, err := h.Files.Getwd()
			h.Throw(err)
			return h.VM.ToValue(dir)
		},
		"chdir": func(a host.Args) goja.Value { return h.ErrorValue(h.Files.Chdir(a.String(0))) },
		"umask": func(host.Args) goja.Value { return h.VM.ToValue(h.Files.Umask()) },
		"setUmask": func(a host.Args) goja.Value {
			h.Files.SetUmask(int(a.Int(0, 0, 0o777)))
			return nil
		},
	}
	for _, part := range []host.Binding{facts, usage, signals, streams} {
		maps.Copy(members, part(h))
	}
	return members
}

func facts(h *host.Host) host.Members {
	return host.Members{
		"args":        func(host.Args) goja.Value { return h.Strings(h.Args) },
		"environment": func(host.Args) goja.Value { return h.Strings(h.Env) },
		"isForked": func(host.Args) goja.Value {
			namesChannel := func(entry string) bool { return strings.HasPrefix(entry, "NODE_CHANNEL_FD=") }
			return h.VM.ToValue(h.Grants.ChildProcesses && slices.ContainsFunc(h.Env, namesChannel))
		},
		"identity": func(host.Args) goja.Value {
			return h.VM.NewArray(nodeName(runtime.GOOS), nodeName(runtime.GOARCH), os.Getpid())
		},
		"ppid":     func(host.Args) goja.Value { return h.VM.ToValue(os.Getppid()) },
		"execPath": func(host.Args) goja.Value { return h.VM.ToValue(execPath(h)) },
		"versions": func(host.Args) goja.Value { return h.VM.NewArray(uv.Version(), runtime.Version()) },
		"accountIds": func(host.Args) goja.Value {
			return h.VM.NewArray(os.Getuid(), os.Geteuid(), os.Getgid(), os.Getegid())
		},
		"groups": func(host.Args) goja.Value {
			groups, err := os.Getgroups()
			h.Throw(err)
			items := make([]any, len(groups))
			for i, group := range groups {
				items[i] = group
			}
			return h.VM.NewArray(items...)
		},
	}
}

func execPath(h *host.Host) string {
	if path, err := os.Executable(); err == nil && h.Grants.Environment {
		return path
	}
	if len(h.Args) > 0 {
		return h.Args[0]
	}
	return ""
}

// nodeName returns Node's name for a system or a kind of processor.
func nodeName(goName string) string {
	switch goName {
	case "windows":
		return "win32"
	case "solaris", "illumos":
		return "sunos"
	case "amd64":
		return "x64"
	case "386":
		return "ia32"
	case "ppc64le":
		return "ppc64"
	case "mipsle":
		return "mipsel"
	}
	return goName
}

func int32At(a host.Args, i int) int { return int(a.Int(i, math.MinInt32, math.MaxInt32)) }
