package loader

import (
	"reflect"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/unistring"
)

var (
	declarationsType = reflect.TypeFor[[]*ast.VariableDeclaration]()
	statementsType   = reflect.TypeFor[[]ast.Statement]()
)

// A visitor changes a syntax tree, for which goja has no walker.
type visitor interface {
	// node returns what takes the place of a node, where the tree has room for another kind.
	node(ast.Node) ast.Node
	statements([]ast.Statement) []ast.Statement
}

func visitChildren(v visitor, node ast.Node) { visitValue(v, reflect.ValueOf(node).Elem()) }

func visitValue(v visitor, value reflect.Value) {
	switch kind := value.Kind(); {
	case kind == reflect.Struct:
		for i := range value.NumField() {
			visitValue(v, value.Field(i))
		}
	case kind == reflect.Slice && value.Type() == statementsType:
		list := value.Addr().Interface().(*[]ast.Statement)
		*list = v.statements(*list)
	case kind == reflect.Slice && value.Type() != declarationsType: // those repeat nodes of the body
		for i := range value.Len() {
			visitValue(v, value.Index(i))
		}
	case (kind == reflect.Interface || kind == reflect.Pointer) && !value.IsNil():
		// What is no node is the value of a number.
		if node, ok := value.Interface().(ast.Node); ok {
			if other := v.node(node); other != node && reflect.TypeOf(other).AssignableTo(value.Type()) {
				value.Set(reflect.ValueOf(other))
			}
		}
	}
}

// A nameCollector adds every identifier in a tree to a set.
type nameCollector map[string]bool

func (c nameCollector) node(node ast.Node) ast.Node {
	switch node := node.(type) {
	case *ast.Identifier:
		c[node.Name.String()] = true
	case *ast.PropertyShort:
		c[node.Name.Name.String()] = true
	case *ast.DotExpression, *ast.BracketExpression: // setting a member changes no variable
	default:
		visitChildren(c, node)
	}
	return node
}

func (nameCollector) statements(list []ast.Statement) []ast.Statement { return list }

func identifier(at file.Idx, name string) *ast.Identifier {
	return &ast.Identifier{Idx: at, Name: unistring.NewFromString(name)}
}

func stringLiteral(at file.Idx, text string) *ast.StringLiteral {
	return &ast.StringLiteral{Idx: at, Value: unistring.NewFromString(text)}
}

func booleanLiteral(at file.Idx, value bool) *ast.BooleanLiteral {
	return &ast.BooleanLiteral{Idx: at, Value: value}
}

func member(at file.Idx, object, name string) *ast.DotExpression {
	return &ast.DotExpression{Left: identifier(at, object), Identifier: *identifier(at, name)}
}

// callHelper calls a member of [Support].
func callHelper(at file.Idx, name string, args ...ast.Expression) *ast.CallExpression {
	return &ast.CallExpression{Callee: member(at, Support, name), LeftParenthesis: at, ArgumentList: args, RightParenthesis: at}
}

func isAnonymousFunction(e ast.Expression) bool {
	switch e := e.(type) {
	case *ast.FunctionLiteral:
		return e.Name == nil
	case *ast.ClassLiteral:
		return e.Name == nil
	case *ast.ArrowFunctionLiteral:
		return true
	}
	return false
}
