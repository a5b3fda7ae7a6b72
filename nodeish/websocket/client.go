package websocket

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

// DefaultHandshakeTimeout is how long [Client.Dial] may take.
const DefaultHandshakeTimeout = 30 * time.Second

// ClientOptions say how a client connects, and how its connections behave.
type ClientOptions struct {
	Options
	// HTTP holds the options of the opening request, with those of the socket and of TLS.
	HTTP nodehttp.ClientOptions
	// HandshakeTimeout limits Dial, which then fails with [context.DeadlineExceeded].
	// Below 1 it is [DefaultHandshakeTimeout].
	HandshakeTimeout time.Duration
}

// A Client opens WebSocket connections. It holds nothing else open, and needs no closing.
type Client struct {
	group   group
	http    *nodehttp.Client
	timeout time.Duration
}

// NewClient makes a client.
func NewClient(rt *nodeish.Runtime, options ClientOptions) *Client {
	options.HTTP.MaxIdlePerHost = -1
	return &Client{
		group:   group{rt: rt, options: options.withDefaults(), isClient: true},
		http:    nodehttp.NewClient(rt, options.HTTP),
		timeout: cmp.Or(max(options.HandshakeTimeout, 0), DefaultHandshakeTimeout),
	}
}

// Dial connects to a ws or wss URL; http and https mean the same. The fields of header,
// which may be nil, are added to the request. The current context cancels the handshake,
// but not the connection that it gives.
//
// If the server refuses, or answers wrongly, the promise rejects with a [*HandshakeError].
func (c *Client) Dial(rawURL string, header nodehttp.Header) *nodeish.Promise[*Conn] {
	key := newKey()
	target, urlErr := httpURL(rawURL)
	fields, headerErr := c.requestFields(key, header)
	return nodeish.Timeout(c.group.rt, c.timeout, func() (*Conn, error) {
		if err := cmp.Or(urlErr, headerErr); err != nil {
			return nil, err
		}
		res, err := c.http.Do(target, nodehttp.RequestOptions{Header: fields}, nil).Await()
		if err != nil {
			return nil, err
		}
		agreed, problem := c.checkResponse(res, key)
		if problem != "" {
			discard(res)
			return nil, &HandshakeError{res.Status, res.Header(), problem}
		}
		return c.group.adopt(res.Socket(), agreed), nil
	})
}

// discard leaves the socket to the HTTP client, unless that has handed it over.
func discard(res *nodehttp.ClientResponse) {
	if res.Status == http.StatusSwitchingProtocols {
		res.Socket().OnError(func(error) {})
		res.Socket().Destroy(nil)
	} else {
		res.Body().Destroy(nil)
	}
}

func newKey() string {
	var key [keySize]byte
	_, _ = rand.Read(key[:]) // it never fails
	return base64.StdEncoding.EncodeToString(key[:])
}

var httpSchemes = map[string]string{"ws": "http", "wss": "https", "http": "http", "https": "https"}

// httpURL quotes nothing of a URL that it refuses, as any part may be a password.
func httpURL(rawURL string) (string, error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(rawURL), ":")
	if scheme = httpSchemes[strings.ToLower(scheme)]; scheme == "" {
		return "", errors.New("websocket: the URL does not begin with ws:// or wss://")
	}
	return scheme + ":" + rest, nil
}

// ownFields are those of a request that only the client may set.
var ownFields = []string{"Upgrade", "Connection", keyField, versionField, protocolField, extensionsField}

func (c *Client) requestFields(key string, extra nodehttp.Header) (nodehttp.Header, error) {
	if i := slices.IndexFunc(ownFields, extra.Has); i >= 0 {
		return nil, fmt.Errorf("%w: %s is set by the WebSocket client, from its options", nodehttp.ErrInvalidHead, ownFields[i])
	}
	options := &c.group.options
	for _, name := range options.Subprotocols {
		if !http1.ValidToken(name) {
			return nil, fmt.Errorf("%w: the subprotocol %q is not a token", nodehttp.ErrInvalidHead, name)
		}
	}
	fields := upgradeFields()
	fields.Add(keyField, key)
	fields.Add(versionField, version)
	if len(options.Subprotocols) > 0 {
		fields.Add(protocolField, strings.Join(options.Subprotocols, ", "))
	}
	if options.Compress {
		fields.Add(extensionsField, deflateTerms)
	}
	return append(fields, extra...), nil
}

// checkResponse returns what the server has agreed to, or else the problem (RFC 6455, section 4.1).
func (c *Client) checkResponse(res *nodehttp.ClientResponse, key string) (agreed agreement, problem string) {
	options, h := &c.group.options, res.Header()
	extensions := split(joined(h, extensionsField), ',')
	agreed.subprotocol = int16(slices.Index(options.Subprotocols, joined(h, protocolField)))
	agreed.compress = len(extensions) > 0
	switch {
	case res.Status != http.StatusSwitchingProtocols:
		problem = "the server did not switch protocols"
	case !strings.EqualFold(joined(h, "Upgrade"), "websocket") || !http1.HasToken(joined(h, "Connection"), "upgrade"):
		problem = "the server did not switch to websocket"
	case joined(h, acceptField) != acceptValue(key):
		problem = acceptField + " does not match the key"
	case joined(h, protocolField) != "" && agreed.subprotocol < 0:
		problem = "the server chose a subprotocol that was not offered"
	case agreed.compress && (!options.Compress || !acceptsTerms(extensions)):
		problem = "the server chose an extension, or terms for it, that were not offered"
	}
	return agreed, problem
}
