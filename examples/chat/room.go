package main

import (
	"slices"
	"strings"
	"unicode"

	"github.com/uvgo-dev/uvgo/nodeish/websocket"
)

const (
	longestLine = 4 << 10
	mostUnsent  = 1 << 20 // a visitor who falls further behind is dropped
)

// A visitor is a terminal or a browser.
type visitor interface {
	// next awaits a line, and reports false once the visitor has gone.
	next() (line string, ok bool)
	// send waits for nothing, so that one slow visitor cannot hold the others up.
	send(line string)
}

// A room holds its visitors by name.
type room map[string]visitor

// host talks to one visitor until they leave.
func (r room) host(v visitor) {
	var name string
	for prompt := "* what is your name?"; name == "" || r[name] != nil; prompt = "* pick another name" {
		v.send(prompt)
		line, ok := v.next()
		if !ok {
			return
		}
		name = clean(line)
	}
	r[name] = v
	r.say("* " + name + " has joined")
	for line, ok := v.next(); ok; line, ok = v.next() {
		r.say("<" + name + "> " + clean(line))
	}
	delete(r, name)
	r.say("* " + name + " has left")
}

func (r room) say(line string) {
	var browsers []*websocket.Conn
	for _, v := range r {
		if b, ok := v.(browser); ok {
			browsers = append(browsers, b.conn)
		} else {
			v.send(line)
		}
	}
	_ = websocket.Broadcast(slices.Values(browsers), websocket.Text(line)) // clean has left only UTF-8
}

// clean drops what could steer another visitor's terminal, and replaces what is not UTF-8.
func clean(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' || r == '\uFEFF' {
			return -1
		}
		return r
	}, text))
}
