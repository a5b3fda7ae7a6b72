package uv_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strings"
	"sync"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

// A declaration is what a function's source says about it and reflection cannot tell.
type declaration struct {
	name      string // such as "Open" or "stream.Write"
	params    []string
	takesLoop bool
	// anyGoroutine is whether the doc comment allows a call from any goroutine.
	anyGoroutine bool
}

// declarations holds package uv's exported names and the exported methods of
// all its types, for every system.
var declarations = sync.OnceValue(func() map[string]declaration {
	found := map[string]declaration{}
	for _, path := range uvtest.Must(filepath.Glob("*.go")) {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file := uvtest.Must(parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution))
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if node.Name.IsExported() {
					d := declareFunc(node)
					found[d.name] = d
				}
				return false
			case *ast.TypeSpec:
				found[node.Name.Name] = declaration{name: node.Name.Name}
			case *ast.ValueSpec:
				for _, name := range node.Names {
					found[name.Name] = declaration{name: name.Name}
				}
			}
			return true
		})
	}
	return found
})

func declareFunc(f *ast.FuncDecl) declaration {
	doc := strings.ToLower(strings.Join(strings.Fields(f.Doc.Text()), " "))
	d := declaration{name: f.Name.Name, anyGoroutine: strings.Contains(doc, "any goroutine may")}
	if f.Recv != nil {
		d.name = baseTypeName(f.Recv.List[0].Type) + "." + d.name
	}
	for i, field := range f.Type.Params.List {
		d.takesLoop = d.takesLoop || i == 0 && f.Recv == nil && baseTypeName(field.Type) == "Loop"
		for _, name := range field.Names {
			d.params = append(d.params, name.Name)
		}
	}
	return d
}

func baseTypeName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.StarExpr:
		return baseTypeName(e.X)
	case *ast.Ident:
		return e.Name
	}
	return ""
}

// methodDeclaration finds a method of a type, or of one that it embeds.
func methodDeclaration(t reflect.Type, name string) (declaration, bool) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if !strings.HasSuffix(t.PkgPath(), "/uv") {
		return declaration{}, false
	}
	d, ok := declarations()[t.Name()+"."+name]
	for i := 0; !ok && t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if field := t.Field(i); field.Anonymous {
			d, ok = methodDeclaration(field.Type, name)
		}
	}
	return d, ok
}
