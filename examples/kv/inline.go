package main

import (
	"bytes"
	"encoding/hex"
	"errors"
	"strings"
)

const (
	longestInline = 64 << 10
	spaces        = " \t\r\n\v\f"
)

var (
	errInlineLength = errors.New("too big inline request")
	errQuotes       = errors.New("unbalanced quotes in request")
)

// inline does the work of next for a command that is one line, as a person would type
// it.
func (r *parser) inline(p []byte, room *scratch) (words [][]byte, size int, err error) {
	end := bytes.IndexByte(p[r.checked:min(len(p), longestInline+1)], '\n')
	if end < 0 {
		if len(p) > longestInline {
			return nil, 0, errInlineLength
		}
		r.checked = len(p)
		return nil, 0, nil
	}
	size, r.checked = r.checked+end+1, 0
	words, room.text = room.words[:0], room.text[:0]
	for line := p[:size]; ; {
		if line = bytes.TrimLeft(line, spaces); len(line) == 0 {
			return words, size, nil
		}
		// The line ends in a newline, so each word has an end.
		start, plain := len(room.text), bytes.IndexAny(line, " \t\r\n\"'")
		room.text, line = append(room.text, line[:plain]...), line[plain:]
		if line[0] == '"' || line[0] == '\'' {
			if room.text, line, err = appendQuoted(room.text, line); err != nil {
				return nil, 0, err
			}
		}
		words = append(words, room.text[start:])
	}
}

// appendQuoted appends what stands between the quote that begins line and its
// partner, which must end the word.
func appendQuoted(text, line []byte) (longer, rest []byte, err error) {
	quote := line[0]
	for line = line[1:]; len(line) > 1; {
		char, size := line[0], 1
		switch {
		case char == quote && strings.IndexByte(spaces, line[1]) >= 0:
			return text, line[1:], nil
		case char == quote:
			return text, nil, errQuotes
		case char == '\\' && (quote == '"' || line[1] == quote):
			char, size = unescape(line)
		}
		text, line = append(text, char), line[size:]
	}
	return text, nil, errQuotes
}

// unescape reads an escape such as \n, \x41 or \".
func unescape(p []byte) (char byte, size int) {
	var decoded [1]byte
	if p[1] == 'x' && len(p) >= 4 {
		if _, err := hex.Decode(decoded[:], p[2:4]); err == nil {
			return decoded[0], 4
		}
	}
	if i := strings.IndexByte("nrtba", p[1]); i >= 0 {
		return "\n\r\t\b\a"[i], 2
	}
	return p[1], 2
}
