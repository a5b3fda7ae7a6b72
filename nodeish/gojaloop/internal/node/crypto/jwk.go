package crypto

import (
	"bytes"
	"cmp"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"encoding/base64"
	"encoding/json"
	"errors"
	"math/big"
	"slices"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// A field is bytes, which JSON holds in base64url.
type field []byte

func (f field) MarshalText() ([]byte, error) { return base64.RawURLEncoding.AppendEncode(nil, f), nil }

func (f *field) UnmarshalText(text []byte) (err error) {
	*f, err = base64.RawURLEncoding.AppendDecode(nil, text)
	return err
}

func (f field) number() *big.Int { return new(big.Int).SetBytes(f) }

// jwk is a JSON Web Key, from RFC 7518 and RFC 8037.
type jwk struct {
	Type  string `json:"kty"`
	N     field  `json:"n,omitempty"`
	E     field  `json:"e,omitempty"`
	X     field  `json:"x,omitempty"`
	Y     field  `json:"y,omitempty"`
	Curve string `json:"crv,omitempty"`
	D     field  `json:"d,omitempty"`
	P     field  `json:"p,omitempty"`
	Q     field  `json:"q,omitempty"`
	DP    field  `json:"dp,omitempty"`
	DQ    field  `json:"dq,omitempty"`
	QI    field  `json:"qi,omitempty"`
}

var errJWK = typeError("ERR_CRYPTO_INVALID_JWK", "Invalid JWK data")

func parseJWK(text string, private bool) (*key, error) {
	var j jwk
	if len(text) > maxKeySize || json.Unmarshal([]byte(text), &j) != nil {
		return nil, errJWK
	}
	k, err := j.key(private)
	if _, coded := errors.AsType[*host.Error](err); err != nil && !coded {
		return nil, errJWK
	}
	return k, err
}

func (j *jwk) key(private bool) (*key, error) {
	if j.Type == "RSA" {
		return j.rsaKey(private)
	}
	if j.Type == "OKP" && private {
		return rawKey(j.Curve, j.D, true)
	}
	if j.Type == "OKP" {
		return rawKey(j.Curve, j.X, false)
	}
	curve, err := findCurve(j.Curve)
	if err != nil {
		return nil, err
	}
	// Some writers drop leading zeros, or add one.
	padded := func(f field) []byte {
		f = bytes.TrimLeft(f, "\x00")
		return append(make([]byte, max(sizeOf(curve)-len(f), 0)), f...)
	}
	if private {
		return rawKey(j.Curve, padded(j.D), true)
	}
	return rawKey(j.Curve, slices.Concat([]byte{4}, padded(j.X), padded(j.Y)), false)
}

func (j *jwk) rsaKey(private bool) (*key, error) {
	public := rsa.PublicKey{N: j.N.number(), E: int(j.E.number().Int64())}
	if public.N.Sign() == 0 || j.E.number().BitLen() > 31 {
		return nil, errJWK
	}
	if k, err := newKey(&public, nil); err != nil || !private {
		return k, err
	}
	k := &rsa.PrivateKey{PublicKey: public, D: j.D.number(), Primes: []*big.Int{j.P.number(), j.Q.number()}}
	k.Precompute()
	return newKey(k, k.Validate())
}

func (k *key) encodeJWK() ([]byte, error) {
	var j jwk
	var err, privateErr error
	switch public := k.public.(type) {
	case *rsa.PublicKey:
		j = jwk{Type: "RSA", N: public.N.Bytes(), E: big.NewInt(int64(public.E)).Bytes()}
	case *ecdsa.PublicKey:
		var point []byte
		if point, err = public.Bytes(); err == nil {
			size := sizeOf(public.Curve)
			j = jwk{Type: "EC", Curve: public.Params().Name, X: point[1:][:size], Y: point[1:][size:]}
		}
	case ed25519.PublicKey:
		j = jwk{Type: "OKP", Curve: "Ed25519", X: field(public)}
	case *ecdh.PublicKey:
		j = jwk{Type: "OKP", Curve: "X25519", X: public.Bytes()}
	}
	switch private := k.private.(type) {
	case *rsa.PrivateKey:
		crt := private.Precomputed
		j.D, j.P, j.Q = private.D.Bytes(), private.Primes[0].Bytes(), private.Primes[1].Bytes()
		j.DP, j.DQ, j.QI = crt.Dp.Bytes(), crt.Dq.Bytes(), crt.Qinv.Bytes()
	case *ecdsa.PrivateKey:
		j.D, privateErr = private.Bytes()
	case ed25519.PrivateKey:
		j.D = private.Seed()
	case *ecdh.PrivateKey:
		j.D = private.Bytes()
	}
	if err = cmp.Or(err, privateErr); err != nil {
		return nil, err
	}
	return json.Marshal(j)
}
