package http1

import (
	"math"
	"math/bits"
	"strings"
)

// A class is a set of the places in which a byte may stand.
type class uint8

const (
	inToken class = 1 << iota
	inMethod
	inValue
	inTarget
	inHost
	inAuthority
	inScheme
)

var classes = func() (table [256]class) {
	add := func(to class, members string) {
		for i := range len(members) {
			table[members[i]] |= to
		}
	}
	const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	add(inToken|inMethod, upper+digits+"!#$%&'*+-.^_`|~")
	add(inToken, lower)
	add(inHost|inAuthority, lower+upper+digits+"-._~%!$&'()*+,;=:[]")
	add(inAuthority, "@")
	add(inScheme, lower+upper)
	add(inValue, " \t")
	for c := '!'; c <= 0xff; c++ {
		if c != 0x7f {
			table[c] |= inValue | inTarget
		}
	}
	return table
}()

func (c class) has(b byte) bool { return classes[b]&c != 0 }

// span returns how many of the first bytes of s are in the class.
func (c class) span(s string) int {
	for i := range len(s) {
		if !c.has(s[i]) {
			return i
		}
	}
	return len(s)
}

// valueSpan is inValue.span, eight bytes at a time up to the first control character.
func valueSpan(s string) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	rest := s
	for ; len(rest) >= 8; rest = rest[8:] {
		word := uint64(rest[0]) | uint64(rest[1])<<8 | uint64(rest[2])<<16 | uint64(rest[3])<<24 |
			uint64(rest[4])<<32 | uint64(rest[5])<<40 | uint64(rest[6])<<48 | uint64(rest[7])<<56
		// Subtracting sets the high bit of a byte below a space, and adding that of DEL.
		if suspects := ((word - ' '*ones) | (word + ones)) &^ word & highBits; suspects != 0 {
			rest = rest[bits.TrailingZeros64(suspects)/8:]
			break
		}
	}
	return len(s) - len(rest) + inValue.span(rest)
}

// ValidToken reports whether s can be a field's name or a method.
func ValidToken(s string) bool { return s != "" && inToken.span(s) == len(s) }

// ValidValue reports whether s can be a field's value or a status line's reason: it
// has no control character but tab.
func ValidValue(s string) bool { return valueSpan(s) == len(s) }

// ValidTarget reports whether s can be sent as a request's target: it is not empty,
// and has no space or control character.
func ValidTarget(s string) bool { return s != "" && inTarget.span(s) == len(s) }

// HasToken reports whether token is in value, a list with commas, in any case.
func HasToken(value, token string) bool {
	for more := true; more; {
		var item string
		if item, value, more = strings.Cut(value, ","); sameName(trimSpace(item), token) {
			return true
		}
	}
	return false
}

// ParseLength returns the number in a Content-Length, which must be all digits.
func ParseLength(value string) (length int64, ok bool) {
	for i := range len(value) {
		digit := int64(value[i] - '0')
		if digit > 9 || length > (math.MaxInt64-digit)/10 {
			return 0, false
		}
		length = 10*length + digit
	}
	return length, value != ""
}

// sameName compares lengths too, or else a Kelvin sign would match "k".
func sameName(a, b string) bool { return len(a) == len(b) && (a == b || strings.EqualFold(a, b)) }

func trimSpace(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\t') {
		s = s[1:]
	}
	for s != "" && (s[len(s)-1] == ' ' || s[len(s)-1] == '\t') {
		s = s[:len(s)-1]
	}
	return s
}

// endsInChunks reports whether a Transfer-Encoding has "chunked" last, and only there.
func endsInChunks(value string) bool {
	comma := strings.LastIndexByte(value, ',')
	return sameName(trimSpace(value[comma+1:]), "chunked") && !HasToken(value[:comma+1], "chunked")
}

// hasTargetForm reports whether a target is a path, an asterisk or a URL with an authority.
func hasTargetForm(target string) bool {
	if target[0] == '/' || target[0] == '*' {
		return true
	}
	scheme := inScheme.span(target)
	rest, found := strings.CutPrefix(target[scheme:], "://")
	rest = rest[inAuthority.span(rest):]
	return scheme > 0 && found && (rest == "" || rest[0] == '/' || rest[0] == '?')
}
