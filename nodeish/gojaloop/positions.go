package gojaloop

import (
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"
)

// position returns where frame is in the user's file.
func (l *Loop) position(frame goja.StackFrame) file.Position {
	p := frame.Position()
	p.Column = l.sourceColumn(p.Filename, p.Line, p.Column)
	return p
}

// sourceLine returns the line of the user's file that p is on, or "" if that is not known.
func (l *Loop) sourceLine(p file.Position) string {
	number := 0
	for line := range strings.Lines(l.sources[p.Filename].text) {
		if number++; number == p.Line {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}
