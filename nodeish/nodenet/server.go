package nodenet

import (
	"crypto/tls"
	"errors"
	"log"
	"net/netip"
	"time"

	"github.com/uvgo-dev/uvgo/internal/fifo"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// ServerOptions say how a server and its connections behave. The zero value has
// Node's defaults, but for the backlog.
type ServerOptions struct {
	SocketOptions
	// TLS, if set, secures every connection. A connection is announced once its
	// handshake is over. The config's callbacks run in an async function, and may await.
	TLS *tls.Config
	// HandshakeTimeout limits the TLS handshake, which then fails with
	// [os.ErrDeadlineExceeded]. Zero means [DefaultHandshakeTimeout].
	HandshakeTimeout time.Duration
	// MaxConnections, if positive, is how many connections may be open, counting
	// those in a handshake. Any more are closed at once; see [Server.OnDrop].
	MaxConnections int
	// Backlog is how many connections may wait to be accepted. Zero means the system's
	// maximum.
	Backlog int
	// Bind holds the options for Listen's socket, such as [uv.IPv6Only].
	Bind []uv.BindOption
	// Exclusive gives a cluster's worker a listener of its own, not a shared one.
	Exclusive bool
	// Handoff, if set, takes over each connection before anything is read from it
	// (pauseOnConnect), to pass it to another loop or process. The server then makes
	// no socket, and neither secures nor counts the connection.
	Handoff func(conn uv.Stream)
}

var (
	// ErrListening means that a server is listening already, or about to
	// (ERR_SERVER_ALREADY_LISTEN).
	ErrListening = errors.New("nodenet: the server is listening already")
	// ErrServerClosed means that [Server.Close] has been called.
	ErrServerClosed = errors.New("nodenet: the server is closed")

	errNoCertificate = errors.New("nodenet: the TLS config has no Certificates, GetCertificate or GetConfigForClient")
)

// A Server accepts TCP or pipe connections. They come from Listen, ListenPipe or
// Serve, whose context they inherit, or one by one from Accept.
type Server struct {
	rt       *nodeish.Runtime
	options  ServerOptions
	listener Listener // nil unless listening

	connections int
	handshakes  map[*tlsLayer]struct{}
	waiters     fifo.Queue[*nodeish.Operation[nodeish.Void]] // of Close

	binding, closing, closed, unreferenced bool
	// Accepting stops while either is set: paused by SetAccepting, resting by paceAccepts.
	paused, resting bool
	secured         uint // how many handshakes have begun

	onConnection        nodeish.Event[*Socket]
	onDrop              nodeish.Event[netip.AddrPort]
	onError, onTLSError nodeish.Event[error]
	onClosing, onClose  nodeish.Event[nodeish.Void]
}

// NewServer makes a server (net.createServer, tls.createServer). onConnection,
// unless it is nil, is given to [Server.OnConnection].
func NewServer(rt *nodeish.Runtime, options ServerOptions, onConnection func(*Socket)) *Server {
	s := &Server{rt: rt, options: options, handshakes: map[*tlsLayer]struct{}{}}
	if onConnection != nil {
		s.OnConnection(onConnection)
	}
	return s
}

// Listen listens on the TCP address "host:port". An empty host means every
// interface, and port 0 a free one. Unless the host is a name, the server is
// listening, or has failed to, when Listen returns. It may be tried again after a failure.
//
// In a worker of package cluster, Listen and ListenPipe share the address with the
// other workers, and the outcome always comes later.
func (s *Server) Listen(address string) *nodeish.Promise[nodeish.Void] {
	return s.listen(ListenRequest{Address: address}, func(bound func(uv.Stream, error)) {
		bindAddress(s.rt, uv.NewTCP, address, s.options.Bind, func(tcp *uv.TCP, err error) { bound(tcp, err) })
	})
}

// ListenPipe listens on a Unix socket's path, which must not exist and which Close
// removes, or on a Windows pipe's name.
func (s *Server) ListenPipe(path string) *nodeish.Promise[nodeish.Void] {
	return s.listen(ListenRequest{Address: path, Pipe: true}, func(bound func(uv.Stream, error)) {
		pipe, err := uv.NewPipe(s.rt.Loop())
		if err == nil {
			if err = pipe.Bind(path); err != nil {
				pipe.Close(nil)
			}
		}
		bound(pipe, err)
	})
}

func (s *Server) listen(request ListenRequest, bind func(bound func(uv.Stream, error))) *nodeish.Promise[nodeish.Void] {
	op := nodeish.NewOperation[nodeish.Void](s.rt)
	if err := s.checkIdle(); err != nil {
		op.Settle(nodeish.Void{}, err)
	}
	if !op.Pending() {
		return op.Promise()
	}
	s.binding = true
	if provider := providers.Get(s.rt); provider.Listen != nil && !s.options.Exclusive {
		request.Backlog, request.Bind = s.options.Backlog, s.options.Bind
		s.listenThrough(provider, request, op)
		return op.Promise()
	}
	bind(func(listener uv.Stream, err error) {
		s.binding = false
		if err == nil && op.Pending() {
			err = s.Serve(listener)
		} else if err == nil {
			listener.Close(nil)
		}
		op.Settle(nodeish.Void{}, err)
	})
	return op.Promise()
}

func (s *Server) checkIdle() error {
	switch config := s.options.TLS; {
	case s.rt.Closed() || s.closing:
		return ErrServerClosed
	case s.binding || s.listener != nil:
		return ErrListening
	case config != nil && !canServe(config):
		return errNoCertificate
	}
	return nil
}

// Serve listens on a *uv.TCP or *uv.Pipe of the runtime's loop that is bound, or
// was adopted or received as a listener (listen(handle)). It takes the handle
// over, and closes it if it fails.
func (s *Server) Serve(listener uv.Stream) error {
	if err := checkHandle(s.rt, listener); err != nil {
		return err
	}
	err := s.checkIdle()
	if err == nil {
		switch l := listener.(type) {
		case *uv.TCP:
			err = l.Listen(s.options.Backlog, func(conn *uv.TCP, err error) { s.accepted(conn, err) })
		case *uv.Pipe:
			err = l.Listen(s.options.Backlog, func(conn *uv.Pipe, err error) { s.accepted(conn, err) })
		default:
			err = &uv.OpError{Op: "listen", Err: uv.ENOTSOCK}
		}
	}
	if err != nil {
		if Listener(listener) != s.listener {
			listener.Close(nil)
		}
		return err
	}
	s.setListener(listener)
	return nil
}

func (s *Server) setListener(listener Listener) {
	s.listener = listener
	if s.unreferenced {
		listener.Unref()
	}
	if provider := providers.Get(s.rt); provider.Listening != nil {
		provider.Listening(s, listener)
	}
}

func (s *Server) accepted(conn uv.Stream, err error) {
	if err == nil {
		err = s.Accept(conn)
	}
	switch {
	case err == nil || errors.Is(err, ErrServerClosed) || s.onError.Emit(err):
	case isShortage(err):
		log.Printf("nodenet: %v", err)
	default:
		s.rt.ReportUncaught(err)
	}
}

// isShortage reports whether err is a lack of descriptors or memory, which ends once
// connections close. Any client can cause one, so it must not end the runtime.
func isShortage(err error) bool {
	return errors.Is(err, uv.EMFILE) || errors.Is(err, uv.ENFILE) || errors.Is(err, uv.ENOBUFS) || errors.Is(err, uv.ENOMEM)
}

// Accept takes over a connection of the runtime's loop that was accepted
// elsewhere, and treats it as the server's own. The server need not be listening.
// After Close it closes conn, and returns [ErrServerClosed].
func (s *Server) Accept(conn uv.Stream) error {
	if err := checkHandle(s.rt, conn); err != nil {
		return err
	}
	switch limit := s.options.MaxConnections; {
	case s.rt.Closed() || s.closing:
		conn.Close(nil)
		return ErrServerClosed
	case s.options.Handoff != nil:
		s.options.Handoff(conn)
	case limit > 0 && s.connections >= limit:
		peer := addressOf(conn, (*uv.TCP).RemoteAddr)
		conn.Close(nil)
		s.onDrop.Emit(peer)
	case s.options.TLS != nil:
		s.connections++
		s.secure(conn)
	default:
		s.connections++
		s.announce(conn, nil)
	}
	return nil
}

func (s *Server) secure(conn uv.Stream) {
	options := TLSOptions{Config: s.options.TLS, Server: true, HandshakeTimeout: s.options.HandshakeTimeout}
	layer := newTLSLayer(s.rt, conn, options, func(layer *tlsLayer, err error) {
		delete(s.handshakes, layer)
		if err == nil {
			s.announce(conn, layer)
			return
		}
		conn.Close(nil)
		s.release()
		if panicked, ok := errors.AsType[*nodeish.PanicError](err); ok {
			s.rt.ReportUncaught(panicked)
		} else if !errors.Is(err, ErrServerClosed) {
			s.onTLSError.Emit(err)
		}
	})
	s.handshakes[layer] = struct{}{}
	s.paceAccepts()
	layer.shakeHands()
}

// acceptsPerTurn is how many TLS clients a server takes before the loop's other work has its turn.
const acceptsPerTurn = 4

// paceAccepts leaves the rest of a burst in the backlog until the next turn, because
// even beginning a handshake costs as much as several requests.
func (s *Server) paceAccepts() {
	if s.secured++; s.secured%acceptsPerTurn != 0 || s.resting {
		return
	}
	s.resting = true
	s.tellListener()
	s.rt.SetImmediate(func() {
		s.resting = false
		s.tellListener()
	})
}

func (s *Server) announce(conn uv.Stream, layer *tlsLayer) {
	socket := newSocket(s.rt, conn, &s.options.SocketOptions, layer)
	if socket.Destroyed() {
		s.release()
	} else {
		socket.server = s
	}
	s.onConnection.Emit(socket)
}

func (s *Server) release() {
	s.connections--
	s.closeIfDrained()
}

// Close stops accepting, and ends the TLS handshakes in progress. Established
// connections stay open, and the promise is fulfilled once the last has been
// destroyed. Close may be called twice; the server cannot listen again.
func (s *Server) Close() *nodeish.Promise[nodeish.Void] {
	op := nodeish.NewOperation[nodeish.Void](s.rt)
	// Closing happens under an ended context too, so only a waiter need hear of that.
	op.Promise().OnSettled(func(nodeish.Void, error) {})
	if s.rt.Closed() || s.closed {
		op.Settle(nodeish.Void{}, nil)
		return op.Promise()
	}
	waiting := s.waiters.Push(op)
	op.OnCancel(func() { s.waiters.Remove(waiting) })
	if !s.closing {
		s.closing = true
		if s.listener != nil {
			s.listener.Close(nil)
			s.listener = nil
		}
		for layer := range s.handshakes {
			layer.abort(ErrServerClosed)
		}
		s.closeIfDrained()
		s.onClosing.Emit(nodeish.Void{})
	}
	return op.Promise()
}

func (s *Server) closeIfDrained() {
	if !s.closing || s.connections > 0 {
		return
	}
	s.rt.NextTick(func() {
		s.closed = true
		for !s.waiters.Empty() {
			s.waiters.Pop().Settle(nodeish.Void{}, nil)
		}
		s.onClose.Emit(nodeish.Void{})
	})
}

// SetAccepting with false pauses a server that is listening, and with true lets it go
// on. Meanwhile connections wait in the backlog. It does nothing to a listener that
// lacks the method, such as one that a cluster's workers share.
func (s *Server) SetAccepting(accepting bool) {
	if s.Listening() {
		s.paused = !accepting
		s.tellListener()
	}
}

func (s *Server) tellListener() {
	if listener, ok := s.listener.(interface{ SetAccepting(bool) }); ok {
		listener.SetAccepting(!s.paused && !s.resting)
	}
}

// Listening reports whether the server has a listener.
func (s *Server) Listening() bool { return !s.rt.Closed() && s.listener != nil }

// Addr returns the TCP address on which the server is listening, or else zero.
func (s *Server) Addr() (addr netip.AddrPort) {
	if tcp, ok := s.listener.(interface {
		LocalAddr() (netip.AddrPort, error)
	}); ok {
		addr, _ = tcp.LocalAddr() // zero says that there is none
	}
	return addr
}

// Connections returns the number of open connections (getConnections).
func (s *Server) Connections() int {
	s.rt.Closed() // panics on another goroutine
	return s.connections
}

// Ref undoes Unref.
func (s *Server) Ref() {
	if s.Listening() {
		s.listener.Ref()
	}
	s.unreferenced = false
}

// Unref lets the loop end although the server is listening.
func (s *Server) Unref() {
	if s.Listening() {
		s.listener.Unref()
	}
	s.unreferenced = true
}

// OnConnection calls f with each new connection. As in Node, a socket's error is
// uncaught unless something listens for it or awaits it.
func (s *Server) OnConnection(f func(*Socket)) (remove func()) {
	return s.onConnection.On(s.rt, f)
}

// OnDrop calls f with the peer of each connection that MaxConnections turned away.
func (s *Server) OnDrop(f func(peer netip.AddrPort)) (remove func()) {
	return s.onDrop.On(s.rt, f)
}

// OnError calls f when accepting fails. With no listener, a shortage such as [uv.EMFILE]
// goes to package log and the server accepts again once there is room. Any other error is
// then uncaught.
func (s *Server) OnError(f func(err error)) (remove func()) {
	return s.onError.On(s.rt, f)
}

// OnTLSError calls f when a client's handshake fails or times out
// ('tlsClientError'). As in Node this needs no listener: any stranger can cause it.
func (s *Server) OnTLSError(f func(err error)) (remove func()) {
	return s.onTLSError.On(s.rt, f)
}

// OnClosing calls f when Close is first called, so that a protocol can wind its
// connections down.
func (s *Server) OnClosing(f func()) (remove func()) {
	return s.onClosing.Notify(s.rt, f)
}

// OnClose calls f once the server is closed and has no connection left.
func (s *Server) OnClose(f func()) (remove func()) {
	return s.onClose.Notify(s.rt, f)
}
