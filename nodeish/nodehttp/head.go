package nodehttp

import (
	"bufio"
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/valyala/fasthttp"
	"golang.org/x/net/http/httpguts"
)

func malformed(cause string) error { return fmt.Errorf("%w: %s", ErrMalformed, cause) }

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
			return nil, nil, malformed("a line ends without CR")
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
		if len(p) > 0 && !httpguts.IsTokenRune(rune(p[0])) {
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

// unknownLength is the length of a body that is chunked or ends with the connection.
const unknownLength = -1

// A head is what a request and a response have in common once parsed.
type head struct {
	lines  fieldLines
	length int64

	http10, chunked, keepAlive, upgrade, expects bool
}

// A headParser has fasthttp judge the syntax of a head. The fields are then taken
// from the text itself, because fasthttp's accessors reorder and rewrite some.
type headParser struct {
	source   bytes.Reader
	buffered *bufio.Reader
	request  fasthttp.RequestHeader
	response fasthttp.ResponseHeader
}

func (p *headParser) load(section []byte) *bufio.Reader {
	p.source.Reset(section)
	if p.buffered == nil || p.buffered.Size() < len(section) {
		p.buffered = bufio.NewReaderSize(nil, 2*len(section))
	}
	p.buffered.Reset(&p.source)
	_, _ = p.buffered.Peek(1) // fills the buffer, from a source that is not empty
	return p.buffered
}

func splitHead(section []byte) (firstLine string, lines fieldLines) {
	text := string(section)
	end := strings.IndexByte(text, '\n')
	return text[:end-1], fieldLines(text[end+1 : len(text)-len("\r\n")])
}

func (p *headParser) parseRequest(section []byte, req *Request) error {
	firstLine, lines := splitHead(section)
	p.request.DisableSpecialHeader()
	if err := p.request.Read(p.load(section)); err != nil {
		return fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	afterMethod, beforeProto := len(p.request.Method()), len(firstLine)-len(" HTTP/1.1")
	req.Method, req.Target, req.Proto = firstLine[:afterMethod], firstLine[afterMethod+1:beforeProto], firstLine[beforeProto+1:]
	if err := req.interpret(req.Proto, lines); err != nil {
		return err
	}
	if !req.chunked {
		req.length = max(req.length, 0)
	}
	return nil
}

func (p *headParser) parseResponse(section []byte, method string, res *ClientResponse) error {
	firstLine, lines := splitHead(section)
	p.response.DisableNormalizing()
	if err := p.response.Read(p.load(section)); err != nil {
		return fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	var status string
	res.Proto, status, _ = strings.Cut(firstLine, " ")
	status, res.Reason, _ = strings.Cut(status, " ")
	res.Status, _ = strconv.Atoi(status) // zero is refused too
	if res.Status < 100 || !httpguts.ValidHeaderFieldValue(res.Reason) {
		return malformed("the status line is invalid")
	}
	err := res.interpret(res.Proto, lines)
	if res.Status < 200 || forbidsBody(res.Status) || method == fasthttp.MethodHead || res.switches(method) {
		res.length, res.chunked = 0, false
	}
	return err
}

func forbidsBody(status int) bool {
	return status == fasthttp.StatusNoContent || status == fasthttp.StatusNotModified
}

// switches reports whether the connection stops speaking HTTP after the head.
func (res *ClientResponse) switches(method string) bool {
	return res.Status == fasthttp.StatusSwitchingProtocols || method == fasthttp.MethodConnect && res.Status/100 == 2
}

// interpret reads the fields that decide the framing. It refuses whatever two
// implementations could read differently.
func (h *head) interpret(proto string, lines fieldLines) error {
	*h = head{lines: lines, length: unknownLength, http10: proto == "HTTP/1.0"}
	if !h.http10 && proto != "HTTP/1.1" {
		return malformed("the version is " + proto)
	}
	var framed, hasHost, closes, staysOpen, asksUpgrade, namesProtocol bool
	for f := range lines.all {
		switch {
		case !httpguts.ValidHeaderFieldName(f.Name):
			return malformed("a field is folded, or has a space in its name")
		case f.isLength() || f.isEncoding():
			if framed {
				return malformed("there is more than one Content-Length or Transfer-Encoding")
			}
			if f.isLength() {
				h.length, framed = parseLength(f.Value)
			} else {
				h.chunked = sameName(f.Value, "chunked") && !h.http10
				framed = h.chunked
			}
			if !framed {
				return malformed(fmt.Sprintf("%s is %.40q", f.Name, f.Value))
			}
		case sameName(f.Name, "Host"):
			if hasHost || !httpguts.ValidHostHeader(f.Value) {
				return malformed("Host is invalid or repeated")
			}
			hasHost = true
		case sameName(f.Name, "Connection"):
			closes = closes || hasToken(f.Value, "close")
			staysOpen = staysOpen || hasToken(f.Value, "keep-alive")
			asksUpgrade = asksUpgrade || hasToken(f.Value, "upgrade")
		case sameName(f.Name, "Upgrade"):
			namesProtocol = true
		case sameName(f.Name, "Expect"):
			h.expects = !h.http10
		}
	}
	h.keepAlive = !closes && (staysOpen || !h.http10)
	h.upgrade = asksUpgrade && namesProtocol
	return nil
}
