package http1_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

// A message is a whole one, and where in the input it ends.
type message struct {
	http1.Head
	body    string
	trailer http1.Fields
	end     int
}

func isResponse(input string) bool { return strings.HasPrefix(input, "HTTP/") }

// decode reads input as a connection would, in pieces whose sizes it is given.
func decode(input string, pieceSize func() int) (messages []message, err error) {
	var d http1.Decoder
	if isResponse(input) {
		d.ExpectResponse("GET")
	}
	return decodeWith(&d, input, pieceSize)
}

func decodeWith(d *http1.Decoder, input string, pieceSize func() int) (messages []message, err error) {
	var current message
	for read := 0; read < len(input); {
		piece := []byte(input[read : read+min(pieceSize(), len(input)-read)])
		read += len(piece)
		for p := piece; len(p) > 0; {
			var e http1.Event
			if p, err = d.Next(p, &e); err != nil {
				return messages, err
			}
			if e.Kind == http1.HeadEvent {
				current.Head = e.Head
			}
			if current.body += string(e.Data); e.Last {
				current.trailer, current.end = e.Trailer, read-len(p)
				messages, current = append(messages, current), message{}
			}
		}
		copy(piece, bytes.Repeat([]byte("#"), len(piece))) // it was only lent
	}
	if err = d.Finish(); err == nil && current.Framing == http1.ByClosing {
		current.end = len(input)
		messages = append(messages, current)
	}
	return messages, err
}

func whole() int { return math.MaxInt }

func randomSizes(random *rand.Rand) func() int {
	return func() int { return 1 + random.IntN(1<<random.IntN(7)) }
}

func show(fields http1.Fields) (text string) {
	for name, value := range fields.All() {
		text += "[" + name + "=" + value + "]"
	}
	return text
}

// transcript has a line for each message, and then the code of any error.
func transcript(messages []message, err error) (text string) {
	for _, m := range messages {
		start := m.Method + " " + m.Target
		if m.Status != 0 {
			start = fmt.Sprint(m.Status, " ", m.Reason)
		}
		text += fmt.Sprintf("%s %s %s<%s>%s\n", start, m.Proto, show(m.Fields), m.body, show(m.trailer))
	}
	if parse, ok := errors.AsType[*http1.ParseError](err); ok {
		text += parse.Code
	}
	return text
}
