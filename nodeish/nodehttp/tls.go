package nodehttp

import "crypto/tls"

// offerHTTP1 keeps a config that was written for net/http from agreeing on HTTP/2.
func offerHTTP1(config *tls.Config) *tls.Config {
	if config == nil {
		return nil
	}
	config = config.Clone()
	protocols := []string{"http/1.1"}
	for _, name := range config.NextProtos {
		if name != "h2" && name != "http/1.1" {
			protocols = append(protocols, name)
		}
	}
	config.NextProtos = protocols
	return config
}
