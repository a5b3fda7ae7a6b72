package main

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
)

const (
	largestCommand = 64 << 20
	mostWords      = 1 << 20
	longestNumber  = len("-9223372036854775808")
)

// The errors have Redis's words, where it has the same check.
var (
	errArrayLength = errors.New("invalid multibulk length")
	errBulkLength  = errors.New("invalid bulk length")
	errBulkEnd     = errors.New("expected CRLF after a bulk string")
)

// scratch is the room for one command's words. All clients share it.
type scratch struct {
	words [8][]byte
	text  []byte // an inline command, without its quotes
}

// release lets go of the bytes that the words point into.
func (s *scratch) release() { clear(s.words[:]) }

// A parser remembers how far it has got in a command that is not yet whole, so that the
// work stays linear in the command's size, however many pieces it arrives in.
type parser struct {
	checked int // bytes
	missing int // words of an array
}

// next returns the words of the command at the start of p, and its size in bytes.
// They are valid as long as p is, and until room is used again. A size of zero
// means that more must come: call again with the same bytes and those that follow.
func (r *parser) next(p []byte, room *scratch) (words [][]byte, size int, err error) {
	if p[0] != '*' {
		return r.inline(p, room)
	}
	resumed := r.checked > 0
	if !resumed {
		count, size, ok := header(p)
		if !ok || count > mostWords {
			return nil, 0, errArrayLength
		}
		if size == 0 || count <= 0 {
			return nil, size, nil
		}
		r.checked, r.missing = size, int(count)
	}
	for words = room.words[:0]; r.missing > 0; r.missing-- {
		word, size, err := bulk(p[r.checked:], largestCommand-r.checked)
		if size == 0 {
			return nil, 0, err
		}
		if r.checked += size; !resumed {
			words = append(words, word)
		}
	}
	size, r.checked = r.checked, 0
	if resumed { // the earlier words have moved since, so a second pass collects them
		return r.next(p, room)
	}
	return words, size, nil
}

// bulk reads a string such as "$2\r\nhi\r\n", which may take limit bytes.
func bulk(p []byte, limit int) (word []byte, size int, err error) {
	if len(p) == 0 {
		return nil, 0, nil
	}
	if p[0] != '$' {
		return nil, 0, fmt.Errorf("expected '$', got '%s'", p[:1])
	}
	length, start, ok := header(p)
	if !ok || length < 0 || length > int64(limit-start-2) {
		return nil, 0, errBulkLength
	}
	end := start + int(length)
	if start == 0 || len(p) < end+2 {
		return nil, 0, nil
	}
	if string(p[end:end+2]) != "\r\n" {
		return nil, 0, errBulkEnd
	}
	return p[start:end], end + 2, nil
}

// header reads a line such as "*3\r\n". Its size is zero if it is not yet whole.
func header(p []byte) (n int64, size int, ok bool) {
	const longest = len("*\r\n") + longestNumber
	size = bytes.IndexByte(p[:min(len(p), longest)], '\n') + 1
	if size == 0 {
		return 0, 0, len(p) < longest
	}
	if p[size-2] != '\r' {
		return 0, size, false
	}
	n, ok = integer(p[1 : size-2])
	return n, size, ok
}

// integer reads a number as Redis does, with no plus sign and no leading zero.
func integer(p []byte) (n int64, ok bool) {
	if len(p) == 0 || len(p) > longestNumber {
		return 0, false
	}
	n, err := strconv.ParseInt(string(p), 10, 64)
	padded := p[0] == '+' || len(p) > 1 && (p[0] == '0' || p[0] == '-' && p[1] == '0')
	return n, err == nil && !padded
}
