package nodehttp

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/http1"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

// The defaults of Node's global agent.
const (
	DefaultMaxIdlePerHost = 256
	DefaultIdleTimeout    = 5 * time.Second
)

// ClientOptions say how a client behaves. The zero value is Node's global agent.
type ClientOptions struct {
	// Net holds the options of the connections. TLS applies to https URLs only,
	// and may be nil. NoDelay is always on. Timeout fails a request, with
	// [os.ErrDeadlineExceeded], when its connection has been silent for that long.
	Net nodenet.ConnectOptions
	// MaxPerHost, if positive, limits the connections to one scheme, host and port.
	// Further requests wait their turn (maxSockets).
	MaxPerHost int
	// MaxIdlePerHost limits those kept for reuse (maxFreeSockets). Zero means
	// [DefaultMaxIdlePerHost], and a negative value turns keep-alive off.
	MaxIdlePerHost int
	// IdleTimeout is how long they are kept, unless the server announces less.
	// Below 1 it is [DefaultIdleTimeout].
	IdleTimeout time.Duration
	// MaxHeaderBytes limits a response's head, and its trailers. Below 1 it is
	// [DefaultMaxHeaderBytes].
	MaxHeaderBytes int
	// MaxRedirects, if positive, is how many redirects [Client.Do] and [Client.Get]
	// follow. One more fails with [ErrTooManyRedirects].
	//
	// As in a browser, 301 and 302 turn a POST into a GET, and 303 does so to anything but
	// HEAD. Otherwise the method and body are sent again. Once the scheme, host or port
	// changes, the request loses its credentials, cookies, Host field and Pipe for good.
	MaxRedirects int
	// MaxGunzipBytes, if positive, makes the client ask for gzip and decompress the
	// body, which fails with [stream.ErrTooLarge] once it would pass that many bytes, and
	// with [ErrMalformed] if it is corrupt or cut short. It does not apply to a request that
	// sets Accept-Encoding or Range, and does not limit a body that comes uncompressed.
	MaxGunzipBytes int64
	// Proxy, if set, returns the proxy for a request, or nil for none. It may be
	// [http.ProxyFromEnvironment] or come from [http.ProxyURL]. It runs on the loop, gets
	// the method, URL and fields, and is not asked about a request that has a Pipe.
	//
	// A request for an http URL is sent whole to the proxy, whose own URL may be http or
	// https. An https URL needs an http proxy, and goes through a tunnel (CONNECT) or fails
	// with [ErrProxyRefused]. The credentials in the proxy's URL go to the proxy alone, and
	// a request's own Proxy-Authorization is dropped if the request would reach the origin
	// server directly or through a tunnel.
	Proxy func(*http.Request) (*url.URL, error)
}

// RequestOptions describe a request. The zero value is a plain GET.
type RequestOptions struct {
	// Method is sent in upper case.
	Method string
	// Header holds the fields. Host and the framing are added unless they are set,
	// and Authorization if the URL has a user.
	Header Header
	// Target, if set, is sent as it is in place of the URL's path and query.
	Target string
	// Pipe, if set, is a Unix socket's path or a Windows pipe's name to connect to
	// in place of the URL's host (socketPath).
	Pipe string
}

// A Client sends requests over a pool of connections (http.Agent). Idle ones do not
// keep the loop alive. As in Node it follows no redirect, uses no proxy and
// decompresses nothing, unless its options say so.
type Client struct {
	rt      *nodeish.Runtime
	options ClientOptions
	urls    urlCache
	pools   map[origin]*pool
	closed  bool
}

// NewClient makes a client.
func NewClient(rt *nodeish.Runtime, options ClientOptions) *Client {
	options.MaxHeaderBytes = headerLimit(options.MaxHeaderBytes)
	options.MaxIdlePerHost = cmp.Or(options.MaxIdlePerHost, DefaultMaxIdlePerHost)
	options.IdleTimeout = cmp.Or(max(options.IdleTimeout, 0), DefaultIdleTimeout)
	options.Net.TLS = clientTLS(options.Net.TLS)
	options.Net.AllowHalfOpen, options.Net.NoDelay = true, true
	return &Client{rt: rt, options: options, urls: urlCache{}, pools: map[origin]*pool{}}
}

// Get is [Client.Do] for a plain GET.
func (c *Client) Get(rawURL string) *nodeish.Promise[*ClientResponse] {
	return c.Do(rawURL, RequestOptions{}, nil)
}

// Do sends a request with a copy of body, and returns a promise for the response,
// once its head has come. The current context cancels it until then. A request
// that [ClientRequest.Retryable] allows is sent again if a kept connection turns
// out to be closed. Redirects are followed as far as MaxRedirects allows.
//
// The response may come before all of body has gone; see [ClientRequest].
func (c *Client) Do(rawURL string, options RequestOptions, body []byte) *nodeish.Promise[*ClientResponse] {
	body, options.Header = slices.Clone(body), slices.Clone(options.Header)
	return nodeish.Async(c.rt, func() (*ClientResponse, error) {
		whole := wholeRequest{rawURL, options, body}
		if c.options.MaxRedirects > 0 {
			return c.sendAndFollow(whole)
		}
		return c.send(whole)
	})
}

// A wholeRequest has all of its body, so it can be sent more than once.
type wholeRequest struct {
	url     string
	options RequestOptions
	body    []byte
}

// send awaits the response.
func (c *Client) send(whole wholeRequest) (*ClientResponse, error) {
	for {
		req, err := c.open(whole.url, whole.options).Await()
		if err != nil {
			return nil, err
		}
		_ = req.Send(whole.body) // the response reports any failure
		res, err := req.Response().Await()
		if err == nil || !req.Reused() || !req.Retryable() {
			return res, err
		}
	}
}

// Open begins a request to an http or https URL (http.request), which it reads by
// the WHATWG rules, as Node and browsers do. The promise is fulfilled once it has a
// connection, so after a rejection nothing has been sent. The current context cancels
// the wait. The caller must end or abort the request, which follows no redirect.
func (c *Client) Open(rawURL string, options RequestOptions) *nodeish.Promise[*ClientRequest] {
	opening := c.open(rawURL, options)
	if !options.Header.Has("Expect") {
		return opening
	}
	return nodeish.Then(opening, func(req *ClientRequest) (*ClientRequest, error) {
		req.FlushHeaders() // the body waits for the answer to the head
		return req, nil
	})
}

func (c *Client) open(rawURL string, options RequestOptions) *nodeish.Promise[*ClientRequest] {
	op := nodeish.NewOperation[*ClientRequest](c.rt)
	if !op.Pending() {
		return op.Promise()
	}
	req, to, err := c.newRequest(rawURL, options)
	if c.closed {
		err = ErrClientClosed
	}
	if err != nil {
		op.Settle(nil, err)
	} else {
		p := c.pools[to]
		if p == nil {
			p = &pool{client: c, origin: to, conns: map[*clientConn]struct{}{}, dials: map[*ticket]context.CancelCauseFunc{}}
			c.pools[to] = p
		}
		req.scope = c.rt.Scope()
		p.acquire(ticket{op: op, req: req})
	}
	return op.Promise()
}

// Close destroys every connection, and fails the requests in progress and all
// later ones with [ErrClientClosed] (agent.destroy). It does not wait for an upload
// whose response has come early.
func (c *Client) Close() {
	if c.rt.Closed() {
		return
	}
	c.closed = true
	for _, p := range c.pools {
		p.close()
	}
}

func (c *Client) newRequest(rawURL string, options RequestOptions) (*ClientRequest, origin, error) {
	to, err := c.urls.parse(rawURL)
	if err != nil {
		return nil, origin{}, err
	}
	method, target := cmp.Or(options.Method, http.MethodGet), cmp.Or(options.Target, to.target)
	if !http1.ValidToken(method) {
		return nil, origin{}, fmt.Errorf("%w: the method is not a token", ErrInvalidHead)
	}
	if !http1.ValidTarget(target) {
		return nil, origin{}, fmt.Errorf("%w: the target has a space or a control character", ErrInvalidHead)
	}
	req := &ClientRequest{method: strings.ToUpper(method), target: target, url: rawURL}
	req.sender, req.header.fields = req, make([]http1.Field, 0, len(options.Header)+1)
	if !options.Header.Has("Host") {
		req.header.add(to.host)
	}
	if to.authorization.Name() != "" && !options.Header.Has("Authorization") {
		req.header.add(to.authorization)
	}
	if err := req.header.merge(options.Header, false); err != nil {
		return nil, origin{}, err
	}
	if c.options.MaxGunzipBytes > 0 {
		req.askForGzip()
	}
	where := origin{address: to.address, pipe: options.Pipe, secure: to.secure}
	if c.options.Proxy != nil {
		where.proxy, err = c.route(req, to, options.Pipe != "")
	}
	return req, where, err
}
