package crypto

import (
	"context"
	"crypto"
	"crypto/hmac"
	_ "crypto/md5" // Each of these registers its hashes.
	_ "crypto/sha1"
	_ "crypto/sha256"
	"crypto/sha3"
	_ "crypto/sha512"
	"encoding"
	"hash"
	"io"
	"slices"
	"strings"

	"github.com/dop251/goja"
	_ "golang.org/x/crypto/blake2b"
	_ "golang.org/x/crypto/blake2s"
	_ "golang.org/x/crypto/ripemd160" //nolint:staticcheck // Node has it

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// digests holds OpenSSL's names for each hash of fixed size.
var digests = []struct {
	id    crypto.Hash
	names string
}{
	{crypto.SHA256, "sha256 sha-256 sha2-256 RSA-SHA256 sha256WithRSAEncryption"},
	{crypto.SHA1, "sha1 sha-1 RSA-SHA1 RSA-SHA1-2 sha1WithRSAEncryption ssl3-sha1"},
	{crypto.MD5, "md5 RSA-MD5 md5WithRSAEncryption ssl3-md5"},
	{crypto.SHA512, "sha512 sha-512 sha2-512 RSA-SHA512 sha512WithRSAEncryption"},
	{crypto.SHA384, "sha384 sha-384 sha2-384 RSA-SHA384 sha384WithRSAEncryption"},
	{crypto.SHA224, "sha224 sha-224 sha2-224 RSA-SHA224 sha224WithRSAEncryption"},
	{crypto.SHA512_224, "sha512-224 sha-512/224 RSA-SHA512/224 sha512-224WithRSAEncryption"},
	{crypto.SHA512_256, "sha512-256 sha-512/256 RSA-SHA512/256 sha512-256WithRSAEncryption"},
	{crypto.SHA3_224, "sha3-224 RSA-SHA3-224"},
	{crypto.SHA3_256, "sha3-256 RSA-SHA3-256"},
	{crypto.SHA3_384, "sha3-384 RSA-SHA3-384"},
	{crypto.SHA3_512, "sha3-512 RSA-SHA3-512"},
	{crypto.BLAKE2b_512, "blake2b512"},
	{crypto.BLAKE2s_256, "blake2s256"},
	{crypto.RIPEMD160, "ripemd160 ripemd rmd160 RSA-RIPEMD160 ripemd160WithRSA"},
}

// findDigest returns 0 for an unknown name.
func findDigest(name string) crypto.Hash {
	for _, d := range digests {
		for known := range strings.SplitSeq(d.names, " ") {
			if strings.EqualFold(known, name) {
				return d.id
			}
		}
	}
	return 0
}

// digest returns the hash that argument i names.
func (b *binding) digest(a host.Args, i int) crypto.Hash {
	id := findDigest(a.String(i))
	if id == 0 {
		b.Throw(typeError("ERR_CRYPTO_INVALID_DIGEST", "Invalid digest: "+a.String(i)))
	}
	return id
}

// A hasher is a hash, an HMAC or a SHAKE under way.
type hasher struct {
	io.Writer
	name string
	size int
}

// newHasher takes -1 for the usual size.
func newHasher(name string, size int) (*hasher, error) {
	h := &hasher{name: name}
	switch id := findDigest(name); {
	case id != 0:
		h.Writer, h.size = id.New(), id.Size()
		if size >= 0 && size != h.size {
			return nil, failure("ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH", "error:030000B2:digital envelope routines::not XOF or invalid length")
		}
	case strings.EqualFold(name, "shake128"):
		h.Writer, h.size = sha3.NewSHAKE128(), 16
	case strings.EqualFold(name, "shake256"):
		h.Writer, h.size = sha3.NewSHAKE256(), 32
	default:
		return nil, failure("ERR_OSSL_EVP_UNSUPPORTED", "Digest method not supported: "+name)
	}
	if size >= 0 {
		h.size = size
	}
	return h, nil
}

func (h *hasher) add(p []byte) { _, _ = h.Write(p) } // a hash takes anything

// sum leaves the state as it is.
func (h *hasher) sum(ctx context.Context) ([]byte, error) {
	shake, ok := h.Writer.(*sha3.SHAKE)
	if !ok {
		return h.Writer.(hash.Hash).Sum(nil), nil
	}
	twin, p := *shake, make([]byte, h.size)
	return p, inSlices(ctx, p, func(p []byte) { _, _ = twin.Read(p) })
}

func (h *hasher) clone(size int) (*hasher, error) {
	source, ok := h.Writer.(encoding.BinaryMarshaler)
	if !ok {
		return nil, lacking("Hash.copy for " + h.name)
	}
	state, err := source.MarshalBinary()
	if err != nil {
		return nil, err
	}
	twin, err := newHasher(h.name, size)
	if err != nil {
		return nil, err
	}
	return twin, twin.Writer.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
}

func hashNames() []string {
	names := []string{"shake128", "shake256"}
	for _, d := range digests {
		names = append(names, strings.Fields(d.names)...)
	}
	// OpenSSL accepts these spellings but does not list them.
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "sha-") || strings.HasPrefix(name, "sha2-") })
	slices.Sort(names)
	return names
}

func (b *binding) hashMembers() host.Members {
	wrap := func(h *hasher, err error) goja.Value {
		b.Throw(err)
		return host.Wrap(b.Host, h)
	}
	return host.Members{
		"hashNames": func(host.Args) goja.Value { return b.Strings(hashNames()) },
		"hashSize":  func(a host.Args) goja.Value { return b.VM.ToValue(b.digest(a, 0).Size()) },
		"newHash":   func(a host.Args) goja.Value { return wrap(newHasher(a.String(0), int(a.Int(1, -1, maxSize)))) },
		"copyHash": func(a host.Args) goja.Value {
			return wrap(host.Unwrap[*hasher](a, 0).clone(int(a.Int(1, -1, maxSize))))
		},
		"newHmac": func(a host.Args) goja.Value {
			return wrap(&hasher{Writer: hmac.New(b.digest(a, 0).New, a.Data(1)), name: "an HMAC"}, nil)
		},
		"updateHash": func(a host.Args) goja.Value {
			b.inSlices(a.Data(1), host.Unwrap[*hasher](a, 0).add)
			return nil
		},
		"sum": func(a host.Args) goja.Value {
			p, err := host.Unwrap[*hasher](a, 0).sum(b.RT.RootScope().Context())
			b.Throw(err)
			return b.ArrayBuffer(p)
		},
		"digest": func(a host.Args) goja.Value {
			id, data := b.digest(a, 1), owned(a, 2)
			h := &hasher{Writer: id.New()}
			if a.Has(3) {
				h.Writer = hmac.New(id.New, a.Bytes(3))
			}
			return b.runForBytes(a, func(ctx context.Context) ([]byte, error) {
				if err := inSlices(ctx, data, h.add); err != nil {
					return nil, err
				}
				return h.sum(ctx)
			})
		},
	}
}
