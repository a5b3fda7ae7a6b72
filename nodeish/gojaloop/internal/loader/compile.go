package loader

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
)

// A Format says how a text is to be run.
type Format string

// The formats.
const (
	Script    Format = "script" // in the global scope
	CommonJS  Format = "commonjs"
	Module    Format = "module"
	Ambiguous Format = "" // CommonJS, unless it is valid only as an ES module
)

// Support is the name under which lowered code finds the function behind import(), with the
// helpers as its members. It is as long as "import", so that the source map stays true.
const Support = "$$load"

const (
	commonJSStart = "(function(exports,require,module,__filename,__dirname){"
	functionEnd   = "\n})"
	faultMessage  = "gojaloop cannot compile this file"
)

type source struct {
	name, text string
	format     Format
}

// A Program is a compiled text, which any runtime may run.
type Program struct {
	// Code evaluates to the function of a CommonJS module, or to a script's value. If
	// Lowered is set, a script needs the global [Support], and the function of a CommonJS
	// module is returned by one that takes it.
	//
	// An ES module is a generator function of Support and of an object that holds its
	// imports. It yields getters of what it exports, and then each value that it awaits.
	Code    *goja.Program
	Lowered bool
	// Shape is the JSON of an ES module's imports and exports, and otherwise empty.
	Shape string

	source source
	indent int // how far a wrapper has pushed the first line
}

// original converts a position that goja gives into one in the user's text.
func (p *Program) original(at file.Position) file.Position {
	switch {
	case p.Lowered && at.Filename == p.source.name: // the source map knows nothing of it
		at.Line, at.Column = 0, 0
	case p.Lowered:
		at.Column++ // a source map counts from 0
	case at.Line == 1:
		at.Column = max(at.Column-p.indent, 0)
	}
	at.Filename = p.source.name
	return at
}

// A SyntaxError is a text that cannot be compiled.
type SyntaxError struct {
	Message  string
	Position file.Position // its line is 0 if that is not known

	// needsModule means that the text has syntax that only an ES module may have.
	needsModule bool
	fromEsbuild bool
}

func (e *SyntaxError) Error() string { return e.Position.String() + ": " + e.Message }

func (s source) isTypeScript() bool {
	extension := filepath.Ext(s.name)
	return s.format != Script && !strings.HasPrefix(s.name, "data:") && (extension == ".ts" || extension == ".mts" || extension == ".cts")
}

func compile(from source) (_ *Program, failure error) {
	defer func() { // no text may end the host, whatever fault it finds here or in goja's compiler
		if fault := recover(); fault != nil {
			failure = &SyntaxError{Message: fmt.Sprintf("%s: %v", faultMessage, fault), Position: file.Position{Filename: from.name}}
		}
	}()
	program, err := compileFormat(from)
	if err != nil {
		err.Position.Line = min(err.Position.Line, strings.Count(from.text, "\n")+1) // it may be in a wrapper's end
		return nil, err
	}
	return program, nil
}

func compileFormat(from source) (*Program, *SyntaxError) {
	if from.format == Module {
		return lowerModule(from)
	}
	var gojas *SyntaxError
	if !from.isTypeScript() {
		var program *Program
		if program, gojas = compileAsItStands(from); gojas == nil {
			return program, nil
		}
	}
	program, err := lowerScript(from)
	if err != nil && from.format == Ambiguous {
		if module, moduleErr := lowerModule(from); moduleErr == nil || err.needsModule {
			return module, moduleErr
		}
	}
	// goja's words are closer to V8's, but it may have stopped at syntax that is only new to it.
	if err != nil && gojas != nil && err.fromEsbuild && gojas.Position.Line >= err.Position.Line {
		err = gojas
	}
	return program, err
}

func compileAsItStands(from source) (*Program, *SyntaxError) {
	p, text := &Program{source: from}, from.text
	if from.format != Script {
		p.indent, text = len(commonJSStart), commonJSStart+text+functionEnd
	}
	tree, err := parse(from.name, text)
	if err == nil {
		if hasSurrogates(text) {
			visitChildren(surrogateMender{}, tree)
		}
		p.Code, err = goja.CompileAST(tree, false)
	}
	if err != nil {
		return nil, p.syntaxError(err)
	}
	return p, nil
}

// parse never follows a source map's URL, which goja would read from the disk.
func parse(name, text string) (*ast.Program, error) {
	return goja.Parse(name, text, parser.WithDisableSourceMaps)
}

func (p *Program) syntaxError(err error) *SyntaxError {
	e := &SyntaxError{Message: err.Error(), Position: file.Position{Filename: p.source.name}}
	if syntax, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
		if e.Message = syntax.Message; syntax.File != nil {
			e.Position = p.original(syntax.File.Position(syntax.Offset))
		}
	}
	return e
}
