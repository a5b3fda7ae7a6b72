// Package http1 reads and writes HTTP/1.0 and HTTP/1.1 messages, and does no I/O.
// A [Decoder] turns the bytes of a connection into events, however they are split.
// An [Encoder] appends the bytes of a message to a buffer. Package nodehttp's
// server and client are built on the two. It needs only the standard library, and
// no runtime.
//
// Fields keep the spelling and order of the wire. A message is refused if two
// implementations could disagree on where it ends, with the code that Node gives it. No
// error quotes any of a message.
//
// A Decoder accepts what Node's parser does, with these exceptions. It also accepts any
// method that has no lower-case letter, and bytes past ASCII in a target. It refuses
// versions other than 1.0 and 1.1, more than one space between the parts of a request
// line, a status below 100, a control character in a reason, a second Transfer-Encoding
// field, and any Transfer-Encoding in HTTP/1.0.
package http1

// DefaultMaxHeaderBytes is how long a head or a trailer section may be, as in Node.
const DefaultMaxHeaderBytes = 16 << 10

// UnknownLength is the length of a body that is chunked or ends with the connection.
const UnknownLength = -1

// A Framing says how the end of a body is marked.
type Framing uint8

// The framings.
const (
	NoBody    Framing = iota // the message cannot have one, or does not announce one
	ByLength                 // Content-Length
	ByChunks                 // Transfer-Encoding: chunked
	ByClosing                // the end of the connection, for a response only
)

// A request is the kind of request that a response answers. The response's framing
// depends on it.
type request uint8

const (
	plainRequest request = iota
	headRequest
	connectRequest
)

func requestOf(method string) request {
	switch method {
	case "HEAD":
		return headRequest
	case "CONNECT":
		return connectRequest
	}
	return plainRequest
}

// switchedBy reports whether the connection stops speaking HTTP after a response.
func (r request) switchedBy(status int) bool {
	return status == 101 || r == connectRequest && status/100 == 2
}

// allowsContent reports whether a response has content, or would have but for HEAD.
func (r request) allowsContent(status int) bool {
	return status >= 200 && status != 204 && status != 304 && !r.switchedBy(status)
}
