package nodehttp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// A Field is one line of a head.
type Field struct{ Name, Value string }

// A Header is a list of fields, in the order and spelling of the wire. Its methods
// ignore the case of names. A field is checked when it is given to a message.
type Header []Field

// sameName compares lengths too, or else a Kelvin sign would match "k".
func sameName(a, b string) bool { return len(a) == len(b) && strings.EqualFold(a, b) }

func (h Header) index(name string) int {
	for i := range h {
		if sameName(h[i].Name, name) {
			return i
		}
	}
	return -1
}

// Has reports whether there is a field of that name.
func (h Header) Has(name string) bool { return h.index(name) >= 0 }

// Get returns the first value of that name, or "".
func (h Header) Get(name string) string {
	if i := h.index(name); i >= 0 {
		return h[i].Value
	}
	return ""
}

// Values returns every value of that name.
func (h Header) Values(name string) []string {
	var values []string
	for _, f := range h {
		if sameName(f.Name, name) {
			values = append(values, f.Value)
		}
	}
	return values
}

// Add appends a field.
func (h *Header) Add(name, value string) { *h = append(*h, Field{name, value}) }

// Set replaces every field of that name with one, at the end.
func (h *Header) Set(name, value string) {
	if h.Has(name) {
		h.Del(name)
	}
	h.Add(name, value)
}

// Del removes every field of that name.
func (h *Header) Del(name string) {
	*h = slices.DeleteFunc(*h, func(f Field) bool { return sameName(f.Name, name) })
}

// EndToEnd returns a copy without the hop-by-hop fields, which a proxy must not
// pass on: the standard ones, and those that Connection names. It keeps
// Content-Length and Host even if they are named, for they define the message.
func (h Header) EndToEnd() Header {
	var named map[string]bool // nil in the usual case, which thus allocates only the copy
	for _, f := range h {
		if kindOf(f.Name) != connectionField || sameName(f.Value, "keep-alive") {
			continue
		}
		if named == nil {
			named = map[string]bool{}
		}
		for name := range strings.SplitSeq(f.Value, ",") {
			named[strings.ToLower(trimSpace(name))] = true
		}
	}
	kept := make(Header, 0, len(h)+1) // a proxy often adds a field
	for _, f := range h {
		kind := kindOf(f.Name)
		isNamed := named != nil && named[strings.ToLower(f.Name)] && kind != lengthField && kind != hostField
		if !isNamed && !kind.hopByHop() {
			kept = append(kept, f)
		}
	}
	return kept
}

func hasToken(value, token string) bool {
	return httpguts.HeaderValuesContainsToken([]string{value}, token)
}

func trimSpace(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\t') {
		s = s[1:]
	}
	for s != "" && (s[len(s)-1] == ' ' || s[len(s)-1] == '\t') {
		s = s[:len(s)-1]
	}
	return s
}

// These are httpguts's verdicts on each byte, in a form that costs no call.
var inToken, inValue = func() (token, value [256]bool) {
	for c := range token {
		text := string([]byte{byte(c)})
		token[c], value[c] = httpguts.ValidHeaderFieldName(text), httpguts.ValidHeaderFieldValue(text)
	}
	return token, value
}()

func allIn(class *[256]bool, s string) bool {
	for i := range len(s) {
		if !class[s[i]] {
			return false
		}
	}
	return true
}

func (f Field) valid() bool {
	return f.Name != "" && allIn(&inToken, f.Name) && allIn(&inValue, f.Value)
}

func (f Field) appendTo(b []byte) []byte {
	return append(append(append(append(b, f.Name...), ':', ' '), f.Value...), '\r', '\n')
}

func parseLength(value string) (length int64, ok bool) {
	n, err := strconv.ParseUint(value, 10, 63)
	return int64(n), err == nil
}

// checkAfter returns why f cannot be sent after the fields of h, or nil. With
// replacing, those of its own name do not count.
func (f Field) checkAfter(h Header, replacing bool) error {
	if !f.valid() {
		return fmt.Errorf("%w: the field %q has a character that is not allowed in its name or value", ErrInvalidHead, f.Name)
	}
	if !mayBeKnown(f.Name) {
		return nil
	}
	kind := kindOf(f.Name)
	switch kind {
	case lengthField:
		if _, ok := parseLength(f.Value); !ok {
			return fmt.Errorf("%w: Content-Length %q is not a number", ErrInvalidHead, f.Value)
		}
	case encodingField:
		if !sameName(f.Value, "chunked") {
			return fmt.Errorf("%w: Transfer-Encoding %q is not chunked", ErrInvalidHead, f.Value)
		}
	default:
		return nil
	}
	for _, other := range h {
		if otherKind := kindOf(other.Name); otherKind.frames() && (!replacing || otherKind != kind) {
			return fmt.Errorf("%w: %s cannot be sent together with %s", ErrInvalidHead, f.Name, other.Name)
		}
	}
	return nil
}

// with appends the fields of more, if all can be sent.
func (h Header) with(more Header) (Header, error) {
	h = slices.Grow(h, len(more))
	for _, f := range more {
		if err := f.checkAfter(h, false); err != nil {
			return nil, err
		}
		h = append(h, f)
	}
	return h, nil
}

// fieldLines is the text of a head's fields, each ended by CRLF.
type fieldLines string

// all yields a line without a colon as a field without a name.
func (lines fieldLines) all(yield func(Field) bool) {
	for rest := string(lines); rest != ""; {
		end := strings.IndexByte(rest, '\n')
		var f Field
		if colon := strings.IndexByte(rest[:end], ':'); colon >= 0 {
			f = Field{rest[:colon], trimSpace(rest[colon+1 : end-1])}
		}
		if rest = rest[end+1:]; !yield(f) {
			return
		}
	}
}

func (lines fieldLines) header() Header {
	h := make(Header, 0, strings.Count(string(lines), "\n"))
	for f := range lines.all { // slices.AppendSeq would allocate three times more
		h = append(h, f)
	}
	return h
}
