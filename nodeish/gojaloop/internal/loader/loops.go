package loader

import (
	"fmt"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"
)

// mendLoop corrects a try statement if it is what esbuild makes of for await:
//
//	try {
//		for (var iter = __forAwait(y), more, temp, error; more = !(temp = await iter.next()).done; more = false) {
//			const x = temp.value
//			...
//		}
//	} catch (temp) { error = [temp] } finally { ... }
//
// Its variables keep the error of a previous run. And at the top level of a module, esbuild
// lets their names clash with each other's and the user's.
func (r *rewriter) mendLoop(try *ast.TryStatement) {
	if len(try.Body.List) != 1 {
		return
	}
	statement := try.Body.List[0]
	for labelled, ok := statement.(*ast.LabelledStatement); ok; labelled, ok = statement.(*ast.LabelledStatement) {
		statement = labelled.Statement
	}
	loop, ok := statement.(*ast.ForStatement)
	if !ok {
		return
	}
	variables, ok := loop.Initializer.(*ast.ForLoopInitializerVarDeclList)
	if !ok {
		return
	}
	if call, ok := variables.List[0].Initializer.(*ast.CallExpression); !ok || r.helpers[nameIn(call.Callee)] != "iterate" {
		return
	}
	names := renamer{}
	for i, variable := range variables.List {
		name := nameIn(variable.Target)
		names[name] = unistring.String(fmt.Sprintf("$$%s_%d", name, loop.For))
		if names.node(variable.Target); i > 0 {
			variable.Initializer = booleanLiteral(variable.Idx0(), false)
		}
	}
	for _, generated := range []ast.Node{loop.Test, loop.Update, try.Catch, try.Finally, stepValue(loop.Body.(*ast.BlockStatement).List[0])} {
		names.node(generated)
	}
}

// stepValue returns the temp.value of a lowered loop's first statement.
func stepValue(first ast.Statement) ast.Node {
	switch first := first.(type) {
	case *ast.LexicalDeclaration:
		return first.List[0].Initializer
	case *ast.VariableStatement:
		return first.List[0].Initializer
	case *ast.ExpressionStatement:
		return first.Expression.(*ast.AssignExpression).Right
	}
	panic("esbuild has lowered for await to an unknown form")
}

// A renamer changes identifiers in place.
type renamer map[string]unistring.String

func (r renamer) node(node ast.Node) ast.Node {
	if id, ok := node.(*ast.Identifier); !ok {
		visitChildren(r, node)
	} else if name, ok := r[id.Name.String()]; ok {
		id.Name = name
	}
	return node
}

func (r renamer) statements(list []ast.Statement) []ast.Statement {
	for _, statement := range list {
		r.node(statement)
	}
	return list
}
