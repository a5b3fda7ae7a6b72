// Package http is the Go half of node:http: it parses with the decoder of package http1,
// makes the heads that are sent, and checks names and values. It does no I/O.
package http

import (
	"net/http"
	"strconv"
	"strings"
	"unicode"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

type binding struct {
	*host.Host
	traits map[traits]*goja.Object
	date   struct {
		second int64
		line   string
	}
}

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	b := &binding{Host: h, traits: map[traits]*goja.Object{}}
	return host.Members{
		"open":   b.open,
		"decode": b.decode,
		"refuse": b.refuse,
		"finish": b.finish,
		"expectResponse": func(a host.Args) goja.Value {
			parserOf(a).decoder.ExpectResponse(a.String(1))
			return nil
		},
		"stop": func(a host.Args) goja.Value {
			parserOf(a).stopped = true
			return nil
		},
		"idle": func(a host.Args) goja.Value {
			p := parserOf(a)
			return h.VM.ToValue(!p.inMessage && p.decoder.Idle())
		},

		"storeHead":    b.storeHead,
		"isToken":      func(a host.Args) goja.Value { return h.VM.ToValue(http1.ValidToken(a.String(0))) },
		"isValue":      func(a host.Args) goja.Value { return h.VM.ToValue(validValue(a.String(0))) },
		"isPlainField": func(a host.Args) goja.Value { return h.VM.ToValue(isPlainField(a.Value(0), a.Value(1))) },
		"hasToken":     func(a host.Args) goja.Value { return h.VM.ToValue(http1.HasToken(a.String(0), a.String(1))) },
		"utf8Length":   func(a host.Args) goja.Value { return h.VM.ToValue(len(a.String(0))) },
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

func validValue(s string) bool {
	return http1.ValidValue(s) && !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxLatin1 })
}

// isPlainField reports whether a field is valid, and can be sent with no script's help.
func isPlainField(name, value goja.Value) bool {
	return goja.IsString(name) && http1.ValidToken(name.String()) && (goja.IsNumber(value) || goja.IsString(value) && validValue(value.String()))
}

// call calls a function from inside a binding, whose caller gets what it throws.
func (b *binding) call(function, this goja.Value, args ...goja.Value) goja.Value {
	f, ok := goja.AssertFunction(function)
	if !ok {
		panic(b.VM.NewTypeError("A handler of node:http is not a function"))
	}
	result, err := f(this, args...)
	if err != nil {
		panic(err)
	}
	return result
}

// callIn calls a function that a built-in file exports.
func (b *binding) callIn(file, name string, args ...goja.Value) goja.Value {
	return b.call(b.Load(file).ToObject(b.VM).Get(name), nil, args...)
}

// orUndefined turns the nil that goja gives for a missing property into a value.
func orUndefined(value goja.Value) goja.Value {
	if value == nil {
		return goja.Undefined()
	}
	return value
}

// put defines a property, where an assignment could run a script's setter.
func put(object *goja.Object, name string, value goja.Value) {
	_ = object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE) // a new object takes any property
}
