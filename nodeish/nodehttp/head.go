package nodehttp

import (
	"fmt"
	"strings"
	"unsafe"

	"golang.org/x/net/http/httpguts"
)

func malformed(cause string) error { return fmt.Errorf("%w: %s", ErrMalformed, cause) }

var errBareLF = malformed("a line ends without CR")

// unknownLength is the length of a body that is chunked or ends with the connection.
const unknownLength = -1

// A head is what a request and a response have in common once parsed.
type head struct {
	lines  fieldLines
	length int64

	http10, chunked, keepAlive, upgrade, expects, namesKeepAlive bool
}

// A survey is what one pass over a head has found. It holds the fields that decide
// the framing, and refuses whatever two implementations could read differently.
type survey struct {
	text         []byte // with the blank line; nil if that has not come
	firstLineEnd int    // past its CRLF
	length       int64

	chunked, framed, hasHost            bool
	closes, staysOpen, namesKeepAlive   bool
	asksUpgrade, namesProtocol, expects bool
	// hasFussy means a field for which fasthttp has rules that Node has not.
	hasFussy bool
}

// surveyHead surveys the next head once all of it has come. A head that comes whole,
// as nearly all do, is not searched for its end first.
func (r *sectionReader) surveyHead(p []byte, limit int, s *survey) (rest []byte, err error) {
	if !r.midway() && len(p) > 0 && inToken[p[0]] && s.take(p[:min(len(p), limit)]) == nil && s.text != nil {
		return p[len(s.text):], nil
	}
	*s = survey{}
	section, rest, err := r.feedHead(p, limit)
	if section != nil {
		err = s.take(section)
	}
	return rest, err
}

// take reads the head at the start of p, whose first byte is a token's.
func (s *survey) take(p []byte) error {
	text := unsafe.String(unsafe.SliceData(p), len(p)) // no part of it is kept
	s.length = unknownLength
	for start := 0; ; {
		line := text[start:]
		if strings.HasPrefix(line, "\r\n") {
			s.text = p[:start+len("\r\n")]
			return nil
		}
		end := strings.IndexByte(line, '\n')
		switch {
		case end < 0:
			return nil
		case end == 0 || line[end-1] != '\r':
			return errBareLF
		case start == 0:
			s.firstLineEnd = end + 1
		default:
			colon := 0
			for inToken[line[colon]] { // the CR stops it
				colon++
			}
			if colon == 0 || line[colon] != ':' {
				return malformed("a field is folded, has no colon, or has an invalid name")
			}
			name := line[:colon]
			s.hasFussy = s.hasFussy || sameName(name, "Content-Type") || sameName(name, "Trailer")
			if mayBeKnown(name) {
				if err := s.note(Field{name, trimSpace(line[colon+1 : end-1])}); err != nil {
					return err
				}
			}
		}
		start += end + 1
	}
}

func (s *survey) note(f Field) error {
	switch kind := kindOf(f.Name); kind {
	case lengthField, encodingField:
		if s.framed {
			return malformed("there is more than one Content-Length or Transfer-Encoding")
		}
		if kind == lengthField {
			s.length, s.framed = parseLength(f.Value)
		} else {
			s.chunked = sameName(f.Value, "chunked")
			s.framed = s.chunked
		}
		if !s.framed {
			return malformed(fmt.Sprintf("%s is %.40q", f.Name, f.Value))
		}
	case hostField:
		if s.hasHost || !httpguts.ValidHostHeader(f.Value) {
			return malformed("Host is invalid or repeated")
		}
		s.hasHost = true
	case connectionField:
		s.closes = s.closes || hasToken(f.Value, "close")
		s.staysOpen = s.staysOpen || hasToken(f.Value, "keep-alive")
		s.asksUpgrade = s.asksUpgrade || hasToken(f.Value, "upgrade")
	case upgradeField:
		s.namesProtocol = true
	case keepAliveField:
		s.namesKeepAlive = true
	case expectField:
		s.expects = true
	}
	return nil
}

// conclude fills h in, now that the version is known.
func (s *survey) conclude(proto string, lines fieldLines, h *head) error {
	h.lines, h.length, h.chunked, h.http10 = lines, s.length, s.chunked, proto == "HTTP/1.0"
	h.keepAlive, h.namesKeepAlive = !s.closes && (s.staysOpen || !h.http10), s.namesKeepAlive
	h.upgrade, h.expects = s.asksUpgrade && s.namesProtocol, s.expects && !h.http10
	switch {
	case !h.http10 && proto != "HTTP/1.1":
		return malformed("the version is " + proto)
	case h.http10 && h.chunked:
		return malformed("HTTP/1.0 has no Transfer-Encoding")
	}
	return nil
}
