//go:build linux

package load

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

const commonFields = "Host: localhost\r\nUser-Agent: bench\r\nAccept: */*\r\n"

var endOfHead = []byte("\r\n\r\n")

type httpClient struct {
	request, body, lengthField []byte
	pipelined                  int

	awaited  int    // responses
	head     []byte // as far as it has come
	restBody []byte
}

// HTTP returns the maker of a protocol that sends pipelined requests for path at
// once, and expects each to get 200 and body, which is not empty.
func HTTP(path string, pipelined int, body []byte) func() Protocol {
	return exchange("GET "+path+" HTTP/1.1\r\n"+commonFields+"\r\n", pipelined, body)
}

// PostJSON is like [HTTP] for one POST of a document at a time.
func PostJSON(path string, document, body []byte) func() Protocol {
	const format = "POST %s HTTP/1.1\r\n%sContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
	return exchange(fmt.Sprintf(format, path, commonFields, len(document), document), 1, body)
}

func exchange(request string, pipelined int, body []byte) func() Protocol {
	model := httpClient{
		request: []byte(strings.Repeat(request, pipelined)), pipelined: pipelined,
		body: body, lengthField: fmt.Appendf(nil, "\r\nContent-Length: %d\r\n", len(body)),
	}
	return func() Protocol { return new(model) }
}

func (c *httpClient) Request() ([]byte, int) {
	c.awaited = c.pipelined
	return c.request, c.pipelined
}

func (c *httpClient) Receive(p []byte) (whole bool, err error) {
	for len(p) > 0 && err == nil {
		switch {
		case c.awaited == 0:
			err = fmt.Errorf("the server sent %.80q after its last response", p)
		case len(c.restBody) == 0:
			p, err = c.receiveHead(p)
		default:
			p, err = c.receiveBody(p)
		}
	}
	return c.awaited == 0, err
}

func (c *httpClient) receiveHead(p []byte) (rest []byte, err error) {
	if len(c.head) > 0 {
		p, c.head = append(c.head, p...), nil
	}
	end := bytes.Index(p, endOfHead)
	if end < 0 {
		c.head = bytes.Clone(p)
		return nil, nil
	}
	head := p[:end+len(endOfHead)]
	if !bytes.HasPrefix(head, []byte("HTTP/1.1 200 ")) || !bytes.Contains(head, c.lengthField) {
		return nil, fmt.Errorf("the server answered %q", head)
	}
	c.restBody = c.body
	return p[len(head):], nil
}

func (c *httpClient) receiveBody(p []byte) (rest []byte, err error) {
	size := min(len(p), len(c.restBody))
	if !bytes.Equal(p[:size], c.restBody[:size]) {
		return nil, errors.New("the server sent the wrong body")
	}
	if c.restBody = c.restBody[size:]; len(c.restBody) == 0 {
		c.awaited--
	}
	return p[size:], nil
}
