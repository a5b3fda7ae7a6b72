// Package module is the Go half of require, import and the built-in module "module".
package module

import (
	"path/filepath"
	"strings"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/loader"
)

// An Engine is what the binding needs beyond a Host.
type Engine interface {
	// Builtin returns the exports of a module that needs no file. name may have the prefix "node:".
	Builtin(name string) goja.Value
	IsBuiltin(name string) bool
	BuiltinNames() []string
	// Evaluate compiles and runs a text, and throws what that throws.
	Evaluate(name, text string, format loader.Format) (goja.Value, *loader.Program)
	// CallerFile returns the name of the innermost script that is running.
	CallerFile() string
	// AwaitEntry notes that the top-level await of an entry point has begun or ended.
	AwaitEntry(url string, waiting bool)
}

// Binding returns the members that binding.d.ts describes.
func Binding(h *host.Host, engine Engine) host.Members {
	vm := h.VM
	resolver := &loader.Resolver{Files: h.Files, IsBuiltin: engine.IsBuiltin, Deprecate: func(code, message string) {
		deprecate, _ := goja.AssertFunction(h.Load("module/failures.js").ToObject(vm).Get("deprecate"))
		if _, err := deprecate(nil, vm.ToValue(code), vm.ToValue(message)); err != nil {
			panic(err)
		}
	}}
	text := func(s string, err error) goja.Value {
		h.Throw(err)
		return vm.ToValue(s)
	}
	return host.Members{
		"builtin":      func(a host.Args) goja.Value { return engine.Builtin(a.String(0)) },
		"isBuiltin":    func(a host.Args) goja.Value { return vm.ToValue(engine.IsBuiltin(a.String(0))) },
		"builtinNames": func(host.Args) goja.Value { return h.Strings(engine.BuiltinNames()) },
		"callerFile":   func(host.Args) goja.Value { return vm.ToValue(h.Files.Abs(engine.CallerFile())) },
		"awaitEntry": func(a host.Args) goja.Value {
			engine.AwaitEntry(a.String(0), a.Bool(1))
			return nil
		},

		"modulePaths":   func(host.Args) goja.Value { return h.Strings(h.ModulePaths) },
		"moduleFolders": func(a host.Args) goja.Value { return h.Strings(loader.ModuleFolders(h.Files.Abs(a.String(0)))) },
		"isRelative":    func(a host.Args) goja.Value { return vm.ToValue(loader.IsRelative(a.String(0))) },
		"dirname":       func(a host.Args) goja.Value { return vm.ToValue(filepath.Dir(a.String(0))) },
		"basename":      func(a host.Args) goja.Value { return vm.ToValue(filepath.Base(a.String(0))) },
		"fileURL":       func(a host.Args) goja.Value { return vm.ToValue(loader.FileURL(h.Files.Abs(a.String(0)))) },
		"filePath":      func(a host.Args) goja.Value { return text(loader.FilePath(a.String(0))) },

		"find":             func(a host.Args) goja.Value { return text(resolver.Find(a.String(0), list(a, 1), list(a, 2))) },
		"findInOwnPackage": func(a host.Args) goja.Value { return text(resolver.FindInOwnPackage(a.String(0), a.String(1))) },
		"findManifest":     func(a host.Args) goja.Value { return text(resolver.FindManifest(a.String(0), a.String(1))) },
		"resolve":          func(a host.Args) goja.Value { return text(resolver.Resolve(a.String(0), a.String(1), a.Bool(2))) },
		"formatOf": func(a host.Args) goja.Value {
			format, err := resolver.FormatOf(h.Files.Abs(a.String(0)))
			return text(string(format), err)
		},
		"kindOf": func(a host.Args) goja.Value {
			switch info, err := h.Files.Stat(a.String(0)); {
			case err != nil:
				return vm.ToValue(-1)
			case info.IsDir():
				return vm.ToValue(1)
			}
			return vm.ToValue(0)
		},
		"readText": func(a host.Args) goja.Value {
			data, err := h.Files.ReadFile(a.String(0))
			return text(loader.Text(string(data)), err)
		},
		"readDataURL": func(a host.Args) goja.Value {
			mediaType, content, err := loader.ReadDataURL(a.String(0))
			h.Throw(err)
			return h.Strings([]string{mediaType, loader.Text(content)})
		},
		"compile": func(a host.Args) goja.Value {
			value, program := engine.Evaluate(a.String(0), a.String(1), loader.Format(a.String(2)))
			return vm.NewArray(value, program.Lowered, program.Shape)
		},
	}
}

// list reads strings that are joined by NUL, which no path can hold.
func list(a host.Args, i int) []string {
	return strings.FieldsFunc(a.String(i), func(r rune) bool { return r == 0 })
}
