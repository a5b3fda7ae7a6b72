package crypto

import (
	"context"
	"crypto"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"slices"
)

// Private keys under a passphrase: PKCS #8 with PBES2 and PBKDF2, from RFC 8018.

var (
	oidPBES2  = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 5, 13}
	oidPBKDF2 = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 5, 12}
	oidSHA256 = asn1.ObjectIdentifier{1, 2, 840, 113549, 2, 9} // as an HMAC
)

type keyCipher struct {
	name, family    string
	keySize, ivSize int
	oid             asn1.ObjectIdentifier
	inPEM           x509.PEMCipher
}

var keyCiphers = []keyCipher{
	{"aes-128-cbc", "aes", 16, 16, asn1.ObjectIdentifier{2, 16, 840, 1, 101, 3, 4, 1, 2}, x509.PEMCipherAES128},
	{"aes-192-cbc", "aes", 24, 16, asn1.ObjectIdentifier{2, 16, 840, 1, 101, 3, 4, 1, 22}, x509.PEMCipherAES192},
	{"aes-256-cbc", "aes", 32, 16, asn1.ObjectIdentifier{2, 16, 840, 1, 101, 3, 4, 1, 42}, x509.PEMCipherAES256},
	{"des-ede3-cbc", "des", 24, 8, asn1.ObjectIdentifier{1, 2, 840, 113549, 3, 7}, x509.PEMCipher3DES},
}

func findKeyCipher(matches func(keyCipher) bool) *keyCipher {
	if i := slices.IndexFunc(keyCiphers, matches); i >= 0 {
		return &keyCiphers[i]
	}
	return nil
}

type sealedKey struct {
	Scheme pkix.AlgorithmIdentifier
	Data   []byte
}

type pbes2 struct {
	Derivation struct {
		Algorithm  asn1.ObjectIdentifier
		Parameters struct {
			Salt    []byte
			Rounds  int
			KeySize int                      `asn1:"optional"`
			HMAC    pkix.AlgorithmIdentifier `asn1:"optional"`
		}
	}
	Cipher struct {
		Algorithm asn1.ObjectIdentifier
		IV        []byte
	}
}

func (s *pbes2) crypt(ctx context.Context, data, passphrase []byte, decrypts bool) ([]byte, error) {
	parameters := s.Derivation.Parameters
	id := map[string]crypto.Hash{
		"": crypto.SHA1, "1.2.840.113549.2.7": crypto.SHA1, oidSHA256.String(): crypto.SHA256,
		"1.2.840.113549.2.10": crypto.SHA384, "1.2.840.113549.2.11": crypto.SHA512,
	}[parameters.HMAC.Algorithm.String()]
	chosen := findKeyCipher(func(c keyCipher) bool { return c.oid.Equal(s.Cipher.Algorithm) })
	if id == 0 || chosen == nil || !s.Derivation.Algorithm.Equal(oidPBKDF2) {
		return nil, errScheme
	}
	secret, err := pbkdf2(ctx, id, passphrase, parameters.Salt, max(parameters.Rounds, 1), chosen.keySize)
	if err != nil {
		return nil, err
	}
	c, err := newCrypter(chosen.family, "cbc", secret, s.Cipher.IV, decrypts)
	if err != nil {
		return nil, err
	}
	out := c.update(nil, data, true)
	last, err := c.final(true)
	return append(out, last...), err
}

var errScheme = lacking("A key encrypted otherwise than by PBKDF2 with AES-CBC or triple DES")

func (k *sealedKey) open(ctx context.Context, passphrase []byte) ([]byte, error) {
	if passphrase == nil {
		return nil, errNoPassphrase
	}
	var scheme pbes2
	if _, err := asn1.Unmarshal(k.Scheme.Parameters.FullBytes, &scheme); err != nil || !k.Scheme.Algorithm.Equal(oidPBES2) {
		return nil, errScheme
	}
	return scheme.crypt(ctx, k.Data, passphrase, true)
}

func sealKey(der []byte, c *keyCipher, passphrase []byte) (_ []byte, err error) {
	var scheme pbes2
	parameters := &scheme.Derivation.Parameters
	scheme.Derivation.Algorithm, scheme.Cipher.Algorithm = oidPBKDF2, c.oid
	parameters.Salt, scheme.Cipher.IV = make([]byte, 16), make([]byte, c.ivSize)
	rand.Read(parameters.Salt)
	rand.Read(scheme.Cipher.IV)
	parameters.Rounds = 2048 // as OpenSSL
	parameters.HMAC = pkix.AlgorithmIdentifier{Algorithm: oidSHA256, Parameters: asn1.NullRawValue}
	sealed := sealedKey{Scheme: pkix.AlgorithmIdentifier{Algorithm: oidPBES2}}
	if sealed.Data, err = scheme.crypt(context.Background(), der, passphrase, false); err != nil {
		return nil, err
	}
	if sealed.Scheme.Parameters.FullBytes, err = asn1.Marshal(scheme); err != nil {
		return nil, err
	}
	return asn1.Marshal(sealed)
}
