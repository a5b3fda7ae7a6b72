package nodenet

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net/netip"
	"os"
	"slices"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// ConnectOptions say how to connect. The zero value has Node's defaults.
type ConnectOptions struct {
	SocketOptions
	// TLS, if set, secures the connection. An empty ServerName means the host that was asked
	// for. Renegotiation is refused, whatever the config says.
	TLS *tls.Config
	// ConnectTimeout, if positive, limits the look-up and the attempts together,
	// which then fail with [os.ErrDeadlineExceeded].
	ConnectTimeout time.Duration
	// HandshakeTimeout limits the TLS handshake, which then fails with
	// [os.ErrDeadlineExceeded]. Zero means [DefaultHandshakeTimeout].
	HandshakeTimeout time.Duration
	// LocalAddr, if valid, is the address to connect from.
	LocalAddr netip.AddrPort
	// Lookup, if set, finds a host's addresses in place of [Lookup].
	Lookup LookupFunc
}

// attemptDelay is the head start of each address over the next.
const attemptDelay = 250 * time.Millisecond

// Connect returns a promise for a TCP connection to "host:port", after its TLS
// handshake if there is one. An empty host means localhost.
//
// The addresses of a name are tried in turn: the next begins when one fails or
// has taken 250 ms, and the first to connect wins. If all fail, the error joins theirs.
//
// The current context cancels the attempt. Once connected, the socket keeps the
// context's values and is not affected by its end.
func Connect(rt *nodeish.Runtime, address string, options ConnectOptions) *nodeish.Promise[*Socket] {
	d := newDialer(rt, address, options)
	host, port, err := splitAddress("connect", address)
	if err != nil {
		d.fail(err)
	}
	if !d.op.Pending() {
		return d.op.Promise()
	}
	d.host, d.port = cmp.Or(host, "localhost"), port
	if options.Lookup == nil {
		options.Lookup = Lookup
	}
	resolve(rt, options.Lookup, d.host, func(addrs []netip.Addr, err error) {
		if err != nil {
			d.fail(err)
		} else if d.op.Pending() {
			d.untried = addrs
			d.tryNext()
		}
	})
	return d.op.Promise()
}

// ConnectPipe is like [Connect], for a Unix socket's path or a Windows pipe's name.
func ConnectPipe(rt *nodeish.Runtime, path string, options ConnectOptions) *nodeish.Promise[*Socket] {
	d := newDialer(rt, path, options)
	d.host = "localhost"
	if !d.op.Pending() {
		return d.op.Promise()
	}
	if pipe, err := uv.NewPipe(rt.Loop()); err != nil {
		d.fail(err)
	} else {
		d.attempt(pipe, func(done func(error)) error { return pipe.Connect(path, done) })
	}
	return d.op.Promise()
}

type dialer struct {
	rt      *nodeish.Runtime
	ctx     context.Context
	op      *nodeish.Operation[*Socket]
	options ConnectOptions
	host    string
	port    uint16

	untried  []netip.Addr
	attempts []uv.Stream
	failures []error
	stagger  *nodeish.Timer
	deadline *nodeish.Timer
	layer    *tlsLayer
}

func newDialer(rt *nodeish.Runtime, subject string, options ConnectOptions) *dialer {
	d := &dialer{rt: rt, ctx: rt.Context(), op: nodeish.NewOperation[*Socket](rt), options: options}
	if options.ConnectTimeout > 0 && d.op.Pending() {
		d.deadline = rt.SetTimeout(min(options.ConnectTimeout, nodeish.MaxDelay), func() {
			d.fail(&uv.OpError{Op: "connect", Subject: subject, Err: os.ErrDeadlineExceeded})
		})
	}
	d.op.OnCancel(func() {
		d.abandonAttempts()
		if d.layer != nil {
			d.layer.abort(context.Cause(d.ctx))
		}
	})
	return d
}

func (d *dialer) tryNext() {
	d.stagger.Clear()
	addr := netip.AddrPortFrom(d.untried[0], d.port)
	if d.untried = d.untried[1:]; len(d.untried) > 0 {
		d.stagger = d.rt.SetTimeout(attemptDelay, d.tryNext)
	}
	tcp, err := uv.NewTCP(d.rt.Loop())
	if err != nil {
		d.attemptFailed(err)
		return
	}
	d.attempt(tcp, func(done func(error)) error {
		if local := d.options.LocalAddr; local.IsValid() {
			if err := tcp.Bind(local); err != nil {
				return err
			}
		}
		return tcp.Connect(addr, done)
	})
}

func (d *dialer) attempt(handle uv.Stream, connect func(done func(error)) error) {
	d.attempts = append(d.attempts, handle)
	done := func(err error) {
		i := slices.Index(d.attempts, handle)
		if i < 0 {
			return // abandoned
		}
		d.attempts = slices.Delete(d.attempts, i, i+1)
		if err != nil {
			handle.Close(nil)
			d.attemptFailed(err)
			return
		}
		d.abandonAttempts()
		d.connected(handle)
	}
	if err := connect(done); err != nil {
		done(err)
	}
}

func (d *dialer) attemptFailed(err error) {
	d.failures = append(d.failures, err)
	switch {
	case len(d.untried) > 0:
		d.tryNext()
	case len(d.attempts) > 0:
	case len(d.failures) == 1:
		d.fail(err)
	default:
		d.fail(errors.Join(d.failures...))
	}
}

func (d *dialer) fail(err error) {
	d.abandonAttempts()
	d.op.Settle(nil, err)
}

func (d *dialer) abandonAttempts() {
	d.deadline.Clear()
	d.stagger.Clear()
	for _, handle := range d.attempts {
		handle.Close(nil)
	}
	d.attempts, d.untried = nil, nil
}

func (d *dialer) connected(handle uv.Stream) {
	if d.options.TLS == nil {
		d.finish(handle, nil, nil)
		return
	}
	config := d.options.TLS.Clone()
	config.ServerName = cmp.Or(config.ServerName, d.host)
	options := TLSOptions{Config: config, HandshakeTimeout: d.options.HandshakeTimeout}
	d.layer = newTLSLayer(d.rt, handle, options, func(l *tlsLayer, err error) { d.finish(handle, l, err) })
	d.layer.shakeHands()
}

func (d *dialer) finish(handle uv.Stream, layer *tlsLayer, err error) {
	if err != nil || !d.op.Pending() {
		handle.Close(nil)
		d.op.Settle(nil, err)
		return
	}
	d.rt.RunWith(valuesOf(d.ctx), func() {
		socket := newSocket(d.rt, handle, &d.options.SocketOptions, layer)
		if socket.Destroyed() {
			socket.OnError(func(error) {}) // the promise reports it
		}
		d.op.Settle(socket, socket.Err())
	})
}

// valuesOf returns a context that has the values of ctx and is never cancelled. It wraps ctx
// only if that can be cancelled. Otherwise a socket that reconnects from its own listener
// would build an ever longer chain of contexts.
func valuesOf(ctx context.Context) context.Context {
	if ctx.Done() == nil {
		return ctx
	}
	return context.WithoutCancel(ctx)
}
