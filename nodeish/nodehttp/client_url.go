package nodehttp

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// A destination is what a request takes from its URL.
type destination struct {
	address, target     string
	host, authorization string // the values of those fields
	secure              bool
}

// A urlCache spares a proxy or a poller the parsing of the same few URLs.
type urlCache map[string]destination

const mostCachedURLs, longestCachedURL = 64, 256

func (cache urlCache) parse(rawURL string) (destination, error) {
	if to, known := cache[rawURL]; known {
		return to, nil
	}
	to, err := parseURL(rawURL)
	if err == nil && len(rawURL) <= longestCachedURL {
		if len(cache) == mostCachedURLs {
			clear(cache)
		}
		cache[rawURL] = to
	}
	return to, err
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func parseURL(rawURL string) (destination, error) {
	u, err := url.Parse(rawURL)
	if err != nil {
		return destination{}, fmt.Errorf("nodehttp: invalid URL: %w", errors.Unwrap(err)) // without its password
	}
	port, known := defaultPorts[u.Scheme]
	if !known || u.Hostname() == "" {
		return destination{}, fmt.Errorf("nodehttp: the URL %q does not begin with http:// or https:// and a host", u.Redacted())
	}
	address, err := httpguts.PunycodeHostPort(net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port)))
	if err != nil {
		return destination{}, fmt.Errorf("nodehttp: the host of %q: %w", u.Redacted(), err)
	}
	to := destination{
		address: address, target: escapeTarget(u.RequestURI()),
		host: strings.TrimSuffix(address, ":"+port), secure: u.Scheme == "https",
	}
	if u.User != nil {
		to.authorization = basicAuthorization(u.User)
	}
	return to, nil
}

// escapeTarget escapes what package url leaves as it is in a query.
func escapeTarget(target string) string {
	var b []byte
	for _, c := range []byte(target) {
		if c <= ' ' || c >= 0x7f {
			b = fmt.Appendf(b, "%%%02X", c)
		} else {
			b = append(b, c)
		}
	}
	return string(b)
}

func basicAuthorization(user *url.Userinfo) string {
	password, _ := user.Password()
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password))
}
