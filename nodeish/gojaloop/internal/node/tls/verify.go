package tls

import (
	"bytes"
	"crypto/rsa"
	"crypto/x509"
	"errors"
	"slices"
	"time"
)

// leastRSABits is what OpenSSL's security level 2, which is Node's, asks of each key in a chain.
const leastRSABits = 2048

// mostLineage bounds the work that a peer can cause with a long list of certificates.
const mostLineage = 10

// A problem is why a peer is not authorized, in OpenSSL's words.
type problem struct{ code, message string }

// verify checks all but the name, which is checkServerIdentity's to judge. It returns the
// chain that it trusts, or else as much of one as there is.
func (c *secureContext) verify(sent []*x509.Certificate, ofClient bool) ([]*x509.Certificate, *problem) {
	if len(sent) == 0 {
		return nil, &problem{"UNABLE_TO_GET_ISSUER_CERT", "unable to get issuer certificate"}
	}
	usage := x509.ExtKeyUsageServerAuth
	if ofClient {
		usage = x509.ExtKeyUsageClientAuth
	}
	known := slices.Concat(c.authorities, sent[1:])
	chains, err := sent[0].Verify(x509.VerifyOptions{Roots: c.roots, Intermediates: poolOf(known), KeyUsages: []x509.ExtKeyUsage{usage}})
	if err != nil {
		chain := lineage(sent[0], known)
		return chain, c.explain(err, chain)
	}
	for _, chain := range chains {
		if checkChain(chain, ofClient) == nil {
			return chain, nil
		}
	}
	return chains[0], checkChain(chains[0], ofClient)
}

// checkChain makes the checks that OpenSSL has and Go lacks.
func checkChain(chain []*x509.Certificate, ofClient bool) *problem {
	leaf := chain[0]
	const forTLS = x509.KeyUsageDigitalSignature | x509.KeyUsageKeyEncipherment | x509.KeyUsageKeyAgreement
	if leaf.KeyUsage != 0 && leaf.KeyUsage&forTLS == 0 {
		return invalidPurpose
	}
	for _, certificate := range chain {
		if key, ok := certificate.PublicKey.(*rsa.PublicKey); ok && key.N.BitLen() < leastRSABits {
			return &problem{"UNSPECIFIED", "certificate key too weak"}
		}
		// checkServerIdentity falls back on the common name, to which Go applies no constraint.
		constrained := len(certificate.PermittedDNSDomains)+len(certificate.ExcludedDNSDomains) > 0
		if constrained && !ofClient && len(leaf.DNSNames) == 0 && leaf.Subject.CommonName != "" {
			return &problem{"UNSPECIFIED", "an issuer with name constraints needs DNS names in subjectAltName"}
		}
	}
	return nil
}

var invalidPurpose = &problem{"INVALID_PURPOSE", "unsuitable certificate purpose"}

func (c *secureContext) explain(err error, chain []*x509.Certificate) *problem {
	now := time.Now()
	for _, certificate := range chain {
		if now.After(certificate.NotAfter) {
			return &problem{"CERT_HAS_EXPIRED", "certificate has expired"}
		}
		if now.Before(certificate.NotBefore) {
			return &problem{"CERT_NOT_YET_VALID", "certificate is not yet valid"}
		}
	}
	top := chain[len(chain)-1]
	given := slices.ContainsFunc(c.authorities, top.Equal)
	foreignRoot := isSelfIssued(top) && !given
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && !foreignRoot {
		switch invalid.Reason {
		case x509.IncompatibleUsage:
			return invalidPurpose
		case x509.NotAuthorizedToSign:
			return &problem{"INVALID_CA", "invalid CA certificate"}
		case x509.TooManyIntermediates:
			return &problem{"PATH_LENGTH_EXCEEDED", "path length constraint exceeded"}
		}
		return &problem{"UNSPECIFIED", err.Error()}
	}
	if _, ok := errors.AsType[x509.UnhandledCriticalExtension](err); ok {
		return &problem{"UNSPECIFIED", "unhandled critical extension"}
	}
	switch {
	case isSelfIssued(top) && given:
		return &problem{"CERT_SIGNATURE_FAILURE", "certificate signature failure: " + err.Error()}
	case isSelfIssued(top) && len(chain) == 1:
		return &problem{"DEPTH_ZERO_SELF_SIGNED_CERT", "self-signed certificate"}
	case isSelfIssued(top):
		return &problem{"SELF_SIGNED_CERT_IN_CHAIN", "self-signed certificate in certificate chain"}
	case len(chain) == 1:
		return &problem{"UNABLE_TO_VERIFY_LEAF_SIGNATURE", "unable to verify the first certificate"}
	case given:
		return &problem{"UNABLE_TO_GET_ISSUER_CERT", "unable to get issuer certificate"}
	}
	return &problem{"UNABLE_TO_GET_ISSUER_CERT_LOCALLY", "unable to get local issuer certificate"}
}

// namesAsIssuer compares names and key identifiers. It proves nothing.
func namesAsIssuer(child, issuer *x509.Certificate) bool {
	return bytes.Equal(child.RawIssuer, issuer.RawSubject) &&
		(child.AuthorityKeyId == nil || issuer.SubjectKeyId == nil || bytes.Equal(child.AuthorityKeyId, issuer.SubjectKeyId))
}

func isSelfIssued(certificate *x509.Certificate) bool { return namesAsIssuer(certificate, certificate) }

// lineage returns leaf and those of known that it names as its issuers, in order.
func lineage(leaf *x509.Certificate, known []*x509.Certificate) []*x509.Certificate {
	chain := []*x509.Certificate{leaf}
	for len(chain) < mostLineage && !isSelfIssued(leaf) {
		i := slices.IndexFunc(known, func(c *x509.Certificate) bool { return namesAsIssuer(leaf, c) && !slices.Contains(chain, c) })
		if i < 0 {
			break
		}
		leaf = known[i]
		chain = append(chain, leaf)
	}
	return chain
}
