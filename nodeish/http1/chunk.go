package http1

import (
	"fmt"
	"math"
	"strings"
)

// mostLineSize is Node's limit on a chunk's extensions. It also bounds the zeros
// that may lead a size.
const mostLineSize = 16 << 10

// stepBetweenChunks takes one byte of what lies between the data of two chunks.
func (d *Decoder) stepBetweenChunks(c byte) error {
	switch {
	case d.place == inSize:
		return d.stepSize(c)
	case d.place < atSizeLF:
		return d.stepExtension(c)
	case d.place == atSizeLF && c == '\n' && d.left == 0:
		d.place = inTrailers
	case d.place == atSizeLF && c == '\n':
		d.place = inChunk
	case d.place == atChunkCR && c == '\r':
		d.place = atChunkLF
	case d.place == atChunkCR && c == '\n':
		return refuse(codeCRExpected, bareLF)
	case d.place == atChunkLF && c == '\n':
		d.place, d.lineSize = inSize, 0
	default:
		return refuse(codeStrict, "a line of the chunked body does not end where it should")
	}
	return nil
}

func (d *Decoder) stepSize(c byte) error {
	digit := strings.IndexByte("0123456789abcdefABCDEF", c)
	if digit >= 16 {
		digit -= len("abcdef")
	}
	switch {
	case digit >= 0 && d.lineSize < mostLineSize && d.left <= math.MaxInt64>>4:
		d.left = d.left<<4 | int64(digit)
		d.lineSize++
	case c == ';' && d.lineSize > 0:
		d.place, d.lineSize = atExtension, 0
	case c == '\r' && d.lineSize > 0:
		d.place = atSizeLF
	case c == '\n' && d.lineSize > 0:
		return refuse(codeCRExpected, bareLF)
	default:
		return refuse(codeChunkSize, "a chunk's size is invalid")
	}
	return nil
}

// stepExtension follows Node, which allows an empty name or value but no space
// outside quotes.
func (d *Decoder) stepExtension(c byte) error {
	quoted := d.place == inQuotes || d.place == afterBackslash
	inName := d.place == atExtension || d.place == inExtensionName
	switch {
	case d.place == inQuotes && c == '"':
		d.place = afterQuotes
	case d.place == inQuotes && c == '\\':
		d.place = afterBackslash
	case quoted && inValue.has(c), d.place == inExtensionValue && c == '"':
		d.place = inQuotes
	case !quoted && c == '\r' && d.place != atExtension:
		d.place = atSizeLF
		return nil
	case !quoted && c == '\n':
		return refuse(codeCRExpected, bareLF)
	case !quoted && c == ';':
		d.place = atExtension
	case inName && inToken.has(c):
		d.place = inExtensionName
	case inName && c == '=', d.place == inExtensionValue && inToken.has(c):
		d.place = inExtensionValue
	default:
		return refuse(codeStrict, "a chunk's extension is invalid")
	}
	if d.lineSize++; d.lineSize > mostLineSize {
		return refuse(codeExtensionsOverflow, fmt.Sprintf("a chunk's extensions pass %d bytes", mostLineSize))
	}
	return nil
}
