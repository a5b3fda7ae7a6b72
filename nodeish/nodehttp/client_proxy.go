package nodehttp

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

// ErrProxyRefused means that a proxy did not open a tunnel. The error's text has its status.
var ErrProxyRefused = errors.New("nodehttp: the proxy refused the tunnel")

const proxyAuthorization = "Proxy-Authorization"

// route returns the URL of the proxy for req, or "", and prepares req to go that way.
func (c *Client) route(req *ClientRequest, to destination, byPipe bool) (proxyURL string, err error) {
	if !byPipe {
		if proxyURL, err = c.chooseProxy(req, to); err != nil {
			return "", err
		}
	}
	var proxy destination
	if proxyURL != "" {
		if proxy, err = c.urls.parse(proxyURL); err != nil {
			return "", fmt.Errorf("nodehttp: cannot use the proxy: %w", err)
		}
	}
	switch {
	case proxy.secure && to.secure:
		return "", errors.New("nodehttp: an https URL cannot go through an https proxy, as that needs TLS inside TLS")
	case proxyURL == "" || to.secure: // the origin will read this head
		req.header.remove(proxyAuthorization)
		return proxyURL, nil
	case req.target == "*":
		req.target = to.base()
	case strings.HasPrefix(req.target, "/"):
		req.target = to.base() + req.target
	}
	if credentials := proxy.authorization.Value(); credentials != "" {
		err = req.header.put(proxyAuthorization, credentials, true)
	}
	return proxyURL, err
}

// chooseProxy asks the Proxy option.
func (c *Client) chooseProxy(req *ClientRequest, to destination) (string, error) {
	u := &url.URL{Scheme: "http", Host: to.host.Value()}
	if to.secure {
		u.Scheme = "https"
	}
	if target, err := url.ParseRequestURI(req.target); err == nil { // it refuses some that can be sent
		u.Path, u.RawPath, u.RawQuery = target.Path, target.RawPath, target.RawQuery
	}
	asked := &http.Request{Method: req.method, URL: u, Host: u.Host, Header: goHeader(req.Header())}
	var proxy *url.URL
	var err error
	if panicked := c.rt.Try(func() { proxy, err = c.options.Proxy(asked.WithContext(c.rt.Context())) }); panicked != nil {
		err = panicked
	}
	if _, quotesURL := errors.AsType[*url.Error](err); quotesURL {
		return "", errors.New("nodehttp: cannot choose a proxy: its URL is invalid")
	}
	switch {
	case err != nil:
		return "", fmt.Errorf("nodehttp: cannot choose a proxy: %w", err)
	case proxy == nil:
		return "", nil
	case proxy.Host == "":
		return "", errors.New("nodehttp: cannot use the proxy: its URL has no host")
	}
	return (&url.URL{Scheme: proxy.Scheme, User: proxy.User, Host: proxy.Host}).String(), nil
}

// tunnelTimeout is how long a proxy may take to answer CONNECT, unless the options say.
const tunnelTimeout = time.Minute

// connectByProxy reaches the proxy, and for an https origin goes on to a handshake with config.
func (c *Client) connectByProxy(to origin, config *tls.Config) *nodeish.Promise[*nodenet.Socket] {
	proxy, _ := c.urls.parse(to.proxy) // route has checked it
	options := ClientOptions{Net: c.options.Net, MaxHeaderBytes: c.options.MaxHeaderBytes}
	options.Net.Timeout = cmp.Or(options.Net.ConnectTimeout, options.Net.Timeout, tunnelTimeout)
	toProxy := NewClient(c.rt, options)
	toProxy.options.Net.TLS.ServerName = "" // the configured name is the origin's, not the proxy's; this is a copy
	return nodeish.Async(c.rt, func() (socket *nodenet.Socket, err error) {
		defer toProxy.Close()
		if to.secure {
			socket, err = toProxy.tunnel(proxy, to.address)
		} else {
			socket, err = toProxy.connect(origin{address: proxy.address, secure: proxy.secure}).Await()
		}
		if err != nil {
			return nil, fmt.Errorf("nodehttp: proxy %s: %w", proxy.address, err)
		}
		if to.secure {
			_, err = socket.StartTLS(nodenet.TLSOptions{Config: config, HandshakeTimeout: options.Net.HandshakeTimeout}).Await()
		}
		return socket, err
	})
}

// tunnel awaits a connection that the proxy has joined to address.
func (c *Client) tunnel(proxy destination, address string) (*nodenet.Socket, error) {
	options := RequestOptions{Method: http.MethodConnect, Target: address, Header: Header{{"Host", address}}}
	if credentials := proxy.authorization.Value(); credentials != "" {
		options.Header.Add(proxyAuthorization, credentials)
	}
	res, err := c.send(wholeRequest{url: proxy.base(), options: options})
	if err != nil {
		return nil, err
	}
	if res.Status >= http.StatusMultipleChoices { // its reason and body might repeat the credentials
		return nil, fmt.Errorf("%w: %d %s", ErrProxyRefused, res.Status, standardReason(res.Status))
	}
	return res.socket, nil
}
