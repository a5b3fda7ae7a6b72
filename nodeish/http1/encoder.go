package http1

import (
	"fmt"
	"strconv"
)

// A stage is how much of a message an encoder has written.
type stage uint8

const (
	beforeHead stage = iota
	writingHead
	writingBody
	writingTrailers
	failed
)

// A fault is why an encoder has failed. It is smaller than an error.
type fault uint8

const (
	outOfOrder fault = iota
	badRequestLine
	badStatusLine
	badFraming
	tooLong
	tooShort
)

var faults = [...]error{
	outOfOrder:     fmt.Errorf("%w: its parts are out of order", ErrInvalid),
	badRequestLine: fmt.Errorf("%w: the method or the target is empty, or has a character that is not allowed", ErrInvalid),
	badStatusLine:  fmt.Errorf("%w: the status is not from 100 to 999, or the reason has a control character", ErrInvalid),
	badFraming:     fmt.Errorf("%w: Content-Length or Transfer-Encoding is invalid, repeated, beside the other or a trailer", ErrInvalid),
	tooLong:        fmt.Errorf("%w: it is too long", ErrLength),
	tooShort:       fmt.Errorf("%w: it is too short", ErrLength),
}

// An Encoder writes the messages that go one way on one connection, as HTTP/1.1. The
// zero value is ready, and it never owns memory. Each method appends to b and
// returns the result. A message is these calls, in this order:
//
//  1. Request or Response;
//  2. Field, for each field;
//  3. EndHead;
//  4. Frame, for each piece of the body;
//  5. Trailer, for each trailer;
//  6. End.
//
// After a call that is invalid, nothing more is appended, and EndHead, Frame and End
// return [ErrInvalid] or [ErrLength]. Do not send a head for which EndHead has failed.
type Encoder struct {
	left      int64 // of the body, or UnknownLength
	stage     stage
	fault     fault
	answering request
	toHTTP10  bool

	dropsBody bool
	framed    bool // the caller has given Content-Length or Transfer-Encoding
	// leastAnnounced is the shortest body for which EndHead adds Content-Length, or
	// never.
	leastAnnounced int8
}

const never = -1

// ReplyTo says what the method and the protocol of the request are that the
// following responses answer. At first they are GET and HTTP/1.1.
func (e *Encoder) ReplyTo(method, proto string) {
	e.answering, e.toHTTP10 = requestOf(method), proto == "HTTP/1.0"
}

// allow puts the encoder in the failed stage unless ok is true, and reports whether it
// can go on.
func (e *Encoder) allow(ok bool, otherwise fault) bool {
	if !ok && e.stage != failed {
		e.stage, e.fault = failed, otherwise
	}
	return e.stage != failed
}

func (e *Encoder) begin(length int64) bool {
	if !e.allow(e.stage == beforeHead, outOfOrder) {
		return false
	}
	e.stage, e.left = writingHead, max(length, UnknownLength)
	e.dropsBody, e.framed, e.leastAnnounced = false, false, 0
	return true
}

// Request begins a request whose body has that length, or [UnknownLength]. An empty body
// gets a Content-Length only for POST, PUT and PATCH.
func (e *Encoder) Request(b []byte, method, target string, length int64) []byte {
	if !e.begin(length) || !e.allow(ValidToken(method) && ValidTarget(target), badRequestLine) {
		return b
	}
	if e.toHTTP10 = false; method != "POST" && method != "PUT" && method != "PATCH" {
		e.leastAnnounced = 1
	}
	return append(append(append(append(b, method...), ' '), target...), " HTTP/1.1\r\n"...)
}

// Response begins a response whose body has that length, or [UnknownLength]. A response
// to HEAD has no body, but gets a Content-Length if length is positive.
func (e *Encoder) Response(b []byte, status int, reason string, length int64) []byte {
	usual := status == 200 && reason == "OK"
	if !e.begin(length) || !e.allow(usual || 100 <= status && status <= 999 && ValidValue(reason), badStatusLine) {
		return b
	}
	if !e.answering.allowsContent(status) {
		e.dropsBody, e.leastAnnounced = true, never
	} else if e.answering == headRequest {
		e.dropsBody, e.leastAnnounced = true, 1
	}
	if usual {
		return append(b, "HTTP/1.1 200 OK\r\n"...)
	}
	b = append(append(b, "HTTP/1.1 "...), byte('0'+status/100), byte('0'+status/10%10), byte('0'+status%10), ' ')
	return append(append(b, reason...), crlf...)
}

// Field adds a field to the head. Content-Length, or a Transfer-Encoding that ends with
// "chunked", replaces the length with which the message began. Transfer-Encoding is left
// out if the body cannot be chunked.
func (e *Encoder) Field(b []byte, f Field) []byte {
	if !e.allow(e.stage == writingHead, outOfOrder) {
		return b
	}
	switch {
	case sameName(f.name, "Content-Length"):
		if length, ok := ParseLength(f.value); !e.frameBy(length, ok) {
			return b
		}
	case sameName(f.name, "Transfer-Encoding"):
		if !e.frameBy(UnknownLength, endsInChunks(f.value)) || e.Framing() != ByChunks {
			return b
		}
	}
	return f.appendTo(b)
}

func (e *Encoder) frameBy(length int64, valid bool) bool {
	ok := e.allow(valid && !e.framed, badFraming)
	e.left, e.framed = length, true
	return ok
}

// Framing returns how the body is framed, going by the head so far. After a message that
// is framed [ByClosing], the caller must end the connection.
func (e *Encoder) Framing() Framing {
	switch {
	case e.dropsBody:
		return NoBody
	case e.left != UnknownLength:
		return ByLength
	case e.toHTTP10:
		return ByClosing
	}
	return ByChunks
}

// EndHead adds the field that frames the body, unless Field has, and the blank line.
func (e *Encoder) EndHead(b []byte) ([]byte, error) {
	switch {
	case !e.allow(e.stage == writingHead, outOfOrder):
		return b, faults[e.fault]
	case e.framed:
	case e.Framing() == ByChunks:
		b = append(b, "Transfer-Encoding: chunked\r\n"...)
	case e.leastAnnounced != never && e.left >= int64(e.leastAnnounced):
		b = append(strconv.AppendInt(append(b, "Content-Length: "...), e.left, 10), crlf...)
	}
	e.stage = writingBody
	return append(b, crlf...), nil
}

// Frame appends what goes before size bytes of the body, and returns what goes after
// them. The caller sends the bytes between, so they need not be copied, or be in memory
// at all. A message that is framed [NoBody] allows only a size of zero.
func (e *Encoder) Frame(b []byte, size int64) (_ []byte, after string, err error) {
	framing := e.Framing()
	fits := size == 0 || framing != NoBody && (framing != ByLength || size <= e.left)
	switch {
	case !e.allow(e.stage == writingBody, outOfOrder) || !e.allow(size >= 0, tooShort) || !e.allow(fits, tooLong):
		return b, "", faults[e.fault]
	case framing == ByLength:
		e.left -= size
	case framing == ByChunks && size > 0:
		return append(strconv.AppendInt(b, size, 16), crlf...), crlf, nil
	}
	return b, "", nil
}

// Trailer adds a field after the body. It is left out unless the body is chunked.
func (e *Encoder) Trailer(b []byte, f Field) []byte {
	frames := sameName(f.name, "Content-Length") || sameName(f.name, "Transfer-Encoding")
	if e.allow(!frames, badFraming) {
		if b = e.endBody(b); e.stage != failed && e.Framing() == ByChunks {
			b = f.appendTo(b)
		}
	}
	return b
}

func (e *Encoder) endBody(b []byte) []byte {
	if e.stage == writingTrailers || !e.allow(e.stage == writingBody, outOfOrder) ||
		!e.allow(e.Framing() != ByLength || e.left == 0, tooShort) {
		return b
	}
	if e.stage = writingTrailers; e.Framing() == ByChunks {
		b = append(b, "0\r\n"...)
	}
	return b
}

// End ends the message, after which the next may begin.
func (e *Encoder) End(b []byte) ([]byte, error) {
	if b = e.endBody(b); e.stage == failed {
		return b, faults[e.fault]
	}
	if e.stage = beforeHead; e.Framing() == ByChunks {
		b = append(b, crlf...)
	}
	return b, nil
}
