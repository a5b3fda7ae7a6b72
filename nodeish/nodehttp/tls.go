package nodehttp

import (
	"crypto/tls"
	"slices"
)

// offerHTTP1 keeps a config that was written for net/http from agreeing on HTTP/2.
func offerHTTP1(config *tls.Config, protocols ...string) *tls.Config {
	if config == nil {
		return nil
	}
	config = config.Clone()
	for _, name := range config.NextProtos {
		if name != "h2" && !slices.Contains(protocols, name) {
			protocols = append(protocols, name)
		}
	}
	config.NextProtos = protocols
	return config
}
