// Package gojaloop runs the goja JavaScript engine on a [nodeish.Runtime], so that
// timers, immediates, ticks, promise jobs, uncaught errors and exit events come in
// Node's order.
//
// Scripts get Node's module loader, globals and modules. [Permissions] say what they
// may touch: by default every file that the process can, and nothing else. There is no
// bound on their memory.
package gojaloop

import (
	"errors"
	"fmt"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/files"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/loader"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node"
)

// maxCallDepth is about where Node's stack ends. goja's own default lets a
// runaway recursion take all memory.
const maxCallDepth = 12_000

// A Loop is a goja runtime that is joined to a [nodeish.Runtime]. Use it on that
// runtime's loop only; other goroutines reach it through [nodeish.Call] or
// [nodeish.Runtime.Post].
type Loop struct {
	rt       *nodeish.Runtime
	vm       *goja.Runtime
	host     *host.Host
	builtins *node.Builtins
	// hooks are the functions through which Go calls the built-in JavaScript.
	hooks      *goja.Object
	jobs       jobs
	rejections rejections
	modules    modules
	sources    loader.Sources
	ending     ending
	hasFS      bool
}

// New makes a goja runtime with Node's globals, and joins it to rt until rt ends.
// It panics if rt already has an engine, or if an entry of [Permissions.Network] is malformed.
func New(rt *nodeish.Runtime, config Config) *Loop {
	network, err := host.ParseNetwork(config.permissions().Network)
	if err != nil {
		panic(fmt.Errorf("gojaloop: New: %w", err))
	}
	l := &Loop{rt: rt, vm: goja.New(), hasFS: config.FS != nil}
	rt.SetEngine((*engine)(l))
	l.vm.SetMaxCallStackSize(maxCallDepth)
	l.vm.SetPromiseRejectionTracker(l.trackRejection)
	l.vm.SetAsyncContextTracker((*contextTracker)(l))
	l.host = &host.Host{Config: config.forBindings(), RT: rt, VM: l.vm, Files: files.New(rt.RootScope().Context(), config.forFiles()), Network: network, Started: rt.Now()}
	l.builtins = node.New(l.host, map[string]host.Binding{"module": l.moduleBinding})
	l.host.Engine = host.Engine{Call: l.Call, CallInJob: l.callInJob, Exit: l.exit, Load: l.builtins.Load}
	l.host.Position, l.host.SourceLine = l.sources.Position, l.sources.Line
	l.enableModules()
	l.builtins.InstallGlobals()
	l.hooks = l.builtins.Load("bootstrap/index.js").ToObject(l.vm)
	l.holdJobs()
	l.followRuntime()
	return l
}

// VM returns the goja runtime, on which a host sets its own globals. The promise jobs that a
// call on it queues do not run until the next checkpoint. Do not replace its rejection
// tracker or its async context tracker, and do not Await in a Go function that JavaScript
// has called.
func (l *Loop) VM() *goja.Runtime {
	l.rt.Closed() // panics on another goroutine
	return l.vm
}

// RunFile runs a module in JavaScript or TypeScript. The first one that it runs is the main
// module. A CommonJS module runs at once. An ES module is linked at once and runs, as in
// Node, among the promise jobs that follow the current callback; if its top-level await
// never ends, the exit code is 13. RunFile throws as [Loop.Call] does, also if a file is
// missing or malformed.
func (l *Loop) RunFile(path string) {
	if l.rt.Closed() {
		return
	}
	l.callHook("runMain", l.vm.ToValue(l.entryPath(path)))
}

// RunScript runs source in the global scope and returns the value of its last
// statement. name appears in stack traces, and require starts from its folder. It
// throws as [Loop.Call] does.
func (l *Loop) RunScript(name, source string) goja.Value {
	if l.rt.Closed() {
		return goja.Undefined()
	}
	value, _, err := l.evaluate(name, source, loader.Script)
	return l.result(value, err)
}

// Call calls a JavaScript function from a callback of the runtime, and returns its
// result. If the function throws, Call panics with an [*Error], which the runtime
// treats as Node treats a throw from that callback. If the function ends the
// runtime, or the runtime has ended, Call returns undefined.
func (l *Loop) Call(function goja.Value, args ...goja.Value) goja.Value {
	if l.rt.Closed() {
		return goja.Undefined()
	}
	f, ok := goja.AssertFunction(function)
	if !ok {
		panic(errors.New("gojaloop: Call: the value is not a function"))
	}
	return l.result(f(goja.Undefined(), args...))
}

// result turns the failure of a call into the runtime's throw.
func (l *Loop) result(value goja.Value, err error) goja.Value {
	if err == nil {
		return value
	}
	if err = l.translate(err); err != nil {
		panic(err)
	}
	return goja.Undefined()
}

func (l *Loop) callHook(name string, args ...goja.Value) goja.Value {
	return l.Call(l.hooks.Get(name), args...)
}

// guarded returns the result of f, which may run JavaScript. It handles a throw as
// [Loop.Call] does.
func (l *Loop) guarded(f func() goja.Value) goja.Value {
	return l.Call(l.vm.ToValue(func(goja.FunctionCall) goja.Value { return f() }))
}

// callBuiltin calls a function that a built-in file exports.
func (l *Loop) callBuiltin(file, name string, args ...goja.Value) goja.Value {
	return l.Call(l.guarded(func() goja.Value { return l.builtins.Load(file).ToObject(l.vm).Get(name) }), args...)
}

// must is for steps that only a bug in this package can fail.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
