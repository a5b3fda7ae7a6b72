package nodehttp

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"net/http"
	"regexp"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

// Node's timeouts for a server.
const (
	DefaultHeadersTimeout   = 60 * time.Second
	DefaultRequestTimeout   = 300 * time.Second
	DefaultKeepAliveTimeout = 5 * time.Second
)

// ServerOptions say how a server behaves. The zero value has Node's defaults. For
// the three timeouts, zero means the default and a negative value means none.
type ServerOptions struct {
	// Net holds the options of the listener and its connections, TLS among them.
	// NoDelay is always on. Timeout closes a connection that has been silent both
	// ways for that long. Without AllowHalfOpen, a client that ends its side before
	// the response is complete counts as gone.
	Net nodenet.ServerOptions
	// MaxHeaderBytes limits a request's head, and its trailers; a longer one gets
	// 431. Below 1 it is [DefaultMaxHeaderBytes].
	MaxHeaderBytes int
	// HeadersTimeout limits the time for a request's head; a slower one gets 408.
	HeadersTimeout time.Duration
	// RequestTimeout limits the time for a whole request, likewise.
	RequestTimeout time.Duration
	// KeepAliveTimeout is how long a connection may wait for its next request. If it is one
	// second or more, it is announced in the Keep-Alive field, and the server waits one
	// second longer than it announces.
	KeepAliveTimeout time.Duration
	// SendTimeout, if positive, resets a connection whose client has taken none of its
	// waiting output for that long, or up to a quarter longer. Unlike Net.Timeout, it does
	// not close a connection whose handler is merely slow, and it needs no timer for each
	// connection or request. Windows does not report the progress of a single write, so
	// stream a large body there.
	SendTimeout time.Duration
	// MaxRequestsPerConnection, if positive, closes a connection after that many.
	MaxRequestsPerConnection int
	// HTTP2, if set, offers HTTP/2 under TLS, and gets every request that comes by HTTP/2:
	// the server's own handler and listeners see none of them. Package net/http speaks the
	// protocol, on goroutines. The limits above apply, except MaxRequestsPerConnection.
	HTTP2 http.Handler
}

// A Server answers HTTP/1 requests. As in Node it is a [nodenet.Server], which
// gives it Listen, Serve, Accept, Addr and Close. Handlers run under the listener's
// context. A connection's requests are handled one after another, pipelined or not.
//
// Close is a graceful shutdown. Requests in progress are answered, with "Connection: close".
// In case a request is on its way, an idle connection is kept for half a second, or for five
// seconds if it has not yet had a request. Upgraded connections are waited for, and one that
// speaks HTTP/2 gets GOAWAY and finishes its requests.
type Server struct {
	*nodenet.Server

	rt      *nodeish.Runtime
	options ServerOptions
	handler Handler
	newest  *serverConn // head of a linked list of the connections, which is smaller than a map
	made    time.Time
	closing bool

	spareInput *input // so that a read of whole requests allocates none
	sendWatch  *nodeish.Timer
	stalls     map[*serverConn]stall

	// These serve http.Handlers, and are zero without any.
	handlesConnect bool
	handlers       *handlerHold
	peers          map[*nodenet.Socket]*peer
	http2          *http2Server

	keepAliveLine string
	// usualLines is Date, Connection and Keep-Alive. It is emptied each second, when the
	// date changes.
	usualLines []byte
	dateTimer  *nodeish.Timer

	onCheckContinue, onCheckExpectation requestEvent[*Response]
	onUpgrade, onConnect                requestEvent[*nodenet.Socket]
	onClientError                       nodeish.Event[error]
	onHandlerError                      requestEvent[error]
}

// NewServer makes a server (http.createServer, https.createServer). It panics if
// handler is nil.
func NewServer(rt *nodeish.Runtime, options ServerOptions, handler Handler) *Server {
	if handler == nil {
		panic(errors.New("nodehttp: the handler is nil"))
	}
	options.MaxHeaderBytes = headerLimit(options.MaxHeaderBytes)
	options.HeadersTimeout = cmp.Or(options.HeadersTimeout, DefaultHeadersTimeout)
	options.RequestTimeout = cmp.Or(options.RequestTimeout, DefaultRequestTimeout)
	options.KeepAliveTimeout = cmp.Or(options.KeepAliveTimeout, DefaultKeepAliveTimeout)
	s := &Server{rt: rt, options: options, handler: handler, made: rt.Now()}
	if seconds := int64(options.KeepAliveTimeout / time.Second); seconds > 0 {
		s.keepAliveLine = fmt.Sprintf("Keep-Alive: timeout=%d\r\n", seconds)
		s.options.KeepAliveTimeout = min(options.KeepAliveTimeout, nodeish.MaxDelay) + keepAliveMargin
	}
	netOptions := options.Net
	netOptions.AllowHalfOpen, netOptions.NoDelay = true, true
	netOptions.TLS = serverTLS(netOptions.TLS, options.HTTP2 != nil)
	s.Server = nodenet.NewServer(rt, netOptions, s.ServeSocket)
	s.OnClosing(s.windDown)
	s.OnClose(s.forgetDate)
	s.OnClose(s.stopWatchingSends)
	return s
}

func headerLimit(configured int) int {
	if configured < 1 {
		return DefaultMaxHeaderBytes
	}
	return configured
}

// ServeSocket speaks HTTP on a socket that came from elsewhere, and takes it over
// (emit('connection')). Close winds it down but does not wait for it. The socket should
// allow half-open connections. A socket whose TLS handshake has negotiated a protocol that
// the server does not speak is closed, and reported to [Server.OnClientError].
func (s *Server) ServeSocket(socket *nodenet.Socket) {
	if socket == nil || socket.Closed() {
		return
	}
	if err := checkNegotiated(socket); err != nil {
		if state := socket.TLS(); state.NegotiatedProtocol == http2Protocol && s.options.HTTP2 != nil {
			s.serveHTTP2(socket, state)
			return
		}
		socket.Destroy(nil)
		s.reportClient(err)
		return
	}
	s.watchSends()
	c := &serverConn{server: s, socket: socket, peerEnded: socket.ReadableEnded()}
	s.add(c)
	socket.SetProtocol(c)
	socket.Resume()
	c.consume(nil, false)
}

func (s *Server) add(c *serverConn) {
	if c.older, s.newest = s.newest, c; c.older != nil {
		c.older.newer = c
	}
}

// remove may be called twice.
func (s *Server) remove(c *serverConn) {
	if c.newer != nil {
		c.newer.older = c.older
	} else if s.newest == c {
		s.newest = c.older
	}
	if c.older != nil {
		c.older.newer = c.newer
	}
	c.older, c.newer = nil, nil
}

// conns returns a copy, so that connections may come and go meanwhile.
func (s *Server) conns() (all []*serverConn) {
	for c := s.newest; c != nil; c = c.older {
		all = append(all, c)
	}
	return all
}

func (s *Server) windDown() {
	s.closing = true
	for _, c := range s.conns() {
		c.advanceSoon()
	}
	if s.http2 != nil {
		s.http2.windDown()
	}
}

// CloseIdleConnections closes the connections that have no request in progress,
// once their last response has gone.
func (s *Server) CloseIdleConnections() {
	s.Connections() // panics on another goroutine
	for _, c := range s.conns() {
		if c.idle() && !c.closing { // one that lingers may still be receiving its request
			c.closing = true
			c.socket.DestroySoon()
		}
	}
	if s.http2 != nil {
		s.http2.closeIdle()
	}
}

// CloseAllConnections destroys every connection but the upgraded or hijacked ones, and
// lets the loop end although http.Handlers still run. Call it when Close has taken too long.
func (s *Server) CloseAllConnections() {
	s.Connections() // panics on another goroutine
	for _, c := range s.conns() {
		c.cutOff()
	}
	if s.http2 != nil {
		s.http2.closeAll()
	}
	s.abandonHandlers()
}

// OnCheckContinue gives f, in place of the handler, each request that has "Expect:
// 100-continue". f calls [Response.WriteContinue] to get the body, or refuses it by
// responding. With no listener the server asks for the body itself.
func (s *Server) OnCheckContinue(f Handler) (remove func()) {
	return s.onCheckContinue.on(s.rt, f)
}

// OnCheckExpectation gives f, in place of the handler, each request that expects
// something else. With no listener it gets 417.
func (s *Server) OnCheckExpectation(f Handler) (remove func()) {
	return s.onCheckExpectation.on(s.rt, f)
}

// OnUpgrade gives f each request to change protocols, with its socket, which the
// server no longer uses. f writes the response itself, reads whatever followed the
// head from the socket, and must handle its errors and end it; or else it
// calls [Request.Decline]. With no listener the request goes to the handler.
func (s *Server) OnUpgrade(f func(req *Request, socket *nodenet.Socket)) (remove func()) {
	return s.onUpgrade.on(s.rt, f)
}

// OnConnect is like OnUpgrade, for CONNECT. With no listener the connection is closed.
func (s *Server) OnConnect(f func(req *Request, socket *nodenet.Socket)) (remove func()) {
	return s.onConnect.on(s.rt, f)
}

// OnClientError calls f when a connection fails or a request is refused, with
// [ErrMalformed], [ErrHeaderTooLarge], [os.ErrDeadlineExceeded] or the socket's
// error. The server responds and closes by itself. This needs no listener.
func (s *Server) OnClientError(f func(err error)) (remove func()) {
	return s.onClientError.On(s.rt, f)
}

// OnHandlerError calls f with a handler's [*nodeish.PanicError], the error of an [Async]
// handler, or [ErrContentLength]. With no listener it goes to package log. Either way the
// server keeps running.
func (s *Server) OnHandlerError(f func(req *Request, err error)) (remove func()) {
	return s.onHandlerError.on(s.rt, f)
}

// userinfo matches the credentials in a target that is a URL or an authority.
var userinfo = regexp.MustCompile(`^(\w+://)?[^/?]*@`)

func (s *Server) report(req *Request, err error) {
	if s.onHandlerError.Len() == 0 {
		log.Printf("nodehttp: %s %q: %v", req.Method, userinfo.ReplaceAllString(req.Target, "$1"), err)
	}
	for f := range s.onHandlerError.All() {
		contain(s.rt, func() { f(withRequest[error]{req, err}) })
	}
}

func (s *Server) reportClient(err error) {
	for f := range s.onClientError.All() {
		contain(s.rt, func() { f(err) })
	}
}

// currentLines returns usualLines. It reads the clock once a second, not for each response.
func (s *Server) currentLines() []byte {
	if len(s.usualLines) == 0 {
		now := s.rt.Now()
		b := now.UTC().AppendFormat(append(s.usualLines, "Date: "...), http.TimeFormat)
		s.usualLines = append(append(b, "\r\nConnection: keep-alive\r\n"...), s.keepAliveLine...)
		s.dateTimer = s.rt.SetTimeout(time.Second-time.Duration(now.Nanosecond())+time.Millisecond, s.forgetDate).Unref()
	}
	return s.usualLines
}

func (s *Server) forgetDate() {
	s.usualLines, s.peers = s.usualLines[:0], nil
	s.dateTimer.Clear()
}
