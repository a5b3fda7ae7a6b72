package nodehttp

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A framed is one whole message, and where in the input it ends.
type framed struct {
	start, body string
	end         int
}

// frame reads messages as a connection does, from pieces whose sizes it is given.
func frame(input []byte, responses bool, pieceSize func() int) (messages []framed, err error) {
	var (
		parser  headParser
		section sectionReader
		body    decoder
		current *framed
	)
	for read := 0; read < len(input); {
		piece := bytes.Clone(input[read:min(read+pieceSize(), len(input))])
		read += len(piece)
		for p := piece; len(p) > 0; {
			var head survey
			if current != nil {
				var content []byte
				content, p, err = body.next(p)
				current.body += string(content)
			} else if p, err = section.surveyHead(p, DefaultMaxHeaderBytes, &head); head.text != nil {
				current = &framed{}
				current.start, body, err = begin(&parser, &head, responses)
			}
			if err != nil {
				return messages, err
			}
			if current != nil && body.place == atEnd {
				current.end = read - len(p)
				messages, current = append(messages, *current), nil
			}
		}
		clear(piece) // it was only lent
	}
	if current != nil && body.place == inEndlessBody {
		current.end = len(input)
		messages = append(messages, *current)
	}
	return messages, nil
}

func begin(parser *headParser, head *survey, response bool) (start string, _ decoder, _ error) {
	if response {
		var res ClientResponse
		err := parser.parseResponse(head, "GET", &res)
		return fmt.Sprint(res.Proto, res.Status), newDecoder(&res.head, DefaultMaxHeaderBytes), err
	}
	var req Request
	err := parser.parseRequest(head, &req)
	return fmt.Sprint(req.Method, req.Target, req.Proto), newDecoder(&req.head, DefaultMaxHeaderBytes), err
}

func frameWithNetHTTP(input []byte, offset int, response bool) (message framed, err error) {
	source := bytes.NewReader(bytes.TrimLeft(input[offset:], "\r\n"))
	reader := bufio.NewReader(source)
	var body io.Reader
	if response {
		res, err := http.ReadResponse(reader, nil)
		if err != nil {
			return message, err
		}
		message.start, body = fmt.Sprint(res.Proto, res.StatusCode), res.Body
	} else {
		req, err := http.ReadRequest(reader)
		if err != nil {
			return message, err
		}
		message.start, body = fmt.Sprint(req.Method, req.RequestURI, req.Proto), req.Body
	}
	content, err := io.ReadAll(body)
	message.body, message.end = string(content), len(input)-source.Len()-reader.Buffered()
	return message, err
}

var wellFramed = []string{
	"GET / HTTP/1.1\r\nHost: h\r\n\r\n\r\nHEAD /a?b HTTP/1.0\r\nConnection: keep-alive\r\n\r\n",
	"POST / HTTP/1.1\r\nHost: h\r\nContent-Length: 5\r\n\r\nhelloOPTIONS * HTTP/1.1\r\nHost: h\r\n\r\n",
	"PUT / HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: Chunked\r\n\r\n1;a=\"b\"\r\nx\r\n0B\r\n0\r\n\r\nGET / \r\n0\r\nT: v\r\n\r\nGET / HTTP/1.0\r\n\r\n",
	"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nokHTTP/1.0 200 OK\r\n\r\nto the end",
	"HTTP/1.1 304 \r\nContent-Length: 2\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n",
}

func TestEverySplitFramesTwoMessages(t *testing.T) {
	for _, input := range wellFramed {
		for size := 1; size <= len(input); size++ {
			messages, err := frame([]byte(input), strings.HasPrefix(input, "HTTP/"), func() int { return size })
			require.NoError(t, err)
			require.Len(t, messages, 2)
			require.Equal(t, len(input), messages[1].end)
		}
	}
}

// FuzzFraming checks that the splitting of the input changes nothing, and that
// net/http finds each message that we accept, with the same body and end.
func FuzzFraming(f *testing.F) {
	const post = "POST / HTTP/1.1\r\nHost: h\r\n"
	for i, input := range append([]string{
		post + "Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
		post + "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab",
		post + "Transfer-Encoding:\r\n chunked\r\n\r\n0\r\n\r\n",
		post + "Transfer-Encoding: identity\r\n\r\n",
		post + "Transfer-Encoding: chunked\r\n\r\n1;\nx\r\na\r\n0\r\n\r\n",
		post + "Transfer-Encoding: chunked\r\n\r\nffffffffffffffff\r\n\r\n0\r\n\r\n",
		post + "Transfer-Encoding: chunked\r\n\r\n00000000000000001\r\na\r\n0\r\n\r\n",
		post + "Transfer-Encoding: chun\u212aed\r\n\r\n0\r\n\r\n",
		"POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
		"HTTP/1.0 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
	}, wellFramed...) {
		f.Add([]byte(input), uint64(i))
	}
	f.Fuzz(func(t *testing.T, input []byte, seed uint64) {
		input = input[:min(len(input), 4000)] // net/http's limits begin at 4096
		responses := bytes.HasPrefix(input, []byte("HTTP/"))
		whole, _ := frame(input, responses, func() int { return len(input) })
		random := rand.New(rand.NewPCG(seed, 0))
		split, _ := frame(input, responses, func() int { return 1 + random.IntN(1<<random.IntN(7)) })
		require.Equal(t, whole, split)
		offset := 0
		for _, ours := range whole {
			theirs, err := frameWithNetHTTP(input, offset, responses)
			// Like Node, we leave the target and the names in Trailer to the handler.
			if _, badTarget := errors.AsType[*url.Error](err); badTarget || err != nil && strings.HasPrefix(err.Error(), "bad trailer key") {
				return
			}
			require.NoError(t, err)
			require.Equal(t, theirs, ours)
			offset = ours.end
		}
	})
}
