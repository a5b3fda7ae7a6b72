package net

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// largestScratch bounds the memory that is kept between writes.
const largestScratch = 128 << 10

func (c *handle) touch() {
	if c.idle != nil {
		c.idle.Refresh()
	}
}

// relay gives the sink as much of p as it takes at once, and returns the rest. That goes
// the script's way, which deals with backpressure and meets any error again.
func (c *handle) relay(p []byte) []byte {
	sent, _ := c.sink.stream.TryWrite(p)
	c.sink.written += int64(sent)
	c.sink.touch()
	if sent < len(p) {
		c.sink = nil
	}
	return p[sent:]
}

// A borrower reads from a buffer that it shares with others, which saves an ArrayBuffer for
// each read. The zero value takes nothing.
type borrower struct {
	buffer             []byte
	function, receiver goja.Value
}

func (b *binding) lend(a host.Args) goja.Value {
	c := host.Unwrap[*handle](a, 0)
	c.borrower = borrower{}
	if a.Has(1) {
		c.borrower = borrower{buffer: a.Bytes(2), function: a.Function(3), receiver: a.Value(1)}
	}
	return nil
}

// offer reports whether the borrower has taken p, which is not empty.
func (b *binding) offer(to borrower, p []byte) bool {
	if len(p) > len(to.buffer) {
		return false
	}
	return b.Call(to.function, to.receiver, b.VM.ToValue(copy(to.buffer, p))).ToBoolean()
}

func (b *binding) readStart(a host.Args) goja.Value {
	c, function, receiver := host.Unwrap[*handle](a, 0), a.Function(1), a.Value(2)
	if c.ended {
		return nil
	}
	onRead := func(p []byte, err error) {
		c.touch()
		if err != nil {
			c.ended = true
			if errors.Is(err, io.EOF) {
				err = nil
			}
			b.Call(function, receiver, goja.Null(), b.failure(err))
			return
		}
		c.read += int64(len(p))
		if c.sink != nil {
			p = c.relay(p)
		}
		if len(p) > 0 && !b.offer(c.borrower, p) {
			b.Call(function, receiver, b.ArrayBuffer(bytes.Clone(p)))
		}
	}
	var err error
	c.scope.Run(func() { err = c.stream.ReadStart(onRead) })
	return b.failure(err)
}

func (b *binding) write(a host.Args) goja.Value {
	c, function, receiver := host.Unwrap[*handle](a, 0), a.Function(1), a.Value(2)
	p := b.join(a, 3)
	c.written += int64(len(p))
	c.touch()
	sent, err := c.stream.TryWrite(p)
	if err == nil && sent == len(p) {
		return b.VM.ToValue(true)
	}
	if err == nil {
		err = c.stream.Write(p[sent:], func(err error) {
			c.touch()
			b.Call(function, receiver, b.failure(err))
		})
	}
	return b.failure(err)
}

// join returns the bytes of the arguments from first on, which last until the next call.
// Each piece is followed by whether it is in Latin-1.
func (b *binding) join(a host.Args, first int) []byte {
	if !a.Has(first+2) && !goja.IsString(a.Value(first)) {
		return a.Bytes(first)
	}
	p := b.scratch[:0]
	for i := first; a.Has(i); i += 2 {
		switch text, isText := a.Value(i).(goja.String); {
		case !isText:
			p = append(p, a.Bytes(i)...)
		case a.Bool(i + 1):
			p = appendLatin1(p, text)
		default:
			p = append(p, text.String()...)
		}
	}
	if cap(p) <= largestScratch {
		b.scratch = p
	}
	return p
}

func appendLatin1(p []byte, text goja.String) []byte {
	if s := text.String(); !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return append(p, s...)
	}
	for i := range text.Length() {
		p = append(p, byte(text.CharAt(i)))
	}
	return p
}

func (b *binding) shutdown(a host.Args) goja.Value {
	return b.failure(StreamOf(a, 0).Shutdown(b.completion(a.Function(1))))
}

func (b *binding) count(a host.Args) goja.Value {
	switch c := host.Unwrap[*handle](a, 0); a.String(1) {
	case "read":
		return b.VM.ToValue(c.read)
	case "written":
		return b.VM.ToValue(c.written)
	default:
		return b.VM.ToValue(c.stream.WriteQueueSize())
	}
}
