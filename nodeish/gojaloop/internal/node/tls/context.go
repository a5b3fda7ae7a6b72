package tls

import (
	"bytes"
	"crypto"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"os"
	"slices"
	"sync"
)

// A secureContext holds what connections share.
type secureContext struct {
	minVersion, maxVersion uint16
	suites                 []uint16      // before TLS 1.3; nil for Go's
	curves                 []tls.CurveID // nil for Go's
	identities             []*tls.Certificate

	roots       *x509.CertPool      // nil for the system's
	authorities []*x509.Certificate // all that were given, whether or not a chain may end at them
	namesTrust  bool                // they are the option ca, and no default
}

// config checks no chain. Node judges a peer after the handshake, and so does [secureContext.verify].
func (c *secureContext) config(secrets io.Writer) *tls.Config {
	return &tls.Config{
		MinVersion: c.minVersion, MaxVersion: c.maxVersion, CipherSuites: c.suites, CurvePreferences: c.curves,
		InsecureSkipVerify: true, SessionTicketsDisabled: true, KeyLogWriter: secrets,
	}
}

// narrow takes from config what c does not allow.
func (c *secureContext) narrow(config *tls.Config) {
	config.MinVersion, config.MaxVersion = max(config.MinVersion, c.minVersion), min(config.MaxVersion, c.maxVersion)
	config.CipherSuites, config.CurvePreferences = common(config.CipherSuites, c.suites), common(config.CurvePreferences, c.curves)
}

// common takes nil for no limit. Its result has a 0, which names nothing, since an empty list may mean the default.
func common[T ~uint16](a, b []T) []T {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	return append(slices.DeleteFunc(slices.Clone(a), func(id T) bool { return !slices.Contains(b, id) }), 0)
}

// over returns c with the trust of base, if it has none of its own.
func (c *secureContext) over(base *secureContext) *secureContext {
	merged := *c
	if !c.namesTrust {
		merged.roots, merged.authorities = base.roots, base.authorities
	}
	return &merged
}

// choose returns the first identity that suits the peer, or else the first of all.
func (c *secureContext) choose(suits func(*tls.Certificate) error) *tls.Certificate {
	for _, identity := range c.identities {
		if len(c.identities) > 1 && suits(identity) == nil {
			return identity
		}
	}
	if len(c.identities) == 0 {
		return nil
	}
	return c.identities[0]
}

// parseCertificates returns those that it can read, and the error of one that it cannot.
func parseCertificates(text []byte) (list []*x509.Certificate, err error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" && block.Type != "X509 CERTIFICATE" {
			continue
		}
		if certificate, parseErr := x509.ParseCertificate(block.Bytes); parseErr == nil {
			list = append(list, certificate)
		} else {
			err = parseErr
		}
	}
	return list, err
}

// addIdentity pairs a chain with one of the keys, in PKCS #8, and reports whether one is its own.
func (c *secureContext) addIdentity(text []byte, keys [][]byte) (bool, error) {
	chain, err := parseCertificates(text)
	if err != nil {
		return false, failure("ERR_OSSL_PEM_ASN1_LIB", err.Error())
	}
	if len(chain) == 0 {
		return false, failure("ERR_OSSL_PEM_NO_START_LINE", "error:0480006C:PEM routines::no start line")
	}
	public, _ := chain[0].PublicKey.(interface{ Equal(crypto.PublicKey) bool })
	for _, der := range keys {
		key, _ := x509.ParsePKCS8PrivateKey(der)
		if signer, ok := key.(crypto.Signer); ok && public != nil && public.Equal(signer.Public()) {
			identity := &tls.Certificate{PrivateKey: key, Leaf: chain[0]}
			for _, certificate := range chain {
				identity.Certificate = append(identity.Certificate, certificate.Raw)
			}
			c.identities = append(c.identities, identity)
			c.completeChain(identity)
			return true, nil
		}
	}
	return false, nil
}

// completeChain gives a lone certificate its issuers from among the authorities, as OpenSSL does.
func (c *secureContext) completeChain(identity *tls.Certificate) {
	if len(identity.Certificate) == 1 {
		for _, issuer := range lineage(identity.Leaf, c.authorities)[1:] {
			identity.Certificate = append(identity.Certificate, issuer.Raw)
		}
	}
}

// trust replaces the system's roots, or adds to them. As in OpenSSL, a chain must end at a
// certificate that is its own issuer, unless partial ones are allowed.
func (c *secureContext) trust(text []byte, keepSystem, partial bool) {
	c.authorities, _ = parseCertificates(text) // what cannot be read is not trusted
	c.roots = x509.NewCertPool()
	if keepSystem {
		if system, err := x509.SystemCertPool(); err == nil {
			c.roots = system
		}
	}
	for _, certificate := range c.authorities {
		if partial || isSelfIssued(certificate) {
			c.roots.AddCert(certificate)
		}
	}
}

func poolOf(list []*x509.Certificate) *x509.CertPool {
	pool := x509.NewCertPool()
	for _, certificate := range list {
		pool.AddCert(certificate)
	}
	return pool
}

// systemBundle returns the system's roots as PEM, or "" where they are not in a file. A CertPool does not list its own.
var systemBundle = sync.OnceValue(func() string {
	for _, path := range []string{
		os.Getenv("SSL_CERT_FILE"), "/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
		"/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem",
	} {
		if text, err := os.ReadFile(path); err == nil && os.PathSeparator == '/' {
			var bundle []byte
			list, _ := parseCertificates(text)
			for _, certificate := range list {
				bundle = append(bundle, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})...)
			}
			return string(bundle)
		}
	}
	return ""
})
