package loader

import (
	"container/list"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"
)

const byteOrderMark = "\ufeff"

// Text returns the content of a file as valid UTF-8, without a byte order mark.
func Text(data string) string {
	return strings.ToValidUTF8(strings.TrimPrefix(data, byteOrderMark), "\ufffd")
}

// Sources are the texts that one runtime has compiled, by name. The zero value is empty.
type Sources struct{ programs map[string]*Program }

// Compile returns the program for a text, which is TypeScript if its name says so.
// Its error is a [*SyntaxError].
func (s *Sources) Compile(name, text string, format Format) (*Program, error) {
	from := source{name, Text(text), format}
	if rest, ok := strings.CutPrefix(from.text, "#!"); ok {
		from.text = "//" + rest
	}
	program, err := shared.compile(from)
	if s.programs == nil {
		s.programs = map[string]*Program{}
	}
	if s.programs[name] = program; err != nil {
		s.programs[name] = &Program{source: from} // for the excerpt
	}
	return program, err
}

// Position returns where frame is in the user's file. Its line is 0 for a Go function,
// and for code that was added to the user's.
func (s *Sources) Position(frame goja.StackFrame) file.Position {
	if program, ok := s.programs[frame.SrcName()]; ok {
		return program.original(frame.Position())
	}
	return frame.Position()
}

// Line returns the line that p is on, or "" if that is not known.
func (s *Sources) Line(p file.Position) string {
	if program, ok := s.programs[p.Filename]; ok {
		return lineOf(program.source.text, p.Line)
	}
	return ""
}

func lineOf(text string, number int) string {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}

// shared spares the runtimes of a process from compiling the same text again.
var shared = cache{limit: 16 << 20}

// A cache holds the programs that were used last. They never change.
type cache struct {
	limit int // in bytes of source; the programs are some ten times as large

	mu       sync.Mutex
	size     int
	elements map[source]*list.Element
	byUse    list.List // of *Program, the latest first
}

// weight counts an overhead too, so that tiny scripts cannot pile up.
func (s source) weight() int { return len(s.name) + len(s.text) + 1024 }

func (c *cache) compile(from source) (*Program, error) {
	if program := c.get(from); program != nil {
		return program, nil
	}
	program, err := compile(from)
	if err == nil && from.weight() <= c.limit {
		c.put(program)
	}
	return program, err
}

func (c *cache) get(from source) *Program {
	c.mu.Lock()
	defer c.mu.Unlock()
	element, ok := c.elements[from]
	if !ok {
		return nil
	}
	c.byUse.MoveToFront(element)
	return element.Value.(*Program)
}

func (c *cache) put(program *Program) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.elements == nil {
		c.elements = map[source]*list.Element{}
	}
	if _, ok := c.elements[program.source]; ok {
		return // another runtime was quicker
	}
	c.elements[program.source] = c.byUse.PushFront(program)
	for c.size += program.source.weight(); c.size > c.limit; {
		oldest := c.byUse.Remove(c.byUse.Back()).(*Program).source
		delete(c.elements, oldest)
		c.size -= oldest.weight()
	}
}
