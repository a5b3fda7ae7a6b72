package gojaloop

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja_nodejs/require"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/loader"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/module"
)

// unsettledStatus is Node's exit status for a top-level await that nothing can end.
const unsettledStatus = 13

// modules holds what scripts can require without a file: the host's modules, those that Go
// packages have given to goja_nodejs, and the built-in ones.
type modules struct {
	registry   *require.Registry
	natives    *require.RequireModule
	absent     goja.Value // what natives gives for an unknown name
	registered []string
	// required holds the built-in modules that Register can no longer override.
	required map[string]bool
	// waiting holds the URLs of the entry points that have yet to finish.
	waiting []string
	ranDry  bool
}

// neverYielding are the built-in modules that only Register overrides, and that a Go package
// cannot replace by registering with goja_nodejs in its init function. So merely importing
// goja_nodejs's console, for example, changes nothing.
var neverYielding = []string{"buffer", "console", "events", "fs", "fs/promises", "path", "perf_hooks", "process", "timers", "timers/promises", "url", "util"}

// Register makes require(name) and require("node:"+name), and import likewise, give the
// exports that load sets, when first asked for. It overrides a built-in module that has not
// been required yet.
func (l *Loop) Register(name string, load require.ModuleLoader) {
	if load == nil {
		panic(errors.New("gojaloop: Register: the loader is nil"))
	}
	l.rt.Closed() // panics on another goroutine
	name = path.Clean(strings.TrimPrefix(name, loader.BuiltinPrefix))
	l.modules.registry.RegisterNativeModule(name, load)
	l.modules.registered = append(l.modules.registered, name)
}

func (l *Loop) enableModules() {
	l.vm.SetParserOptions(parser.WithDisableSourceMaps) // or eval could read any file
	m := &l.modules
	m.required = map[string]bool{}
	// goja_nodejs must not look for files, so each of its searches ends at one empty module.
	const nowhere = "\x00"
	m.registry = require.NewRegistry(require.WithPathResolver(func(_, _ string) string { return nowhere }))
	m.registry.RegisterNativeModule(nowhere, func(*goja.Runtime, *goja.Object) {})
	m.natives = m.registry.Enable(l.vm)
	m.absent, _ = m.natives.Require(nowhere)
	l.rt.OnBeforeExit(func(int) { m.ranDry = true })
}

// reportUnsettled returns the exit code, which is not 0 if an entry point was left waiting.
func (l *Loop) reportUnsettled(code int) int {
	m := &l.modules
	if code != 0 || len(m.waiting) == 0 || !m.ranDry || l.rt.RootScope().Context().Err() != nil {
		return code
	}
	_, _ = fmt.Fprintf(l.host.Stderr, "Warning: Detected unsettled top-level await at %s\n", m.waiting[0])
	l.rt.SetExitCode(unsettledStatus)
	return unsettledStatus
}

// entryPath returns the absolute path of what RunFile was given.
func (l *Loop) entryPath(name string) string {
	if l.hasFS && !filepath.IsAbs(name) && !strings.HasPrefix(filepath.ToSlash(name), "/") {
		name = filepath.Join(EmbeddedRoot, name)
	}
	return l.host.Files.Abs(name)
}

func (l *Loop) moduleBinding(h *host.Host) host.Members { return module.Binding(h, (*moduleEngine)(l)) }

// moduleEngine gives a Loop the methods that the binding in internal/node/module needs,
// without exporting them.
type moduleEngine Loop

// native returns what goja_nodejs has under name, or nil. It can only tell by loading it.
func (m *modules) native(name string) goja.Value {
	// Some core modules have no name without the prefix.
	for _, each := range []string{strings.TrimPrefix(name, loader.BuiltinPrefix), name} {
		if exports, err := m.natives.Require(each); err == nil && !m.absent.SameAs(exports) {
			return exports
		}
	}
	return nil
}

func (e *moduleEngine) IsBuiltin(name string) bool {
	bare := strings.TrimPrefix(name, loader.BuiltinPrefix)
	return node.Has(name) || slices.Contains(e.modules.registered, bare) || e.modules.native(name) != nil
}

func (e *moduleEngine) Builtin(name string) goja.Value {
	m, bare := &e.modules, strings.TrimPrefix(name, loader.BuiltinPrefix)
	if !m.required[bare] && (slices.Contains(m.registered, bare) || !slices.Contains(neverYielding, bare)) {
		if exports := m.native(name); exports != nil {
			return exports
		}
	}
	exports, ok := e.builtins.Require(name)
	if ok {
		m.required[bare] = true
	}
	return exports
}

func (e *moduleEngine) BuiltinNames() []string {
	return slices.Compact(slices.Sorted(slices.Values(append(node.Names(), e.modules.registered...))))
}

func (e *moduleEngine) Evaluate(name, text string, format loader.Format) (goja.Value, *loader.Program) {
	value, program, err := (*Loop)(e).evaluate(name, text, format)
	if err != nil {
		panic(err) // goja passes on its own errors
	}
	return value, program
}

func (e *moduleEngine) CallerFile() string {
	const depth = 20 // enough to get past the built-in frames
	for _, position := range (*Loop)(e).scriptPositions(e.vm.CaptureCallStack(depth, nil), 1) {
		return position.Filename
	}
	return "script"
}

func (e *moduleEngine) AwaitEntry(url string, waiting bool) {
	m := &e.modules
	if m.waiting = slices.DeleteFunc(m.waiting, func(each string) bool { return each == url }); waiting {
		m.waiting = append(m.waiting, url)
	}
}
