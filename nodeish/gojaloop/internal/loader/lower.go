package loader

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	esbuild "github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"
)

const (
	// importsName is the object through which an ES module reads what it imports.
	importsName = "$$imports"
	// globalRequire stands in an ES module for a require that it has not declared.
	globalRequire = "$$require"
	// defaultName is what esbuild calls a default export without a name, after the file "$$".
	defaultName = "__default"
)

// lacking is the syntax that esbuild must lower, or refuse. goja has for await, but it
// would be of no use in the generators that async generators and modules become.
var lacking = map[string]bool{
	"async-generator": false, "for-await": false, "using": false, "decorators": false,
	"import-defer": false, "import-source": false, "inline-script": false,
}

// lowered is the output of esbuild.
type lowered struct {
	*Program
	outline
	positions *sourcemap.Consumer
}

// lower runs esbuild, whose Transform has no file system. The first line of the code is left
// empty, for a wrapper.
func lower(from source, format esbuild.Format) (*lowered, *SyntaxError) {
	if line := lineTooDeep(from.text); line > 0 {
		return nil, &SyntaxError{Message: "The code is nested too deeply", Position: file.Position{Filename: from.name, Line: line}}
	}
	options := esbuild.TransformOptions{
		Loader: esbuild.LoaderJS, Format: format, Platform: esbuild.PlatformNeutral, Supported: lacking,
		Sourcefile: "$$", Sourcemap: esbuild.SourceMapExternal, SourcesContent: esbuild.SourcesContentExclude, Banner: " ",
		Charset: esbuild.CharsetUTF8, LegalComments: esbuild.LegalCommentsNone, TreeShaking: esbuild.TreeShakingFalse,
		IgnoreAnnotations: true, LogLevel: esbuild.LogLevelSilent,
	}
	if from.isTypeScript() {
		options.Loader = esbuild.LoaderTS
	}
	// The last such comment counts, and this one keeps esbuild from following the text's own map.
	text := from.text + "\n//# sourceMappingURL=none\n"
	if format == esbuild.FormatESModule {
		text += "export {}" // or esbuild may take it for CommonJS
		options.Define = map[string]string{"require": globalRequire}
	}
	result := esbuild.Transform(text, options)
	l := &lowered{Program: &Program{source: from, Lowered: true}}
	if len(result.Errors) > 0 {
		e := &SyntaxError{Message: result.Errors[0].Text, Position: file.Position{Filename: from.name}, fromEsbuild: true}
		if at := result.Errors[0].Location; at != nil {
			e.Position.Line, e.Position.Column = at.Line, at.Column+1
		}
		return nil, e
	}
	l.outline = outlineOf(result.Code)
	l.positions = positionsOf(result.Map, from.name)
	return l, nil
}

// lineTooDeep returns where brackets or prefix operators pile up so high that esbuild, which
// has no limit, might overflow Go's stack. It returns 0 for an ordinary text. The limit is
// well above goja's own, since those in strings count too.
func lineTooDeep(text string) int {
	const limit = 30_000
	brackets, operators := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '(', '[', '{':
			brackets++
		case ')', ']', '}':
			brackets, operators = max(brackets-1, 0), 0
		case '!', '~', '+', '-':
			operators++
		case ' ', '\n':
		default:
			operators = 0
		}
		if brackets+operators > limit {
			return 1 + strings.Count(text[:i], "\n")
		}
	}
	return 0
}

// positionsOf returns a source map that names the file by its URL, which is the only form
// that goja leaves alone. It returns nil for a text without code.
func positionsOf(sourceMap []byte, name string) *sourcemap.Consumer {
	url, _ := json.Marshal(FileURL(name))
	positions, _ := sourcemap.Parse("", []byte(strings.Replace(string(sourceMap), `["$$"]`, "["+string(url)+"]", 1)))
	return positions
}

func (l *lowered) parse(start, end string) (*ast.Program, *SyntaxError) {
	tree, err := parse(l.source.name, start+string(l.code)+end)
	if syntax, ok := err.(*goja.CompilerSyntaxError); ok && syntax.File != nil { //nolint:errorlint // it is never wrapped
		syntax.File.SetSourceMap(l.positions)
	}
	if err != nil {
		return nil, l.syntaxError(err)
	}
	tree.File.SetSourceMap(l.positions)
	return tree, nil
}

func (l *lowered) compile(tree *ast.Program, strict bool) (*Program, *SyntaxError) {
	var err error
	if l.Code, err = goja.CompileAST(tree, strict); err != nil {
		return nil, l.syntaxError(err)
	}
	return l.Program, nil
}

// lowerScript compiles a script or a CommonJS module.
func lowerScript(from source) (*Program, *SyntaxError) {
	format := esbuild.FormatDefault
	if from.isTypeScript() && filepath.Ext(from.name) == ".cts" {
		format = esbuild.FormatCommonJS // as tsc does
	}
	l, err := lower(from, format)
	if err != nil {
		return nil, err
	}
	if l.moduleSyntax.message != "" {
		at := file.NewFile(from.name, string(l.code), 1)
		at.SetSourceMap(l.positions)
		return nil, &SyntaxError{Message: l.moduleSyntax.message, Position: l.original(at.Position(l.moduleSyntax.offset)), needsModule: true}
	}
	start, end := "", ""
	if from.format != Script {
		start, end = "("+Support+")=>"+commonJSStart, functionEnd
	}
	tree, err := l.parse(start, end)
	if err != nil {
		return nil, err
	}
	r := newRewriter(l, tree.File)
	tree.Body = r.statements(tree.Body)
	return l.compile(tree, false)
}

func lowerModule(from source) (*Program, *SyntaxError) {
	l, err := lower(from, esbuild.FormatESModule)
	if err != nil {
		return nil, err
	}
	shape, locals := shapeOf(l.declarations)
	var getters strings.Builder
	for _, local := range locals {
		getters.WriteString("()=>" + local + ",")
	}
	// goja parses an async generator, though it cannot compile one.
	tree, err := l.parse("(async function*("+Support+","+importsName+"){yield["+getters.String()+"];", functionEnd)
	if err != nil {
		return nil, err
	}
	body := tree.Body[0].(*ast.ExpressionStatement).Expression.(*ast.FunctionLiteral)
	r := newRewriter(l, tree.File)
	for _, each := range shape.Imports {
		r.imported[each.Local] = true
	}
	shape.IsAsync = r.module(body)
	constant := r.constants(body.Body.List)
	for _, local := range locals {
		shape.Constant = append(shape.Constant, constant[local])
	}
	encoded, _ := json.Marshal(shape) // it holds only strings, numbers and booleans
	l.Shape = string(encoded)
	return l.compile(tree, true)
}
