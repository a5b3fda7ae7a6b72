package crypto

import (
	"context"
	"crypto"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/subtle"
	"encoding/binary"
	"math"

	"github.com/dop251/goja"
	"golang.org/x/crypto/salsa20/salsa" //nolint:staticcheck // scrypt is defined on this core

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// PBKDF2 and scrypt are written out here because Go's cannot be interrupted, and a script
// can ask for hours of either.

// maxScryptMemory bounds scrypt whatever its maxmem option says.
const maxScryptMemory = 1<<31 - 1

func (b *binding) derivationMembers() host.Members {
	return host.Members{
		"pbkdf2": func(a host.Args) goja.Value {
			id, password, salt := b.digest(a, 1), owned(a, 2), owned(a, 3)
			rounds, size := int(a.Int(4, 1, math.MaxInt32)), int(a.Int(5, 0, maxSize))
			return b.runForBytes(a, func(ctx context.Context) ([]byte, error) { return pbkdf2(ctx, id, password, salt, rounds, size) })
		},
		"hkdf": func(a host.Args) goja.Value {
			id, secret, salt, info, size := b.digest(a, 1), owned(a, 2), owned(a, 3), string(a.Data(4)), a.Int(5, 0, 1<<53)
			if size > 255*int64(id.Size()) {
				b.Throw(rangeError("ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length"))
			}
			return b.runForBytes(a, func(context.Context) ([]byte, error) { return hkdf.Key(id.New, secret, salt, info, int(size)) })
		},
		"scrypt": func(a host.Args) goja.Value {
			password, salt, size := owned(a, 1), owned(a, 2), int(a.Int(3, 0, maxSize))
			n, r, p := a.Int(4, 1, math.MaxUint32), a.Int(5, 1, math.MaxUint32), a.Int(6, 1, math.MaxUint32)
			if n < 2 || n&(n-1) != 0 {
				b.Throw(rangeError("ERR_CRYPTO_INVALID_SCRYPT_PARAMS", "Invalid scrypt params"))
			}
			if (r == 1 && n >= 1<<16) || !(128*float64(r)*float64(n+p+2) <= min(a.Float(7), maxScryptMemory)) {
				b.Throw(rangeError("ERR_CRYPTO_INVALID_SCRYPT_PARAMS", "Invalid scrypt params: memory limit exceeded"))
			}
			return b.runForBytes(a, func(ctx context.Context) ([]byte, error) {
				return scrypt(ctx, password, salt, int(n), int(r), int(p), size)
			})
		},
	}
}

// pbkdf2 follows RFC 8018, section 5.2.
func pbkdf2(ctx context.Context, id crypto.Hash, password, salt []byte, rounds, size int) ([]byte, error) {
	mac := hmac.New(id.New, password)
	key := make([]byte, size)
	var link []byte
	for index, rest := uint32(1), key; len(rest) > 0; index, rest = index+1, rest[min(len(rest), mac.Size()):] {
		link = binary.BigEndian.AppendUint32(append(link[:0], salt...), index)
		for round := range rounds {
			if round%1024 == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			mac.Reset()
			mac.Write(link)
			link = mac.Sum(link[:0])
			subtle.XORBytes(rest, rest, link)
		}
	}
	return key, nil
}

// scrypt follows RFC 7914.
func scrypt(ctx context.Context, password, salt []byte, n, r, p, size int) ([]byte, error) {
	width := 128 * r
	lanes, err := pbkdf2(ctx, crypto.SHA256, password, salt, 1, p*width)
	if err != nil {
		return nil, err
	}
	table, spare := make([]byte, n*width), make([]byte, width)
	for at := 0; at < len(lanes); at += width {
		lane := lanes[at : at+width]
		for i := range 2 * n {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if i < n {
				copy(table[i*width:], lane)
				mixBlocks(lane, table[i*width:][:width])
			} else {
				row := int(binary.LittleEndian.Uint32(lane[width-64:]) & uint32(n-1))
				subtle.XORBytes(spare, lane, table[row*width:])
				mixBlocks(lane, spare)
			}
		}
	}
	return pbkdf2(ctx, crypto.SHA256, password, lanes, 1, size)
}

// mixBlocks is scryptBlockMix: the even blocks go to the first half of dst, and the odd to the second.
func mixBlocks(dst, src []byte) {
	state := [64]byte(src[len(src)-64:])
	for i := range len(src) / 64 {
		subtle.XORBytes(state[:], state[:], src[i*64:])
		salsa.Core208(&state, &state)
		copy(dst[i%2*len(dst)/2+i/2*64:], state[:])
	}
}
