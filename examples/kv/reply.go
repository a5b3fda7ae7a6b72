package main

import (
	"strconv"
	"strings"
)

const (
	replyOK   = "+OK\r\n"
	replyNull = "$-1\r\n"
)

// writeNumber writes an integer (':'), or the length of an array ('*') or of a
// string ('$'). It builds the line in the socket's own buffer.
func (c *client) writeNumber(kind byte, n int64) {
	line := append(c.socket.AvailableBuffer(), kind)
	line = strconv.AppendInt(line, n, 10)
	c.socket.Write(append(line, "\r\n"...))
}

// writeBulk writes p as a bulk string. It gives p to Write directly, since appending a
// long one would outgrow the socket's buffer.
func (c *client) writeBulk(p []byte) {
	c.writeNumber('$', int64(len(p)))
	c.socket.Write(p)
	c.socket.WriteString("\r\n")
}

// oneLine removes line ends from an error's text. That may quote a client's words, which
// could otherwise forge a further reply.
var oneLine = strings.NewReplacer("\r", " ", "\n", " ")

func (c *client) writeError(text string) {
	c.socket.WriteString("-ERR " + oneLine.Replace(text) + "\r\n")
}
