package gojaloop

import (
	"errors"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/loader"
)

// evaluate compiles a text and runs the result in the global scope. For a module, that
// only makes its function. Like Node, it ignores the text's own source map.
func (l *Loop) evaluate(name, text string, format loader.Format) (goja.Value, *loader.Program, error) {
	program, err := l.sources.Compile(name, text, format)
	if syntax, ok := errors.AsType[*loader.SyntaxError](err); ok {
		return nil, nil, l.syntaxException(syntax)
	}
	if program.Lowered && format == loader.Script {
		if err := l.supportScripts(); err != nil {
			return nil, nil, err
		}
	}
	value, err := l.vm.RunProgram(program.Code)
	return value, program, err
}

// supportScripts defines the global [loader.Support], which a script calls once it has been
// lowered, that is, rewritten into syntax that goja has. A module gets the same function as
// a parameter, but a script has no parameters.
func (l *Loop) supportScripts() error {
	supportScripts, _ := goja.AssertFunction(l.hooks.Get("supportScripts"))
	_, err := supportScripts(nil, l.vm.ToValue(loader.Support))
	return err
}
