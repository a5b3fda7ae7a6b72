package main

import (
	"bytes"
	"math"
	"strconv"
)

const notInteger = "value is not an integer or out of range"

func (c *client) get(args [][]byte) {
	if e := c.db.keys.find(args[0]); e != nil {
		c.writeBulk(e.value)
	} else {
		c.socket.WriteString(replyNull)
	}
}

type setOptions struct {
	ifAbsent, ifPresent bool
	unit                int64 // of the lifetime, in milliseconds; zero if there is none
	lifetime            []byte
}

func parseSetOptions(args [][]byte) (o setOptions, ok bool) {
	for ; len(args) > 0; args = args[1:] {
		switch name := string(keyword(make([]byte, 0, longestKeyword), args[0])); {
		case name == "nx" && !o.ifPresent:
			o.ifAbsent = true
		case name == "xx" && !o.ifAbsent:
			o.ifPresent = true
		case name == "ex" && o.unit != 1 && len(args) > 1:
			o.unit, o.lifetime, args = 1000, args[1], args[1:]
		case name == "px" && o.unit != 1000 && len(args) > 1:
			o.unit, o.lifetime, args = 1, args[1], args[1:]
		default:
			return o, false
		}
	}
	return o, true
}

func (c *client) set(args [][]byte) {
	keys := &c.db.keys
	options, ok := parseSetOptions(args[2:])
	if !ok {
		c.writeError("syntax error")
		return
	}
	deadline := never
	if options.unit != 0 {
		lifetime, ok := integer(options.lifetime)
		if !ok {
			c.writeError(notInteger)
			return
		}
		now := keys.now()
		if lifetime <= 0 || lifetime > (math.MaxInt64-now)/options.unit {
			c.writeError("invalid expire time in 'set' command")
			return
		}
		deadline = now + lifetime*options.unit
	}
	e := keys.find(args[0])
	if e != nil && options.ifAbsent || e == nil && options.ifPresent {
		c.socket.WriteString(replyNull)
		return
	}
	if e == nil {
		e = keys.add(args[0])
	}
	e.value = bytes.Clone(args[1])
	keys.expireAt(e, deadline)
	c.socket.WriteString(replyOK)
}

func (c *client) del(args [][]byte) {
	var removed int64
	for _, key := range args {
		if e := c.db.keys.find(key); e != nil {
			c.db.keys.remove(e)
			removed++
		}
	}
	c.writeNumber(':', removed)
}

func (c *client) incr(args [][]byte) {
	e := c.db.keys.find(args[0])
	if e == nil {
		e = c.db.keys.add(args[0])
		e.value = []byte("0")
	}
	switch n, ok := integer(e.value); {
	case !ok:
		c.writeError(notInteger)
	case n == math.MaxInt64:
		c.writeError("increment or decrement would overflow")
	default:
		e.value = strconv.AppendInt(e.value[:0], n+1, 10)
		c.writeNumber(':', n+1)
	}
}

func (c *client) dbsize([][]byte) { c.writeNumber(':', int64(len(c.db.keys.entries))) }
