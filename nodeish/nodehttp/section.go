package nodehttp

import (
	"bytes"
	"fmt"
)

// A sectionReader finds the blank line that ends a head or the trailers. It looks
// at each byte once, and owns memory only while a section is incomplete.
type sectionReader struct{ begun *partialSection }

type partialSection struct {
	text      []byte // not empty
	lineStart int
}

func (r *sectionReader) midway() bool { return r.begun != nil }

// feed returns the section once it is complete, blank line included. It may be part of p.
func (r *sectionReader) feed(p []byte, limit int) (section, rest []byte, err error) {
	var partial []byte
	var lineStart int
	if r.midway() {
		partial, lineStart = r.begun.text, r.begun.lineStart
	}
	had := len(partial)
	text := p[:min(len(p), limit-had)]
	for scanned := 0; ; {
		i := bytes.IndexByte(text[scanned:], '\n')
		if i < 0 {
			break
		}
		i += scanned
		if afterCR := i > 0 && text[i-1] == '\r' || i == 0 && had > 0 && partial[had-1] == '\r'; !afterCR {
			return nil, nil, errBareLF
		}
		scanned = i + 1
		if had+scanned-lineStart == len("\r\n") {
			if section = text[:scanned]; had > 0 {
				section = append(partial, section...)
			}
			*r = sectionReader{}
			return section, p[scanned:], nil
		}
		lineStart = had + scanned
	}
	if had+len(text) == limit {
		return nil, nil, fmt.Errorf("%w: the limit is %d bytes", ErrHeaderTooLarge, limit)
	}
	if len(text) > 0 {
		r.begun = &partialSection{append(partial, text...), lineStart}
	}
	return nil, nil, nil
}

// feedHead is feed for a head. It skips the blank lines before one, and does not
// wait for the end of what is plainly another protocol.
func (r *sectionReader) feedHead(p []byte, limit int) (section, rest []byte, err error) {
	if !r.midway() {
		for len(p) > 0 && (p[0] == '\r' || p[0] == '\n') {
			p = p[1:]
		}
		if len(p) > 0 && !inToken[p[0]] {
			return nil, nil, malformed("it does not begin as HTTP does")
		}
	}
	inFirstLine := !r.midway() || r.begun.lineStart == 0
	section, rest, err = r.feed(p, limit)
	if err == nil && inFirstLine && r.midway() && r.begun.lineStart > 0 && !bytes.Contains(r.begun.text, []byte("HTTP/")) {
		err = malformed("the first line names no HTTP version")
	}
	return section, rest, err
}
