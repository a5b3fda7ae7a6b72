package crypto

import (
	"context"
	"crypto/ecdsa"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"
	"strings"
)

// maxKeySize bounds the DER of a key or certificate, since checking a key takes more than linear time.
const maxKeySize = 64 << 10

var (
	errNotAKey      = failure("ERR_OSSL_UNSUPPORTED", "error:1E08010C:DECODER routines::unsupported")
	errNoPassphrase = typeError("ERR_MISSING_PASSPHRASE", "Passphrase required for encrypted key")
)

// parseKey returns the first key in data. A private key serves where a public one is wanted.
func parseKey(ctx context.Context, data []byte, isPEM, private bool, passphrase []byte) (*key, error) {
	if !isPEM {
		return parseDER(ctx, data, private, passphrase)
	}
	data = []byte(strings.TrimLeft(string(data), "\ufeff \t\r\n"))
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		isPublic := strings.HasSuffix(block.Type, "PUBLIC KEY") || block.Type == "CERTIFICATE"
		if !strings.HasSuffix(block.Type, "PRIVATE KEY") && (private || !isPublic) {
			continue
		}
		if !x509.IsEncryptedPEMBlock(block) { //nolint:staticcheck // Node has it
			return parseDER(ctx, block.Bytes, private, passphrase)
		}
		if passphrase == nil {
			return nil, errNoPassphrase
		}
		der, err := x509.DecryptPEMBlock(block, passphrase) //nolint:staticcheck // Node has it
		if err != nil {
			return nil, errBadDecrypt
		}
		return parseDER(ctx, der, private, nil)
	}
	return nil, errNotAKey
}

func parseDER(ctx context.Context, der []byte, private bool, passphrase []byte) (*key, error) {
	if len(der) > maxKeySize {
		return nil, errNotAKey
	}
	var sealed sealedKey
	if _, err := asn1.Unmarshal(der, &sealed); err == nil {
		if der, err = sealed.open(ctx, passphrase); err != nil {
			return nil, err
		}
	}
	parsed, err := x509.ParsePKCS8PrivateKey(der)
	reason := err
	if err != nil {
		parsed, err = x509.ParsePKCS1PrivateKey(der)
	}
	if err != nil {
		parsed, err = x509.ParseECPrivateKey(der)
	}
	if err != nil && !private {
		parsed, err = parsePublic(der)
	}
	if err == nil {
		return newKey(parsed, nil)
	}
	// Go's parsers tell an unknown kind of key from a damaged one only in words.
	for _, text := range []string{reason.Error(), err.Error()} {
		if strings.Contains(text, "unknown") || strings.Contains(text, "unsupported") {
			return nil, lacking("This kind of key (" + text + ")")
		}
	}
	return nil, errNotAKey
}

func parsePublic(der []byte) (any, error) {
	if public, err := x509.ParsePKCS1PublicKey(der); err == nil {
		return public, nil
	}
	if certificate, err := x509.ParseCertificate(der); err == nil {
		return x509.ParsePKIXPublicKey(certificate.RawSubjectPublicKeyInfo)
	}
	return x509.ParsePKIXPublicKey(der)
}

// marshal returns the label of a PEM block, and its content.
func (k *key) marshal(structure string) (label string, der []byte, err error) {
	rsaPublic, isRSA := k.public.(*rsa.PublicKey)
	ecPrivate, isEC := k.private.(*ecdsa.PrivateKey)
	switch {
	case structure == "spki":
		der, err = x509.MarshalPKIXPublicKey(k.public)
		return "PUBLIC KEY", der, err
	case structure == "pkcs8":
		der, err = x509.MarshalPKCS8PrivateKey(k.private)
		return "PRIVATE KEY", der, err
	case structure == "sec1" && isEC:
		der, err = x509.MarshalECPrivateKey(ecPrivate)
		return "EC PRIVATE KEY", der, err
	case structure == "pkcs1" && isRSA && k.private == nil:
		return "RSA PUBLIC KEY", x509.MarshalPKCS1PublicKey(rsaPublic), nil
	case structure == "pkcs1" && isRSA:
		return "RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(k.private.(*rsa.PrivateKey)), nil
	}
	return "", nil, errKeyOperation
}

// encode encrypts the key unless cipherName is empty.
func (k *key) encode(structure string, asPEM bool, cipherName string, passphrase []byte) ([]byte, error) {
	label, der, err := k.marshal(structure)
	block := &pem.Block{Type: label, Bytes: der}
	if err == nil && cipherName != "" {
		c := findKeyCipher(func(c keyCipher) bool { return c.name == cipherName })
		switch {
		case c == nil:
			err = lacking("Encrypting a key with " + cipherName)
		case structure == "pkcs8":
			block.Type = "ENCRYPTED PRIVATE KEY"
			block.Bytes, err = sealKey(der, c, passphrase)
		default:
			block, err = x509.EncryptPEMBlock(rand.Reader, label, der, passphrase, c.inPEM) //nolint:staticcheck // Node has it
		}
	}
	if err != nil {
		return nil, err
	}
	if asPEM {
		return pem.EncodeToMemory(block), nil
	}
	return block.Bytes, nil
}
