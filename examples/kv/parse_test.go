package main

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// parseAll gives the parser input in pieces of step bytes.
func parseAll(input []byte, step int) (commands [][]string, err error) {
	var r parser
	var room scratch
	for start, end := 0, 0; end < len(input); {
		for end = min(end+step, len(input)); start < end; {
			words, size, err := r.next(input[start:end:end], &room)
			if err != nil {
				return commands, err
			}
			if size == 0 {
				break
			}
			var command []string
			for _, word := range words {
				command = append(command, string(word))
			}
			commands, start = append(commands, command), start+size
		}
	}
	return commands, nil
}

func FuzzParser(f *testing.F) {
	for _, session := range sessions {
		f.Add([]byte(session), uint8(0))
		f.Add([]byte(session), uint8(6))
	}
	f.Fuzz(func(t *testing.T, input []byte, step uint8) {
		whole, errWhole := parseAll(input, len(input))
		split, errSplit := parseAll(input, int(step)+1)
		require.Equal(t, whole, split)
		require.Equal(t, errWhole, errSplit)
		for _, command := range whole {
			encoded := []byte(array(command...))
			again, err := parseAll(encoded, len(encoded))
			require.NoError(t, err)
			require.Equal(t, [][]string{command}, again)
		}
	})
}

// The bytes that the parser has passed are spoilt before each call, so it would fail
// if it went over them again before the command is whole.
func TestParserDoesNotGoOverAPartialCommandAgain(t *testing.T) {
	const word = "$2\r\nab\r\n"
	for command, spoiler := range map[string]byte{
		"*1000\r\n" + strings.Repeat(word, 1000): '?',
		strings.Repeat("ab ", 1000) + "\n":       '\n',
	} {
		var r parser
		spoilt := []byte(command)
		for end := 1; end < len(command); end++ {
			spoilt[max(end-len(word)-1, 0)], spoilt[0] = spoiler, command[0]
			_, size, err := r.next(spoilt[:end], &scratch{})
			require.NoError(t, err)
			require.Zero(t, size)
		}
		words, size, err := r.next([]byte(command), &scratch{})
		require.NoError(t, err)
		assert.Equal(t, len(command), size)
		assert.Len(t, words, 1000)
	}
}

func TestLimitsAreExact(t *testing.T) {
	value := largestCommand - len("*1\r\n$12345678\r\n\r\n")
	for _, c := range []struct {
		format string
		most   int
		want   error
	}{{"*1\r\n$%d\r\n", value, errBulkLength}, {"*%d\r\n", mostWords, errArrayLength}} {
		_, err := parseAll(fmt.Appendf(nil, c.format, c.most), 1)
		assert.NoError(t, err)
		_, err = parseAll(fmt.Appendf(nil, c.format, c.most+1), 1)
		assert.Equal(t, c.want, err)
	}
	line := append(bytes.Repeat([]byte("x"), longestInline+1), '\n')
	_, err := parseAll(line[1:], len(line))
	assert.NoError(t, err)
	_, err = parseAll(line, len(line))
	assert.Equal(t, errInlineLength, err)
}
