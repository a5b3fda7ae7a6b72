package loader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja/ast"
)

// lowerRegExp gives a literal with the flag v or d a form that goja has. One whose meaning
// cannot be kept throws when it is evaluated, since the script may never need it.
func lowerRegExp(literal *ast.RegExpLiteral) ast.Node {
	if strings.Contains(literal.Flags, "v") {
		pattern, refusal := TranslateSets(literal.Pattern, literal.Flags)
		if refusal != "" {
			return callHelper(literal.Idx, "refuse", stringLiteral(literal.Idx, refusal))
		}
		literal.Pattern, literal.Flags = pattern, strings.Replace(literal.Flags, "v", "u", 1)
	}
	if strings.Contains(literal.Flags, "d") {
		literal.Flags = strings.Replace(literal.Flags, "d", "", 1)
		return callHelper(literal.Idx, "withIndices", literal)
	}
	return surrogateMender{}.node(literal)
}

func hasSurrogates(text string) bool {
	return strings.Contains(text, `\ud`) || strings.Contains(text, `\uD`) || strings.ContainsFunc(text, func(r rune) bool { return r > 0xffff })
}

// A surrogateMender passes literals through their constructor, which repairs those that goja
// would match wrongly: see language/surrogates.js.
type surrogateMender struct{}

func (m surrogateMender) node(node ast.Node) ast.Node {
	literal, ok := node.(*ast.RegExpLiteral)
	if !ok {
		visitChildren(m, node)
	}
	if !ok || strings.Contains(literal.Flags, "u") || !hasSurrogates(literal.Pattern) {
		return node
	}
	at := literal.Idx
	constructor := &ast.DotExpression{Left: literal, Identifier: *identifier(at, "constructor")} // the name RegExp may be shadowed
	return &ast.NewExpression{New: at, Callee: constructor, LeftParenthesis: at, ArgumentList: []ast.Expression{literal}, RightParenthesis: at}
}

func (m surrogateMender) statements(list []ast.Statement) []ast.Statement {
	for _, statement := range list {
		visitChildren(m, statement)
	}
	return list
}

// TranslateSets returns a pattern that means under the flag u what this one means under the
// flag v, or else the message of a SyntaxError.
func TranslateSets(pattern, flags string) (translated, refusal string) {
	sets := setTranslator{rest: pattern, ignoresCase: strings.Contains(flags, "i")}
	translated = sets.pattern()
	if sets.obstacle != "" {
		return "", fmt.Sprintf("Invalid regular expression: /%s/%s: %s is not supported by gojaloop", pattern, flags, sets.obstacle)
	}
	return translated, ""
}

// A setTranslator rewrites a pattern for the flag v into one for the flag u. Differences
// and intersections become lookaheads.
type setTranslator struct {
	rest        string
	ignoresCase bool
	obstacle    string
	depth       int
}

// deepestClass bounds the recursion, since a full stack would end the host.
const deepestClass = 100

// A set is what a class or one of its operands matches.
type set struct {
	// members can stand between brackets. If there are none, pattern matches one character, or is empty.
	members, pattern string
	texts            []string // patterns for the members that are not one character long
}

func (s set) oneCharacter() string {
	if s.members != "" {
		return "[" + s.members + "]"
	}
	return cmp.Or(s.pattern, "(?!)")
}

func (t *setTranslator) skip(prefix string) (ok bool) {
	t.rest, ok = strings.CutPrefix(t.rest, prefix)
	return ok
}

func (t *setTranslator) pattern() string {
	const longest = 16 << 10 // the work can grow with the square of the length
	if len(t.rest) > longest {
		t.obstacle = "a pattern of this length"
		return ""
	}
	var pattern strings.Builder
	for t.rest != "" {
		if t.skip("[") {
			pattern.WriteString(t.class().group())
			continue
		}
		atom := t.atom()
		if property, ok := stringProperty(atom); ok {
			atom = property.group()
		}
		pattern.WriteString(atom)
	}
	return pattern.String()
}

// group returns a pattern that tries the longest members first.
func (s set) group() string {
	slices.SortStableFunc(s.texts, func(a, b string) int { return atomsIn(b) - atomsIn(a) })
	firstEmpty := len(s.texts)
	if i := slices.Index(s.texts, ""); i >= 0 {
		firstEmpty = i
	}
	return "(?:" + strings.Join(slices.Insert(s.texts, firstEmpty, s.oneCharacter()), "|") + ")"
}

func atomsIn(text string) (count int) {
	for t := (setTranslator{rest: text}); t.rest != ""; t.atom() {
		count++
	}
	return count
}

// atom takes one character or escape.
func (t *setTranslator) atom() string {
	_, length := utf8.DecodeRuneInString(t.rest)
	if len(t.rest) > 1 && t.rest[0] == '\\' {
		length = map[byte]int{'u': len(`\u0000`), 'x': len(`\x00`), 'c': len(`\cA`)}[t.rest[1]]
		if strings.HasPrefix(t.rest[2:], "{") && strings.IndexByte("pPu", t.rest[1]) >= 0 {
			length = through(t.rest, 2, "}")
		}
		length = min(max(length, 2), len(t.rest))
	}
	atom := t.rest[:length]
	t.rest = t.rest[length:]
	if t.ignoresCase && strings.HasPrefix(atom, `\P`) {
		t.obstacle = atom + " with the flags i and v"
	}
	return atom
}

// member takes an atom in a class, and escapes punctuation in a way that holds anywhere.
func (t *setTranslator) member() string {
	atom := t.atom()
	if plain := strings.TrimPrefix(atom, `\`); len(plain) == 1 && (!isWordByte(plain[0]) || strings.Contains(`#$\`, plain)) {
		return fmt.Sprintf(`\x%02x`, plain[0])
	}
	return atom
}

// class reads what follows "[", through its "]".
func (t *setTranslator) class() (class set) {
	defer func() { t.depth-- }()
	if t.depth++; t.depth > deepestClass {
		t.rest = ""
	}
	negated := t.skip("^")
	for !t.skip("]") {
		switch {
		case t.rest == "":
			t.obstacle = "a class without its end"
			return class
		case t.skip("--"):
			class = t.filter(class, "(?!")
		case t.skip("&&"):
			class = t.filter(class, "(?=")
		default:
			class = union(class, t.operand())
		}
	}
	switch {
	case negated && class.members != "":
		return set{pattern: "[^" + class.members + "]"}
	case negated:
		return set{pattern: "(?:(?!" + class.oneCharacter() + `)[\s\S])`}
	}
	return class
}

func (t *setTranslator) filter(left set, lookahead string) set {
	right := t.operand()
	if len(left.texts) > 0 && len(right.texts) > 0 {
		t.obstacle = "an operation between two sets of strings"
	}
	if lookahead == "(?=" {
		left.texts = nil
	}
	return set{pattern: "(?:" + lookahead + right.oneCharacter() + ")" + left.oneCharacter() + ")", texts: left.texts}
}

func union(a, b set) set {
	texts := slices.Concat(a.texts, b.texts)
	if a.pattern == "" && b.pattern == "" {
		return set{members: a.members + b.members, texts: texts}
	}
	return set{pattern: "(?:" + a.oneCharacter() + "|" + b.oneCharacter() + ")", texts: texts}
}

func (t *setTranslator) operand() (operand set) {
	if t.skip("[") {
		return t.class()
	}
	if !t.skip(`\q{`) {
		operand.members = t.member()
		if property, ok := stringProperty(operand.members); ok {
			return property
		}
		if !strings.HasPrefix(t.rest, "--") && t.skip("-") {
			operand.members += "-" + t.member()
		}
		return operand
	}
	for text, length, ended := "", 0, false; !ended && t.rest != ""; {
		if ended = t.skip("}"); !ended && !t.skip("|") {
			text, length = text+t.member(), length+1
			continue
		}
		if length == 1 {
			operand.members += text
		} else {
			operand.texts = append(operand.texts, text)
		}
		text, length = "", 0
	}
	return operand
}
