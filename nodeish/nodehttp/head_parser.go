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

// A headParser has fasthttp judge the syntax of a head. The fields are then taken
// from the text itself, because fasthttp's accessors reorder and rewrite some.
type headParser struct {
	source   bytes.Reader
	buffered *bufio.Reader
	request  fasthttp.RequestHeader
	response fasthttp.ResponseHeader
	block    strings.Builder
}

func (p *headParser) load(text []byte) *bufio.Reader {
	p.source.Reset(text)
	if p.buffered == nil || p.buffered.Size() < len(text) {
		p.buffered = bufio.NewReaderSize(&p.source, 2*len(text))
	} else if p.buffered.Buffered() > 0 { // the last head was refused
		p.buffered.Reset(&p.source)
	}
	return p.buffered
}

// Short heads share an allocation, so a string that a user keeps can hold on to a block.
const blockSize, longestShared = 2 << 10, 256

// keep makes the copy of a head that its message keeps.
func (p *headParser) keep(s *survey) (firstLine string, lines fieldLines) {
	var text string
	if head := s.text[:len(s.text)-len("\r\n")]; len(head) > longestShared {
		text = string(head)
	} else {
		if p.block.Len()+len(head) > p.block.Cap() {
			p.block.Reset()
			p.block.Grow(blockSize)
		}
		start := p.block.Len()
		p.block.Write(head)
		text = p.block.String()[start:]
	}
	return text[:s.firstLineEnd-len("\r\n")], fieldLines(text[s.firstLineEnd:])
}

func (p *headParser) parseRequest(s *survey, req *Request) error {
	if s.hasFussy {
		p.request.DisableSpecialHeader()
		p.request.EnableNormalizing() // or it would miss a Host in another case
	} else { // it copies less this way
		p.request.EnableSpecialHeader()
		p.request.DisableNormalizing()
	}
	if err := p.request.Read(p.load(s.text)); err != nil {
		return fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	firstLine, lines := p.keep(s)
	afterMethod, beforeProto := len(p.request.Method()), len(firstLine)-len(" HTTP/1.1")
	req.Method, req.Target, req.Proto = firstLine[:afterMethod], firstLine[afterMethod+1:beforeProto], firstLine[beforeProto+1:]
	err := s.conclude(req.Proto, lines, &req.head)
	if !req.chunked {
		req.length = max(req.length, 0)
	}
	return err
}

func (p *headParser) parseResponse(s *survey, method string, res *ClientResponse) error {
	p.response.DisableNormalizing()
	if err := p.response.Read(p.load(s.text)); err != nil {
		return fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	firstLine, lines := p.keep(s)
	var status string
	res.Proto, status, _ = strings.Cut(firstLine, " ")
	status, res.Reason, _ = strings.Cut(status, " ")
	res.Status, _ = strconv.Atoi(status) // zero is refused too
	if res.Status < 100 || !httpguts.ValidHeaderFieldValue(res.Reason) {
		return malformed("the status line is invalid")
	}
	err := s.conclude(res.Proto, lines, &res.head)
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
