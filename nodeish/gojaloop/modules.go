package gojaloop

import (
	"errors"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/require"
)

// goja_nodejs finds, loads and caches modules, but gives each a bare module
// object and one shared require. This wrapper lets lib/module.js complete them.
// The arrow function makes names resolve from the module's own folder.
const (
	wrapperStart = "require.define(module,__filename,__dirname,id=>require(id),function(exports,require,module,__filename,__dirname){"
	wrapperEnd   = "\n})"
	// firstLineShift counts goja_nodejs's wrapper as well.
	firstLineShift = len("(function(exports,require,module,__filename,__dirname){" + wrapperStart)
)

type modules struct {
	registry *require.Registry
	loader   *require.RequireModule
	sources  map[string]sourceFile // for error reports
}

type sourceFile struct {
	text    string
	wrapped bool
}

// Register makes require(name) and require("node:"+name) return the exports that
// load sets, when first asked for. It overrides a built-in module that has not been
// required yet.
func (l *Loop) Register(name string, load require.ModuleLoader) {
	if load == nil {
		panic(errors.New("gojaloop: Register: the loader is nil"))
	}
	l.core.Owned()
	l.modules.registry.RegisterNativeModule(strings.TrimPrefix(name, require.NodePrefix), load)
}

func (l *Loop) enableRequire(folders []string) {
	m := &l.modules
	m.sources = map[string]sourceFile{}
	m.registry = require.NewRegistry(require.WithLoader(m.readSource), require.WithGlobalFolders(folders...))
	m.loader = m.registry.Enable(l.vm)
	must(l.vm.GlobalObject().DefineDataProperty("require", l.vm.ToValue(l.require), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
}

func (l *Loop) require(call goja.FunctionCall) goja.Value {
	id := call.Argument(0)
	exports, err := l.modules.loader.Require(strings.TrimPrefix(id.String(), require.NodePrefix))
	if err == nil {
		return exports
	}
	if _, thrown := errors.AsType[*goja.Exception](err); !thrown && errors.Is(err, require.InvalidModuleError) {
		panic(l.callHook("moduleNotFound", id))
	}
	switch err := l.syntaxException(err).(type) { //nolint:errorlint // goja looks at a panic's own type
	case *goja.Exception, *goja.InterruptedError, *goja.StackOverflowError:
		panic(err)
	default:
		panic(l.vm.NewGoError(err))
	}
}

func (m *modules) readSource(path string) ([]byte, error) {
	data, err := require.DefaultSourceLoader(path)
	switch extension := filepath.Ext(path); {
	case extension == ".map":
		return data, nil // a script runs without its source map
	case errors.Is(err, syscall.ENOTDIR):
		return nil, require.ModuleFileDoesNotExistError
	case err != nil:
		return nil, err
	case extension == ".json":
		return []byte(plainSource(string(data))), nil
	}
	text := plainSource(string(data))
	m.sources[path] = sourceFile{text: text, wrapped: true}
	return []byte(wrapperStart + text + wrapperEnd), nil
}

// plainSource drops a byte order mark, and makes a comment of a #! line.
func plainSource(text string) string {
	text = strings.ToValidUTF8(strings.TrimPrefix(text, "\ufeff"), "\ufffd")
	if rest, ok := strings.CutPrefix(text, "#!"); ok {
		return "//" + rest
	}
	return text
}

// sourceColumn converts a column of the compiled text into one of the file. It is
// not positive for a place in the wrapper.
func (l *Loop) sourceColumn(path string, line, column int) int {
	if line == 1 && l.modules.sources[path].wrapped {
		return column - firstLineShift
	}
	return column
}
