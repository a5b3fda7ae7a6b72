package crypto

import (
	"context"
	"crypto"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// The sizes of RSA keys. Go refuses smaller ones, and OpenSSL larger ones.
const minRSABits, maxRSABits = 1024, 16384

type privateKey interface{ Public() crypto.PublicKey }

// A key is an RSA, ECDSA, Ed25519 or X25519 key. It never changes, so jobs may share it.
type key struct {
	public  crypto.PublicKey
	private privateKey // or nil
}

// newKey takes what a parser returns.
func newKey(parsed any, err error) (*key, error) {
	if err != nil {
		return nil, err
	}
	k := &key{public: parsed}
	if private, ok := parsed.(privateKey); ok {
		k = &key{private.Public(), private}
	}
	switch public := k.public.(type) {
	case *rsa.PublicKey:
		if public.N.BitLen() > maxRSABits {
			return nil, failure("ERR_OSSL_RSA_MODULUS_TOO_LARGE", "error:02000069:rsa routines::modulus too large")
		}
	case *ecdsa.PublicKey, ed25519.PublicKey, *ecdh.PublicKey:
	default:
		return nil, lacking(fmt.Sprintf("A key of the type %T", public))
	}
	return k, nil
}

// findCurve takes the names of NIST and of OpenSSL.
func findCurve(name string) (elliptic.Curve, error) {
	switch name {
	case "P-224", "secp224r1":
		return elliptic.P224(), nil
	case "P-256", "prime256v1":
		return elliptic.P256(), nil
	case "P-384", "secp384r1":
		return elliptic.P384(), nil
	case "P-521", "secp521r1":
		return elliptic.P521(), nil
	case "secp256k1":
		return nil, lacking("The curve secp256k1")
	}
	return nil, typeError("ERR_CRYPTO_INVALID_CURVE", "Invalid EC curve name")
}

func sizeOf(curve elliptic.Curve) int { return (curve.Params().BitSize + 7) / 8 }

// rawKey makes a key from a scalar or seed, or from a point.
func rawKey(curveName string, p []byte, private bool) (*key, error) {
	switch {
	case curveName == "X25519" && private:
		return newKey(ecdh.X25519().NewPrivateKey(p))
	case curveName == "X25519":
		return newKey(ecdh.X25519().NewPublicKey(p))
	case curveName == "Ed25519" && len(p) != ed25519.SeedSize:
		return nil, errKeyLength
	case curveName == "Ed25519" && private:
		return newKey(ed25519.NewKeyFromSeed(p), nil)
	case curveName == "Ed25519":
		return newKey(ed25519.PublicKey(p), nil)
	}
	curve, err := findCurve(curveName)
	if err != nil {
		return nil, err
	}
	size := sizeOf(curve)
	if private {
		return newKey(ecdsa.ParseRawPrivateKey(curve, append(make([]byte, max(size-len(p), 0)), p...)))
	}
	if x, y := elliptic.UnmarshalCompressed(curve, p); x != nil {
		p = slices.Concat([]byte{4}, p[1:], y.FillBytes(make([]byte, size)))
	}
	return newKey(ecdsa.ParseUncompressedPublicKey(curve, p))
}

func generateKey(ctx context.Context, kind, curveName string, bits int) (*key, error) {
	switch kind {
	case "rsa":
		return generateRSA(ctx, bits)
	case "ed25519":
		_, private, err := ed25519.GenerateKey(rand.Reader)
		return newKey(private, err)
	case "x25519":
		return newKey(ecdh.X25519().GenerateKey(rand.Reader))
	}
	curve, err := findCurve(curveName)
	if err != nil {
		return nil, err
	}
	return newKey(ecdsa.GenerateKey(curve, rand.Reader))
}

// generateRSA returns when ctx ends. Go's search for primes cannot be stopped, and runs to its
// end unheeded, so the size is held to what takes seconds.
func generateRSA(ctx context.Context, bits int) (*key, error) {
	if bits < minRSABits || bits > maxRSABits/2 {
		return nil, lacking(fmt.Sprintf("Generating an RSA key of %d bits", bits))
	}
	var k *key
	done := make(chan error, 1)
	go func() {
		var err error
		k, err = newKey(rsa.GenerateKey(rand.Reader, bits))
		done <- err
	}()
	select {
	case err := <-done:
		return k, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// describe returns the kind, whether the key is private, the curve, the bits and the exponent.
func (k *key) describe() []any {
	private := k.private != nil
	switch public := k.public.(type) {
	case *rsa.PublicKey:
		return []any{"rsa", private, "", public.N.BitLen(), public.E}
	case *ecdsa.PublicKey:
		return []any{"ec", private, public.Params().Name, 0, 0}
	case ed25519.PublicKey:
		return []any{"ed25519", private, "Ed25519", 0, 0}
	}
	return []any{"x25519", private, "X25519", 0, 0}
}

func (b *binding) keyMembers() host.Members {
	wrap := func(k *key, err error) goja.Value {
		b.Throw(err)
		return host.Wrap(b.Host, k)
	}
	passphrase := func(a host.Args, i int) []byte {
		if !a.Has(i) {
			return nil
		}
		return append([]byte{}, a.Bytes(i)...)
	}
	return host.Members{
		"parseKey": func(a host.Args) goja.Value {
			return wrap(parseKey(b.RT.RootScope().Context(), owned(a, 0), a.Bool(1), a.Bool(2), passphrase(a, 3)))
		},
		"encodeKey": func(a host.Args) goja.Value {
			p, err := host.Unwrap[*key](a, 0).encode(a.String(1), a.Bool(2), a.String(3), passphrase(a, 4))
			b.Throw(err)
			return b.ArrayBuffer(p)
		},
		"parseJWK": func(a host.Args) goja.Value { return wrap(parseJWK(a.String(0), a.Bool(1))) },
		"encodeJWK": func(a host.Args) goja.Value {
			text, err := host.Unwrap[*key](a, 0).encodeJWK()
			b.Throw(err)
			return b.VM.ToValue(string(text))
		},
		"rawKey":      func(a host.Args) goja.Value { return wrap(rawKey(a.String(0), owned(a, 1), a.Bool(2))) },
		"publicKey":   func(a host.Args) goja.Value { return wrap(&key{public: host.Unwrap[*key](a, 0).public}, nil) },
		"describeKey": func(a host.Args) goja.Value { return b.VM.NewArray(host.Unwrap[*key](a, 0).describe()...) },
		"curveName": func(a host.Args) goja.Value {
			curve, err := findCurve(a.String(0))
			b.Throw(err)
			return b.VM.ToValue(curve.Params().Name)
		},
		"generateKey": func(a host.Args) goja.Value {
			kind, curve, bits := a.String(1), a.String(2), int(a.Int(3, 0, maxSize))
			return b.worker.Run(a, func(ctx context.Context) (func() goja.Value, error) {
				k, err := generateKey(ctx, kind, curve, bits)
				return func() goja.Value { return host.Wrap(b.Host, k) }, err
			})
		},
	}
}
