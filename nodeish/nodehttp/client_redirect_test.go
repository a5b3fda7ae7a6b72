package nodehttp_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"
	neturl "net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

// goOrigin serves handler with net/http, and returns its URL. Its certificate is newIdentity's.
func goOrigin(t *testing.T, scheme string, handler http.HandlerFunc) string {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	if scheme == "https" {
		server.StartTLS()
	} else {
		server.Start()
	}
	t.Cleanup(server.Close)
	return server.URL
}

// redirector redirects as the query says, or else describes the request.
func redirector(w http.ResponseWriter, r *http.Request) {
	body := uvtest.Must(io.ReadAll(r.Body))
	if status, err := strconv.Atoi(r.URL.Query().Get("status")); err == nil {
		w.Header().Set("Location", r.URL.Query().Get("to"))
		w.WriteHeader(status)
		fmt.Fprint(w, "moved")
		return
	}
	w.Header().Set("Method", r.Method)
	fmt.Fprint(w, r.Host, r.RequestURI, r.Header, string(body))
}

func redirect(base string, status int, to string) string {
	return fmt.Sprintf("%s/a/b?status=%d&to=%s", base, status, neturl.QueryEscape(to))
}

func TestWhichRedirectsChangeTheMethod(t *testing.T) {
	url := goOrigin(t, "http", redirector)
	withClient(t, clientOptions{MaxRedirects: 1}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		for status, want := range map[int]string{301: "GET PUT HEAD", 302: "GET PUT HEAD", 303: "GET GET HEAD", 307: "POST PUT HEAD", 308: "POST PUT HEAD"} {
			for i, method := range []string{"post", "PUT", "HEAD"} {
				o := requestOptions{Method: method, Header: append(field("content-type", "a/b"), field("Content-Length", "4")...)}
				pending := client.Do(redirect(url, status, "/end"), o, []byte("body"))
				got := uvtest.Must(pending.Await()).Header().Get("Method")
				assert.Equal(t, strings.Fields(want)[i], got, "%d %s", status, method)
				switch seen := text(pending); got {
				case "GET":
					assert.Contains(t, seen, "/endmap[]")
				case "POST", "PUT":
					assert.Contains(t, seen, "/endmap[Content-Length:[4] Content-Type:[a/b]]body")
				}
			}
		}
	})
}

func TestRedirectsAreBoundedAndTheLastURLIsKnown(t *testing.T) {
	url := goOrigin(t, "http", redirector)
	twice := redirect(url, 302, redirect("", 307, "../c d/你?q#f"))
	withClient(t, clientOptions{}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		assert.Equal(t, "302 moved", text(client.Get(twice)))
	})
	withClient(t, clientOptions{MaxRedirects: 2, MaxPerHost: 1}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		pending := client.Get(strings.Replace(twice, "//", "//u:hush@", 1))
		assert.Equal(t, url+"/c%20d/%E4%BD%A0?q", uvtest.Must(pending.Await()).URL())
		assert.Contains(t, text(pending), "/c%20d/%E4%BD%A0?qmap[Authorization:[Basic dTpodXNo]]")
		assert.ErrorIs(t, nodetrace.Reason(client.Get(redirect(url, 301, twice))), nodehttp.ErrTooManyRedirects)

		assert.Equal(t, "302 moved", text(client.Get(redirect(url, 302, ""))))
		assert.Equal(t, "300 moved", text(client.Get(redirect(url, 300, "/end"))))
		for _, bad := range []string{"file:///hush", "http://u:hush@a b/", "http://[hush"} {
			err := nodetrace.Reason(client.Get(redirect(url, 302, bad)))
			assert.ErrorContains(t, err, "cannot follow the Location of a 302")
			assertDiscreet(t, err)
		}

		endless, _ := script(t, "HTTP/1.1 302 Found\r\nLocation: "+url+"/end\r\nContent-Length: 99\r\n\r\nnever all", "")
		assert.Contains(t, text(client.Get(endless)), "/endmap[]")
	})
}

func TestCredentialsStayWithTheirOrigin(t *testing.T) {
	plain, otherPort, secure := goOrigin(t, "http", redirector), goOrigin(t, "http", redirector), goOrigin(t, "https", redirector)
	o := clientOptions{MaxRedirects: 2}
	o.Net.TLS = newIdentity(t).config
	o.Net.Lookup = func(rt *nodeish.Runtime, _ string) *nodeish.Promise[[]netip.Addr] {
		return nodeish.Resolved(rt, []netip.Addr{netip.MustParseAddr("127.0.0.1")})
	}
	withClient(t, o, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		header := nodehttp.Header{{Name: "authorization", Value: "a"}, {Name: "COOKIE", Value: "c"}, {Name: "Host", Value: "h"}, {Name: "X", Value: "x"}}
		follow := func(from, to string) string {
			return text(client.Do(redirect(from, 307, to), requestOptions{Header: header}, nil))
		}
		assert.Equal(t, "200 h/map[Authorization:[a] Cookie:[c] X:[x]]", follow(plain, plain))
		otherHost := strings.Replace(plain, "127.0.0.1", "localhost", 1)
		for _, hop := range [][2]string{{plain, otherPort}, {plain, otherHost}, {secure, plain}, {plain, secure}} {
			_, host, _ := strings.Cut(hop[1], "//")
			assert.Equal(t, "200 "+host+"/map[X:[x]]", follow(hop[0], hop[1]))
			assert.Equal(t, "200 "+host+"/map[]", text(client.Get(redirect(strings.Replace(hop[0], "//", "//u:p@", 1), 302, hop[1]))))
		}
		assert.Contains(t, follow(plain, redirect(otherPort, 307, plain)), "/map[X:[x]]", "nor do they come back")
		assert.Len(t, header, 4)
	})
}
