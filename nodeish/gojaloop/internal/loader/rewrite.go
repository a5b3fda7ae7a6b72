package loader

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/go-sourcemap/sourcemap"
)

// A rewriter finishes on goja's syntax tree what esbuild has begun. It needs no scopes,
// because esbuild renames each variable that would shadow another.
type rewriter struct {
	file      *file.File
	generated *file.File // the same text, without the source map
	positions *sourcemap.Consumer

	imported map[string]bool
	assigned nameCollector
	// helpers maps the names of esbuild's helpers to the members of [Support] that replace them.
	helpers map[string]string

	context  functionKind
	lowering *ast.FunctionLiteral // the body of the async generator that was met last
	hasSuper bool                 // the function so far
	awaits   bool                 // the module has a top-level await
}

type functionKind int

const (
	plainFunction functionKind = iota
	moduleBody
	asyncGeneratorBody
)

// ownHelpers replace those of esbuild, which stray from the language's specification.
var ownHelpers = map[string]string{"__asyncGenerator": "generate", "__await": "Await", "__yieldStar": "delegate", "__forAwait": "iterate"}

func newRewriter(l *lowered, parsed *file.File) *rewriter {
	return &rewriter{
		file: parsed, generated: file.NewFile(parsed.Name(), parsed.Source(), parsed.Base()), positions: l.positions,
		imported: map[string]bool{}, assigned: nameCollector{}, helpers: map[string]string{},
	}
}

// module makes a plain generator of an ES module, and reports whether it awaits.
func (r *rewriter) module(function *ast.FunctionLiteral) bool {
	function.Async, r.context = false, moduleBody
	visitChildren(r, function)
	return r.awaits
}

// constants returns the variables of list that keep their first value, so that an importer
// need read them only once.
func (r *rewriter) constants(list []ast.Statement) map[string]bool {
	declared := nameCollector{}
	for _, statement := range list {
		switch statement := statement.(type) {
		case *ast.FunctionDeclaration:
			declared.node(statement.Function.Name)
		case *ast.ClassDeclaration:
			declared.node(statement.Class.Name)
		case *ast.LexicalDeclaration:
			for _, binding := range statement.List {
				if name, ok := binding.Target.(*ast.Identifier); ok {
					declared.node(name)
				}
			}
		}
	}
	for name := range declared {
		declared[name] = !r.assigned[name] && !r.assigned["eval"]
	}
	return declared
}

func (r *rewriter) statements(list []ast.Statement) []ast.Statement {
	var prologue []ast.Statement // completes the functions, which are hoisted
	for i, statement := range list {
		if declaration, ok := statement.(*ast.FunctionDeclaration); ok {
			function := declaration.Function
			name := identifier(function.Name.Idx, function.Name.Name.String())
			if completed := r.function(function, name); completed != name {
				prologue = append(prologue, &ast.ExpressionStatement{Expression: completed})
			}
		} else {
			list[i] = r.node(statement).(ast.Statement)
		}
	}
	if prologue == nil {
		return list
	}
	return slices.Insert(list, slices.IndexFunc(list, func(s ast.Statement) bool { return !isDirective(s) }), prologue...)
}

func isDirective(statement ast.Statement) (is bool) {
	if statement, ok := statement.(*ast.ExpressionStatement); ok {
		_, is = statement.Expression.(*ast.StringLiteral)
	}
	return is
}

func (r *rewriter) node(node ast.Node) ast.Node {
	switch node := node.(type) {
	case *ast.Identifier:
		return r.reference(node)
	case *ast.PropertyShort:
		if value := r.reference(&node.Name); value != &node.Name {
			return &ast.PropertyKeyed{Key: stringLiteral(node.Name.Idx, node.Name.Name.String()), Kind: ast.PropertyKindValue, Value: value}
		}
	case *ast.PropertyKeyed:
		r.property(node)
		return node
	case *ast.Binding:
		r.binding(node)
		return node
	case *ast.FunctionLiteral:
		return r.function(node, node)
	case *ast.ArrowFunctionLiteral:
		r.within(plainFunction, node)
		return node
	case *ast.ClassLiteral:
		r.class(node)
		return node
	case *ast.SuperExpression:
		r.hasSuper = true
	case *ast.RegExpLiteral:
		return lowerRegExp(node)
	case *ast.CallExpression:
		r.call(node)
	case *ast.TemplateLiteral:
		node.Tag = r.withoutReceiver(node.Tag)
	case *ast.AssignExpression:
		r.assigned.node(node.Left)
	case *ast.ForIntoExpression:
		r.assigned.node(node.Expression)
	case *ast.UnaryExpression:
		if node.Operator == token.INCREMENT || node.Operator == token.DECREMENT {
			r.assigned.node(node.Operand)
		} else if node.Operator == token.TYPEOF && nameIn(node.Operand) == globalRequire {
			node.Operand = callHelper(node.Idx, "globalRequire", booleanLiteral(node.Idx, true))
		}
	case *ast.TryStatement:
		r.mendLoop(node)
	case *ast.AwaitExpression:
		if r.context == moduleBody {
			r.awaits = true
			return r.node(&ast.YieldExpression{Yield: node.Await, Argument: node.Argument})
		}
	case *ast.YieldExpression:
		// esbuild also puts its helper for yield* into plain generators, which need none.
		if call, ok := node.Argument.(*ast.CallExpression); ok && r.context != asyncGeneratorBody && r.helpers[nameIn(call.Callee)] == "delegate" {
			node.Argument = call.ArgumentList[0]
		}
	case *ast.ReturnStatement:
		if r.context == asyncGeneratorBody && node.Argument != nil { // esbuild leaves this await out
			node.Argument = &ast.YieldExpression{Yield: node.Return, Argument: &ast.NewExpression{
				New: node.Return, Callee: member(node.Return, Support, "Await"), ArgumentList: []ast.Expression{node.Argument},
			}}
		}
	}
	visitChildren(r, node)
	return node
}

func nameIn(node ast.Node) string {
	if name, ok := node.(*ast.Identifier); ok {
		return name.Name.String()
	}
	return ""
}

func (r *rewriter) reference(id *ast.Identifier) ast.Expression {
	switch name := id.Name.String(); {
	case r.imported[name]:
		return member(id.Idx, importsName, name)
	case r.helpers[name] != "":
		return member(id.Idx, Support, r.helpers[name])
	case name == globalRequire:
		return callHelper(id.Idx, "globalRequire", booleanLiteral(id.Idx, false))
	}
	return id
}

// withoutReceiver keeps the object of imports from becoming the this of a call.
func (r *rewriter) withoutReceiver(callee ast.Expression) ast.Expression {
	if optional, ok := callee.(*ast.Optional); ok {
		optional.Expression = r.withoutReceiver(optional.Expression)
	} else if r.imported[nameIn(callee)] {
		return &ast.SequenceExpression{Sequence: []ast.Expression{booleanLiteral(callee.Idx0(), false), callee}}
	}
	return callee
}

func (r *rewriter) call(call *ast.CallExpression) {
	switch name := nameIn(call.Callee); {
	case name == "eval":
		r.assigned[name] = true // it may assign anything
	case r.helpers[name] == "generate":
		r.lowering, _ = call.ArgumentList[2].(*ast.FunctionLiteral)
	case name == "__callDispose" && len(call.ArgumentList) == 3 && strings.HasPrefix(nameIn(call.ArgumentList[2]), "_hasError"):
		// esbuild keeps the failure of a block with using in a var, where a loop's next turn would find it.
		failed := call.ArgumentList[2]
		call.ArgumentList = append(call.ArgumentList, &ast.AssignExpression{Operator: token.ASSIGN, Left: failed, Right: booleanLiteral(failed.Idx0(), false)})
	}
	call.Callee = r.withoutReceiver(call.Callee)
}

func (r *rewriter) within(context functionKind, node ast.Node) {
	outer := r.context
	r.context = context
	visitChildren(r, node)
	r.context = outer
}

// function rewrites a function, and returns value with the calls that complete it around it.
func (r *rewriter) function(function *ast.FunctionLiteral, value ast.Expression) ast.Expression {
	defer func(outer bool) { r.hasSuper = outer }(r.hasSuper)
	r.hasSuper = false
	if function == r.lowering {
		if r.within(asyncGeneratorBody, function); r.hasSuper {
			return withSuper(function)
		}
		return value
	}
	start := r.generatorStart(function)
	r.within(plainFunction, function)
	if start != nil {
		value = callHelper(function.Function, "asGenerator", value)
	}
	if function.Name == nil {
		return value
	}
	if start != nil { // for the prototype of what it returns
		start.ArgumentList = append(start.ArgumentList, identifier(start.LeftParenthesis, function.Name.Name.String()))
	}
	if name, renamed := r.originalName(function.Name); renamed {
		value = named(value, name)
	}
	return value
}

// withSuper mends the body of an async generator method, which esbuild has moved to a plain
// function. It becomes a method again, of an object that passes super on to the original.
func withSuper(body *ast.FunctionLiteral) ast.Expression {
	at := body.Function
	property := func() ast.Expression {
		return &ast.BracketExpression{Left: &ast.SuperExpression{Idx: at}, Member: identifier(at, "key"), LeftBracket: at, RightBracket: at}
	}
	accessor := func(result ast.Expression) ast.Expression {
		parameters := &ast.ParameterList{Opening: at, List: []*ast.Binding{{Target: identifier(at, "key")}, {Target: identifier(at, "value")}}}
		return &ast.ArrowFunctionLiteral{Start: at, ParameterList: parameters, Body: &ast.ExpressionBody{Expression: result}}
	}
	home := &ast.ObjectLiteral{LeftBrace: at, Value: []ast.Property{&ast.PropertyKeyed{Key: stringLiteral(at, "body"), Kind: ast.PropertyKindMethod, Value: body}}}
	return callHelper(at, "withSuper", home, accessor(property()), accessor(&ast.AssignExpression{Operator: token.ASSIGN, Left: property(), Right: identifier(at, "value")}))
}

// generatorStart returns the call with which a lowered async generator ends, or nil.
func (r *rewriter) generatorStart(function *ast.FunctionLiteral) *ast.CallExpression {
	if list := function.Body.List; len(list) > 0 {
		if last, ok := list[len(list)-1].(*ast.ReturnStatement); ok {
			if call, ok := last.Argument.(*ast.CallExpression); ok && r.helpers[nameIn(call.Callee)] == "generate" {
				return call
			}
		}
	}
	return nil
}

func (r *rewriter) class(class *ast.ClassLiteral) {
	outer := r.hasSuper
	visitChildren(r, class)
	r.hasSuper = outer
	if class.Name == nil {
		return
	}
	if name, renamed := r.originalName(class.Name); renamed {
		naming := &ast.ExpressionStatement{Expression: named(&ast.ThisExpression{Idx: class.Class}, name)}
		block := &ast.BlockStatement{LeftBrace: class.Class, List: []ast.Statement{naming}, RightBrace: class.Class}
		class.Body = slices.Insert(class.Body, 0, ast.ClassElement(&ast.ClassStaticBlock{Static: class.Class, Block: block}))
	}
}

func (r *rewriter) property(property *ast.PropertyKeyed) {
	value := property.Value
	visitChildren(r, property)
	if property.Kind != ast.PropertyKindValue {
		property.Value = value // a method cannot be wrapped
	} else if key, ok := property.Key.(*ast.StringLiteral); ok && property.Value != value && isAnonymousFunction(value) {
		property.Value = named(property.Value, key.Value.String())
	}
}

func (r *rewriter) binding(binding *ast.Binding) {
	id, isPlain := binding.Target.(*ast.Identifier)
	if isPlain {
		name := id.Name.String()
		if helper, ok := ownHelpers[strings.TrimRight(name, digits)]; ok && r.file.Position(r.offset(id)).Filename == r.file.Name() {
			r.helpers[name], binding.Initializer = helper, nil // no source maps to it, so it is not the user's
			return
		}
	}
	value := binding.Initializer
	visitChildren(r, binding)
	if isPlain && isAnonymousFunction(value) {
		if name, renamed := r.originalName(id); renamed || binding.Initializer != value {
			binding.Initializer = named(binding.Initializer, name)
		}
	}
}

func (r *rewriter) offset(id *ast.Identifier) int { return int(id.Idx) - r.file.Base() }

// originalName returns what the user called a variable. esbuild renames by adding a number.
func (r *rewriter) originalName(id *ast.Identifier) (name string, renamed bool) {
	name = id.Name.String()
	if name == defaultName {
		return "default", true
	}
	if r.positions != nil && strings.TrimRight(name, digits) != name {
		at := r.generated.Position(r.offset(id))
		if _, original, _, _, _ := r.positions.Source(at.Line, at.Column-1); original != "" && strings.HasPrefix(name, original) {
			return original, original != name
		}
	}
	return name, false
}

func named(function ast.Expression, name string) ast.Expression {
	return callHelper(function.Idx0(), "named", function, stringLiteral(function.Idx0(), name))
}
