package url

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/idna"
)

// The library takes quadratic time over two parts of a URL, and cannot be interrupted.
const (
	maxCredentials = 1 << 14 // in bytes
	maxPathWork    = 1 << 28 // the length of a path times the number of its slashes
)

// The library follows an older text of the standard, in which a path may hold "^". Its own check of
// hosts refuses "é_x" and takes "[[::1]]", so that is turned off in favour of checkHost.
var parser = sync.OnceValue(func() whatwg.Parser {
	return whatwg.NewParser(
		whatwg.WithPathPercentEncodeSet(whatwg.PathPercentEncodeSet.Set('^')),
		whatwg.WithLaxHostParsing(), whatwg.WithPreParseHostFunc(checkHost))
})

// parse returns nil for an invalid URL. base may be nil.
func parse(input string, base *whatwg.Url) *whatwg.Url {
	if hasHugeCredentials(input) {
		return nil
	}
	u, err := parser().BasicParser(input, base, nil, whatwg.NoState)
	if err != nil || !u.OpaquePath() && isHugePath(beforeQuery(input)) {
		return nil
	}
	// The newer text escapes a space at the end of an opaque path, so that it outlasts the query.
	if u.OpaquePath() && strings.HasSuffix(u.Pathname(), " ") {
		href, end := u.Href(false), len(u.Protocol())+len(u.Pathname())
		return parse(href[:end-1]+"%20"+href[end:], nil)
	}
	return u
}

func hasHugeCredentials(input string) bool {
	if len(input) <= maxCredentials || strings.HasPrefix(input, "data:") {
		return false
	}
	return slices.ContainsFunc(strings.Split(beforeQuery(input), "/"), func(piece string) bool {
		return strings.LastIndexByte(piece, '@') > maxCredentials
	})
}

func isHugePath(path string) bool {
	return int64(strings.Count(path, "/")+strings.Count(path, `\`))*int64(len(path)) > maxPathWork
}

func beforeQuery(input string) string {
	if end := strings.IndexAny(input, "?#"); end >= 0 {
		return input[:end]
	}
	return input
}

func setPathname(u *whatwg.Url, path string) {
	if !isHugePath(path) {
		u.SetPathname(path)
	}
}

// checkHost returns a host in ASCII, or one that the library is sure to refuse.
func checkHost(u *whatwg.Url, host string) string {
	const invalid = "["
	forbidden := whatwg.ForbiddenHostCodePoint
	switch {
	case host == "":
		return host
	case host[0] == '[':
		if strings.Count(host, "[") > 1 || strings.Count(host, "]") > 1 {
			return invalid
		}
		return host
	case u.IsSpecialScheme():
		host, forbidden = nameToASCII(string(unescape(host))), whatwg.ForbiddenDomainCodePoint
	}
	if host == "" || strings.ContainsFunc(host, func(r rune) bool { return forbidden.Test(uint(r)) }) {
		return invalid
	}
	return host
}

var names = sync.OnceValue(func() *idna.Profile {
	return idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))
})

// nameToASCII returns "" for an invalid name.
func nameToASCII(name string) string {
	ascii, err := names().ToASCII(name)
	if err != nil || !utf8.ValidString(name) {
		return ""
	}
	return ascii
}

// nameToUnicode leaves a label as it is unless that is valid Punycode.
func nameToUnicode(name string) string {
	labels := strings.Split(name, ".")
	for i, label := range labels {
		if decoded, err := idna.Punycode.ToUnicode(label); err == nil {
			labels[i] = decoded
		}
	}
	return strings.Join(labels, ".")
}
