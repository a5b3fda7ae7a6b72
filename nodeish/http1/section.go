package http1

import (
	"strconv"
	"strings"
	"sync"
)

const crlf = "\r\n"

// A sectionKind is one of the things that end with a blank line.
type sectionKind uint8

const (
	requestHead sectionKind = iota
	responseHead
	trailers
)

// A section is what the complete lines of a head or of trailers have said so far. It
// holds offsets and not strings, because the text may be copied elsewhere between calls.
type section struct {
	scanned   int // where the next line begins
	fields    int // where the first field begins
	methodEnd int
	length    int64
	kind      sectionKind
	host      HostState

	complete, http10                 bool
	hasLength, encoded, chunked      bool
	otherCoding, closes, staysOpen   bool
	asksUpgrade, hasUpgrade, expects bool
}

// scan parses the lines of text that it has not seen, up to the blank one. It looks at a
// line only when that is whole, so it does not matter how the input was split.
func (s *section) scan(text string) (err error) {
	for err == nil {
		rest := text[s.scanned:]
		if strings.HasPrefix(rest, crlf) {
			s.scanned, s.complete = s.scanned+len(crlf), true
			return nil
		}
		end := strings.IndexByte(rest, '\n') + 1
		switch {
		case end == 0:
			return nil
		case s.scanned > 0 || s.kind == trailers:
			err = s.fieldLine(rest[:end])
		case s.kind == requestHead:
			s.fields, err = end, s.requestLine(rest[:end])
		default:
			s.fields, err = end, s.statusLine(rest[:end])
		}
		s.scanned += end
	}
	return err
}

// requestLine, statusLine and fieldLine each get a line that ends in LF. No class has
// LF, so every span stops before the end of the line.

func (s *section) requestLine(line string) error {
	if s.methodEnd = inMethod.span(line); line[s.methodEnd] != ' ' {
		return refuse(codeMethod, "the method is invalid")
	}
	rest := line[s.methodEnd+1:]
	end := inTarget.span(rest)
	if end == 0 || rest[end] != ' ' || !hasTargetForm(rest[:end]) && line[:s.methodEnd] != "CONNECT" {
		return refuse(codeTarget, "the target is invalid")
	}
	rest, err := s.version(rest[end+1:])
	if err == nil && rest != crlf {
		return refuse(codeVersion, "the request line does not end with the version and CRLF")
	}
	return err
}

const versionSize = len("HTTP/1.1")

func (s *section) version(text string) (rest string, err error) {
	switch {
	case strings.HasPrefix(text, "HTTP/1.1"):
	case strings.HasPrefix(text, "HTTP/1.0"):
		s.http10 = true
	case strings.HasPrefix(text, "HTTP/"):
		return "", refuse(codeVersion, "the version is neither 1.0 nor 1.1")
	default:
		return "", refuse(codeConstant, "the first line names no HTTP version")
	}
	return text[versionSize:], nil
}

func (s *section) statusLine(line string) error {
	rest, err := s.version(line)
	if err != nil {
		return err
	}
	if rest[0] != ' ' {
		return refuse(codeVersion, "no space follows the version")
	}
	status, rest := rest[1:min(4, len(rest))], rest[min(4, len(rest)):]
	if n, _ := ParseLength(status); n < 100 || inTarget.has(rest[0]) || rest[0] == '\t' {
		return refuse(codeStatus, "the status is not a number from 100 to 999")
	}
	return lineEnd(rest[valueSpan(rest):], codeStatus, "the reason has a control character")
}

// lineEnd checks what follows the last valid character of a line.
func lineEnd(rest, code, reason string) error {
	switch {
	case rest == crlf:
		return nil
	case rest[0] == '\n':
		return refuse(codeCRExpected, bareLF)
	case rest[0] == '\r':
		return refuse(codeLFExpected, "a line has a CR without LF")
	}
	return refuse(code, reason)
}

func (s *section) fieldLine(line string) error {
	colon := inToken.span(line)
	switch {
	case line[0] == '\r':
		return refuse(codeStrict, "a line has a CR without LF")
	case line[0] == '\n':
		return refuse(codeField, bareLF)
	case colon == 0 || line[colon] != ':':
		return refuse(codeField, "a field is folded, has no colon, or has an invalid name")
	}
	name, rest := line[:colon], line[colon+1:]
	end := valueSpan(rest)
	if rest[end:] != crlf {
		return lineEnd(rest[end:], codeField, "a field's value has a control character")
	}
	switch value := rest[:end]; {
	case sameName(name, "Host"):
		if value = trimSpace(value); s.host == HostMissing && inHost.span(value) == len(value) {
			s.host = HostValid
		} else {
			s.host = HostInvalid
		}
	case sameName(name, "Connection"):
		s.noteConnection(value)
	case sameName(name, "Content-Length"):
		return s.noteLength(trimSpace(value))
	case sameName(name, "Transfer-Encoding"):
		return s.noteEncoding(trimSpace(value))
	case sameName(name, "Upgrade"):
		s.hasUpgrade = true
	case sameName(name, "Expect"):
		s.expects = true
	}
	return nil
}

func (s *section) noteConnection(value string) {
	for option := range strings.SplitSeq(value, ",") {
		option = trimSpace(option)
		s.closes = s.closes || sameName(option, "close")
		s.staysOpen = s.staysOpen || sameName(option, "keep-alive")
		s.asksUpgrade = s.asksUpgrade || sameName(option, "upgrade")
	}
}

func (s *section) noteLength(value string) error {
	switch {
	case s.kind == trailers:
		return refuse(codeLength, "Content-Length is a trailer")
	case s.encoded:
		return refuse(codeLength, "Content-Length follows Transfer-Encoding")
	case s.hasLength:
		return refuse(codeSecondLength, "Content-Length is repeated")
	}
	if s.length, s.hasLength = ParseLength(value); !s.hasLength {
		return refuse(codeLength, "Content-Length is not a number, or is too large")
	}
	return nil
}

func (s *section) noteEncoding(value string) error {
	switch {
	case s.kind == trailers:
		return refuse(codeEncoding, "Transfer-Encoding is a trailer")
	case s.hasLength || s.encoded:
		return refuse(codeEncoding, "Transfer-Encoding is repeated, or follows Content-Length")
	case s.http10:
		return refuse(codeEncoding, "HTTP/1.0 has no Transfer-Encoding")
	}
	s.encoded, s.chunked, s.otherCoding = true, endsInChunks(value), !sameName(value, "chunked")
	if s.kind == requestHead && !s.chunked {
		return refuse(codeEncoding, "a request's Transfer-Encoding does not end with chunked")
	}
	return nil
}

func (s *section) fieldsOf(text string) Fields { return Fields{text[s.fields:]} }

// describe fills h in from a complete head. text lacks the blank line.
func (s *section) describe(h *Head, text string, answering request) {
	h.Fields, h.OtherCoding = s.fieldsOf(text), s.otherCoding
	line, bodyAllowed := text[:s.fields-len(crlf)], true
	if s.kind == requestHead {
		version := len(line) - versionSize
		h.Method, h.Target, h.Proto = line[:s.methodEnd], line[s.methodEnd+1:version-1], line[version:]
		h.Upgrade = s.asksUpgrade && s.hasUpgrade || h.Method == "CONNECT"
		h.Expects, h.Host = s.expects && !s.http10, s.host
	} else {
		const statusEnd = len("HTTP/1.1 200")
		h.Status, _ = strconv.Atoi(line[versionSize+1 : statusEnd]) // statusLine has checked it
		h.Proto, h.Reason = line[:versionSize], strings.TrimPrefix(line[statusEnd:], " ")
		h.Upgrade = answering.switchedBy(h.Status)
		bodyAllowed = answering.allowsContent(h.Status) && answering != headRequest
	}
	switch {
	case !bodyAllowed:
	case s.chunked:
		h.Framing, h.Length = ByChunks, UnknownLength
	case s.hasLength:
		h.Framing, h.Length = ByLength, s.length
	case s.kind == responseHead:
		h.Framing, h.Length = ByClosing, UnknownLength
	}
	h.KeepAlive = !s.closes && (s.staysOpen || !s.http10) && h.Framing != ByClosing
}

// Allocating each short head by itself would be much of the cost of parsing it, so short
// heads share blocks of memory.
const blockSize, longestShared = 2 << 10, 256

var blocks = sync.Pool{New: func() any { return new(strings.Builder) }}

// keep returns a copy of text.
func keep(text []byte) string {
	if len(text) == 0 || len(text) > longestShared {
		return string(text)
	}
	block := blocks.Get().(*strings.Builder)
	if block.Len()+len(text) > block.Cap() {
		block.Reset()
		block.Grow(blockSize)
	}
	start := block.Len()
	block.Write(text)
	kept := block.String()[start:]
	blocks.Put(block)
	return kept
}
