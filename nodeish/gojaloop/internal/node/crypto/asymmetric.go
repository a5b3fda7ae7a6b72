package crypto

import (
	"bytes"
	"cmp"
	"context"
	"crypto"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// OpenSSL's numbers for the paddings of RSA.
const paddingPKCS1, paddingOAEP, paddingPSS = 1, 4, 6

var (
	errKeyOperation = failure("ERR_OSSL_EVP_OPERATION_NOT_SUPPORTED_FOR_THIS_KEYTYPE", "error:03000096:digital envelope routines::operation not supported for this keytype")
	errUnsupported  = failure("ERR_CRYPTO_UNSUPPORTED_OPERATION", "Unsupported crypto operation")
	errPadding      = failure("ERR_OSSL_RSA_INVALID_PADDING", "error:0200008A:rsa routines::invalid padding")
)

// A signing is a message, and how to sign it or to check its signature.
type signing struct {
	*key
	hash      crypto.Hash // or 0 for the key's own
	data      []byte
	hashed    bool            // data is the digest already
	pss       *rsa.PSSOptions // or nil for PKCS #1 v1.5
	fixedSize bool            // ECDSA's numbers stand side by side, not in DER
}

func (b *binding) signing(a host.Args) *signing {
	s := &signing{key: host.Unwrap[*key](a, 1), data: owned(a, 3), hashed: a.Bool(4), fixedSize: a.Bool(7)}
	if a.Has(2) {
		s.hash = b.digest(a, 2)
	}
	if _, isRSA := s.public.(*rsa.PublicKey); !isRSA {
		return s
	}
	switch padding, salt := a.Int(5, math.MinInt32, math.MaxInt32), int(a.Int(6, math.MinInt32, math.MaxInt32)); {
	case padding == paddingPKCS1 && s.hash == crypto.RIPEMD160:
		b.Throw(lacking("RSA with RIPEMD-160")) // Go marks it with another identifier than OpenSSL
	case padding == paddingPKCS1:
	case padding != paddingPSS:
		b.Throw(lacking(fmt.Sprintf("Signing with the RSA padding %d", padding)))
	case salt == 0:
		b.Throw(lacking("RSA-PSS without a salt"))
	case salt < rsa.PSSSaltLengthEqualsHash:
		s.pss = &rsa.PSSOptions{SaltLength: rsa.PSSSaltLengthAuto}
	default:
		s.pss = &rsa.PSSOptions{SaltLength: salt}
	}
	return s
}

// prepare replaces the message with its digest, unless the key signs whole messages.
func (s *signing) prepare(ctx context.Context) error {
	switch s.public.(type) {
	case *ecdh.PublicKey:
		return errKeyOperation
	case ed25519.PublicKey:
		if s.hashed {
			return errUnsupported
		}
		if s.hash != 0 {
			return failure("ERR_OSSL_INVALID_DIGEST", "error:1C80007A:Provider routines::invalid digest")
		}
		return nil
	}
	if s.hash = cmp.Or(s.hash, crypto.SHA256); s.hashed {
		return nil
	}
	h := s.hash.New()
	err := inSlices(ctx, s.data, func(p []byte) { h.Write(p) })
	s.data = h.Sum(nil)
	return err
}

func (s *signing) sign() ([]byte, error) {
	switch private := s.private.(type) {
	case *rsa.PrivateKey:
		if s.pss != nil {
			return rsa.SignPSS(rand.Reader, private, s.hash, s.data, s.pss)
		}
		return rsa.SignPKCS1v15(nil, private, s.hash, s.data)
	case *ecdsa.PrivateKey:
		if !s.fixedSize {
			return ecdsa.SignASN1(rand.Reader, private, s.data)
		}
		first, second, err := ecdsa.Sign(rand.Reader, private, s.data)
		if err != nil {
			return nil, err
		}
		size := sizeOf(private.Curve)
		return append(first.FillBytes(make([]byte, size)), second.FillBytes(make([]byte, size))...), nil
	case ed25519.PrivateKey:
		return ed25519.Sign(private, s.data), nil
	}
	return nil, errKeyOperation
}

func (s *signing) verify(signature []byte) (bool, error) {
	switch public := s.public.(type) {
	case *rsa.PublicKey:
		if public.N.BitLen() < minRSABits {
			return false, lacking(fmt.Sprintf("RSA with fewer than %d bits", minRSABits))
		}
		if s.pss != nil {
			return rsa.VerifyPSS(public, s.hash, s.data, signature, s.pss) == nil, nil
		}
		return rsa.VerifyPKCS1v15(public, s.hash, s.data, signature) == nil, nil
	case *ecdsa.PublicKey:
		if !s.fixedSize {
			return ecdsa.VerifyASN1(public, s.data, signature), nil
		}
		size := sizeOf(public.Curve)
		return len(signature) == 2*size && ecdsa.Verify(public, s.data, field(signature[:size]).number(), field(signature[size:]).number()), nil
	case ed25519.PublicKey:
		return ed25519.Verify(public, s.data, signature), nil
	}
	return false, errKeyOperation
}

// cryptRSA does the operation that Node's function of that name does.
func (k *key) cryptRSA(operation string, padding int64, id crypto.Hash, label, data []byte) ([]byte, error) {
	public, isRSA := k.public.(*rsa.PublicKey)
	private, isPrivate := k.private.(*rsa.PrivateKey)
	switch {
	case !isRSA:
		return nil, errKeyOperation
	case operation == "publicEncrypt" && padding == paddingOAEP:
		return rsa.EncryptOAEP(id.New(), rand.Reader, public, data, label)
	case operation == "publicEncrypt" && padding == paddingPKCS1:
		return rsa.EncryptPKCS1v15(rand.Reader, public, data) //nolint:staticcheck // Node has it
	case operation == "publicDecrypt" && padding == paddingPKCS1:
		return recoverSigned(public, data)
	case operation == "privateDecrypt" && padding == paddingOAEP && isPrivate:
		return rsa.DecryptOAEP(id.New(), nil, private, data, label)
	case operation == "privateEncrypt" && padding == paddingPKCS1 && isPrivate:
		return rsa.SignPKCS1v15(nil, private, 0, data)
	}
	// That includes privateDecrypt with PKCS #1 v1.5, whose failures would let a peer decrypt other messages.
	return nil, lacking(fmt.Sprintf("crypto.%s with the padding %d", operation, padding))
}

// recoverSigned returns what privateEncrypt was given.
func recoverSigned(public *rsa.PublicKey, signature []byte) ([]byte, error) {
	if len(signature) != public.Size() || public.N.Sign() <= 0 {
		return nil, errPadding
	}
	padded := new(big.Int).Exp(field(signature).number(), big.NewInt(int64(public.E)), public.N).Bytes()
	_, message, _ := bytes.Cut(padded, []byte{0})
	if rsa.VerifyPKCS1v15(public, 0, message, signature) != nil {
		return nil, errPadding
	}
	return message, nil
}

// agree returns the secret that two keys share.
func agree(own, other *key) ([]byte, error) {
	private, _ := own.private.(*ecdh.PrivateKey)
	public, _ := other.public.(*ecdh.PublicKey)
	var err, otherErr error
	if k, ok := own.private.(*ecdsa.PrivateKey); ok {
		private, err = k.ECDH()
	}
	if k, ok := other.public.(*ecdsa.PublicKey); ok {
		public, otherErr = k.ECDH()
	}
	if err = cmp.Or(err, otherErr); err != nil {
		return nil, err
	}
	if private == nil || public == nil {
		return nil, errKeyOperation
	}
	return private.ECDH(public)
}

func (b *binding) asymmetricMembers() host.Members {
	return host.Members{
		"sign": func(a host.Args) goja.Value {
			s := b.signing(a)
			return b.runForBytes(a, func(ctx context.Context) ([]byte, error) {
				if err := s.prepare(ctx); err != nil {
					return nil, err
				}
				return s.sign()
			})
		},
		"verify": func(a host.Args) goja.Value {
			s, signature := b.signing(a), owned(a, 8)
			return b.worker.Run(a, func(ctx context.Context) (func() goja.Value, error) {
				if err := s.prepare(ctx); err != nil {
					return nil, err
				}
				valid, err := s.verify(signature)
				return func() goja.Value { return b.VM.ToValue(valid) }, err
			})
		},
		"cryptRSA": func(a host.Args) goja.Value {
			k, operation, padding := host.Unwrap[*key](a, 1), a.String(2), a.Int(3, math.MinInt32, math.MaxInt32)
			id, label, data := b.digest(a, 4), owned(a, 5), owned(a, 6)
			return b.runForBytes(a, func(context.Context) ([]byte, error) {
				p, err := k.cryptRSA(operation, padding, id, label, data)
				if errors.Is(err, rsa.ErrDecryption) {
					err = failure("ERR_OSSL_RSA_OAEP_DECODING_ERROR", "error:02000079:rsa routines::oaep decoding error")
				} else if errors.Is(err, rsa.ErrMessageTooLong) {
					err = failure("ERR_OSSL_RSA_DATA_TOO_LARGE_FOR_KEY_SIZE", "error:0200006E:rsa routines::data too large for key size")
				}
				return p, err
			})
		},
		"agree": func(a host.Args) goja.Value {
			own, other := host.Unwrap[*key](a, 1), host.Unwrap[*key](a, 2)
			return b.runForBytes(a, func(context.Context) ([]byte, error) { return agree(own, other) })
		},
	}
}
