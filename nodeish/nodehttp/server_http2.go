package nodehttp

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"sync/atomic"

	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
)

// An http2Server hands connections that have agreed on HTTP/2 to net/http. The loop
// goes on doing their I/O and TLS, so to net/http they are unencrypted.
type http2Server struct {
	server *http.Server
	conns  map[*http2Conn]struct{} // belongs to the loop
}

// An http2Conn is a connection as net/http gets it.
type http2Conn struct {
	*nodenet.Conn
	socket *nodenet.Socket
	ctx    context.Context
	idle   atomic.Bool
}

type tlsStateKey struct{}

func newHTTP2Server(options *ServerOptions) *http2Server {
	handler := options.HTTP2
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.TLS = r.Context().Value(tlsStateKey{}).(*tls.ConnectionState)
			handler.ServeHTTP(w, r)
		}),
		MaxHeaderBytes:    options.MaxHeaderBytes,
		ReadHeaderTimeout: options.HeadersTimeout,
		ReadTimeout:       options.RequestTimeout,
		IdleTimeout:       options.KeepAliveTimeout,
		HTTP2:             &http.HTTP2Config{WriteByteTimeout: options.SendTimeout},
		Protocols:         new(http.Protocols),
		BaseContext:       func(l net.Listener) context.Context { return l.(*oneConnection).conn.ctx },
		ConnState:         func(c net.Conn, state http.ConnState) { c.(*http2Conn).idle.Store(state != http.StateActive) },
	}
	server.Protocols.SetUnencryptedHTTP2(true)
	return &http2Server{server: server, conns: map[*http2Conn]struct{}{}}
}

func (s *Server) serveHTTP2(socket *nodenet.Socket, state *tls.ConnectionState) {
	if s.closing {
		socket.Destroy(nil)
		return
	}
	if s.http2 == nil {
		s.http2 = newHTTP2Server(&s.options)
	}
	c := &http2Conn{Conn: socket.NetConn(), socket: socket, ctx: context.WithValue(socket.Scope().Context(), tlsStateKey{}, state)}
	s.http2.conns[c] = struct{}{}
	socket.OnClose(func() { delete(s.http2.conns, c) })
	// Serve starts the connection's goroutine, and returns when it cannot accept another.
	if err := s.http2.server.Serve(&oneConnection{conn: c}); !errors.Is(err, errNoMoreConnections) {
		socket.Destroy(nil)
		s.reportClient(err)
	}
}

// windDown tells each client to begin no more requests. A connection that net/http has
// only just been given misses that, so it is repeated until none is left.
func (h *http2Server) windDown() {
	go func() {
		for err := context.DeadlineExceeded; errors.Is(err, context.DeadlineExceeded); {
			ctx, cancel := context.WithTimeout(context.Background(), idleGrace)
			err = h.server.Shutdown(ctx)
			cancel()
		}
	}()
}

func (h *http2Server) closeIdle() {
	for c := range h.conns {
		if c.idle.Load() {
			_ = c.Close() // it may be closing already
		}
	}
}

func (h *http2Server) closeAll() {
	for c := range h.conns {
		c.socket.Destroy(nil)
	}
}

var errNoMoreConnections = errors.New("nodehttp: the listener has had its one connection")

// oneConnection is a listener that yields a single connection, since an http.Server takes
// connections only from a listener.
type oneConnection struct {
	conn     *http2Conn
	accepted bool
}

func (l *oneConnection) Accept() (net.Conn, error) {
	if l.accepted {
		return nil, errNoMoreConnections
	}
	l.accepted = true
	return l.conn, nil
}

func (l *oneConnection) Addr() net.Addr { return l.conn.LocalAddr() }
func (*oneConnection) Close() error     { return nil }
