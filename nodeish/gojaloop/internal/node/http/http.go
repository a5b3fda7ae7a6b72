// Package http is the Go half of node:http: the decoder of package http1, and its checks
// of names and values. It does no I/O.
package http

import (
	"errors"
	"math"
	"net/http"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	decoderOf := func(a host.Args) *http1.Decoder { return host.Unwrap[*http1.Decoder](a, 0) }
	return host.Members{
		"open": func(a host.Args) goja.Value {
			d := new(http1.Decoder)
			d.SetMaxHeaderBytes(int(a.Int(0, 0, math.MaxInt32)))
			return host.Wrap(h, d)
		},
		"expectResponse": func(a host.Args) goja.Value {
			decoderOf(a).ExpectResponse(a.String(1))
			return nil
		},
		"next": func(a host.Args) goja.Value {
			d, input := decoderOf(a), a.Bytes(1)
			var event http1.Event
			rest, err := d.Next(input[a.Int(2, 0, int64(len(input))):], &event)
			if err != nil {
				return refusal(h.VM, err)
			}
			return h.VM.NewArray(int(event.Kind), len(input)-len(rest), event.Last, contentOf(h.VM, &event))
		},
		"finish": func(a host.Args) goja.Value {
			if err := decoderOf(a).Finish(); err != nil {
				return refusal(h.VM, err)
			}
			return nil
		},
		"idle":    func(a host.Args) goja.Value { return h.VM.ToValue(decoderOf(a).Idle()) },
		"isToken": func(a host.Args) goja.Value { return h.VM.ToValue(http1.ValidToken(a.String(0))) },
		"isValue": func(a host.Args) goja.Value {
			s := a.String(0)
			return h.VM.ToValue(http1.ValidValue(s) && !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxLatin1 }))
		},
		"hasToken":   func(a host.Args) goja.Value { return h.VM.ToValue(http1.HasToken(a.String(0), a.String(1))) },
		"utf8Length": func(a host.Args) goja.Value { return h.VM.ToValue(len(a.String(0))) },
		"statusTexts": func(host.Args) goja.Value {
			texts := h.VM.NewObject()
			for status := 100; status < 600; status++ {
				if text := http.StatusText(status); text != "" {
					put(texts, strconv.Itoa(status), h.VM.ToValue(text))
				}
			}
			return texts
		},
	}
}

func refusal(vm *goja.Runtime, err error) goja.Value {
	const kind = -1
	parse, _ := errors.AsType[*http1.ParseError](err) // a decoder has no other errors
	return vm.NewArray(kind, parse.Code, parse.Reason)
}

func contentOf(vm *goja.Runtime, event *http1.Event) goja.Value {
	switch event.Kind {
	case http1.HeadEvent:
		return headOf(vm, &event.Head)
	case http1.DataEvent:
		return vm.ToValue(len(event.Data))
	case http1.TrailerEvent:
		return listOf(vm, event.Trailer)
	default:
		return goja.Undefined()
	}
}

func headOf(vm *goja.Runtime, head *http1.Head) goja.Value {
	object := vm.CreateObject(nil)
	if head.Method == "" {
		put(object, "statusCode", vm.ToValue(head.Status))
		put(object, "statusMessage", Latin1(vm, head.Reason))
	} else {
		put(object, "method", vm.ToValue(head.Method))
		put(object, "url", Latin1(vm, head.Target))
	}
	minor := 1
	if head.Proto == "HTTP/1.0" {
		minor = 0
	}
	put(object, "versionMinor", vm.ToValue(minor))
	put(object, "rawHeaders", listOf(vm, head.Fields))
	put(object, "keepAlive", vm.ToValue(head.KeepAlive))
	put(object, "upgrade", vm.ToValue(head.Upgrade))
	put(object, "hasBody", vm.ToValue(head.Length != 0))
	if head.Expects {
		put(object, "expects", vm.ToValue(true))
	}
	if flaw := flawOf(head); flaw != "" {
		put(object, "flaw", vm.ToValue(flaw))
	}
	return object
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

// put defines a property, where an assignment could run a script's setter.
func put(object *goja.Object, name string, value goja.Value) {
	_ = object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE) // a new object takes any property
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
