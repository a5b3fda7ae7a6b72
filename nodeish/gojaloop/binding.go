package gojaloop

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// newBinding returns what lib may ask of Go. Scripts never see it, so its
// functions trust their arguments.
func (l *Loop) newBinding(config Config) *goja.Object {
	rt, started := l.rt, l.rt.Now()
	stdout, stderr := cmp.Or[io.Writer](config.Stdout, os.Stdout), cmp.Or[io.Writer](config.Stderr, os.Stderr)
	binding := l.vm.NewObject()
	for name, member := range map[string]any{
		"nextTick": func(call goja.FunctionCall) goja.Value {
			rt.NextTick(l.callback(call.Argument(0)))
			return nil
		},
		"runMicrotask": l.runMicrotask,

		"setTimer":       l.setTimer,
		"clearTimer":     method((*nodeish.Timer).Clear),
		"refreshTimer":   method(func(t *nodeish.Timer) { t.Refresh() }),
		"refTimer":       method(func(t *nodeish.Timer) { t.Ref() }),
		"unrefTimer":     method(func(t *nodeish.Timer) { t.Unref() }),
		"setImmediate":   l.setImmediate,
		"clearImmediate": method(nodeish.Immediate.Clear),
		"refImmediate":   method(func(im nodeish.Immediate) { im.Ref() }),
		"unrefImmediate": method(func(im nodeish.Immediate) { im.Unref() }),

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

		"readFile":    l.readFile,
		"writeFile":   l.writeFile,
		"stat":        l.stat,
		"hasEncoding": hasEncoding,
		"indexOf":     bytes.Index,

		"findModule":    l.findModule,
		"compileModule": l.compileModule,
		"callerFile":    l.callerFile,
		"readText":      readText,

		"cleanPath":    filepath.Clean,
		"absolutePath": filepath.Abs,
		"relativePath": filepath.Rel,
		"volumeName":   filepath.VolumeName,

		"className":    (*goja.Object).ClassName,
		"promiseState": l.promiseState,
		"proxyTarget":  proxyTarget,
		"sourceColumn": l.sourceColumn,
	} {
		must(binding.Set(name, member))
	}
	return binding
}

func (l *Loop) callback(function goja.Value) func() {
	return func() { l.Call(function) }
}

// method binds f without the cost of a call by reflection.
func method[Handle any](f func(Handle)) func(goja.FunctionCall) goja.Value {
	return func(call goja.FunctionCall) goja.Value {
		f(call.Argument(0).Export().(Handle))
		return nil
	}
}

// setTimer takes a function, a delay in milliseconds and whether to repeat.
func (l *Loop) setTimer(call goja.FunctionCall) goja.Value {
	set := l.rt.SetTimeout
	if call.Argument(2).ToBoolean() {
		set = l.rt.SetInterval
	}
	return l.vm.ToValue(set(time.Duration(call.Argument(1).ToInteger())*time.Millisecond, l.callback(call.Argument(0))))
}

func (l *Loop) setImmediate(call goja.FunctionCall) goja.Value {
	return l.vm.ToValue(l.rt.SetImmediate(l.callback(call.Argument(0))))
}
