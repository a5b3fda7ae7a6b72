package tls

import (
	"crypto/tls"
	"errors"
	"net"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

func failure(code, message string) error {
	return &host.Error{Type: "Error", Code: code, Message: message}
}

// OpenSSL's reasons, by Go's words for the same thing. Go's errors here have no types.
var (
	alertReasons = [][2]string{
		{"unexpected message", "ssl/tls alert unexpected message"},
		{"bad record MAC", "ssl/tls alert bad record mac"},
		{"handshake failure", "ssl/tls alert handshake failure"},
		{"bad certificate", "ssl/tls alert bad certificate"},
		{"expired certificate", "ssl/tls alert certificate expired"},
		{"illegal parameter", "ssl/tls alert illegal parameter"},
		{"unknown certificate authority", "tlsv1 alert unknown ca"},
		{"error decrypting message", "tlsv1 alert decrypt error"},
		{"protocol version not supported", "tlsv1 alert protocol version"},
		{"internal error", "tlsv1 alert internal error"},
		{"unrecognized name", "tlsv1 unrecognized name"},
		{"certificate required", "tlsv13 alert certificate required"},
		{"no application protocol", "tlsv1 alert no application protocol"},
	}
	localReasons = [][2]string{
		{"bad record MAC", "decryption failed or bad record mac"},
		{"unsupported versions", "unsupported protocol"},
		{"unsupported protocol version", "unsupported protocol"},
		{"no supported versions", "no protocols available"},
		{"no cipher suite supported", "no shared cipher"},
		{"no certificates configured", "no shared cipher"},
		{"no key exchanges supported", "no suitable key share"},
		{"unsupported application protocols", "no application protocol"},
		{"didn't provide a certificate", "peer did not return a certificate"},
		{"oversized record", "packet length too long"},
		{"no renegotiation", "no renegotiation"},
		{"unexpected message", "unexpected message"},
	}
)

// translate gives an error of crypto/tls the code that Node has for it.
func translate(err error) error {
	if err == nil {
		return nil
	}
	reason := reasonOf(err)
	return failure("ERR_SSL_"+strings.ToUpper(strings.ReplaceAll(reason, " ", "_")), "SSL routines::"+reason+" ("+err.Error()+")")
}

func reasonOf(err error) string {
	reasons := localReasons
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "remote error" {
		reasons = alertReasons
	}
	for _, pair := range reasons {
		if strings.Contains(err.Error(), pair[0]) {
			return pair[1]
		}
	}
	if header, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		switch string(header.RecordHeader[:4]) {
		case "GET ", "POST", "HEAD", "PUT ":
			return "http request"
		}
		return "wrong version number"
	}
	return "protocol error"
}
