package http1

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"unsafe"
)

// An EventKind says what a [Decoder] has found.
type EventKind uint8

// A message is one HeadEvent, any number of DataEvents and, if it is chunked, one
// TrailerEvent.
const (
	NoEvent EventKind = iota // the input is used up
	HeadEvent
	DataEvent
	TrailerEvent
)

// An Event is a part of a message.
type Event struct {
	Kind EventKind
	// Last means that the message ends here. An interim response (1xx) is a message
	// of its own. Only [Decoder.Finish] ends a body that is framed [ByClosing].
	Last bool

	Head    Head   // of a HeadEvent
	Data    []byte // of a DataEvent: a part of the input, without the framing
	Trailer Fields // of a TrailerEvent, perhaps none
}

// A place is where a decoder stands in its input.
type place uint8

const (
	inHead place = iota
	inCountedBody
	inEndlessBody
	inChunk
	inTrailers
	refused
	// The rest lie between two chunks.
	inSize
	atExtension
	inExtensionName
	inExtensionValue
	inQuotes
	afterBackslash
	afterQuotes
	atSizeLF
	atChunkCR
	atChunkLF
)

// A Decoder reads the messages that come one way on one connection. Its time is
// linear in the input. It owns memory only while a head or trailers are incomplete,
// and then in proportion to their limit. The zero value reads requests.
//
// Move a Decoder as you like, but do not use two copies of one.
type Decoder struct {
	held      *held
	left      int64  // of the body or the chunk
	limit     int32  // zero means the default
	lineSize  uint16 // of the line that begins a chunk
	place     place
	answering direction
}

// A direction is zero while the decoder reads requests. While it reads responses, it is
// one more than the kind of request that they answer.
type direction uint8

// held is what a decoder keeps between calls: an incomplete head or trailer section, or
// its error. Most messages need none.
type held struct {
	text    []byte // of a section that is incomplete
	section section
	err     error
}

// SetMaxHeaderBytes limits all the bytes of a head, and those of a trailer section.
// Below 1 it is [DefaultMaxHeaderBytes], as at first.
func (d *Decoder) SetMaxHeaderBytes(n int) { d.limit = int32(min(max(n, 0), math.MaxInt32)) }

// ExpectResponse makes the decoder read responses, from the next head on, and says
// what the method of their request is. Call it for each request, once the final
// response to the one before has begun.
func (d *Decoder) ExpectResponse(method string) { d.answering = 1 + direction(requestOf(method)) }

// Idle reports whether the decoder stands between two messages.
func (d *Decoder) Idle() bool { return d.place == inHead && d.held == nil }

// Next consumes p up to its next event, which it stores in e, and returns the rest. Call
// it until the rest is empty. A further call with no input is never needed. It keeps no
// reference to p.
//
// An error is a [*ParseError], and every later call returns it too. A chunk's size
// and extensions, which are checked and dropped, may each be 16 KiB long.
func (d *Decoder) Next(p []byte, e *Event) (rest []byte, err error) {
	*e = Event{}
	if d.place == refused {
		return nil, d.held.err
	}
	for len(p) > 0 && e.Kind == NoEvent {
		switch d.place {
		case inHead:
			p, err = d.readHead(p, e)
		case inEndlessBody:
			e.Kind, e.Data, p = DataEvent, p, nil
		case inCountedBody, inChunk:
			p = d.readCounted(p, e)
		case inTrailers:
			p, err = d.readTrailers(p, e)
		default:
			p, err = p[1:], d.stepBetweenChunks(p[0])
		}
		if err != nil {
			return nil, d.fail(err)
		}
	}
	return p, nil
}

// Finish says that the input has ended. It returns nil if that is between two
// messages or ends a body that is framed [ByClosing], and otherwise a [*ParseError].
func (d *Decoder) Finish() error {
	switch {
	case d.place == refused:
		return d.held.err
	case d.place == inEndlessBody || d.Idle():
		d.place = inHead
		return nil
	}
	return d.fail(refuse(codeEOF, "the message is cut short"))
}

func (d *Decoder) fail(err error) error {
	d.place, d.held = refused, &held{err: err}
	return err
}

func (d *Decoder) readHead(p []byte, e *Event) (rest []byte, err error) {
	var s section
	if d.answering != 0 {
		s.kind = responseHead
	}
	if d.held == nil {
		for p[0] == '\r' || p[0] == '\n' {
			if p = p[1:]; len(p) == 0 {
				return nil, nil
			}
		}
		// Another protocol, such as TLS, may never send the end of a line.
		if s.kind == requestHead && !inMethod.has(p[0]) {
			return nil, refuse(codeMethod, "it does not begin as a request does")
		} else if s.kind == responseHead && p[0] != 'H' {
			return nil, refuse(codeConstant, "it does not begin as a response does")
		}
	}
	text, rest, err := d.readSection(p, &s)
	if !s.complete {
		return nil, err
	}
	s.describe(&e.Head, text, request(d.answering-1))
	switch e.Kind = HeadEvent; {
	case e.Head.Length == 0:
		e.Last = true
	case e.Head.Framing == ByLength:
		d.place, d.left = inCountedBody, e.Head.Length
	case e.Head.Framing == ByChunks:
		d.place, d.lineSize = inSize, 0
	default:
		d.place = inEndlessBody
	}
	return rest, nil
}

func (d *Decoder) readCounted(p []byte, e *Event) (rest []byte) {
	n := min(d.left, int64(len(p)))
	e.Kind, e.Data = DataEvent, p[:n:n]
	if d.left -= n; d.left == 0 && d.place == inChunk {
		d.place = atChunkCR
	} else if d.left == 0 {
		d.place, e.Last = inHead, true
	}
	return p[n:]
}

func (d *Decoder) readTrailers(p []byte, e *Event) (rest []byte, err error) {
	s := section{kind: trailers}
	text, rest, err := d.readSection(p, &s)
	if s.complete {
		d.place, e.Kind, e.Last, e.Trailer = inHead, TrailerEvent, true, s.fieldsOf(text)
	}
	return rest, err
}

// readSection adds p to the section that is being read, or begins s with it. Once s
// is complete, it returns a copy of its text without the blank line.
func (d *Decoder) readSection(p []byte, s *section) (text string, rest []byte, err error) {
	limit, had := cmp.Or(int(d.limit), DefaultMaxHeaderBytes), 0
	all, endsLine := p[:min(len(p), limit)], true
	if d.held != nil {
		*s, had = d.held.section, len(d.held.text)
		fresh := p[:min(len(p), max(limit-had, 0))]
		// Scan only if the new bytes end a line. Otherwise a line that arrives a byte at
		// a time would be searched again and again.
		all, endsLine = append(d.held.text, fresh...), bytes.IndexByte(fresh, '\n') >= 0
	}
	if endsLine {
		err = s.scan(unsafe.String(unsafe.SliceData(all), len(all))) // scan keeps no part of it
	}
	switch {
	case err != nil:
	case s.complete:
		d.held = nil
		return keep(all[:s.scanned-len(crlf)]), p[s.scanned-had:], nil
	case len(all) >= limit:
		err = refuse(codeHeaderOverflow, fmt.Sprintf("the limit is %d bytes", limit))
	case d.held == nil:
		d.held = &held{text: bytes.Clone(all), section: *s}
	default:
		d.held.text, d.held.section = all, *s
	}
	return "", nil, err
}
