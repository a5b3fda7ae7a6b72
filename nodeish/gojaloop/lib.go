package gojaloop

import (
	"embed"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/buffer"
)

// lib is the part of Node's API that is about JavaScript values: checking
// arguments, handle objects, events and formatting. It schedules nothing itself.
//
//go:embed lib/*.js
var lib embed.FS

// libPrefix starts the names of lib's files in stack traces.
const libPrefix = "node:internal/"

// libPrograms are shared by all runtimes. Each evaluates to a function that takes
// the binding and a way to load the others, and returns its exports.
var libPrograms = sync.OnceValue(func() map[string]*goja.Program {
	entries, err := lib.ReadDir("lib")
	must(err)
	programs := map[string]*goja.Program{}
	for _, entry := range entries {
		source, err := lib.ReadFile("lib/" + entry.Name())
		must(err)
		name := strings.TrimSuffix(entry.Name(), ".js")
		programs[name] = goja.MustCompile(libPrefix+name, "(function(binding,load){"+string(source)+"\n})", true)
	}
	return programs
})

func (l *Loop) bootstrap(config Config) {
	buffer.Enable(l.vm)
	binding := l.newBinding(config)
	loaded := map[string]goja.Value{}
	var load func(name string) goja.Value
	load = func(name string) goja.Value {
		if loaded[name] == nil {
			value, err := l.vm.RunProgram(libPrograms()[name])
			must(err)
			body, _ := goja.AssertFunction(value)
			loaded[name], err = body(nil, binding, l.vm.ToValue(load))
			must(err)
		}
		return loaded[name]
	}
	l.hooks = load("bootstrap").ToObject(l.vm)

	builtins := l.hooks.Get("builtins").ToObject(l.vm)
	for _, name := range builtins.Keys() {
		l.Register(name, func(_ *goja.Runtime, module *goja.Object) { must(module.Set("exports", builtins.Get(name))) })
	}
}
