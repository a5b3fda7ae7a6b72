package gojaloop_test

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/dop251/goja"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/uv"
)

// offLoop awaits f, which may block.
func offLoop(rt *nodeish.Runtime, f func() error) error {
	_, err := nodeish.Go(rt, func(context.Context) (nodeish.Void, error) { return nodeish.Void{}, f() }).Await()
	return err
}

// converse sends text to address, and returns all that comes until the peer closes.
func converse(rt *nodeish.Runtime, address netip.AddrPort, text string) (reply string, err error) {
	err = offLoop(rt, func() error {
		conn, err := net.Dial("tcp", address.String())
		if err != nil {
			return err
		}
		defer func() { _ = conn.Close() }()
		go func() { _, _ = io.WriteString(conn, text) }() // a failure shows in the reply
		all, err := io.ReadAll(conn)
		reply = string(all)
		return err
	})
	return reply, err
}

// mount serves the handler that source gives while client runs. Each request has its target in its context.
func mount(t *testing.T, source string, client func(rt *nodeish.Runtime, server *nodehttp.Server) error) string {
	t.Helper()
	return withEngine(t, func(rt *nodeish.Runtime, js *gojaloop.Loop) error {
		require.NoError(t, js.VM().Set("askGo", func() *goja.Promise {
			return gojaloop.ToPromise(js, nodeish.Go(rt, func(ctx context.Context) (string, error) {
				target, _ := ctx.Value(requestKey{}).(string)
				return target, nil
			}))
		}))
		handler := gojaloop.FromHandler(js, js.RunScript("handler.js", source))
		server := nodehttp.NewServer(rt, nodehttp.ServerOptions{}, func(req *nodehttp.Request, res *nodehttp.Response) {
			rt.RunWith(context.WithValue(rt.Context(), requestKey{}, req.Target), func() { handler(req, res) })
		})
		defer server.Close()
		if _, err := server.Listen("127.0.0.1:0").Await(); err != nil {
			return err
		}
		return client(rt, server)
	})
}

// responses sends requests, of which the last closes the connection, and returns the responses and their bodies.
func responses(t *testing.T, source, requests string) (all []*http.Response, bodies []string) {
	t.Helper()
	var reply string
	mount(t, source, func(rt *nodeish.Runtime, server *nodehttp.Server) (err error) {
		server.OnHandlerError(func(_ *nodehttp.Request, err error) { assert.ErrorContains(t, err, "boom") })
		reply, err = converse(rt, server.Addr(), requests)
		return err
	})
	for reader := bufio.NewReader(strings.NewReader(reply)); ; {
		if _, err := reader.Peek(1); err != nil {
			return all, bodies
		}
		res, err := http.ReadResponse(reader, nil)
		require.NoError(t, err, reply)
		all, bodies = append(all, res), append(bodies, string(uvtest.Must(io.ReadAll(res.Body))))
		require.NoError(t, res.Body.Close())
	}
}

const lastFields = "Host: a\r\nConnection: close\r\n\r\n"

func TestAMountedHandlerSeesTheRequestAndShapesTheResponse(t *testing.T) {
	all, bodies := responses(t, `(req, res) => {
		let body = '';
		req.on('data', (chunk) => { body += chunk }).on('end', () => {
			res.writeEarlyHints({ link: '</a.css>; rel=preload' });
			res.writeHead(201, 'Made', { 'Set-Cookie': ['a=1', 'b=2'], Echo: req.headers.note, Connection: 'close' });
			res.write(Buffer.from([req.method, req.url, req.httpVersion, req.socket.remoteAddress, body, req.trailers.sum].join(' ')));
			res.addTrailers({ Done: 'yes' });
			res.end('!');
		});
	}`, "PUT /a%2Fb?c HTTP/1.1\r\nHost: a\r\nNOTE: \xe9\r\nTransfer-Encoding: chunked\r\n\r\n2\r\né\r\n0\r\nSum: 1\r\n\r\n")
	require.Equal(t, []string{"", "PUT /a%2Fb?c 1.1 127.0.0.1 é 1!"}, bodies)
	assert.Equal(t, "</a.css>; rel=preload", all[0].Header.Get("Link"))
	assert.Equal(t, "201 Made", all[1].Status)
	assert.Equal(t, []string{"a=1", "b=2"}, all[1].Header["Set-Cookie"])
	assert.Equal(t, "\xe9", all[1].Header.Get("Echo"))
	assert.Len(t, all[1].Header["Date"], 1)
	assert.Equal(t, "yes", all[1].Trailer.Get("Done"))
}

func TestAMountedHandlerKeepsEachRequestsContextAndStore(t *testing.T) {
	_, bodies := responses(t, `{
		const storage = new (require('async_hooks').AsyncLocalStorage)();
		(req, res) => req.resume().on('end', () => storage.run(req.method, async () => res.end(await askGo() + storage.getStore())));
	}`, "POST /first HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\n\r\nxGET /second HTTP/1.1\r\n"+lastFields)
	assert.Equal(t, []string{"/firstPOST", "/secondGET"}, bodies)
}

func TestAMountedHandlerCopesWithLargeAndUnreadBodiesAndThrows(t *testing.T) {
	large := strings.Repeat("0123456789", 100_000)
	upload := " HTTP/1.1\r\nHost: a\r\nContent-Length: 1000000\r\n\r\n" + large
	all, bodies := responses(t, `(req, res) => {
		if (req.url === '/throw') throw new Error('boom');
		if (req.url === '/echo') req.pipe(res);
		else res.end(req.url);
	}`, "POST /echo"+upload+"POST /unread"+upload+"GET /throw HTTP/1.1\r\n"+lastFields)
	require.Len(t, all, 3)
	assert.True(t, large == bodies[0], "the echo has %d bytes", len(bodies[0]))
	assert.Equal(t, "/unread", bodies[1])
	assert.Equal(t, http.StatusInternalServerError, all[2].StatusCode)
}

func TestAMountedHandlerFramesForAnOldClientAndForHEAD(t *testing.T) {
	mount(t, "(req, res) => { res.write('a'); res.end('b') }", func(rt *nodeish.Runtime, server *nodehttp.Server) error {
		for request, ending := range map[string]string{"GET / HTTP/1.0\r\n\r\n": "\r\n\r\nab", "HEAD / HTTP/1.1\r\n" + lastFields: "\r\n\r\n"} {
			reply, err := converse(rt, server.Addr(), request)
			assert.NoError(t, err)
			assert.True(t, strings.HasPrefix(reply, "HTTP/1.1 200 OK\r\n") && strings.HasSuffix(reply, ending), reply)
		}
		return nil
	})
}

func TestAMountedHandlerIsPushedBackAndHearsTheClientLeave(t *testing.T) {
	output := mount(t, `(req, res) => {
		let sent = 0;
		const chunk = Buffer.alloc(1 << 16);
		const fill = () => { while (res.write(chunk) && sent < 2 ** 28) sent += chunk.length };
		res.on('drain', fill).on('close', () => console.log('finished', res.writableFinished, 'bounded', sent < 2 ** 28));
		fill();
	}`, func(rt *nodeish.Runtime, server *nodehttp.Server) error {
		address := server.Addr()
		return offLoop(rt, func() error {
			conn := uvtest.Must(net.Dial("tcp", address.String()))
			uvtest.Must(io.WriteString(conn, "GET / HTTP/1.1\r\n"+lastFields))
			uvtest.Must(io.CopyN(io.Discard, conn, 1<<20))
			return conn.Close()
		})
	})
	assert.Equal(t, "finished false bounded true\n", output)
}

func TestAScriptServesTheHostsListenerAndConnectionWithNoPermission(t *testing.T) {
	withEngine(t, func(rt *nodeish.Runtime, js *gojaloop.Loop) error {
		listener := uvtest.Must(uv.NewTCP(rt.Loop()))
		require.NoError(t, listener.Bind(netip.MustParseAddrPort("127.0.0.1:0")))
		address := uvtest.Must(listener.LocalAddr())
		require.NoError(t, awaitScript(js, `(handle) => new Promise((listening) => {
			const server = require('http').createServer((req, res) => { res.end('served'); server.close() }).listen(handle, listening);
		})`, gojaloop.ToListener(js, listener)))
		reply, err := converse(rt, address, "GET / HTTP/1.0\r\n\r\n")
		assert.NoError(t, err)
		assert.True(t, strings.HasSuffix(reply, "\r\n\r\nserved"), reply)

		server := nodenet.NewServer(rt, nodenet.ServerOptions{Handoff: func(conn uv.Stream) {
			callScript(js, "(socket) => socket.once('data', (text) => socket.end(`${text} from ${socket.remoteAddress}`))", gojaloop.ToSocket(js, conn))
		}}, nil)
		defer server.Close()
		uvtest.Must(server.Listen("127.0.0.1:0").Await())
		reply, err = converse(rt, server.Addr(), "x")
		assert.Equal(t, "x from 127.0.0.1", reply)

		assert.ErrorContains(t, rt.Try(func() { gojaloop.ToSocket(js, nil) }), "ToSocket: the stream is nil")
		assert.ErrorContains(t, rt.Try(func() { gojaloop.FromHandler(js, goja.Null()) }), "not a function")
		return err
	})
}
