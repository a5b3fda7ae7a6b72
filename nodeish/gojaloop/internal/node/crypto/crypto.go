// Package crypto is the Go half of node:crypto and of the web's crypto.
package crypto

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"maps"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

type binding struct {
	*host.Host
	worker *host.Worker
}

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	b := &binding{h, h.NewWorker()}
	members := host.Members{
		"fillRandom": func(a host.Args) goja.Value {
			b.inSlices(a.Bytes(0), func(p []byte) { rand.Read(p) })
			return nil
		},
		"randomBytes": func(a host.Args) goja.Value {
			size := a.Int(1, 0, maxSize)
			return b.runForBytes(a, func(ctx context.Context) ([]byte, error) {
				p := make([]byte, size)
				return p, inSlices(ctx, p, func(p []byte) { rand.Read(p) })
			})
		},
		"equal": func(a host.Args) goja.Value {
			return h.VM.ToValue(subtle.ConstantTimeCompare(a.Bytes(0), a.Bytes(1)) == 1)
		},
	}
	for _, more := range []host.Members{b.hashMembers(), b.derivationMembers(), b.cipherMembers(), b.keyMembers(), b.asymmetricMembers()} {
		maps.Copy(members, more)
	}
	return members
}

// maxSize is the most bytes that one call makes, as in Node.
const maxSize = 1<<31 - 1

// runForBytes is [host.Worker.Run] for a job whose result is an ArrayBuffer.
func (b *binding) runForBytes(a host.Args, job func(context.Context) ([]byte, error)) goja.Value {
	return b.worker.Run(a, func(ctx context.Context) (func() goja.Value, error) {
		p, err := job(ctx)
		return func() goja.Value { return b.ArrayBuffer(p) }, err
	})
}

// owned returns a copy of argument i, for a job that outlasts the call.
func owned(a host.Args, i int) []byte { return bytes.Clone(a.Data(i)) }

// inSlices calls f on one part of p after another, until ctx ends.
func inSlices(ctx context.Context, p []byte, f func([]byte)) error {
	const size = 1 << 20
	for ; len(p) > size; p = p[size:] {
		if err := ctx.Err(); err != nil {
			return err
		}
		f(p[:size])
	}
	f(p)
	return nil
}

func (b *binding) inSlices(p []byte, f func([]byte)) {
	b.Throw(inSlices(b.RT.RootScope().Context(), p, f))
}

func failure(code, message string) error {
	return &host.Error{Type: "Error", Code: code, Message: message}
}

func typeError(code, message string) error {
	return &host.Error{Type: "TypeError", Code: code, Message: message}
}

func rangeError(code, message string) error {
	return &host.Error{Type: "RangeError", Code: code, Message: message}
}

func lacking(what string) error {
	return failure("ERR_NOT_IMPLEMENTED", what+" is not implemented by gojaloop")
}
