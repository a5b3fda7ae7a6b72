package websocket_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/websocket"
)

func bodyOf(res *http.Response) string { return string(uvtest.Must(io.ReadAll(res.Body))) }

func TestServerAcceptsOrdinaryVariants(t *testing.T) {
	run(t, func(l *lab) {
		s := l.site(websocket.ServerOptions{})
		request := strings.NewReplacer("Connection: Upgrade", "connection: keep-alive, UPGRADE", "Upgrade: websocket", "UPGRADE:WebSocket",
			"Sec-WebSocket-", "sec-websocket-").Replace(opening("http://example.com/a?b", "Content-Length: 0\r\n"))
		p, res := l.ask(s.web, request+string(encode(true, frame{fin | text, "early"})))
		assert.Equal(l, http.Header{"Upgrade": {"websocket"}, "Connection": {"Upgrade"}, "Sec-Websocket-Accept": {sampleAccept}}, res.Header)
		assert.Equal(l, websocket.Text("early"), await(l, s.newest().Receive()))
		p.sync()
	})
}

func TestServerRefusesABadRequest(t *testing.T) {
	run(t, func(l *lab) {
		s := l.site(websocket.ServerOptions{})
		for _, c := range []struct {
			old, new string
			status   int
			cause    string
		}{
			{"GET", "POST", 405, "not GET"},
			{"Host: example.com\r\n", "", 400, "Host"},
			{"Version: 13", "Version: 8", 426, "is not 13"},
			{sampleKey, "c2hvcnQ=", 400, "16 bytes"},
			{sampleKey, "?", 400, "16 bytes"},
			{sampleKey, sampleKey + "\r\nSec-WebSocket-Key: " + sampleKey, 400, "16 bytes"},
			{"Sec-WebSocket-Key", "X", 400, "16 bytes"},
			{"Host:", "Content-Length: 10\r\nHost:", 400, "has a body"},
			{"Host:", "Transfer-Encoding: chunked\r\nHost:", 400, "has a body"},
		} {
			p, res := l.ask(s.web, strings.Replace(opening("/", ""), c.old, c.new, 1))
			assert.Equal(l, c.status, res.StatusCode, c.new)
			assert.Contains(l, bodyOf(res), c.cause)
			assert.Equal(l, c.status == 426, res.Header.Get("Sec-WebSocket-Version") == "13")
			p.expectEnd()
		}
		assert.Empty(l, s.accepted)
	})
}

func TestChecksTheOrigin(t *testing.T) {
	run(t, func(l *lab) {
		strict := l.site(websocket.ServerOptions{})
		listed := l.site(websocket.ServerOptions{Origins: []string{"https://Friend.example:443/"}})
		open := l.site(websocket.ServerOptions{Origins: []string{"*"}})
		for origin, want := range map[string][3]int{
			"http://example.com":                {101, 101, 101},
			"HTTPS://Example.com:443":           {101, 101, 101},
			"https://friend.example":            {403, 101, 101},
			"http://friend.example":             {403, 403, 101},
			"http://example.com:8080":           {403, 403, 101},
			"http://example.com:443":            {403, 403, 101},
			"http://example.com.other.example":  {403, 403, 101},
			"http://example.com@other.example":  {403, 403, 101},
			"http://example.com\r\nOrigin: a.b": {403, 403, 101},
			"example.com":                       {403, 403, 101},
			"null":                              {403, 403, 101},
			"":                                  {403, 403, 101},
		} {
			for i, s := range []*site{strict, listed, open} {
				_, res := l.ask(s.web, opening("/", "Origin: "+origin+"\r\n"))
				assert.Equal(l, want[i], res.StatusCode, "%q on server %d", origin, i)
			}
		}
	})
}

func TestServerPicksItsBestSubprotocol(t *testing.T) {
	run(t, func(l *lab) {
		s := l.site(websocket.ServerOptions{Options: options{Subprotocols: []string{"v2", "v1"}}})
		for offer, want := range map[string]string{"v1, v2": "v2", "x\r\nSec-WebSocket-Protocol: ,v1": "v1", "V2": "", "": ""} {
			_, res := l.ask(s.web, opening("/", "Sec-WebSocket-Protocol: "+offer+"\r\n"))
			assert.Equal(l, want, res.Header.Get("Sec-WebSocket-Protocol"))
			assert.Equal(l, want, s.newest().Subprotocol())
		}
		client := websocket.NewClient(l.rt, websocket.ClientOptions{Options: options{Subprotocols: []string{"v0", "v1"}}})
		assert.Equal(l, "v1", l.dial(client, "ws://"+s.web.Addr().String()).Subprotocol())
	})
}

func TestServerAcceptsOnlyCompressionThatItCanHonour(t *testing.T) {
	const name = "permessage-deflate"
	run(t, func(l *lab) {
		s := l.site(websocket.ServerOptions{Options: options{Compress: true}})
		for offer, want := range map[string]string{
			name:                                           deflateTerms,
			name + "; client_max_window_bits":              deflateTerms,
			name + ` ; client_max_window_bits = "8"`:       deflateTerms,
			name + "; server_max_window_bits=15":           deflateTerms + "; server_max_window_bits=15",
			name + "; server_max_window_bits=10, " + name:  deflateTerms,
			name + "; server_max_window_bits=14":           "",
			name + "; server_max_window_bits":              "",
			name + "; client_max_window_bits=16":           "",
			name + "; client_max_window_bits=09":           "",
			name + "; server_no_context_takeover=1":        "",
			name + "; unknown":                             "",
			deflateTerms + "; client_no_context_takeover":  "",
			`other; note="\", ` + name + `, "`:             "",
			"other\r\nSec-WebSocket-Extensions: ;," + name: deflateTerms,
		} {
			_, res := l.ask(s.web, opening("/", "Sec-WebSocket-Extensions: "+offer+"\r\n"))
			assert.Equal(l, want, res.Header.Get("Sec-WebSocket-Extensions"), offer)
			assert.Equal(l, want != "", s.newest().Compressed())
		}
		conn, _ := l.join(l.site(websocket.ServerOptions{}), true)
		assert.False(l, conn.Compressed())
	})
}

func TestMountsBesidePages(t *testing.T) {
	run(t, func(l *lab) {
		web := l.web(nodehttp.ServerOptions{})
		servers := []*websocket.Server{websocket.NewServer(l.rt, websocket.ServerOptions{}), websocket.NewServer(l.rt, websocket.ServerOptions{})}
		for i, path := range []string{"/live", "/rooms/", "/rooms/大 厅"} {
			servers[i%2].Mount(web, path, func(conn *websocket.Conn, _ *nodehttp.Request) { _ = conn.Send(websocket.Text(path)) })
		}
		for target, want := range map[string]string{"/live?a=/b": "/live", "/rooms/a/b": "/rooms/", "/rooms/%E5%A4%A7%20%E5%8E%85": "/rooms/大 厅"} {
			p, _ := l.ask(web, opening(target, ""))
			p.expect(frame{fin | text, want})
		}
		for _, request := range []string{
			opening("/", ""), opening("/live/x", ""), opening("/rooms", ""),
			strings.Replace(opening("/live", ""), "websocket", "h2c", 1), "GET /live HTTP/1.1\r\nHost: a\r\n\r\n",
		} {
			_, res := l.ask(web, request)
			assert.Equal(l, "page", bodyOf(res))
		}
		ignore := func(*websocket.Conn, *nodehttp.Request) {}
		assert.PanicsWithError(l, `websocket: Mount: the path "/live" is taken`, func() { servers[1].Mount(web, "/live", ignore) })
		assert.Panics(l, func() { servers[0].Mount(web, "live", ignore) })
		assert.Panics(l, func() { servers[0].Mount(web, "/other", nil) })
	})
}

func TestUpgradesLaterWithFieldsOfItsOwn(t *testing.T) {
	run(t, func(l *lab) {
		web, server := l.web(nodehttp.ServerOptions{}), websocket.NewServer(l.rt, websocket.ServerOptions{})
		var refusal error
		web.OnUpgrade(func(req *nodehttp.Request, socket *nodenet.Socket) {
			l.rt.SetImmediate(func() {
				cookie := strings.ReplaceAll(req.Header().Get("Cookie"), "|", "\r\n")
				_, refusal = server.Upgrade(req, socket, nodehttp.Header{{Name: "Set-Cookie", Value: cookie}})
			})
		})
		p, res := l.ask(web, opening("/", "Cookie: a=b\r\n"))
		assert.Equal(l, "a=b", res.Header.Get("Set-Cookie"))
		assert.NoError(l, refusal)
		p.sync()

		_, res = l.ask(web, opening("/", "Cookie: a=b|Injected: yes\r\n"))
		assert.Equal(l, http.StatusInternalServerError, res.StatusCode)
		assert.Empty(l, res.Header.Get("Injected"))
		assert.IsType(l, &websocket.HandshakeError{}, refusal)

		_, err := server.Upgrade(nil, nil, nil)
		assert.ErrorContains(l, err, "is nil")
	})
}

func TestUpgradeOfAClientThatHasLeft(t *testing.T) {
	run(t, func(l *lab) {
		web, server := l.web(nodehttp.ServerOptions{}), websocket.NewServer(l.rt, websocket.ServerOptions{})
		outcome, resolve, _ := nodeish.NewPromise[*websocket.CloseError](l.rt)
		web.OnUpgrade(func(req *nodehttp.Request, socket *nodenet.Socket) {
			socket.OnEnd(func() { uvtest.Must(server.Upgrade(req, socket, nil)).OnClose(resolve) })
			socket.OnClose(func() {
				_, err := server.Upgrade(req, socket, nil)
				assert.ErrorIs(l, err, websocket.ErrClosed)
			})
		})
		p := l.newPeer(await(l, nodenet.Connect(l.rt, web.Addr().String(), nodenet.ConnectOptions{})), true)
		p.socket.WriteString(opening("/", ""))
		p.socket.End()
		assert.Equal(l, websocket.CloseAbnormal, await(l, outcome).Code)
		await(l, web.Close())
	})
}

func TestClientRefusesABadResponse(t *testing.T) {
	const extensions = switching + "Sec-WebSocket-Extensions: "
	for head, cause := range map[string]string{
		"HTTP/1.1 401 No\r\nX: %s\r\nContent-Length: 100\r\n":   "did not switch protocols (status 401)",
		strings.Replace(switching, "WebSocket\r", "other\r", 1): "did not switch to websocket",
		strings.Replace(switching, "%s", "x%s", 1):              "does not match the key",
		switching + "Sec-WebSocket-Protocol: v2\r\n":            "subprotocol",
		switching + "Sec-WebSocket-Protocol: v1, v1\r\n":        "subprotocol",

		extensions + "other\r\n":                                     "extension",
		extensions + "permessage-deflate\r\n":                        "extension",
		extensions + deflateTerms + "; client_max_window_bits=9\r\n": "extension",
		extensions + deflateTerms + "," + deflateTerms + "\r\n":      "extension",
	} {
		run(t, func(l *lab) {
			p, _, err := l.answer(options{Compress: true, Subprotocols: []string{"v1"}}, head+"\r\n")
			var refusal *websocket.HandshakeError
			require.ErrorAs(l, err, &refusal)
			assert.ErrorContains(l, err, cause)
			assert.NotEmpty(l, refusal.Header)
			p.expectEnd()
		})
	}
	run(t, func(l *lab) {
		_, _, err := l.answer(options{}, extensions+deflateTerms+"\r\n\r\n")
		assert.ErrorContains(l, err, "not offered")
		_, conn, err := l.answer(options{Compress: true}, extensions+deflateTerms+"; server_max_window_bits=9\r\n\r\n\x81\x02hi")
		require.NoError(l, err)
		assert.True(l, conn.Compressed())
		assert.Equal(l, websocket.Text("hi"), await(l, conn.Receive()))
	})
}

func TestARefusalSparesTheDialThatWaitsBehindIt(t *testing.T) {
	run(t, func(l *lab) {
		web := l.web(nodehttp.ServerOptions{})
		websocket.NewServer(l.rt, websocket.ServerOptions{}).Mount(web, "/live", func(*websocket.Conn, *nodehttp.Request) {})
		client := websocket.NewClient(l.rt, websocket.ClientOptions{HTTP: nodehttp.ClientOptions{MaxPerHost: 1}})
		refused := later(client.Dial("ws://"+web.Addr().String(), nil))
		await(l, l.dial(client, "ws://"+web.Addr().String()+"/live").Ping())
		assert.ErrorContains(l, refused(), "status 200")
	})
}

func TestDialRefusesBadArguments(t *testing.T) {
	run(t, func(l *lab) {
		url, _ := l.fakeServer()
		client := websocket.NewClient(l.rt, websocket.ClientOptions{})
		assert.EqualError(l, failure(client.Dial("user:secret@host", nil)), "websocket: the URL does not begin with ws:// or wss://")
		assert.ErrorContains(l, failure(client.Dial("ws://", nil)), "invalid URL")
		assert.ErrorContains(l, failure(client.Dial(url, nodehttp.Header{{Name: "sec-websocket-protocol", Value: "a"}})), "from its options")
		assert.ErrorIs(l, failure(client.Dial(url, nodehttp.Header{{Name: "A", Value: "b\r\nC: d"}})), nodehttp.ErrInvalidHead)
		client = websocket.NewClient(l.rt, websocket.ClientOptions{Options: options{Subprotocols: []string{"a, b"}}})
		assert.ErrorContains(l, failure(client.Dial(url, nil)), "not a token")
	})
}

func TestDialGivesUpOnASilentServer(t *testing.T) {
	run(t, func(l *lab) {
		url, accepted := l.fakeServer()
		ctx, cancel := context.WithCancel(l.rt.Context())
		var dialing *nodeish.Promise[*websocket.Conn]
		l.rt.RunWith(ctx, func() { dialing = websocket.NewClient(l.rt, websocket.ClientOptions{}).Dial(url, nil) })
		p := l.newPeer(await(l, accepted), false)
		uvtest.Must(http.ReadRequest(p.in))
		cancel()
		assert.ErrorIs(l, failure(dialing), context.Canceled)
		p.expectEnd()
	})
	inLab(t, func(l *lab) {
		url, accepted := l.fakeServer()
		start := l.rt.Now()
		assert.ErrorIs(l, failure(websocket.NewClient(l.rt, websocket.ClientOptions{}).Dial(url, nil)), context.DeadlineExceeded)
		assert.Equal(l, 30*time.Second, l.rt.Now().Sub(start))
		await(l, accepted).Destroy(nil)
	})
}

func TestTheContextOfDialGivesOnlyItsValues(t *testing.T) {
	type key struct{}
	run(t, func(l *lab) {
		s := l.site(websocket.ServerOptions{})
		ctx, cancel := context.WithCancel(context.WithValue(l.rt.Context(), key{}, "kept"))
		var conn *websocket.Conn
		l.rt.RunWith(ctx, func() {
			conn = l.dial(websocket.NewClient(l.rt, websocket.ClientOptions{}), " WS://"+s.web.Addr().String())
		})
		cancel()
		heard, resolve, _ := nodeish.NewPromise[context.Context](l.rt)
		conn.OnMessage(func(message) { resolve(l.rt.Context()) })
		require.NoError(l, s.newest().Send(message{}))
		assert.Equal(l, "kept", await(l, heard).Value(key{}))
		assert.NoError(l, await(l, heard).Err())
	})
}

func TestOverTLS(t *testing.T) {
	donor := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
	donor.Close()
	roots := x509.NewCertPool()
	roots.AddCert(donor.Certificate())
	run(t, func(l *lab) {
		web := l.web(nodehttp.ServerOptions{Net: nodenet.ServerOptions{TLS: &tls.Config{Certificates: donor.TLS.Certificates}}})
		websocket.NewServer(l.rt, websocket.ServerOptions{}).Mount(web, "/", func(conn *websocket.Conn, _ *nodehttp.Request) { echo(conn) })
		url := "wss://" + web.Addr().String()
		var clientOptions websocket.ClientOptions
		clientOptions.HTTP.Net.TLS = &tls.Config{RootCAs: x509.NewCertPool()}
		assert.ErrorAs(l, failure(websocket.NewClient(l.rt, clientOptions).Dial(url, nil)), new(x509.UnknownAuthorityError))

		clientOptions.HTTP.Net.TLS = &tls.Config{RootCAs: roots}
		conn, m := l.dial(websocket.NewClient(l.rt, clientOptions), url), websocket.Binary([]byte(noise(200_000)))
		assert.NotNil(l, conn.Socket().TLS())
		require.NoError(l, conn.Send(m))
		require.NoError(l, conn.Close(4000, "done"))
		assert.Equal(l, m, await(l, conn.Receive()))
		assert.Equal(l, &websocket.CloseError{Code: 4000, Reason: "done"}, failure(conn.Receive()))
		await(l, web.Close())
	})
}
