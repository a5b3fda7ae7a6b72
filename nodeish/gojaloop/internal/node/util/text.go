package util

import (
	"fmt"
	"unicode"
	"unicode/utf16"

	"github.com/dop251/goja"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// columns is how many cells of a terminal text takes.
func columns(text string) (n int) {
	const softHyphen, firstFlagLetter, lastFlagLetter = 0xAD, 0x1F1E6, 0x1F1FF
	for _, r := range norm.NFC.String(text) {
		kind := width.LookupRune(r).Kind()
		switch {
		case r != softHyphen && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Me, unicode.Mn):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth || r >= firstFlagLetter && r <= lastFlagLetter:
			n += 2
		default:
			n++
		}
	}
	return n
}

var shortEscapes = map[rune]string{'\b': `\b`, '\t': `\t`, '\n': `\n`, '\f': `\f`, '\r': `\r`, '\\': `\\`}

// escape spells out control characters, backslashes, lone surrogates and, if asked, single quotes.
func escape(text goja.String, quotes bool) goja.String {
	var out goja.StringBuilder
	copied := 0
	for i, length := 0, text.Length(); i < length; i++ {
		var escaped string
		switch r := rune(text.CharAt(i)); {
		case r == '\'' && quotes:
			escaped = `\'`
		case r == '\\' || unicode.IsControl(r):
			if escaped = shortEscapes[r]; escaped == "" {
				escaped = fmt.Sprintf(`\x%02X`, r)
			}
		case !utf16.IsSurrogate(r):
			continue
		case i+1 < length && utf16.DecodeRune(r, rune(text.CharAt(i+1))) != unicode.ReplacementChar:
			i++
			continue
		default:
			escaped = fmt.Sprintf(`\u%04x`, r)
		}
		out.WriteSubstring(text, copied, i)
		out.WriteUTF8String(escaped)
		copied = i + 1
	}
	if copied == 0 {
		return text
	}
	out.WriteSubstring(text, copied, text.Length())
	return out.String()
}
