package websocket_test

import (
	"bufio"
	"bytes"
	"compress/flate"
	"crypto/sha1"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/nodeish/websocket"
)

type (
	options = websocket.Options
	message = websocket.Message
)

// The first bytes of frames.
const (
	fin, rsv1                    = 0x80, 0x40
	more, text, data             = 0, 1, 2
	closing, ping, pong     byte = fin | 8, fin | 9, fin | 10
	deflateTerms                 = "permessage-deflate; server_no_context_takeover; client_no_context_takeover"
	sampleKey, sampleAccept      = "dGhlIHNhbXBsZSBub25jZQ==", "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=" // from RFC 6455
)

// A lab is a runtime under test. It closes what its methods open.
type lab struct {
	*testing.T
	rt      *nodeish.Runtime
	closers []func()
}

func inLab(t *testing.T, f func(*lab), options ...nodeish.Option) {
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		l := &lab{T: t, rt: rt}
		defer func() {
			for _, f := range slices.Backward(l.closers) {
				f()
			}
		}()
		f(l)
	}, options...)
}

func run(t *testing.T, f func(*lab)) { inLab(t, f, nodeishtest.WithRealClock()) }

func (l *lab) atEnd(f func()) { l.closers = append(l.closers, f) }

func await[T any](l *lab, p *nodeish.Promise[T]) T {
	l.Helper()
	value, err := p.Await()
	require.NoError(l, err)
	return value
}

func failure[T any](p *nodeish.Promise[T]) error {
	_, err := p.Await()
	return err
}

// turn lets the loop poll once.
func (l *lab) turn() {
	p, resolve, _ := nodeish.NewPromise[nodeish.Void](l.rt)
	l.rt.SetImmediate(func() { resolve(nodeish.Void{}) })
	await(l, p)
}

// web starts an HTTP server whose own handler answers "page".
func (l *lab) web(options nodehttp.ServerOptions) *nodehttp.Server {
	web := nodehttp.NewServer(l.rt, options, func(_ *nodehttp.Request, res *nodehttp.Response) { _ = res.SendString("page") })
	await(l, web.Listen("127.0.0.1:0"))
	l.atEnd(func() { web.Close() })
	return web
}

// A site is a WebSocket server on every path of an HTTP server.
type site struct {
	*websocket.Server
	web      *nodehttp.Server
	accepted []*websocket.Conn
}

func (l *lab) site(options websocket.ServerOptions) *site {
	s := &site{Server: websocket.NewServer(l.rt, options), web: l.web(nodehttp.ServerOptions{})}
	s.Mount(s.web, "/", func(conn *websocket.Conn, _ *nodehttp.Request) { s.accepted = append(s.accepted, conn) })
	return s
}

func (s *site) newest() *websocket.Conn { return s.accepted[len(s.accepted)-1] }

func (l *lab) dial(client *websocket.Client, url string) *websocket.Conn {
	conn := await(l, client.Dial(url, nil))
	l.atEnd(func() { conn.Destroy(nil) })
	return conn
}

// pair connects our client to our server.
func (l *lab) pair(o options) (server, client *websocket.Conn) {
	s := l.site(websocket.ServerOptions{Options: o})
	client = l.dial(websocket.NewClient(l.rt, websocket.ClientOptions{Options: o}), "ws://"+s.web.Addr().String())
	return s.newest(), client
}

// A peer writes and reads frames by hand, with none of the package's code.
type peer struct {
	*lab
	socket *nodenet.Socket
	in     *bufio.Reader
	masks  bool
}

func (l *lab) newPeer(socket *nodenet.Socket, masks bool) *peer {
	l.atEnd(func() { socket.Destroy(nil) })
	return &peer{l, socket, bufio.NewReader(stream.AwaitReader(socket)), masks}
}

var peerSocket = nodenet.SocketOptions{AllowHalfOpen: true, NoDelay: true}

func opening(target, extra string) string {
	return "GET " + target + " HTTP/1.1\r\nHost: example.com\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: " + sampleKey + "\r\n" + extra + "\r\n"
}

// ask sends a request on a new connection, and reads the head of the response.
func (l *lab) ask(web *nodehttp.Server, request string) (*peer, *http.Response) {
	p := l.newPeer(await(l, nodenet.Connect(l.rt, web.Addr().String(), nodenet.ConnectOptions{SocketOptions: peerSocket})), true)
	p.socket.WriteString(request)
	return p, uvtest.Must(http.ReadResponse(p.in, nil))
}

func (l *lab) join(s *site, offerCompression bool) (*websocket.Conn, *peer) {
	extra := ""
	if offerCompression {
		extra = "Sec-WebSocket-Extensions: permessage-deflate\r\n"
	}
	p, res := l.ask(s.web, opening("/", extra))
	require.Equal(l, http.StatusSwitchingProtocols, res.StatusCode)
	return s.newest(), p
}

// ourServer returns a connection of our server, and the peer that is its client.
func (l *lab) ourServer(o options) (*websocket.Conn, *peer) {
	return l.join(l.site(websocket.ServerOptions{Options: o}), o.Compress)
}

// fakeServer listens, and returns its URL and a promise for the first socket.
func (l *lab) fakeServer() (string, *nodeish.Promise[*nodenet.Socket]) {
	accepted, resolve, _ := nodeish.NewPromise[*nodenet.Socket](l.rt)
	server := nodenet.NewServer(l.rt, nodenet.ServerOptions{SocketOptions: peerSocket}, resolve)
	await(l, server.Listen("127.0.0.1:0"))
	l.atEnd(func() { server.Close() })
	return "ws://" + server.Addr().String(), accepted
}

const switching = "HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: WebSocket\r\nSec-WebSocket-Accept: %s\r\n"

// answer has our client dial a peer, which responds with format and the right accept value.
func (l *lab) answer(o options, format string) (*peer, *websocket.Conn, error) {
	url, accepted := l.fakeServer()
	dialing := websocket.NewClient(l.rt, websocket.ClientOptions{Options: o}).Dial(url, nil)
	p := l.newPeer(await(l, accepted), false)
	req := uvtest.Must(http.ReadRequest(p.in))
	sum := sha1.Sum([]byte(req.Header.Get("Sec-WebSocket-Key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"))
	p.socket.WriteString(fmt.Sprintf(format, base64.StdEncoding.EncodeToString(sum[:])))
	conn, err := dialing.Await()
	return p, conn, err
}

// ourClient returns a connection of our client, and the peer that is its server.
func (l *lab) ourClient(o options) (*websocket.Conn, *peer) {
	head := switching
	if o.Compress {
		head += "Sec-WebSocket-Extensions: " + deflateTerms + "\r\n"
	}
	p, conn, err := l.answer(o, head+"\r\n")
	require.NoError(l, err)
	return conn, p
}

func inBothRoles(t *testing.T, o options, f func(*websocket.Conn, *peer)) {
	t.Run("server", func(t *testing.T) { run(t, func(l *lab) { f(l.ourServer(o)) }) })
	t.Run("client", func(t *testing.T) { run(t, func(l *lab) { f(l.ourClient(o)) }) })
}

// A frame has its whole first byte, and a payload that is not masked.
type frame struct {
	first   byte
	payload string
}

func closeFrame(code websocket.CloseCode, reason string) frame {
	return frame{closing, string([]byte{byte(code >> 8), byte(code)}) + reason}
}

var sampleMask = []byte{0x37, 0xfa, 0x21, 0x3d}

func xor(payload string, key []byte) []byte {
	b := []byte(payload)
	for i := range b {
		b[i] ^= key[i%4]
	}
	return b
}

// header returns a frame's header, whose length takes 0, 2 or 8 further bytes.
func header(first byte, length uint64, width int, masked bool) []byte {
	b := []byte{first, map[int]byte{0: byte(length), 2: 126, 8: 127}[width]}
	b = append(b, binary.BigEndian.AppendUint64(nil, length)[8-width:]...)
	if masked {
		b[1] |= 0x80
		b = append(b, sampleMask...)
	}
	return b
}

func encode(masked bool, frames ...frame) (b []byte) {
	for _, f := range frames {
		width := 0
		if len(f.payload) > 0xffff {
			width = 8
		} else if len(f.payload) > 125 {
			width = 2
		}
		b = append(b, header(f.first, uint64(len(f.payload)), width, masked)...)
		if masked {
			b = append(b, xor(f.payload, sampleMask)...)
		} else {
			b = append(b, f.payload...)
		}
	}
	return b
}

func (p *peer) send(frames ...frame) { p.socket.Write(encode(p.masks, frames...)) }

func (p *peer) take(n int) []byte {
	p.Helper()
	b := make([]byte, n)
	_, err := io.ReadFull(p.in, b)
	require.NoError(p, err)
	return b
}

func (p *peer) read() frame {
	p.Helper()
	start := p.take(2)
	length, key := int(start[1]&0x7f), make([]byte, 4)
	switch length {
	case 126:
		length = int(binary.BigEndian.Uint16(p.take(2)))
		require.Greater(p, length, 125)
	case 127:
		length = int(binary.BigEndian.Uint64(p.take(8)))
		require.Greater(p, length, 0xffff)
	}
	require.Equal(p, !p.masks, start[1]&0x80 != 0, "only a client masks")
	if !p.masks {
		key = p.take(4)
	}
	return frame{start[0], string(xor(string(p.take(length)), key))}
}

func (p *peer) expect(frames ...frame) {
	p.Helper()
	for _, f := range frames {
		require.Equal(p, f, p.read())
	}
}

func (p *peer) expectEnd() {
	p.Helper()
	_, err := p.in.ReadByte()
	assert.ErrorIs(p, err, io.EOF)
}

// sync returns once the connection has handled all that was sent before.
func (p *peer) sync() {
	p.Helper()
	p.send(frame{ping, "sync"})
	p.expect(frame{pong, "sync"})
}

func echo(conn *websocket.Conn) { conn.OnMessage(func(m message) { _ = conn.Send(m) }) }

func noise(size int) string {
	return string(uvtest.Must(io.ReadAll(io.LimitReader(rand.NewChaCha8([32]byte{}), int64(size)))))
}

func squeeze(plain string) string {
	var b bytes.Buffer
	w := uvtest.Must(flate.NewWriter(&b, flate.BestSpeed))
	uvtest.Must(io.WriteString(w, plain))
	_ = w.Flush()
	return string(b.Bytes()[:b.Len()-4])
}

func expand(compressed string) string {
	return string(uvtest.Must(io.ReadAll(flate.NewReader(bytes.NewBufferString(compressed + "\x00\x00\xff\xff\x03\x00")))))
}
