package buffer

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"
)

// A decoder is the state of a TextDecoder.
type decoder struct {
	name string
	// step decodes all of p, but for an unfinished character unless p is the last.
	step func(p []byte, last bool) (text []byte, used int, valid bool)
	held []byte
}

// newDecoder returns nil if label names none of the web's encodings.
func newDecoder(label string) *decoder {
	// htmlindex would also trim spaces that are not ASCII.
	if label = strings.Trim(label, "\t\n\f\r "); label != strings.TrimSpace(label) || !isASCII([]byte(label)) {
		return nil
	}
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return nil
	}
	name, _ := htmlindex.Name(encoding) // it knows what it has just returned
	d := &decoder{name: name}
	table, isTable := encoding.(*charmap.Charmap)
	switch {
	case name == "replacement":
		return nil
	case name == "utf-8":
		d.step = stepUTF8
	case name == "utf-16le":
		d.step = stepUTF16(binary.LittleEndian)
	case name == "utf-16be":
		d.step = stepUTF16(binary.BigEndian)
	case name == "iso-8859-8-i":
		d.step = stepTable(charmap.ISO8859_8)
	case isTable:
		d.step = stepTable(table)
	default:
		d.step = stepWith(encoding.NewDecoder())
	}
	return d
}

func (d *decoder) decode(p []byte, last bool) (text string, valid bool) {
	if len(d.held) > 0 {
		p = append(d.held, p...)
	}
	decoded, used, valid := d.step(p, last)
	d.held = bytes.Clone(p[used:])
	return string(decoded), valid
}

func stepUTF8(p []byte, last bool) (text []byte, used int, valid bool) {
	used = len(p)
	for i := len(p) - 1; !last && i >= max(0, len(p)-3); i-- {
		if !utf8.FullRune(p[i:]) {
			used = i
		}
	}
	if utf8.Valid(p[:used]) {
		return p[:used], used, true
	}
	return []byte(ValidUTF8(p[:used])), used, false
}

// stepUTF16 is here because x/text makes one error of two lone surrogates, and does not tell of errors.
func stepUTF16(order binary.ByteOrder) func([]byte, bool) ([]byte, int, bool) {
	return func(p []byte, last bool) (text []byte, used int, valid bool) {
		valid = true
		for len(p)-used >= 2 {
			r, size := rune(order.Uint16(p[used:])), 2
			if r&0xfc00 == 0xd800 {
				if len(p)-used < 4 {
					break
				}
				if pair := utf16.DecodeRune(r, rune(order.Uint16(p[used+2:]))); pair != utf8.RuneError {
					r, size = pair, 4
				}
			}
			text, used, valid = utf8.AppendRune(text, r), used+size, valid && !utf16.IsSurrogate(r)
		}
		if last && used < len(p) {
			return utf8.AppendRune(text, utf8.RuneError), len(p), false
		}
		return text, used, valid
	}
}

func stepTable(table *charmap.Charmap) func([]byte, bool) ([]byte, int, bool) {
	return func(p []byte, _ bool) (text []byte, used int, valid bool) {
		text, valid = make([]byte, 0, len(p)), true
		for _, c := range p {
			r := table.DecodeByte(c)
			if r == utf8.RuneError && c < 0xa0 {
				r = rune(c) // the web fills these gaps with control characters
			}
			text, valid = utf8.AppendRune(text, r), valid && r != utf8.RuneError
		}
		return text, len(p), valid
	}
}

func stepWith(t transform.Transformer) func([]byte, bool) ([]byte, int, bool) {
	return func(p []byte, last bool) (text []byte, used int, valid bool) {
		for err := transform.ErrShortDst; errors.Is(err, transform.ErrShortDst); {
			text = slices.Grow(text, len(p)-used+2*utf8.UTFMax)
			var wrote, read int
			wrote, read, err = t.Transform(text[len(text):cap(text)], p[used:], last)
			text, used = text[:len(text)+wrote], used+read
		}
		if last {
			t.Reset()
			used = len(p)
		}
		return text, used, !bytes.ContainsRune(text, utf8.RuneError)
	}
}
