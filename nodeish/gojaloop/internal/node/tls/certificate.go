package tls

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"
)

// A description has the fields of Node's certificate object.
type description struct {
	Subject        [][2]string `json:"subject"`
	Issuer         [][2]string `json:"issuer"`
	AltNames       string      `json:"subjectaltname,omitempty"`
	InfoAccess     [][2]string `json:"infoAccess,omitempty"`
	CA             bool        `json:"ca"`
	Modulus        string      `json:"modulus,omitempty"`
	Bits           int         `json:"bits,omitempty"`
	Exponent       string      `json:"exponent,omitempty"`
	PublicKey      []byte      `json:"pubkey,omitempty"`
	ASN1Curve      string      `json:"asn1Curve,omitempty"`
	NISTCurve      string      `json:"nistCurve,omitempty"`
	ValidFrom      string      `json:"valid_from"`
	ValidTo        string      `json:"valid_to"`
	Fingerprint    string      `json:"fingerprint"`
	Fingerprint256 string      `json:"fingerprint256"`
	Fingerprint512 string      `json:"fingerprint512"`
	ExtKeyUsage    []string    `json:"ext_key_usage,omitempty"`
	SerialNumber   string      `json:"serialNumber"`
	SelfIssued     bool        `json:"selfIssued"`
}

var (
	attributeNames = map[string]string{
		"2.5.4.3": "CN", "2.5.4.4": "SN", "2.5.4.5": "serialNumber", "2.5.4.6": "C", "2.5.4.7": "L", "2.5.4.8": "ST",
		"2.5.4.9": "street", "2.5.4.10": "O", "2.5.4.11": "OU", "2.5.4.12": "title", "2.5.4.15": "businessCategory",
		"2.5.4.17": "postalCode", "2.5.4.42": "GN", "1.2.840.113549.1.9.1": "emailAddress",
		"0.9.2342.19200300.100.1.1": "UID", "0.9.2342.19200300.100.1.25": "DC",
	}
	curveNames = map[string]string{"P-224": "secp224r1", "P-256": "prime256v1", "P-384": "secp384r1", "P-521": "secp521r1"}
)

func describe(der []byte) (*description, error) {
	c, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, err
	}
	const layout = "Jan _2 15:04:05 2006 GMT"
	sum1, sum256, sum512 := sha1.Sum(der), sha256.Sum256(der), sha512.Sum512(der)
	d := &description{
		Subject: attributes(c.Subject), Issuer: attributes(c.Issuer), CA: c.IsCA, SelfIssued: isSelfIssued(c),
		ValidFrom: c.NotBefore.UTC().Format(layout), ValidTo: c.NotAfter.UTC().Format(layout),
		Fingerprint: colons(sum1[:]), Fingerprint256: colons(sum256[:]), Fingerprint512: colons(sum512[:]),
		SerialNumber: fmt.Sprintf("%02X", c.SerialNumber.Bytes()),
	}
	switch key := c.PublicKey.(type) {
	case *rsa.PublicKey:
		d.Modulus, d.Bits, d.Exponent, d.PublicKey = fmt.Sprintf("%X", key.N), key.N.BitLen(), fmt.Sprintf("0x%X", key.E), c.RawSubjectPublicKeyInfo
	case *ecdsa.PublicKey:
		d.Bits, d.NISTCurve, d.ASN1Curve = key.Params().BitSize, key.Params().Name, curveNames[key.Params().Name]
		d.PublicKey, err = key.Bytes()
	}
	for _, uri := range c.OCSPServer {
		d.InfoAccess = append(d.InfoAccess, [2]string{"OCSP - URI", uri})
	}
	for _, uri := range c.IssuingCertificateURL {
		d.InfoAccess = append(d.InfoAccess, [2]string{"CA Issuers - URI", uri})
	}
	for _, extension := range c.Extensions {
		switch extension.Id.String() {
		case "2.5.29.17":
			d.AltNames = altNames(extension.Value)
		case "2.5.29.37":
			var usages []asn1.ObjectIdentifier
			_, _ = asn1.Unmarshal(extension.Value, &usages) // ParseCertificate has checked it
			for _, usage := range usages {
				d.ExtKeyUsage = append(d.ExtKeyUsage, usage.String())
			}
		}
	}
	return d, err
}

func colons(p []byte) string { return strings.ReplaceAll(fmt.Sprintf("% X", p), " ", ":") }

func attributes(name pkix.Name) [][2]string {
	pairs := [][2]string{}
	for _, attribute := range name.Names {
		label := attribute.Type.String()
		if short, ok := attributeNames[label]; ok {
			label = short
		}
		pairs = append(pairs, [2]string{label, fmt.Sprint(attribute.Value)})
	}
	return pairs
}

// altNames keeps the certificate's order, which Go's parser loses.
func altNames(der []byte) string {
	var names []asn1.RawValue
	_, _ = asn1.Unmarshal(der, &names) // ParseCertificate has checked it
	var parts []string
	for _, name := range names {
		label := map[int]string{1: "email:", 2: "DNS:", 6: "URI:"}[name.Tag]
		address, isAddress := netip.AddrFromSlice(name.Bytes)
		plain := name.Class == asn1.ClassContextSpecific && !name.IsCompound // Go's constraints see no others
		switch {
		case plain && label != "":
			parts = append(parts, label+quoteIfNeeded(name.Bytes))
		case plain && name.Tag == 7 && isAddress:
			parts = append(parts, "IP Address:"+spell(address))
		default:
			parts = append(parts, "othername:<unsupported>")
		}
	}
	return strings.Join(parts, ", ")
}

// quoteIfNeeded keeps one name from passing for two: no comma is left in it.
func quoteIfNeeded(name []byte) string {
	if !bytes.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\,'`, r) }) {
		return string(name)
	}
	quoted, _ := json.Marshal(string(name))
	return strings.ReplaceAll(string(quoted), ",", `\u002c`)
}

func spell(address netip.Addr) string {
	if address.Is4() {
		return address.String()
	}
	var groups []string
	for _, group := range numbers[uint16](address.AsSlice()) {
		groups = append(groups, fmt.Sprintf("%X", group))
	}
	return strings.Join(groups, ":")
}
