package gojaloop

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/require"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node"
)

// modules lets goja_nodejs search for modules and load the native ones. Files are
// run by lib/module.js, because goja_nodejs can neither name one without running it
// nor forget one, and gives all of them the same require.
type modules struct {
	registry *require.Registry
	finder   *require.RequireModule
	// atManifest means that the search is asking for a folder's package.json.
	atManifest bool
}

// A foundError ends a search at the file that it names.
type foundError string

func (e foundError) Error() string { return "found " + string(e) }

// Register makes require(name) and require("node:"+name) return the exports that
// load sets, when first asked for. It overrides a built-in module that has not been
// required yet.
func (l *Loop) Register(name string, load require.ModuleLoader) {
	if load == nil {
		panic(errors.New("gojaloop: Register: the loader is nil"))
	}
	l.rt.Closed() // panics on another goroutine
	l.modules.registry.RegisterNativeModule(strings.TrimPrefix(name, require.NodePrefix), load)
}

func (l *Loop) enableModules(folders []string) {
	m := &l.modules
	m.registry = require.NewRegistry(
		require.WithPathResolver(m.join), require.WithLoader(m.visit), require.WithGlobalFolders(folders...))
	m.finder = m.registry.Enable(l.vm)
	for _, name := range node.Names() {
		l.Register(name, func(_ *goja.Runtime, module *goja.Object) {
			exports, _ := l.builtins.Require(name)
			must(module.Set("exports", exports))
		})
	}
}

func (m *modules) join(folder, name string) string {
	m.atManifest = name == "package.json"
	joined := require.DefaultPathResolver(folder, name)
	if _, last := path.Split(name); last == "" || last == "." || last == ".." {
		return joined + string(filepath.Separator) // only a folder will do
	}
	return joined
}

func (m *modules) visit(name string) ([]byte, error) {
	if m.atManifest {
		m.atManifest = false
		text, err := readText(name)
		return []byte(text), err
	}
	if info, err := os.Stat(name); err != nil || info.IsDir() {
		return nil, require.ModuleFileDoesNotExistError
	}
	return nil, foundError(require.DefaultPathResolver("", name))
}

// findModule returns what id means in the file named from: a file's real path, an
// array that holds a native module's exports, or null.
func (l *Loop) findModule(id, from string) (found goja.Value, err error) {
	if from, err = filepath.Abs(from); err != nil {
		return nil, err
	}
	// goja_nodejs starts from the folder of the code that called it.
	caller, err := l.vm.RunProgram(goja.MustCompile(from, "(search) => { search() }", true))
	if err != nil {
		return nil, err
	}
	call, _ := goja.AssertFunction(caller)
	_, err = call(nil, l.vm.ToValue(func() { found = l.search(id) }))
	return found, err
}

func (l *Loop) search(id string) goja.Value {
	name, prefixed := strings.CutPrefix(id, require.NodePrefix)
	exports, err := l.modules.finder.Require(name)
	if prefixed && errors.Is(err, require.InvalidModuleError) {
		exports, err = l.modules.finder.Require(id) // some core modules have no other name
	}
	if file, ok := errors.AsType[foundError](err); ok {
		return l.vm.ToValue(string(file))
	}
	if err != nil {
		return goja.Null()
	}
	return l.vm.NewArray(exports)
}

// callerFile returns the name of the innermost script that is running.
func (l *Loop) callerFile() string {
	const depth = 10 // enough to get past lib's own frames
	for _, position := range l.scriptPositions(l.vm.CaptureCallStack(depth, nil), 1) {
		return position.Filename
	}
	return "script"
}
