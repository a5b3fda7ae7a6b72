package nodehttp

import (
	"crypto/tls"
	"fmt"
	"slices"

	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

// spoken names HTTP/1 for ALPN. curl --http1.0 offers only the second.
var spoken = []string{"http/1.1", "http/1.0"}

// acmeChallenge is a protocol that consists of the handshake alone (RFC 8737).
const acmeChallenge = "acme-tls/1"

const http2Protocol = "h2"

// serverTLS returns a copy of config that negotiates only the protocols that the server
// speaks, since a config written for net/http may list others. It does the same to each
// config that GetConfigForClient returns.
func serverTLS(config *tls.Config, http2 bool) *tls.Config {
	if config == nil {
		return nil
	}
	ours := config.Clone()
	ours.NextProtos = slices.Clone(spoken)
	if http2 {
		ours.NextProtos = slices.Insert(ours.NextProtos, 0, http2Protocol)
	}
	if slices.Contains(config.NextProtos, acmeChallenge) {
		ours.NextProtos = append(ours.NextProtos, acmeChallenge)
	}
	if choose := config.GetConfigForClient; choose != nil {
		ours.GetConfigForClient = func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			chosen, err := choose(hello)
			return serverTLS(chosen, http2), err
		}
	}
	return ours
}

func clientTLS(config *tls.Config) *tls.Config {
	if config = config.Clone(); config == nil {
		config = &tls.Config{}
	}
	config.NextProtos = []string{"http/1.1"}
	return config
}

// checkNegotiated fails if the socket's TLS has agreed on something other than HTTP/1.
func checkNegotiated(socket *nodenet.Socket) error {
	if state := socket.TLS(); state != nil && state.NegotiatedProtocol != "" && !slices.Contains(spoken, state.NegotiatedProtocol) {
		return fmt.Errorf("nodehttp: the connection has agreed on %q, which is not HTTP/1", state.NegotiatedProtocol)
	}
	return nil
}
