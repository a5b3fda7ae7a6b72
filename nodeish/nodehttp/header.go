package nodehttp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

// A Field is one line of a head.
type Field struct{ Name, Value string }

// A Header is a list of fields, in the order and spelling of the wire. Its methods
// ignore the case of names. A field is checked when it is given to a message.
//
// It is a plain slice, so every method but Add searches it. The Header of a received message
// has at most one field for every four bytes of MaxHeaderBytes. To edit a long head, use the
// message's own methods, which take amortised constant time.
type Header []Field

// sameName compares lengths too, or else a Kelvin sign would match "k".
func sameName(a, b string) bool { return len(a) == len(b) && (a == b || strings.EqualFold(a, b)) }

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
			named[strings.ToLower(strings.TrimSpace(name))] = true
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

func headerOf(fields http1.Fields) Header {
	h := make(Header, 0, fields.Len())
	for name, value := range fields.All() {
		h.Add(name, value)
	}
	return h
}

// checkField returns a field that can be sent, and its kind.
func checkField(name, value string) (f http1.Field, kind fieldKind, err error) {
	if f, err = http1.NewField(name, value); err != nil {
		return f, kind, fmt.Errorf("%w: %w", ErrInvalidHead, err)
	}
	switch kind = kindOf(name); kind {
	case encodingField:
		if !sameName(value, "chunked") {
			err = fmt.Errorf("%w: Transfer-Encoding is not chunked", ErrInvalidHead)
		}
	case lengthField:
		if _, ok := http1.ParseLength(value); !ok {
			err = fmt.Errorf("%w: Content-Length is not a number", ErrInvalidHead)
		}
	}
	return f, kind, err
}

var connectionClose, _ = http1.NewField("Connection", "close") // it is valid
