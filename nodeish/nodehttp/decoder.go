package nodehttp

import (
	"fmt"
	"strings"
)

// Limits on the line that begins a chunk. That on extensions is Node's.
const (
	mostSizeDigits    = 16
	mostExtensionSize = 16 << 10
)

var errLongExtension = malformed(fmt.Sprintf("a chunk's extensions pass %d bytes", mostExtensionSize))

// A place is where a decoder stands in a body.
type place uint8

const (
	atEnd place = iota
	inCountedBody
	inEndlessBody // ends with the connection
	inSize
	inExtension
	atSizeLF
	inChunk
	atChunkCR
	atChunkLF
	inTrailers
)

// A decoder takes the framing off a body, however its bytes are split.
type decoder struct {
	place        place
	left         int64 // of the body or chunk
	seen         int   // digits of the size, or bytes of the extensions
	trailerLimit int
	section      sectionReader
	trailer      Header
}

func newDecoder(h *head, trailerLimit int) decoder {
	switch {
	case h.chunked:
		return decoder{place: inSize, trailerLimit: trailerLimit}
	case h.length == unknownLength:
		return decoder{place: inEndlessBody}
	case h.length > 0:
		return decoder{place: inCountedBody, left: h.length}
	}
	return decoder{}
}

// next consumes p up to the end of a run of content, of the body or of p.
func (d *decoder) next(p []byte) (content, rest []byte, err error) {
	for len(p) > 0 && d.place != atEnd {
		switch d.place {
		case inEndlessBody:
			return p, nil, nil
		case inCountedBody, inChunk:
			n := min(d.left, int64(len(p)))
			if d.left -= n; d.left == 0 && d.place == inChunk {
				d.place = atChunkCR
			} else if d.left == 0 {
				d.place = atEnd
			}
			return p[:n], p[n:], nil
		case inTrailers:
			rest, err = d.readTrailers(p)
			return nil, rest, err
		}
		if err := d.step(p[0]); err != nil {
			return nil, nil, err
		}
		p = p[1:]
	}
	return nil, p, nil
}

// step takes one byte of what lies between two chunks.
func (d *decoder) step(c byte) error {
	switch {
	case d.place == inSize:
		return d.stepSize(c)
	case d.place == inExtension && c == '\r':
		d.place = atSizeLF
	case d.place == inExtension && (c >= ' ' && c != 0x7f || c == '\t'):
		if d.seen++; d.seen > mostExtensionSize {
			return errLongExtension
		}
	case d.place == atSizeLF && c == '\n' && d.left == 0:
		d.place = inTrailers
	case d.place == atSizeLF && c == '\n':
		d.place = inChunk
	case d.place == atChunkCR && c == '\r':
		d.place = atChunkLF
	case d.place == atChunkLF && c == '\n':
		d.place, d.seen = inSize, 0
	default:
		return malformed(fmt.Sprintf("%q where a line of the chunked body should end", c))
	}
	return nil
}

func (d *decoder) stepSize(c byte) error {
	digit := strings.IndexByte("0123456789abcdefABCDEF", c)
	if digit >= 16 {
		digit -= len("abcdef")
	}
	switch {
	case digit >= 0 && d.seen < mostSizeDigits && d.left < 1<<59:
		d.left = d.left<<4 | int64(digit)
		d.seen++
	case c == ';' && d.seen > 0:
		d.place, d.seen = inExtension, 0
	case c == '\r' && d.seen > 0:
		d.place = atSizeLF
	default:
		return malformed("a chunk's size is invalid")
	}
	return nil
}

func (d *decoder) readTrailers(p []byte) (rest []byte, err error) {
	section, rest, err := d.section.feed(p, d.trailerLimit)
	if section == nil {
		return nil, err
	}
	trailer := fieldLines(section[:len(section)-len("\r\n")]).header()
	for _, f := range trailer {
		if !f.validTrailer() {
			return nil, malformed("a trailer is invalid")
		}
	}
	d.place, d.trailer = atEnd, trailer
	return rest, nil
}

func (f Field) validTrailer() bool { return f.valid() && !kindOf(f.Name).frames() }
