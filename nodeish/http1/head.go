package http1

import (
	"iter"
	"strings"
)

// A Head is what precedes a body. It does not refer to the decoder's input.
// Short heads share allocations, so one string that is kept can hold on to 2 KiB.
type Head struct {
	Method, Target string // of a request, as they were sent
	Status         int    // of a response
	Reason         string // the text after the status
	Proto          string // "HTTP/1.1" or "HTTP/1.0"
	Fields         Fields

	// Length is the length of the body that follows, or [UnknownLength].
	Length  int64
	Framing Framing
	// OtherCoding means that Transfer-Encoding names more than "chunked". The
	// decoder does not undo such a coding.
	OtherCoding bool
	// KeepAlive means that the connection may carry another message after this one.
	KeepAlive bool
	// Upgrade means that a request is CONNECT or asks for another protocol, or that
	// a response agrees to that. To switch, stop decoding: the input that follows
	// the head is the other protocol's. To decline, go on.
	Upgrade bool
	// Expects means that an HTTP/1.1 request has an Expect field.
	Expects bool
	// Host describes the Host field of a request. Refusing it is up to the server.
	Host HostState
}

// A HostState says whether a request names its host.
type HostState uint8

// The states of a Host field. An empty one is valid.
const (
	HostMissing HostState = iota
	HostValid
	HostInvalid // it is repeated, or has a character that no host or port has
)

// Fields are the fields of a head or a trailer section. The zero value has none.
type Fields struct {
	lines string // each is valid, and ends with CRLF
}

// Len counts the fields.
func (f Fields) Len() int { return strings.Count(f.lines, "\n") }

// All yields each name and value in the order and spelling of the wire, without the
// spaces around the value.
func (f Fields) All() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for rest := f.lines; rest != ""; {
			colon, end := strings.IndexByte(rest, ':'), strings.IndexByte(rest, '\n')
			if !yield(rest[:colon], trimSpace(rest[colon+1:end-1])) {
				return
			}
			rest = rest[end+1:]
		}
	}
}

// Get returns the first value of that name, in any case, or "".
func (f Fields) Get(name string) string {
	for other, value := range f.All() {
		if sameName(other, name) {
			return value
		}
	}
	return ""
}
