// Package nodehttp is Node's http and https: an HTTP/1.1 server and client that
// run on the loop, with no goroutine for each connection.
//
// Bodies are streams of package stream, and carry backpressure. Limits and
// timeouts default to Node's. Everything here belongs to its runtime's loop, and
// each On… method returns a function that removes the listener.
//
// [NewHTTPServer] and [FromHTTP] run handlers that were written for net/http, on
// goroutines, and with those a server also speaks HTTP/2.
//
// No error quotes the value of a field, or the credentials in a URL.
//
// A peer can break a connection at any time, which makes a body's stream fail. As in Node,
// that error is not uncaught if nothing listens for it. It still reaches any code that
// listens to, reads or pipes the body.
package nodehttp

import (
	"errors"

	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

// DefaultMaxHeaderBytes is how long a head or a trailer section may be.
const DefaultMaxHeaderBytes = http1.DefaultMaxHeaderBytes

var (
	// ErrAborted means that the connection ended before the message did. Any
	// cause is wrapped with it.
	ErrAborted = errors.New("nodehttp: the connection ended before the message")
	// ErrMalformed means that the peer's message is not HTTP/1, or that its
	// framing is ambiguous. An [*http1.ParseError] may be wrapped with it.
	ErrMalformed = errors.New("nodehttp: malformed message")
	// ErrHeaderTooLarge means that the peer's head or trailers passed the limit
	// (HPE_HEADER_OVERFLOW).
	ErrHeaderTooLarge = errors.New("nodehttp: the header is too large")
	// ErrInvalidHead means that a field, status, method or target that the caller
	// gave cannot be sent, for instance because it holds CR or LF (ERR_INVALID_CHAR).
	ErrInvalidHead = errors.New("nodehttp: invalid head")
	// ErrHeadersSent means that the head has gone, and cannot be changed
	// (ERR_HTTP_HEADERS_SENT).
	ErrHeadersSent = errors.New("nodehttp: the head has been sent")
	// ErrContentLength means that the body written is not as long as its
	// Content-Length (ERR_HTTP_CONTENT_LENGTH_MISMATCH). The connection is closed.
	ErrContentLength = errors.New("nodehttp: the body does not match its Content-Length")
	// ErrClientClosed means that [Client.Close] has been called.
	ErrClientClosed = errors.New("nodehttp: the client is closed")
)
