package http

import (
	"errors"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

// A parser tells a handler in JavaScript what its decoder finds.
type parser struct {
	decoder http1.Decoder
	refusal error
	// inMessage means that a head has come whose message has not ended.
	inMessage bool
	stopped   bool
}

func parserOf(a host.Args) *parser { return host.Unwrap[*parser](a, 0) }

func (b *binding) open(a host.Args) goja.Value {
	p := new(parser)
	p.decoder.SetMaxHeaderBytes(int(a.Int(0, 0, math.MaxInt32)))
	return host.Wrap(b.Host, p)
}

func (b *binding) refuse(a host.Args) goja.Value {
	if p := parserOf(a); p.refusal == nil {
		p.refusal = &http1.ParseError{Code: a.String(1), Reason: a.String(2)}
	}
	return nil
}

// describe returns a Refusal of binding.d.ts.
func (b *binding) describe(err error) goja.Value {
	parse, _ := errors.AsType[*http1.ParseError](err) // a decoder has no other errors
	return b.VM.NewArray(parse.Code, parse.Reason)
}

func (b *binding) decode(a host.Args) goja.Value {
	p, handler, input := parserOf(a), a.Object(1), a.Bytes(2)
	input = input[:a.Int(3, 0, int64(len(input)))]
	inputValue, partOf := a.Value(2), a.Function(4)
	rest := input
	for p.stopped = false; len(rest) > 0 && !p.stopped && p.refusal == nil; {
		var event http1.Event
		var err error
		if rest, err = p.decoder.Next(rest, &event); err != nil {
			p.refusal = err
			break
		}
		trailers := goja.Undefined()
		switch event.Kind {
		case http1.HeadEvent:
			p.inMessage = true
			b.deliverHead(handler, &event.Head)
		case http1.DataEvent:
			end := len(input) - len(rest)
			chunk := b.call(partOf, nil, inputValue, b.VM.ToValue(end-len(event.Data)), b.VM.ToValue(end))
			b.call(handler.Get("onBody"), handler, chunk)
		case http1.TrailerEvent:
			trailers = listOf(b.VM, event.Trailer)
		case http1.NoEvent:
		}
		if event.Last && p.refusal == nil {
			p.inMessage = false
			b.call(handler.Get("onEnd"), handler, trailers)
			if f := handler.Get("beforeNext"); f != nil && len(rest) > 0 {
				b.call(f, handler)
			}
		}
	}
	if p.refusal != nil {
		return b.describe(p.refusal)
	}
	return b.VM.ToValue(len(input) - len(rest))
}

func (b *binding) finish(a host.Args) goja.Value {
	p := parserOf(a)
	if p.refusal != nil {
		return nil
	}
	if err := p.decoder.Finish(); err != nil {
		return b.describe(err)
	}
	if p.inMessage && a.Has(1) {
		p.inMessage = false
		b.call(a.Object(1).Get("onEnd"), a.Value(1))
	}
	return nil
}

func (b *binding) deliverHead(handler *goja.Object, head *http1.Head) {
	first, second := b.VM.ToValue(head.Method), head.Target
	if head.Method == "" {
		first, second = b.VM.ToValue(head.Status), head.Reason
	}
	b.call(handler.Get("onHead"), handler, b.traitsOf(head), first, Latin1(b.VM, second), listOf(b.VM, head.Fields))
}

// traits are the members of Traits in binding.d.ts.
type traits struct {
	versionMinor                         int
	keepAlive, upgrade, hasBody, expects bool
	flaw                                 string
}

// traitsOf returns the same object for all heads that are alike, since each new one would
// cost a kilobyte.
func (b *binding) traitsOf(head *http1.Head) *goja.Object {
	t := traits{1, head.KeepAlive, head.Upgrade, head.Length != 0, head.Expects, flawOf(head)}
	if head.Proto == "HTTP/1.0" {
		t.versionMinor = 0
	}
	if b.traits[t] == nil {
		object := b.VM.CreateObject(nil)
		for name, value := range map[string]any{
			"versionMinor": t.versionMinor, "keepAlive": t.keepAlive, "upgrade": t.upgrade, "hasBody": t.hasBody, "expects": t.expects, "flaw": t.flaw,
		} {
			put(object, name, b.VM.ToValue(value))
		}
		b.traits[t] = object
	}
	return b.traits[t]
}

// flawOf names what a server has against a request that the decoder accepts.
func flawOf(head *http1.Head) string {
	switch {
	case head.Method == "":
		return ""
	case head.Host == http1.HostInvalid:
		return "invalidHost"
	case head.OtherCoding:
		return "otherCoding"
	case head.Host == http1.HostMissing && head.Proto != "HTTP/1.0":
		return "noHost"
	}
	return ""
}

func listOf(vm *goja.Runtime, fields http1.Fields) goja.Value {
	items := make([]any, 0, 2*fields.Len())
	for name, value := range fields.All() {
		items = append(items, vm.ToValue(name), Latin1(vm, value))
	}
	return vm.NewArray(items...)
}

// Latin1 returns a string with one character for each byte of s.
func Latin1(vm *goja.Runtime, s string) goja.Value {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return vm.ToValue(s)
	}
	units := make([]uint16, len(s))
	for i := range units {
		units[i] = uint16(s[i])
	}
	return goja.StringFromUTF16(units)
}
