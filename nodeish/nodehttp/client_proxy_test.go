package nodehttp_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	neturl "net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

const proxyCredentials = "Basic dSA6aHVzaEAv" // of "u " and "hush@/"

func through(proxy string) clientOptions {
	u := uvtest.Must(neturl.Parse(proxy))
	u.User = neturl.UserPassword("u ", "hush@/")
	return clientOptions{Proxy: http.ProxyURL(u)}
}

// tunneller is a proxy that joins each CONNECT to origin, and answers other requests itself.
func tunneller(t *testing.T, scheme, origin string) (url string, asked <-chan string) {
	seen := make(chan string, 10)
	return goOrigin(t, scheme, func(w http.ResponseWriter, r *http.Request) {
		seen <- fmt.Sprint(r.Method, " ", r.RequestURI, " ", r.Header)
		if r.Method != http.MethodConnect {
			fmt.Fprint(w, "proxied")
			return
		}
		far := uvtest.Must(net.Dial("tcp", strings.TrimPrefix(origin, "https://")))
		near, _, err := http.NewResponseController(w).Hijack()
		must(err)
		defer near.Close()
		fmt.Fprint(near, "HTTP/1.1 200 Connected\r\n\r\n")
		go func() {
			defer far.Close()
			_, _ = io.Copy(far, near)
		}()
		_, _ = io.Copy(near, far)
	}), seen
}

func TestAProxyGetsAnHTTPRequestWhole(t *testing.T) {
	origin := goOrigin(t, "http", redirector)
	eachScheme(t, func(t *testing.T, scheme string, id identity) {
		proxy, asked := tunneller(t, scheme, "")
		o := through(proxy)
		o.Net.TLS = id.config
		withClient(t, o, func(_ *nodeish.Runtime, client *nodehttp.Client) {
			assert.Equal(t, "200 proxied", text(client.Get(strings.Replace(origin, "//", "//u:p@", 1)+"/a b?c#d")))
			assert.Equal(t, "GET "+origin+"/a%20b?c map[Authorization:[Basic dTpw] Proxy-Authorization:["+proxyCredentials+"]]", <-asked)
			text(client.Do(origin, requestOptions{Method: "OPTIONS", Target: "*"}, nil))
			assert.Contains(t, <-asked, "OPTIONS "+origin+" ")
		})
	})
}

func TestAProxySeesNothingOfAnHTTPSRequest(t *testing.T) {
	origin := goOrigin(t, "https", redirector)
	host := strings.TrimPrefix(origin, "https://")
	proxy, asked := tunneller(t, "http", origin)
	o := through(proxy)
	withClient(t, o, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		assert.ErrorContains(t, nodetrace.Reason(client.Get(origin)), "certificate")
		<-asked
	})
	o.Net.TLS = newIdentity(t).config
	withClient(t, o, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		header := append(field("Cookie", "c"), field("proxy-authorization", "own")...)
		for range 2 {
			pending := client.Do(origin+"/a", requestOptions{Header: header}, nil)
			assert.NotEmpty(t, uvtest.Must(pending.Await()).Socket().TLS().VerifiedChains)
			assert.Equal(t, "200 "+host+"/amap[Cookie:[c]]", text(pending))
		}
		assert.Equal(t, "CONNECT "+host+" map[Proxy-Authorization:["+proxyCredentials+"]]", <-asked)
		assert.Empty(t, asked, "the tunnel is kept")
	})
}

func TestEachRedirectChoosesItsProxy(t *testing.T) {
	origin := goOrigin(t, "http", redirector)
	proxy, heads := script(t, "HTTP/1.1 302 Found\r\nLocation: /direct\r\nContent-Length: 0\r\n\r\n")
	o := clientOptions{MaxRedirects: 1, Proxy: func(r *http.Request) (*neturl.URL, error) {
		assert.Equal(t, origin+r.URL.Path+" x", r.URL.String()+" "+r.Header.Get("X"))
		if r.URL.Path == "/direct" {
			return http.ProxyFromEnvironment(r) // which has none for loopback
		}
		return through(proxy).Proxy(r)
	}}
	withClient(t, o, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		header := append(field("X", "x"), field("Proxy-Authorization", "own")...)
		assert.Contains(t, text(client.Do(origin, requestOptions{Header: header}, nil)), "/directmap[X:[x]]")
		assert.Contains(t, <-heads, proxyCredentials)
	})
}

func TestFailuresOfAProxyKeepItsCredentials(t *testing.T) {
	origin := goOrigin(t, "https", redirector)
	failure := func(o clientOptions) (err error) {
		withClient(t, o, func(_ *nodeish.Runtime, client *nodehttp.Client) { err = nodetrace.Reason(client.Get(origin)) })
		assertDiscreet(t, err)
		return err
	}
	answering := func(replies ...string) clientOptions {
		proxy, _ := script(t, replies...)
		return through(proxy)
	}
	err := failure(answering("HTTP/1.1 407 hush\r\nContent-Length: 9\r\n\r\nhush", ""))
	assert.ErrorIs(t, err, nodehttp.ErrProxyRefused)
	assert.ErrorContains(t, err, "407 Proxy Authentication Required")
	assert.ErrorIs(t, failure(answering("")), nodehttp.ErrAborted)
	assert.ErrorIs(t, failure(answering("hush\r\n\r\n")), nodehttp.ErrMalformed)
	assert.ErrorContains(t, failure(answering("HTTP/1.1 200 OK\r\n\r\n"+plainOK, "")), "tls:", "the proxy cannot answer for the origin")
	silent := answering("", "")
	silent.Net.ConnectTimeout = 20 * time.Millisecond
	assert.ErrorIs(t, failure(silent), os.ErrDeadlineExceeded)

	assert.ErrorContains(t, failure(through(origin)), "TLS inside TLS")
	assert.ErrorContains(t, failure(through(strings.Replace(origin, "https", "socks5", 1))), "cannot use the proxy")
	assert.ErrorContains(t, failure(through("http://")), "no host")
	assert.ErrorContains(t, failure(clientOptions{Proxy: func(*http.Request) (*neturl.URL, error) {
		return neturl.Parse(strings.Replace(origin, "//", "//u:hush/@", 1))
	}}), "its URL is invalid")
	assert.ErrorIs(t, failure(clientOptions{Proxy: func(*http.Request) (*neturl.URL, error) { return nil, errors.ErrUnsupported }}), errors.ErrUnsupported)
}

func TestATunnelThatIsOpeningCanBeGivenUp(t *testing.T) {
	origin := goOrigin(t, "https", redirector)
	proxy, heads := script(t, "", "")
	withClient(t, through(proxy), func(rt *nodeish.Runtime, client *nodehttp.Client) {
		ctx, cancel := context.WithCancel(rt.Context())
		defer cancel()
		var cancelled reply
		rt.RunWith(ctx, func() { cancelled = client.Get(origin) })
		closed := client.Get(origin)
		uvtest.Must(nodeish.Go(rt, func(context.Context) (string, error) { return <-heads + <-heads, nil }).Await())
		cancel()
		assert.ErrorIs(t, nodetrace.Reason(cancelled), context.Canceled)
		client.Close()
		assert.ErrorIs(t, nodetrace.Reason(closed), nodehttp.ErrClientClosed)
	})
}
