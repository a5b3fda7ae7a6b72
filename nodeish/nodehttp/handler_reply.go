package nodehttp

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

// mostMeasured is the longest body that gets a Content-Length although the handler has set
// none, as in net/http.
const mostMeasured = 2 << 10

// A reply is what an http.Handler has written, in the terms of a Response.
type reply struct {
	replyHead
	interim []byte        // 1xx responses that the loop has yet to take
	unsent  *bytes.Buffer // body bytes that the loop has yet to take; nil if there is none
	written int64
	trailer []http1.Field

	declared    []string // the names of trailers
	hasTrailers bool
	sniffs      bool // the body is to decide the Content-Type
	continued   bool // a 100 has been written
	// released means that the head is final, and the loop may take it and the body.
	released bool
}

// bodyBuffers carry bodies from the handlers to the loop, which puts them back.
var bodyBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (r *reply) buffer(p []byte) {
	if r.unsent == nil {
		r.unsent = bodyBuffers.Get().(*bytes.Buffer)
		r.unsent.Reset()
	}
	r.unsent.Write(p)
}

// waiting returns how many bytes the loop has yet to take.
func (r *reply) waiting() int {
	if r.unsent == nil {
		return len(r.interim)
	}
	return len(r.interim) + r.unsent.Len()
}

// A replyHead is fixed by WriteHeader, but for the Content-Type.
type replyHead struct {
	status    int // zero before WriteHeader
	fields    []http1.Field
	length    int64 // as announced, or http1.UnknownLength
	omitsDate bool
	streams   bool // the server adds no Content-Length of its own
	unframed  bool // "Transfer-Encoding: identity" asks for a body that ends with the connection
}

func (r *replyHead) allowsBody() bool {
	return r.status >= 200 && r.status != http.StatusNoContent && r.status != http.StatusNotModified
}

// begin fixes the head, so that later changes of h count only as trailers.
func (r *reply) begin(status int, h http.Header) {
	r.status, r.length = status, http1.UnknownLength
	var coding string
	var typed, encoded bool
	for name, values := range h {
		switch kind := kindOf(name); {
		case kind == lengthField && len(values) > 0:
			if length, ok := http1.ParseLength(cleanValue(values[0])); ok && r.length == http1.UnknownLength && r.allowsBody() {
				r.length, r.fields = length, appendHTTPField(r.fields, name, values[:1])
			}
			continue
		case kind == encodingField && len(values) > 0:
			coding = cleanValue(values[0])
			continue
		case kind == lengthField:
			r.streams = true
		case kind == dateField:
			r.omitsDate = true
		case name == "Content-Type":
			if typed = true; status == http.StatusNotModified {
				continue
			}
		case name == "Content-Encoding":
			encoded = h.Get(name) != ""
		case name == "Trailer":
			r.declared, r.hasTrailers = trailerNames(h), len(values) > 0 || r.hasTrailers
		case strings.HasPrefix(name, http.TrailerPrefix):
			r.hasTrailers = true
		}
		r.fields = appendHTTPField(r.fields, name, values)
	}
	r.sniffs = !typed && !encoded && coding == "" && r.allowsBody()
	r.streams = r.streams || r.hasTrailers
	if coding != "" && r.allowsBody() {
		r.encodeAs(coding)
	}
	sortFields(r.fields)
}

// encodeAs obeys a Transfer-Encoding that the handler has set.
func (r *reply) encodeAs(coding string) {
	r.streams = true
	if coding == "identity" {
		r.unframed = r.length == http1.UnknownLength
		return
	}
	r.length = http1.UnknownLength
	r.fields = slices.DeleteFunc(r.fields, func(f http1.Field) bool { return kindOf(f.Name()) == lengthField })
	if !http1.HasToken(coding, "chunked") {
		r.fields = appendHTTPField(r.fields, "Transfer-Encoding", []string{coding + ", chunked"})
	}
}

// release lets the loop have the head.
func (r *reply) release(h http.Header) {
	if r.status == 0 {
		r.begin(http.StatusOK, h)
	}
	if !r.released && r.sniffs && r.unsent != nil {
		r.fields = appendHTTPField(r.fields, "Content-Type", []string{http.DetectContentType(r.unsent.Bytes())})
	}
	r.released = true
}

// flush is release for a body that may go on.
func (r *reply) flush(h http.Header) {
	if !r.released {
		r.release(h)
		r.streams = true
	}
}

// end is release for a body that is complete.
func (r *reply) end(h http.Header) {
	if r.written > mostMeasured {
		r.flush(h)
	}
	if r.release(h); !r.streams || r.length != http1.UnknownLength {
		return
	}
	for name, values := range h {
		name, prefixed := strings.CutPrefix(name, http.TrailerPrefix)
		if (prefixed || slices.Contains(r.declared, name) && httpguts.ValidTrailerHeader(name)) && !kindOf(name).frames() {
			r.trailer = appendHTTPField(r.trailer, name, values)
		}
	}
	sortFields(r.trailer)
}

// interimHead encodes a 1xx response.
func interimHead(status int, h http.Header) []byte {
	var fields []http1.Field
	for name, values := range h {
		if !kindOf(name).frames() {
			fields = appendHTTPField(fields, name, values)
		}
	}
	sortFields(fields)
	return bareHead(status, fields...)
}

// appendHTTPField appends a field for each value. There is no way to return an error to the
// handler. So, like net/http, it leaves out a field whose name is invalid, and replaces the
// line breaks in a value.
func appendHTTPField(fields []http1.Field, name string, values []string) []http1.Field {
	for _, value := range values {
		if f, err := http1.NewField(name, cleanValue(value)); err == nil {
			fields = append(fields, f)
		}
	}
	return fields
}

// cleanValue puts a space for each control character, and trims the result.
func cleanValue(value string) string {
	if !http1.ValidValue(value) {
		b := []byte(value)
		for i := range b {
			if !http1.ValidValue(value[i : i+1]) {
				b[i] = ' '
			}
		}
		value = string(b)
	}
	return strings.Trim(value, " \t")
}

// sortFields makes the order independent of a map's.
func sortFields(fields []http1.Field) {
	slices.SortStableFunc(fields, func(a, b http1.Field) int { return strings.Compare(a.Name(), b.Name()) })
}
