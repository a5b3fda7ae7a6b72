package loader

import (
	"strings"
	"unicode/utf8"
)

// An outline is esbuild's output with the module syntax, which goja cannot parse, taken out.
type outline struct {
	// code has spaces for the declarations, and [Support] for any other keyword import.
	code []byte
	// declarations holds the tokens of each import and export declaration.
	declarations [][]string
	// moduleSyntax is the first thing that only an ES module may have, if there is any.
	moduleSyntax struct {
		message string
		offset  int
	}
}

func outlineOf(code []byte) outline {
	o, s := outline{code: code}, scanner{text: string(code)}
	note := func(message string, offset int) {
		if o.moduleSyntax.message == "" {
			o.moduleSyntax.message, o.moduleSyntax.offset = message, offset
		}
	}
	type call struct{ offset, depth int }
	var calls []call // those of import() whose parenthesis is still open
	for previous := ""; s.scan(); previous = s.token {
		start, rest := s.end-len(s.token), s.text[s.end:]
		if last := len(calls) - 1; last >= 0 && s.token == ")" && calls[last].depth == len(s.open) {
			if !strings.HasPrefix(rest, " {") { // the body of a method that is named import
				copy(code[calls[last].offset:], Support)
			}
			calls = calls[:last]
		}
		switch {
		case previous == "." || s.token != "import" && s.token != "export":
		case s.token == "import" && strings.HasPrefix(rest, "("):
			calls = append(calls, call{start, len(s.open)})
		case s.token == "import" && strings.HasPrefix(rest, ".meta"):
			note("Cannot use 'import.meta' outside a module", start)
			copy(code[start:], Support)
		case len(s.open) == 0:
			if s.token == "import" {
				note("Cannot use import statement outside a module", start)
			}
			note("Unexpected token 'export'", start)
			tokens := []string{s.token}
			for s.scan() && s.token != ";" {
				tokens = append(tokens, s.token)
			}
			o.declarations = append(o.declarations, tokens)
			for i := start; i < s.end; i++ {
				if code[i] != '\n' {
					code[i] = ' '
				}
			}
		}
	}
	return o
}

// A scanner splits JavaScript into tokens. It relies on the text being valid, and on esbuild's
// way of printing it.
type scanner struct {
	text  string
	token string
	end   int    // of token
	open  []byte // the brackets that are open, with '`' for a template's
}

func isWordByte(b byte) bool {
	return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' || b == '_' || b == '$' || b == '#' || b == '\\' || b >= utf8.RuneSelf
}

// scan moves to the next token, and reports whether there is one.
func (s *scanner) scan() bool {
	rest := skipBlank(s.text[s.end:])
	if rest == "" {
		return false
	}
	length, innermost := 1, len(s.open)-1
	switch b := rest[0]; {
	case isWordByte(b):
		for length < len(rest) && isWordByte(rest[length]) {
			length++
		}
	case b == '"' || b == '\'':
		length = through(rest, 1, rest[:1])
	case b == '`':
		length = s.templatePart(rest)
	case b == '}' && innermost >= 0 && s.open[innermost] == '`':
		s.open = s.open[:innermost]
		length = s.templatePart(rest)
	case b == '(' || b == '[' || b == '{':
		s.open = append(s.open, b)
	case b == ')' || b == ']' || b == '}':
		s.open = s.open[:max(innermost, 0)]
	case b == '/' && !s.divides(rest):
		for length = through(rest, 1, "/["); rest[length-1] == '[' && length < len(rest); {
			length = through(rest, through(rest, length, "]"), "/[")
		}
	case strings.HasPrefix(rest, "..."):
		length = 3
	case strings.HasPrefix(rest, "++") || strings.HasPrefix(rest, "--"):
		length = 2
	}
	s.token, s.end = rest[:length], len(s.text)-len(rest)+length
	return true
}

func skipBlank(text string) string {
	for {
		switch text = strings.TrimLeft(text, " \n"); {
		case strings.HasPrefix(text, "//"):
			_, text, _ = strings.Cut(text, "\n")
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text[2:], "*/")
		default:
			return text
		}
	}
}

// through returns the offset after the first of stops, from start on, that is not escaped.
func through(text string, start int, stops string) int {
	for i := start; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if strings.IndexByte(stops, text[i]) >= 0 {
			return i + 1
		}
	}
	return len(text)
}

func (s *scanner) templatePart(rest string) (length int) {
	for length = through(rest, 1, "`$"); length < len(rest) && rest[length-1] == '$'; length = through(rest, length, "`$") {
		if rest[length] == '{' {
			s.open = append(s.open, '`')
			return length + 1
		}
	}
	return length
}

// divides tells the operator from the start of a regular expression. esbuild puts a space
// after the operator, so only a pattern that starts like that needs the token before it.
func (s *scanner) divides(rest string) bool {
	if !strings.HasPrefix(rest, "/ ") && !strings.HasPrefix(rest, "/= ") || s.token == "" {
		return false
	}
	switch s.token {
	case "return", "typeof", "case", "in", "of", "instanceof", "void", "delete", "throw", "else", "yield", "await", "default":
		return strings.HasSuffix(s.text[:s.end-len(s.token)], ".")
	case "++", "--":
		return true
	}
	last := s.token[len(s.token)-1]
	onSameLine := !strings.HasPrefix(s.text[s.end:], "\n")
	return onSameLine && (isWordByte(last) || strings.IndexByte(")]}\"'`", last) >= 0 || last == '/' && len(s.token) > 1)
}
