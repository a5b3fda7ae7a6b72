package gojaloop

import (
	"os"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
)

// The wrapper makes a function of a CommonJS module.
const (
	wrapperStart = "(function(exports,require,module,__filename,__dirname){"
	wrapperEnd   = "\n})"
)

// A sourceFile is kept for error reports.
type sourceFile struct {
	text    string
	wrapped bool
}

func readText(path string) (string, error) {
	data, err := os.ReadFile(path)
	return plainSource(string(data)), err
}

// plainSource drops a byte order mark, and makes a comment of a #! line.
func plainSource(text string) string {
	text = strings.ToValidUTF8(strings.TrimPrefix(text, "\ufeff"), "\ufffd")
	if rest, ok := strings.CutPrefix(text, "#!"); ok {
		return "//" + rest
	}
	return text
}

// evaluate runs a source in the global scope. Like Node, it ignores source maps.
func (l *Loop) evaluate(name string, source sourceFile) (goja.Value, error) {
	l.sources[name] = source
	text := source.text
	if source.wrapped {
		text = wrapperStart + text + wrapperEnd
	}
	parsed, err := goja.Parse(name, text, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, l.syntaxException(err)
	}
	program, err := goja.CompileAST(parsed, false)
	if err != nil {
		return nil, l.syntaxException(err)
	}
	return l.vm.RunProgram(program)
}

func (l *Loop) compileModule(path, text string) (goja.Value, error) {
	return l.evaluate(path, sourceFile{text: text, wrapped: true})
}

// sourceColumn converts a column of the compiled text into one of the file.
func (l *Loop) sourceColumn(path string, line, column int) int {
	if line == 1 && l.sources[path].wrapped {
		return column - len(wrapperStart)
	}
	return column
}
