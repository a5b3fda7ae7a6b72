package crypto

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/des"
	"crypto/subtle"
	"encoding/binary"
	"slices"

	"github.com/dop251/goja"
	"golang.org/x/crypto/chacha20"
	"golang.org/x/crypto/chacha20poly1305"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// A crypter encrypts or decrypts one message, piece by piece. It has either blocks or stream.
type crypter struct {
	decrypts bool

	blocks cipher.BlockMode
	held   []byte // less than a block, or a whole one that may end in padding

	stream cipher.Stream

	// Go authenticates only whole messages, so the plain text is kept for the tag.
	aead                     cipher.AEAD
	nonce, additional, plain []byte
}

var (
	errKeyLength   = rangeError("ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length")
	errIV          = typeError("ERR_CRYPTO_INVALID_IV", "Invalid initialization vector")
	errBadDecrypt  = failure("ERR_OSSL_BAD_DECRYPT", "error:1C800064:Provider routines::bad decrypt")
	errBlockLength = failure("ERR_OSSL_WRONG_FINAL_BLOCK_LENGTH", "error:1C80006B:Provider routines::wrong final block length")
)

func newCrypter(family, mode string, key, iv []byte, decrypts bool) (*crypter, error) {
	c := &crypter{decrypts: decrypts, nonce: bytes.Clone(iv)}
	if family == "chacha20" {
		return c, c.useChaCha(key)
	}
	newBlock := aes.NewCipher
	if family == "des" {
		newBlock = des.NewTripleDESCipher
	}
	block, err := newBlock(key)
	switch {
	case err != nil:
		return nil, errKeyLength
	case mode == "gcm":
		return c, c.useGCM(block)
	case mode == "ecb":
		c.blocks = codebook{block, decrypts}
	case len(iv) != block.BlockSize():
		return nil, errIV
	case mode == "cbc" && decrypts:
		c.blocks = cipher.NewCBCDecrypter(block, iv)
	case mode == "cbc":
		c.blocks = cipher.NewCBCEncrypter(block, iv)
	case mode == "cfb" && decrypts:
		c.stream = cipher.NewCFBDecrypter(block, iv) //nolint:staticcheck // Node has it
	case mode == "cfb":
		c.stream = cipher.NewCFBEncrypter(block, iv) //nolint:staticcheck // Node has it
	case mode == "ofb":
		c.stream = cipher.NewOFB(block, iv) //nolint:staticcheck // Node has it
	default:
		c.stream = cipher.NewCTR(block, iv)
	}
	return c, nil
}

func (c *crypter) useChaCha(key []byte) (err error) {
	if c.aead, err = chacha20poly1305.New(key); err != nil {
		return errKeyLength
	}
	if len(c.nonce) != chacha20.NonceSize {
		return errIV
	}
	stream, err := chacha20.NewUnauthenticatedCipher(key, c.nonce)
	if err == nil {
		stream.SetCounter(1) // block 0 keys the authenticator
		c.stream = stream
	}
	return err
}

func (c *crypter) useGCM(block cipher.Block) (err error) {
	if c.aead, err = cipher.NewGCMWithNonceSize(block, len(c.nonce)); err != nil {
		return errIV
	}
	// The first block of the key stream is the first counter, encrypted.
	counter := c.aead.Seal(nil, c.nonce, make([]byte, aes.BlockSize), nil)[:aes.BlockSize]
	block.Decrypt(counter, counter)
	c.stream = newShortCounter(block, counter)
	return nil
}

// shortCounter is GCM's counter mode, in which only the last 32 bits count.
type shortCounter struct {
	block   cipher.Block
	counter []byte
	stream  cipher.Stream
	left    uint64 // bytes until those bits wrap
}

func newShortCounter(block cipher.Block, counter []byte) *shortCounter {
	return &shortCounter{block, counter, cipher.NewCTR(block, counter), (1<<32 - uint64(binary.BigEndian.Uint32(counter[12:]))) * aes.BlockSize}
}

func (s *shortCounter) XORKeyStream(dst, src []byte) {
	n := min(uint64(len(src)), s.left)
	s.stream.XORKeyStream(dst, src[:n])
	if s.left -= n; s.left == 0 {
		clear(s.counter[12:])
		*s = *newShortCounter(s.block, s.counter)
		s.XORKeyStream(dst[n:], src[n:])
	}
}

// codebook is ECB.
type codebook struct {
	cipher.Block
	decrypts bool
}

func (c codebook) CryptBlocks(dst, src []byte) {
	crypt := c.Encrypt
	if c.decrypts {
		crypt = c.Decrypt
	}
	for at := 0; at < len(src); at += c.BlockSize() {
		crypt(dst[at:], src[at:])
	}
}

// update appends the output to out.
func (c *crypter) update(out, in []byte, padded bool) []byte {
	start := len(out)
	out = append(append(out, c.held...), in...)
	text := out[start:]
	if c.stream != nil {
		c.stream.XORKeyStream(text, text)
		if c.aead != nil && c.decrypts {
			c.plain = append(c.plain, text...)
		} else if c.aead != nil {
			c.plain = append(c.plain, in...)
		}
		return out
	}
	rest := len(text) % c.blocks.BlockSize()
	if rest == 0 && c.decrypts && padded {
		rest = min(len(text), c.blocks.BlockSize())
	}
	ready := len(text) - rest
	c.held = append(c.held[:0], text[ready:]...)
	c.blocks.CryptBlocks(text[:ready], text[:ready])
	return out[:start+ready]
}

// final returns the last of the output, or the tag of an authenticated cipher.
func (c *crypter) final(padded bool) ([]byte, error) {
	if c.aead != nil {
		sealed := c.aead.Seal(c.plain[:0], c.nonce, c.plain, c.additional)
		c.plain, c.additional = nil, nil
		return bytes.Clone(sealed[len(sealed)-c.aead.Overhead():]), nil
	}
	if c.stream != nil || (!padded && len(c.held) == 0) {
		return nil, nil
	}
	size, last := c.blocks.BlockSize(), c.held
	c.held = nil
	if missing := size - len(last); padded && !c.decrypts {
		last = append(last, bytes.Repeat([]byte{byte(missing)}, missing)...)
	}
	if len(last) != size {
		return nil, errBlockLength
	}
	c.blocks.CryptBlocks(last, last)
	if !padded || !c.decrypts {
		return last, nil
	}
	n := int(last[size-1])
	if n == 0 || n > size || subtle.ConstantTimeCompare(last[size-n:], bytes.Repeat(last[size-1:], n)) == 0 {
		return nil, errBadDecrypt
	}
	return slices.Clip(last[:size-n]), nil
}

func (b *binding) cipherMembers() host.Members {
	return host.Members{
		"newCipher": func(a host.Args) goja.Value {
			c, err := newCrypter(a.String(0), a.String(1), a.Bytes(2), a.Bytes(3), a.Bool(4))
			b.Throw(err)
			return host.Wrap(b.Host, c)
		},
		"authenticate": func(a host.Args) goja.Value {
			c := host.Unwrap[*crypter](a, 0)
			c.additional = append(c.additional, a.Bytes(1)...)
			return nil
		},
		"updateCipher": func(a host.Args) goja.Value {
			c, in := host.Unwrap[*crypter](a, 0), a.Data(1)
			out := make([]byte, 0, len(c.held)+len(in))
			b.inSlices(in, func(p []byte) { out = c.update(out, p, a.Bool(2)) })
			return b.ArrayBuffer(out)
		},
		"finishCipher": func(a host.Args) goja.Value {
			p, err := host.Unwrap[*crypter](a, 0).final(a.Bool(1))
			b.Throw(err)
			return b.ArrayBuffer(p)
		},
	}
}
