package nodehttp

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	whatwgerrors "github.com/nlnwa/whatwg-url/errors"
	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

// A destination is what a request takes from its URL.
type destination struct {
	address, target     string
	host, authorization http1.Field // the second is zero without credentials
	secure              bool
}

// base returns the URL up to its path, without credentials.
func (to destination) base() string {
	if to.secure {
		return "https://" + to.host.Value()
	}
	return "http://" + to.host.Value()
}

// A urlCache spares a client the parsing of the same few origins and URLs, which
// costs some fifty allocations each time.
type urlCache map[string]destination

const mostCachedURLs, longestCachedURL = 64, 256

func (cache urlCache) parse(rawURL string) (to destination, err error) {
	base, target := cutPlainTarget(rawURL)
	to, known := cache[base]
	if !known {
		if to, err = parseURL(base); err == nil && len(base) <= longestCachedURL {
			if len(cache) == mostCachedURLs {
				clear(cache)
			}
			cache[strings.Clone(base)] = to
		}
	}
	to.target = cmp.Or(target, to.target)
	return to, err
}

// cutPlainTarget takes the path and query off a URL, if the parser would leave them
// as they are: nothing in them needs an escape, and no segment can be . or ..
func cutPlainTarget(rawURL string) (base, target string) {
	scheme, rest, _ := strings.Cut(rawURL, "://")
	slash := strings.IndexByte(rest, '/')
	if slash < 1 || scheme != "http" && scheme != "https" || strings.TrimLeft(rest, plainInURL) != "" {
		return rawURL, ""
	}
	target = rest[slash:]
	if strings.Contains(rest[:slash], "?") || strings.HasSuffix(target, "?") || strings.Contains(target, "/.") || strings.Contains(target, "/%2") {
		return rawURL, ""
	}
	return strings.TrimSuffix(rawURL, target), target
}

const plainInURL = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~!$&()*+,;=:@/?%[]"

// The URL standard now escapes ^ in a path, as Node does, so the parser is told to do so
// too.
var urlParser = whatwg.NewParser(whatwg.WithPathPercentEncodeSet(whatwg.PathPercentEncodeSet.Set('^')))

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// longestAuthority bounds the credentials and the host, for which the parser's time
// is quadratic.
const longestAuthority = 16 << 10

// parseURL quotes nothing of a URL that it refuses, as any part may be a password.
func parseURL(rawURL string) (destination, error) {
	scheme, rest, _ := strings.Cut(rawURL, ":")
	if scheme = strings.ToLower(strings.Map(dropSpace, scheme)); defaultPorts[scheme] == "" {
		return destination{}, errors.New("nodehttp: the URL does not begin with http:// or https://")
	}
	rest = strings.TrimLeft(rest, "/\\\t\r\n")
	if len(rest) > longestAuthority && !strings.ContainsAny(rest[:longestAuthority+1], `/\?#`) {
		return destination{}, fmt.Errorf("nodehttp: the URL's credentials and host pass %d bytes", longestAuthority)
	}
	u, err := urlParser.Parse(escapeStrayBytes(rawURL))
	if err != nil {
		return destination{}, fmt.Errorf("nodehttp: invalid URL: %s", whatwgerrors.Type(err))
	}
	to := destination{
		address: u.Hostname() + ":" + cmp.Or(u.Port(), defaultPorts[u.Scheme()]),
		target:  u.Pathname() + u.Search(), secure: u.Scheme() == "https",
	}
	// The parser and base64 leave no control character, so neither field can be refused.
	to.host, _ = http1.NewField("Host", u.Host())
	if u.Username() != "" || u.Password() != "" {
		credentials := unescape(u.Username() + ":" + u.Password())
		to.authorization, _ = http1.NewField("Authorization", "Basic "+base64.StdEncoding.EncodeToString(credentials))
	}
	return to, nil
}

func dropSpace(r rune) rune {
	if r <= ' ' {
		return -1
	}
	return r
}

// escapeStrayBytes escapes what is not UTF-8, which the parser would replace with
// U+FFFD, and so name another resource.
func escapeStrayBytes(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var b []byte
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			b = fmt.Appendf(b, "%%%02X", s[0])
		} else {
			b = append(b, s[:size]...)
		}
		s = s[size:]
	}
	return string(b)
}

// unescape leaves a % that begins no escape as it is, where package url would fail.
func unescape(s string) (b []byte) {
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '%' && i+2 < len(s) {
			if value, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(value), i+2
			}
		}
		b = append(b, c)
	}
	return b
}
