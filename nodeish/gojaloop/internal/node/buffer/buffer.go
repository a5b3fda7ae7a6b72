// Package buffer is the Go half of the module buffer: encodings, searching, filling and numbers.
package buffer

import (
	"bytes"
	"context"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// Binding returns the functions that binding.d.ts describes.
func Binding(h *host.Host) host.Members {
	value := h.VM.ToValue
	return host.Members{
		"encode":     func(a host.Args) goja.Value { return h.ArrayBuffer(toBytes(text(a, 0), a.String(1))) },
		"decode":     func(a host.Args) goja.Value { return toString(h, span(a, 0), a.String(3)) },
		"utf8Length": func(a host.Args) goja.Value { return value(len(a.String(0))) },
		"write": func(a host.Args) goja.Value {
			target, s, encoding := span(a, 0), text(a, 3), a.String(4)
			if len(target) < s.Length()/2 && !strings.HasPrefix(encoding, "base64") {
				s = s.Substring(0, 2*len(target)+1) // no more can fit, so the rest need not be encoded
			}
			p := toBytes(s, encoding)
			return value(copy(target, p[:fitting(p, len(target), encoding)]))
		},
		"atob": func(a host.Args) goja.Value {
			p, fault := fromStrictBase64(a.String(0))
			if fault != "" {
				return h.Strings([]string{fault})
			}
			return toString(h, p, "latin1")
		},
		"isUtf8":  func(a host.Args) goja.Value { return value(utf8.Valid(a.Bytes(0))) },
		"isAscii": func(a host.Args) goja.Value { return value(isASCII(a.Bytes(0))) },

		"newDecoder": func(a host.Args) goja.Value {
			if d := newDecoder(a.String(0)); d != nil {
				return h.VM.NewArray(host.Wrap(h, d), d.name)
			}
			return nil
		},
		"decodeText": func(a host.Args) goja.Value {
			d, p := host.Unwrap[*decoder](a, 0), a.Bytes(1)
			if len(p) > maxStringLength {
				h.Throw(errStringTooLong)
			}
			if s, valid := d.decode(p, a.Bool(2)); valid || !a.Bool(3) {
				return value(s)
			}
			return nil
		},

		"copy":    func(a host.Args) goja.Value { return value(copy(span(a, 0), span(a, 3))) },
		"compare": func(a host.Args) goja.Value { return value(bytes.Compare(span(a, 0), span(a, 3))) },
		"search": func(a host.Args) goja.Value {
			p := a.Bytes(0)
			return value(search(h.RT.RootScope().Context(), p, a.Bytes(1), int(a.Int(2, 0, int64(len(p)))), a.Bool(3), a.Bool(4)))
		},
		"fill": func(a host.Args) goja.Value {
			p := span(a, 0)
			for done := copy(p, a.Bytes(3)); done > 0 && done < len(p); {
				done += copy(p[done:], p[:done])
			}
			return nil
		},
		"swap": func(a host.Args) goja.Value {
			for group := range slices.Chunk(a.Bytes(0), int(a.Int(1, 2, 8))) {
				slices.Reverse(group)
			}
			return nil
		},

		"readInteger": func(a host.Args) goja.Value {
			p := span(a, 0)
			if unused := uint(64 - 8*len(p)); a.Bool(4) {
				return value(int64(load(p, a.Bool(3))) << unused >> unused)
			}
			return value(load(p, a.Bool(3)))
		},
		"writeInteger": func(a host.Args) goja.Value {
			a.Float(4)
			store(span(a, 0), a.Bool(3), uint64(a.Value(4).ToInteger()))
			return nil
		},
		"readFloat": func(a host.Args) goja.Value {
			p := span(a, 0)
			if len(p) == 4 {
				return value(float64(math.Float32frombits(uint32(load(p, a.Bool(3))))))
			}
			return value(math.Float64frombits(load(p, a.Bool(3))))
		},
		"writeFloat": func(a host.Args) goja.Value {
			p := span(a, 0)
			store(p, a.Bool(3), floatBits(a.Float(4), len(p)))
			return nil
		},

		"calledFromPackage": func(host.Args) goja.Value { return value(calledFromPackage(h.VM)) },
	}
}

// text returns argument i with its lone surrogates.
func text(a host.Args, i int) goja.String {
	s, ok := a.Value(i).(goja.String)
	if !ok {
		a.String(i) // throws
	}
	return s
}

// span returns the part of argument i between the offsets that follow it.
func span(a host.Args, i int) []byte {
	p := a.Bytes(i)
	start := a.Int(i+1, 0, int64(len(p)))
	return p[start:a.Int(i+2, start, int64(len(p)))]
}

// search returns the nearest place of needle at or after from, or at or before it, or -1.
// In wide text only even places count.
func search(ctx context.Context, p, needle []byte, from int, forward, wide bool) int {
	for from >= 0 && from <= len(p) {
		var at int
		if forward {
			if at = bytes.Index(p[from:], needle); at >= 0 {
				at += from
			}
			from = at + 1
		} else {
			at = bytes.LastIndex(p[:from+min(len(needle), len(p)-from)], needle)
			from = at - 1
		}
		if at < 0 || !wide || at%2 == 0 {
			return at
		}
		if ctx.Err() != nil {
			break // the script is being ended, and a long needle may match at millions of odd places
		}
	}
	return -1
}

func load(p []byte, littleEndian bool) (n uint64) {
	for i, c := range p {
		if littleEndian {
			c = p[len(p)-1-i]
		}
		n = n<<8 | uint64(c)
	}
	return n
}

func store(p []byte, littleEndian bool, n uint64) {
	for i := range p {
		p[i], n = byte(n), n>>8
	}
	if !littleEndian {
		slices.Reverse(p)
	}
}

func floatBits(f float64, size int) uint64 {
	if math.IsNaN(f) {
		f = math.Float64frombits(0x7ff8 << 48) // V8's NaN; Go's has one more bit set
	}
	if size == 4 {
		return uint64(math.Float32bits(float32(f)))
	}
	return math.Float64bits(f)
}

// calledFromPackage reports whether the nearest caller that is not built in is under node_modules.
func calledFromPackage(vm *goja.Runtime) bool {
	const depth = 32 // enough to get past the loader
	for _, frame := range vm.CaptureCallStack(depth, nil) {
		if name := frame.SrcName(); name != "<native>" && !strings.HasPrefix(name, "node:") {
			return slices.Contains(strings.Split(filepath.ToSlash(name), "/"), "node_modules")
		}
	}
	return false
}
