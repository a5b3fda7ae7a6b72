// Package nodenet is Node's net, tls, dgram and dns.lookup: TCP and pipe servers
// and clients, with or without TLS, UDP sockets, and name look-ups.
//
// Everything here belongs to its runtime's loop. Errors are those of package uv,
// so they match [uv.ECONNREFUSED] and the like. Each On… method returns a
// function that removes the listener.
package nodenet

import (
	"crypto/tls"
	"errors"
	"net/netip"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

// SocketOptions say how a connection behaves. The zero value has Node's defaults.
type SocketOptions struct {
	// AllowHalfOpen keeps the socket writable after the peer has ended its side.
	// Otherwise the socket ends its own once the end has been consumed.
	AllowHalfOpen bool
	// NoDelay turns Nagle's algorithm off. Pipes ignore it.
	NoDelay bool
	// KeepAlive, if positive, is the silence after which TCP probes the peer.
	// More than nine hours counts as nine.
	KeepAlive time.Duration
	// Timeout, if positive, is given to [Socket.SetTimeout].
	Timeout time.Duration
	// HighWaterMark is in bytes. Below 1 it is [stream.DefaultHighWaterMark].
	HighWaterMark int
	// ReadOnly and WriteOnly leave one direction of the connection unused, so
	// that the socket closes when the other ends.
	ReadOnly, WriteOnly bool
}

// duplex lets Socket embed a stream.Base under a field name that is not exported.
type duplex = stream.Base

// A Socket is an established TCP or pipe connection, perhaps under TLS.
//
// It is a [stream.Duplex], so besides the methods listed here it has those of
//   - [stream.Readable]: OnData, OnEnd, Pause, Resume, Hold, Paused,
//     ReadableLength and ReadableEnded;
//   - [stream.Writable]: Write, WriteString, End, Cork, Uncork, OnDrain, OnFinish,
//     NeedsDrain, WritableLength, WritableEnded and WritableFinished;
//   - [stream.Stream]: Destroy, Destroyed, Closed, Err, OnError, OnClose and Runtime;
//   - [stream.Base]: SetProtocol, AvailableBuffer and Scope, for a [stream.Protocol].
//
// The small writes of one callback are joined, and sent with one system call in a tick after
// that callback.
type Socket struct {
	duplex
	handle uv.Stream
	tls    *tlsLayer  // nil on a plain connection
	server *Server    // counts the socket until it is destroyed
	idle   *idleTimer // nil without a timeout

	bytesRead, bytesWritten int64
	// unbroken counts the bytes written since a write was last queued with libuv; see
	// mostUnbroken.
	unbroken int32
	stopped  bool // the socket has stopped reading from the handle
	reset    bool
	// broken means that a write has failed, and its error is held back until the socket has
	// had one more chance to read.
	broken bool
}

var _ stream.Duplex = (*Socket)(nil)

// NewSocket makes a socket of a connected stream on rt's loop, such as a child's
// stdio or a handle that was passed, and takes it over. A one-way stream gives a
// one-way socket. If the stream cannot be used, the socket is destroyed with the reason.
func NewSocket(rt *nodeish.Runtime, handle uv.Stream, options SocketOptions) *Socket {
	return newSocket(rt, handle, &options, nil)
}

var (
	errForeignHandle = errors.New("nodenet: the stream belongs to another loop")
	errNilHandle     = errors.New("nodenet: the stream is nil")
)

func checkHandle(rt *nodeish.Runtime, handle uv.Stream) error {
	switch {
	case handle == nil:
		return errNilHandle
	case handle.Loop() != rt.Loop():
		return errForeignHandle
	}
	return nil
}

func newSocket(rt *nodeish.Runtime, handle uv.Stream, options *SocketOptions, layer *tlsLayer) *Socket {
	err := checkHandle(rt, handle)
	if err != nil {
		handle = new(uv.Pipe) // behaves as closed
	}
	s := &Socket{handle: handle, tls: layer, stopped: true}
	readable, writable := handle.Readable() && !options.WriteOnly, handle.Writable() && !options.ReadOnly
	s.control().Init(rt, (*driver)(s), stream.Options{
		Socket: true, Readable: readable, Writable: writable,
		AllowHalfOpen: options.AllowHalfOpen, HighWaterMark: options.HighWaterMark,
	})
	if err == nil && !readable && !writable {
		err = &uv.OpError{Op: "new socket", Err: uv.ENOTCONN}
	}
	if err != nil {
		s.Destroy(err)
		return s
	}
	// As in Node and package net, a failure to set these options is ignored, since the
	// connection works without them. If the cause is that the peer has gone, reading reports
	// that.
	if options.NoDelay {
		_ = s.SetNoDelay(true)
	}
	if options.KeepAlive > 0 {
		_ = s.SetKeepAlive(min(options.KeepAlive, 9*time.Hour))
	}
	s.SetTimeout(options.Timeout)
	if readable {
		s.startReading()
	}
	return s
}

func (s *Socket) startReading() {
	(*driver)(s).Read()
	if s.tls != nil { // data may have come with the handshake
		s.Runtime().NextTick(func() { s.decrypt(nil, false) })
	}
}

func (s *Socket) control() stream.Control { return stream.ControlOf(&s.duplex) }

// Handle returns the stream under the socket, for its options or to pass it to
// another process. Reading, writing or closing it confuses the socket.
func (s *Socket) Handle() uv.Stream { return s.handle }

// LocalAddr returns the address of this end. It is zero for a pipe, and once the
// socket is destroyed.
func (s *Socket) LocalAddr() netip.AddrPort { return addressOf(s.handle, (*uv.TCP).LocalAddr) }

// RemoteAddr is like LocalAddr, for the peer.
func (s *Socket) RemoteAddr() netip.AddrPort {
	if s.Destroyed() {
		return netip.AddrPort{}
	}
	return addressOf(s.handle, (*uv.TCP).RemoteAddr)
}

func addressOf(handle uv.Stream, ask func(*uv.TCP) (netip.AddrPort, error)) (addr netip.AddrPort) {
	if tcp, ok := handle.(*uv.TCP); ok {
		addr, _ = ask(tcp) // zero says that there is none
	}
	return addr
}

// BytesRead returns how many bytes have arrived, after decryption.
func (s *Socket) BytesRead() int64 { return s.bytesRead }

// BytesWritten returns how many bytes have been handed to libuv, before encryption.
func (s *Socket) BytesWritten() int64 { return s.bytesWritten }

// TLS describes the connection's TLS session, or returns nil if no handshake has succeeded.
func (s *Socket) TLS() *tls.ConnectionState {
	if s.tls == nil || s.tls.handshake != nil || s.tls.failed {
		return nil
	}
	state := s.tls.conn.ConnectionState()
	return &state
}

// SetNoDelay turns Nagle's algorithm off, or on again. It does nothing on a pipe.
func (s *Socket) SetNoDelay(noDelay bool) error {
	if tcp, ok := s.handle.(*uv.TCP); ok {
		return tcp.SetNoDelay(noDelay)
	}
	return nil
}

// SetKeepAlive is [uv.TCP.SetKeepAlive]. It does nothing on a pipe.
func (s *Socket) SetKeepAlive(delay time.Duration) error {
	if tcp, ok := s.handle.(*uv.TCP); ok {
		return tcp.SetKeepAlive(delay)
	}
	return nil
}

// Ref undoes Unref.
func (s *Socket) Ref() { s.handle.Ref() }

// Unref lets the loop end although the socket is reading.
func (s *Socket) Unref() { s.handle.Unref() }

// DestroySoon ends the socket, and destroys it once everything written has gone,
// without waiting for the peer's end. A peer that still sends gets a reset, and may
// then miss the last bytes: where that matters, call End and read on.
func (s *Socket) DestroySoon() {
	s.End()
	if s.WritableFinished() {
		s.Destroy(nil)
	} else {
		s.OnFinish(func() { s.Destroy(nil) })
	}
}

// Reset destroys the socket so that a TCP peer sees [uv.ECONNRESET]
// (resetAndDestroy). On a pipe, or once the end has been sent, it is Destroy(nil).
func (s *Socket) Reset() {
	if !s.Destroyed() {
		s.reset = true
		s.Destroy(nil)
	}
}

func (s *Socket) opError(op string, cause error) error {
	subject := "socket"
	if addr := s.RemoteAddr(); addr.IsValid() {
		subject = addr.String()
	}
	return &uv.OpError{Op: op, Subject: subject, Err: cause}
}
