// Package tls is the Go half of node:tls. It turns bytes into records and back, and never touches a
// socket: a TLSSocket may lie over any Duplex, which nodenet's TLS, being tied to a handle, cannot.
package tls

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

type binding struct {
	*host.Host
	shaking map[*session]struct{} // those that may have a goroutine
}

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	b := &binding{Host: h, shaking: map[*session]struct{}{}}
	h.OnClose(func() {
		for s := range b.shaking {
			s.close()
		}
	})
	return host.Members{
		"newContext": b.newContext, "addIdentity": b.addIdentity, "trust": b.trust,
		"open": b.open, "advance": b.advance, "hello": b.hello, "answer": b.answer, "output": b.output,
		"decrypt": b.decrypt, "encrypt": b.encrypt, "shutdown": b.shutdown, "close": b.close,
		"facts": b.facts, "verify": b.verify, "chain": b.chain, "ownCertificate": b.ownCertificate,
		"secrets": b.secrets, "exportKey": b.exportKey,
		"describe": func(a host.Args) goja.Value {
			description, err := describe(a.Bytes(0))
			h.Throw(err)
			return b.json(description)
		},
		"systemCertificates": func(host.Args) goja.Value { return h.VM.ToValue(systemBundle()) },
	}
}

func (b *binding) json(value any) goja.Value {
	text, err := json.Marshal(value)
	b.Throw(err)
	return b.VM.ToValue(string(text))
}

// buffer returns undefined for no bytes.
func (b *binding) buffer(p []byte) goja.Value {
	if len(p) == 0 {
		return goja.Undefined()
	}
	return b.ArrayBuffer(p)
}

// numbers reads big-endian pairs of bytes. None give nil, which is Go's default.
func numbers[T ~uint16](p []byte) (list []T) {
	for ; len(p) >= 2; p = p[2:] {
		list = append(list, T(p[0])<<8|T(p[1]))
	}
	return list
}

// protocols reads names in the wire format of ALPN.
func (b *binding) protocols(p []byte) (names []string) {
	for len(p) > 0 {
		end := 1 + int(p[0])
		if end == 1 || end > len(p) {
			b.Throw(&host.Error{Type: "TypeError", Code: "ERR_INVALID_ARG_VALUE", Message: "The list of ALPN protocols is malformed"})
		}
		names, p = append(names, string(p[1:end])), p[end:]
	}
	return names
}

func (b *binding) newContext(a host.Args) goja.Value {
	return host.Wrap(b.Host, &secureContext{
		minVersion: uint16(a.Int(0, tls.VersionTLS10, math.MaxUint16)), maxVersion: uint16(a.Int(1, 1, tls.VersionTLS13)),
		suites: numbers[uint16](a.Bytes(2)), curves: numbers[tls.CurveID](a.Bytes(3)),
	})
}

func (b *binding) addIdentity(a host.Args) goja.Value {
	var keys [][]byte
	for i := range a.From(2) {
		keys = append(keys, bytes.Clone(a.Bytes(2+i)))
	}
	used, err := host.Unwrap[*secureContext](a, 0).addIdentity(a.Data(1), keys)
	b.Throw(err)
	return b.VM.ToValue(used)
}

func (b *binding) trust(a host.Args) goja.Value {
	c := host.Unwrap[*secureContext](a, 0)
	c.trust(a.Data(1), a.Bool(2), a.Bool(3))
	c.namesTrust = a.Bool(4)
	return nil
}

func (b *binding) open(a host.Args) goja.Value {
	c := host.Unwrap[*secureContext](a, 0)
	if a.Bool(1) {
		return host.Wrap(b.Host, newServer(c, tls.ClientAuthType(a.Int(4, 0, int64(tls.RequireAnyClientCert)))))
	}
	return host.Wrap(b.Host, newClient(c, a.String(2), b.protocols(a.Bytes(3))))
}

// session returns argument 0, which must be at one of the stages.
func (b *binding) session(a host.Args, stages ...stage) *session {
	s := host.Unwrap[*session](a, 0)
	if !slices.Contains(stages, s.stage) {
		b.Throw(failure("ERR_TLS_INVALID_STATE", "TLS socket connection must be securely established"))
	}
	return s
}

func (b *binding) advance(a host.Args) goja.Value {
	s := b.session(a, needsInput)
	s.in = append(s.in, a.Bytes(1)...)
	b.shaking[s] = struct{}{}
	err := s.advance()
	if s.stage >= secured {
		delete(b.shaking, s)
	}
	b.Throw(translate(err))
	return b.VM.ToValue(int(s.stage))
}

func (b *binding) hello(a host.Args) goja.Value {
	hello := b.session(a, needsAnswer).hello
	return b.Strings(append([]string{hello.ServerName}, hello.SupportedProtos...))
}

func (b *binding) answer(a host.Args) goja.Value {
	b.session(a, needsAnswer).answer(host.Unwrap[*secureContext](a, 1), b.protocols(a.Bytes(2)), a.Bool(3))
	return nil
}

func (b *binding) output(a host.Args) goja.Value {
	return b.buffer(host.Unwrap[*session](a, 0).takeOutput())
}

func (b *binding) decrypt(a host.Args) goja.Value {
	s := b.session(a, secured)
	plain, ended, err := s.decrypt(a.Bytes(1))
	return b.VM.NewArray(b.buffer(plain), b.buffer(s.takeOutput()), ended, b.ErrorValue(translate(err)))
}

func (b *binding) encrypt(a host.Args) goja.Value {
	s := b.session(a, secured)
	b.Throw(translate(s.encrypt(a.Data(1))))
	return b.ArrayBuffer(s.takeOutput())
}

func (b *binding) shutdown(a host.Args) goja.Value {
	b.Throw(translate(b.session(a, secured).conn.CloseWrite()))
	return nil
}

func (b *binding) close(a host.Args) goja.Value {
	s := host.Unwrap[*session](a, 0)
	s.close()
	delete(b.shaking, s)
	return nil
}

func (b *binding) facts(a host.Args) goja.Value {
	state := b.session(a, secured).conn.ConnectionState()
	return b.VM.NewArray(state.Version, state.CipherSuite, uint16(state.CurveID), state.NegotiatedProtocol, b.buffer(bytes.Clone(state.OCSPResponse)))
}

func (b *binding) verify(a host.Args) goja.Value {
	s := b.session(a, secured)
	var problem *problem
	if s.chain, problem = s.context.verify(s.conn.ConnectionState().PeerCertificates, s.isServer); problem == nil {
		return nil
	}
	return b.Strings([]string{problem.code, problem.message})
}

func (b *binding) chain(a host.Args) goja.Value {
	var list []any
	for _, certificate := range host.Unwrap[*session](a, 0).chain {
		list = append(list, b.ArrayBuffer(bytes.Clone(certificate.Raw)))
	}
	return b.VM.NewArray(list...)
}

func (b *binding) ownCertificate(a host.Args) goja.Value {
	if own := host.Unwrap[*session](a, 0).ownIdentity(); own != nil {
		return b.ArrayBuffer(bytes.Clone(own.Leaf.Raw))
	}
	return nil
}

func (b *binding) secrets(a host.Args) goja.Value {
	s := host.Unwrap[*session](a, 0)
	defer s.secrets.Reset()
	return b.Strings(slices.Collect(strings.Lines(s.secrets.String())))
}

func (b *binding) exportKey(a host.Args) goja.Value {
	state := b.session(a, secured).conn.ConnectionState()
	var context []byte
	if a.Has(3) {
		context = append([]byte{}, a.Bytes(3)...)
	}
	label := a.String(2)
	if len(label) > 249 { // with its prefix it must fit a length of one byte, or Go panics
		b.Throw(failure("ERR_SSL_TLS_ILLEGAL_EXPORTER_LABEL", "The label is too long"))
	}
	key, err := state.ExportKeyingMaterial(label, context, int(a.Int(1, 1, mostExported)))
	b.Throw(translate(err))
	return b.ArrayBuffer(key)
}

// mostExported is what HKDF can derive with SHA-256.
const mostExported = 255 * 32
