package loader

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
)

// A shape is what an ES module imports and exports. The type Shape in the folder module's
// binding.d.ts describes its JSON.
type shape struct {
	Requests []request `json:"requests"`
	Imports  []link    `json:"imports"`
	Exports  []export  `json:"exports"`
	Stars    []int     `json:"stars"`
	Constant []bool    `json:"constant"`
	IsAsync  bool      `json:"isAsync"`
}

type request struct {
	Specifier  string            `json:"specifier"`
	Attributes map[string]string `json:"attributes"`
}

type link struct {
	Request int    `json:"request"`
	Name    string `json:"name"` // "*" for the namespace
	Local   string `json:"local"`
}

type export struct {
	Name   string `json:"name"`
	Getter int    `json:"getter"`
	Link   *link  `json:"link"` // if it passes on an import
}

// shapeOf reads declarations as esbuild prints them for the format "esm", in which a module
// exports only by "export *" and by one list. It also returns the variables that need a getter.
func shapeOf(declarations [][]string) (s shape, locals []string) {
	s = shape{Requests: []request{}, Imports: []link{}, Exports: []export{}, Stars: []int{}, Constant: []bool{}}
	var exported [][2]string
	for _, tokens := range declarations {
		switch {
		case tokens[0] == "import":
			s.addImports(tokens[1:])
		case tokens[1] == "*":
			s.Stars = append(s.Stars, s.addRequest(tokens[3:])) // after "from"
		default:
			pairs, _ := readList(tokens[1:])
			exported = append(exported, pairs...)
		}
	}
	links, getters := map[string]*link{}, map[string]int{}
	for i, each := range s.Imports {
		links[each.Local] = &s.Imports[i]
	}
	for _, pair := range exported {
		local := pair[0]
		if _, ok := getters[local]; !ok && links[local] == nil {
			getters[local], locals = len(locals), append(locals, local)
		}
		s.Exports = append(s.Exports, export{pair[1], getters[local], links[local]})
	}
	return s, locals
}

func (s *shape) addImports(tokens []string) {
	add := func(name, local string) { s.Imports = append(s.Imports, link{len(s.Requests), name, local}) }
	for !isString(tokens[0]) {
		switch {
		case tokens[0] == "," || tokens[0] == "from" && isString(tokens[1]):
			tokens = tokens[1:]
		case tokens[0] == "*":
			add("*", nameOf(tokens[2]))
			tokens = tokens[3:]
		case tokens[0] == "{":
			var pairs [][2]string
			pairs, tokens = readList(tokens)
			for _, pair := range pairs {
				add(pair[0], pair[1])
			}
		default:
			add("default", nameOf(tokens[0]))
			tokens = tokens[1:]
		}
	}
	s.addRequest(tokens)
}

// addRequest reads a specifier and its attributes, and returns their index.
func (s *shape) addRequest(tokens []string) int {
	r := request{nameOf(tokens[0]), map[string]string{}}
	if len(tokens) > 1 {
		pairs, _ := readList(tokens[2:])
		for _, pair := range pairs {
			r.Attributes[pair[0]] = pair[1]
		}
	}
	s.Requests = append(s.Requests, r)
	return len(s.Requests) - 1
}

// readList returns the first and last name of each item of "{ a, b as c, d: 'e' }".
func readList(tokens []string) (pairs [][2]string, rest []string) {
	for tokens[0] != "}" {
		tokens = tokens[1:]
		length := slices.IndexFunc(tokens, func(token string) bool { return token == "," || token == "}" })
		if length > 0 {
			pairs = append(pairs, [2]string{nameOf(tokens[0]), nameOf(tokens[length-1])})
		}
		tokens = tokens[length:]
	}
	return pairs, tokens[1:]
}

func isString(token string) bool { return token[0] == '"' || token[0] == '\'' }

// nameOf returns the value of a string, or else the identifier.
func nameOf(token string) string {
	if !isString(token) {
		return token
	}
	if strings.Contains(token, `\`) {
		if tree, err := parse("", token); err == nil {
			return tree.Body[0].(*ast.ExpressionStatement).Expression.(*ast.StringLiteral).Value.String()
		}
	}
	return token[1 : len(token)-1]
}
