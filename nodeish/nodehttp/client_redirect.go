package nodehttp

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	whatwgerrors "github.com/nlnwa/whatwg-url/errors"
)

// ErrTooManyRedirects means that a request was redirected more often than
// [ClientOptions.MaxRedirects] allows.
var ErrTooManyRedirects = errors.New("nodehttp: too many redirects")

var (
	redirectStatuses = []int{
		http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect,
	}
	// fieldsOfBody make no sense once a redirect has dropped the body.
	fieldsOfBody = []string{
		"Content-Length", "Content-Type", "Content-Encoding", "Content-Language", "Content-Location",
		"Transfer-Encoding", "Expect",
	}
	// fieldsOfOrigin were meant for one scheme, host and port.
	fieldsOfOrigin = []string{"Authorization", "Proxy-Authorization", "Cookie", "Cookie2", "Host"}
)

// sendAndFollow awaits the first response that is not a redirect. It changes whole's header.
func (c *Client) sendAndFollow(whole wholeRequest) (*ClientResponse, error) {
	for followed := 0; ; followed++ {
		res, err := c.send(whole)
		if err != nil || !slices.Contains(redirectStatuses, res.Status) || res.fields.Get("Location") == "" {
			return res, err
		}
		// The connection is kept only if all of the body has come, since the rest might
		// never arrive.
		res.bodyAsSent().Destroy(nil)
		if followed == c.options.MaxRedirects {
			return nil, fmt.Errorf("%w: the limit is %d", ErrTooManyRedirects, followed)
		}
		if err := whole.redirect(res); err != nil {
			return nil, fmt.Errorf("nodehttp: cannot follow the Location of a %d: %w", res.Status, err)
		}
	}
}

// redirect turns r into the request that res asks for, by the rules of the Fetch standard.
func (r *wholeRequest) redirect(res *ClientResponse) error {
	from, _ := parseURL(r.url) // it has just been sent
	location, err := urlParser.ParseRef(from.base()+from.target, escapeStrayBytes(res.fields.Get("Location")))
	if err != nil {
		return fmt.Errorf("invalid URL: %s", whatwgerrors.Type(err))
	}
	r.url, r.options.Target = location.Href(true), ""
	to, err := parseURL(r.url)
	if err != nil {
		return err
	}
	switch header := &r.options.Header; {
	case to.base() != from.base():
		r.options.Pipe = ""
		r.drop(fieldsOfOrigin)
	case from.authorization.Name() != "" && to.authorization.Name() == "" && !header.Has("Authorization"):
		header.Add("Authorization", from.authorization.Value())
	}
	if turnsIntoGet(res.Status, res.request.method) {
		r.options.Method, r.body = http.MethodGet, nil
		r.drop(fieldsOfBody)
	}
	return nil
}

func (r *wholeRequest) drop(fields []string) {
	for _, name := range fields {
		r.options.Header.Del(name)
	}
}

func turnsIntoGet(status int, method string) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound:
		return method == http.MethodPost
	case http.StatusSeeOther:
		return method != http.MethodHead
	}
	return false
}
