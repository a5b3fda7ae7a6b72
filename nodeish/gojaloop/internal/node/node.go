// Package node holds Node's built-in modules, each in a folder with its JavaScript, its
// Go binding and its tests.
//
// The JavaScript files are CommonJS modules in strict mode. They require each other by
// relative paths, which tsc follows too, and their folder's Go half as "./binding", whose
// types are in binding.d.ts. A file is compiled once for the process, and runs in a
// runtime when that first needs it.
package node

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// Prefix starts the names of built-in files in stack traces.
const Prefix = "node:internal/"

// programs maps a file to its *goja.Program.
var programs sync.Map

func programOf(file string) *goja.Program {
	if program, ok := programs.Load(file); ok {
		return program.(*goja.Program)
	}
	source, err := fs.ReadFile(sources, file)
	must(err)
	parsed, err := goja.Parse(Prefix+strings.TrimSuffix(file, ".js"), "(function(module,require){"+string(source)+"\n})", parser.WithDisableSourceMaps)
	must(err)
	program, err := goja.CompileAST(parsed, true)
	must(err)
	programs.Store(file, program)
	return program
}

// Builtins are the built-in files as one runtime has them.
type Builtins struct {
	host    *host.Host
	extra   map[string]host.Binding
	modules map[string]*goja.Object // by file
}

// New prepares the built-in modules for h, and runs none. extra holds, by folder, the
// bindings that need more than a Host.
func New(h *host.Host, extra map[string]host.Binding) *Builtins {
	return &Builtins{h, extra, map[string]*goja.Object{}}
}

// Load returns the exports of a file such as "fs/index.js", or of a binding such as
// "fs/binding". It throws what the file throws, and the next call then tries again.
func (b *Builtins) Load(file string) goja.Value {
	if module, ok := b.modules[file]; ok {
		return module.Get("exports")
	}
	vm, folder := b.host.VM, path.Dir(file)
	module := vm.CreateObject(nil)
	if path.Base(file) == "binding" {
		must(module.Set("exports", b.host.Bind(b.bindingOf(folder)(b.host))))
		b.modules[file] = module
		return module.Get("exports")
	}
	must(module.Set("exports", vm.NewObject()))
	require := func(call goja.FunctionCall) goja.Value { return b.Load(path.Join(folder, call.Argument(0).String())) }
	b.modules[file] = module
	loaded := false
	defer func() {
		if !loaded {
			delete(b.modules, file)
		}
	}()
	wrapper, err := vm.RunProgram(programOf(file))
	must(err)
	body, _ := goja.AssertFunction(wrapper)
	_, err = body(goja.Undefined(), module, vm.ToValue(require))
	must(err)
	loaded = true
	return module.Get("exports")
}

func (b *Builtins) bindingOf(folder string) host.Binding {
	if binding, ok := b.extra[folder]; ok {
		return binding
	}
	if binding, ok := bindings[folder]; ok {
		return binding
	}
	panic(fmt.Errorf("gojaloop: the folder %s has no binding", folder))
}

// Require returns the exports of the module that scripts know by name.
func (b *Builtins) Require(name string) (exports goja.Value, ok bool) {
	file := fileOf(name)
	if file == "" {
		return nil, false
	}
	return b.Load(file), true
}

// InstallGlobals gives the global object the names that load their file at first use.
func (b *Builtins) InstallGlobals() {
	vm := b.host.VM
	global := vm.GlobalObject()
	for _, g := range globals {
		for _, name := range g.names {
			// A frozen global object refuses, and keeps the getter.
			settle := func(value goja.Value) goja.Value {
				_ = global.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_NOT_SET)
				return value
			}
			get := func(goja.FunctionCall) goja.Value { return settle(b.Load(g.file).ToObject(vm).Get(name)) }
			set := func(call goja.FunctionCall) goja.Value { return settle(call.Argument(0)) }
			must(global.DefineAccessorProperty(name, vm.ToValue(get), vm.ToValue(set), goja.FLAG_TRUE, goja.ToFlag(g.enumerable)))
		}
	}
}

// must passes on a script's throw or interrupt, or a fault of the built-in files.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
