package gojaloop

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/buffer"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

func (l *Loop) oldBinding(h *host.Host) host.Members {
	all := l.newBinding(h.Config)
	return host.Members{"all": func(host.Args) goja.Value { return all }}
}

func (l *Loop) newBinding(config host.Config) *goja.Object {
	rt, started := l.rt, l.rt.Now()
	stdout, stderr := config.Stdout, config.Stderr
	binding := l.vm.NewObject()
	for name, member := range map[string]any{
		"nextTick": func(call goja.FunctionCall) goja.Value {
			rt.NextTick(l.callback(call.Argument(0)))
			return nil
		},
		"exit":        l.exit,
		"setExitCode": rt.SetExitCode,
		"args":        config.Args,
		"env":         config.Env,
		"pid":         os.Getpid(),
		"os":          runtime.GOOS,
		"cwd":         os.Getwd,
		"nanoseconds": func() int64 { return int64(rt.Now().Sub(started)) },
		// Node's console ignores a failed write too.
		"writeStdout": func(data goja.Value) { _, _ = stdout.Write(l.bytesOf(data)) },
		"writeStderr": func(data goja.Value) { _, _ = stderr.Write(l.bytesOf(data)) },

		"hasEncoding": hasEncoding,
		"oldBuffer": func() goja.Value {
			module, exports := l.vm.NewObject(), l.vm.NewObject()
			must(module.Set("exports", exports))
			buffer.Require(l.vm, module)
			return exports.Get("Buffer")
		},
		"indexOf": bytes.Index,

		"cleanPath":    filepath.Clean,
		"absolutePath": filepath.Abs,
		"relativePath": filepath.Rel,
		"volumeName":   filepath.VolumeName,

		"className":    (*goja.Object).ClassName,
		"promiseState": l.promiseState,
		"proxyTarget":  proxyTarget,
	} {
		must(binding.Set(name, member))
	}
	return binding
}

func (l *Loop) callback(function goja.Value) func() {
	return func() { l.Call(function) }
}

// bytesOf returns the bytes of a string or a Uint8Array.
func (l *Loop) bytesOf(data goja.Value) []byte {
	return buffer.DecodeBytes(l.vm, data, goja.Undefined())
}

func hasEncoding(name string) bool { return buffer.StringCodecByName(name) != nil }
