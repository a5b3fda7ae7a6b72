package main

import (
	"bytes"
	"fmt"
)

type command struct {
	run             func(c *client, args [][]byte)
	fewest, most    int // arguments
	whileSubscribed bool
}

var commands = map[string]command{
	"get":         {(*client).get, 1, 1, false},
	"set":         {(*client).set, 2, mostWords, false},
	"del":         {(*client).del, 1, mostWords, false},
	"incr":        {(*client).incr, 1, 1, false},
	"dbsize":      {(*client).dbsize, 0, 0, false},
	"publish":     {(*client).publish, 2, 2, false},
	"subscribe":   {(*client).subscribe, 1, mostWords, true},
	"unsubscribe": {(*client).unsubscribe, 0, mostWords, true},
	"ping":        {(*client).ping, 0, 1, true},
	"echo":        {(*client).echo, 1, 1, false},
	"quit":        {(*client).quit, 0, mostWords, true},
	// Redis's own tools begin with these.
	"command": {(*client).command, 0, mostWords, false},
	"config":  {(*client).config, 1, mostWords, false},
	// A web page can make a browser send an HTTP request here. Hang up, so that the
	// lines of its body do not run as commands.
	"post":  {(*client).refuseHTTP, 0, mostWords, true},
	"host:": {(*client).refuseHTTP, 0, mostWords, true},
}

func (c *client) run(words [][]byte) {
	name, args := keyword(make([]byte, 0, longestKeyword), words[0]), words[1:]
	switch cmd, known := commands[string(name)]; {
	case !known:
		c.writeUnknown(words)
	case len(args) < cmd.fewest || len(args) > cmd.most:
		c.writeWrongArity(string(name))
	case len(c.channels) > 0 && !cmd.whileSubscribed:
		c.writeError("Can't execute '" + string(name) +
			"': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context")
	default:
		cmd.run(c, args)
	}
}

const longestKeyword = 16

// keyword appends word in lower case, unless it is too long to be a keyword.
func keyword(room, word []byte) []byte {
	if len(word) > longestKeyword {
		return room
	}
	for _, char := range word {
		if 'A' <= char && char <= 'Z' {
			char += 'a' - 'A'
		}
		room = append(room, char)
	}
	return room
}

func (c *client) writeWrongArity(name string) {
	c.writeError("wrong number of arguments for '" + name + "' command")
}

const longestExcerpt = 128

func (c *client) writeUnknown(words [][]byte) {
	var args []byte
	for _, word := range words[1:] {
		if len(args) < longestExcerpt {
			args = fmt.Appendf(args, "'%s' ", excerpt(word, longestExcerpt-len(args)))
		}
	}
	c.writeError(fmt.Sprintf("unknown command '%s', with args beginning with: %s", excerpt(words[0], longestExcerpt), args))
}

// excerpt stops at a NUL, as Redis's messages do.
func excerpt(word []byte, limit int) []byte {
	start, _, _ := bytes.Cut(word[:min(len(word), limit)], []byte{0})
	return start
}

func (c *client) ping(args [][]byte) {
	switch {
	case len(c.channels) > 0:
		c.socket.WriteString("*2\r\n$4\r\npong\r\n")
		c.writeBulk(bytes.Join(args, nil))
	case len(args) > 0:
		c.echo(args)
	default:
		c.socket.WriteString("+PONG\r\n")
	}
}

func (c *client) echo(args [][]byte) { c.writeBulk(args[0]) }

func (c *client) quit([][]byte) {
	c.socket.WriteString(replyOK)
	c.hangUp()
}

func (c *client) refuseHTTP([][]byte) {
	c.writeError("Protocol error: this is not an HTTP server")
	c.hangUp()
}

// command describes no command, so redis-cli offers no hints.
func (c *client) command([][]byte) { c.writeNumber('*', 0) }

// settings tell redis-benchmark that nothing is saved.
var settings = map[string]string{"save": "", "appendonly": "no"}

func (c *client) config(args [][]byte) {
	if string(keyword(nil, args[0])) != "get" {
		c.writeError(fmt.Sprintf("unknown subcommand '%s'. Only CONFIG GET is supported.", excerpt(args[0], longestExcerpt)))
		return
	}
	if len(args) == 1 {
		c.writeWrongArity("config|get")
		return
	}
	var found [][]byte
	for _, name := range args[1:] {
		if value, known := settings[string(keyword(nil, name))]; known {
			found = append(found, name, []byte(value))
		}
	}
	c.writeNumber('*', int64(len(found)))
	for _, word := range found {
		c.writeBulk(word)
	}
}
