package nodenet

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

var (
	errNilConfig     = errors.New("the TLS config is nil")
	errSecured       = errors.New("the socket has TLS already")
	errOneWay        = errors.New("a side of the socket has ended")
	errPlainLeftOver = errors.New("bytes were put back during the handshake, and cannot pass for protected")
)

// An upgrade is the extra state of a handshake that StartTLS runs on a socket that has
// already been in use.
type upgrade struct {
	scope     nodeish.Scope // of the call of StartTLS
	plainLeft int           // bytes written before that call, which the driver has yet to get
	begun     bool
	unread    [][]byte // the start of the handshake, last part first; no reader may get it
	postponed func()   // the stream's Write or Final, which waits for the handshake
}

// StartTLS secures a plain connection that is in use, as commands such as STARTTLS require.
// The promise is fulfilled after the handshake. On any failure, or if the current context
// ends, the socket is destroyed, and the promise is the only report of the error that needs
// handling.
//
// What was written before the call goes in the clear. What is written after it waits, and
// goes under TLS. The socket delivers no data between the call and the running of the
// promise's handlers, and all data that it delivers afterwards came under TLS. Unread bytes
// are treated as the start of the handshake, so plain text that an attacker has added after
// the command makes the handshake fail. Bytes that the caller has read past the command,
// such as the rest of a [stream.Protocol]'s slice or what a bufio.Reader holds, are not
// protected. Give them to Unshift in the same callback.
func (s *Socket) StartTLS(options TLSOptions) *nodeish.Promise[nodeish.Void] {
	rt := s.Runtime()
	op := nodeish.NewOperation[nodeish.Void](rt)
	ctx := rt.Context()
	err := s.checkStartTLS(options)
	if err != nil {
		err = s.opError("start TLS with", err)
		op.Settle(nodeish.Void{}, err)
	}
	if !op.Pending() { // what the caller writes next must not go in the clear
		s.destroyQuietly(cmp.Or(err, context.Cause(ctx), nodeish.ErrClosed))
		return op.Promise()
	}
	s.stopReading()
	release := s.Hold()
	u := &upgrade{scope: rt.Scope(), plainLeft: s.control().Unsent(), unread: [][]byte{s.control().TakeUnread()}}
	s.tls = newTLSLayer(rt, s.handle, options, func(_ *tlsLayer, err error) {
		op.Settle(nodeish.Void{}, err)
		if err != nil {
			s.destroyQuietly(err)
			return
		}
		rt.QueueMicrotask(func() { rt.NextTick(release) }) // after the promise's handlers, whether they await or use callbacks
		s.Scope().Run(func() { s.upgraded(u) })
	})
	s.tls.handshake.upgrade = u
	op.OnCancel(func() { s.destroyQuietly(context.Cause(ctx)) })
	s.shakeHandsSoon(u)
	return op.Promise()
}

func (s *Socket) checkStartTLS(options TLSOptions) error {
	switch {
	case s.Destroyed():
		return cmp.Or(s.Err(), stream.ErrDestroyed)
	case options.Config == nil:
		return errNilConfig
	case options.Server && !canServe(options.Config):
		return errNoCertificate
	case s.tls != nil:
		return errSecured
	case s.WritableEnded() || s.ReadableEnded() || !s.handle.Readable():
		return errOneWay
	}
	return nil
}

// Unshift implements [stream.Readable]. For its part in a handshake, see [Socket.StartTLS].
func (s *Socket) Unshift(p []byte) {
	if s.Destroyed() || len(p) == 0 {
		return
	}
	switch u := s.upgrading(); {
	case u == nil:
		s.duplex.Unshift(p)
	case u.begun:
		s.tls.abort(errPlainLeftOver)
	default:
		u.unread = append(u.unread, bytes.Clone(p))
	}
}

// destroyQuietly is Destroy with an error that a promise reports.
func (s *Socket) destroyQuietly(err error) {
	s.OnError(func(error) {})
	s.Destroy(err)
}

// upgrading is nil unless the handshake of StartTLS is in progress.
func (s *Socket) upgrading() *upgrade {
	if s.tls == nil || s.tls.handshake == nil {
		return nil
	}
	return s.tls.handshake.upgrade
}

// shakeHandsSoon begins once the plain bytes are on their way. It waits for a tick, so
// that the callback in progress can still put back what it has not used.
func (s *Socket) shakeHandsSoon(u *upgrade) {
	u.scope.Run(func() {
		s.Runtime().NextTick(func() {
			if u.plainLeft == 0 && !u.begun && s.upgrading() == u && !s.Destroyed() {
				slices.Reverse(u.unread)
				u.begun, s.tls.in, u.unread = true, slices.Concat(u.unread...), nil
				s.tls.shakeHands()
			}
		})
	})
}

// writeWhileUpgrading sends the part of p that precedes TLS, and keeps the rest.
func (s *Socket) writeWhileUpgrading(u *upgrade, p []byte) {
	plain, protected := p[:min(u.plainLeft, len(p))], p[min(u.plainLeft, len(p)):]
	u.plainLeft -= len(plain)
	s.bytesWritten += int64(len(plain))
	if len(plain) > 0 {
		// A failure that comes later breaks the handshake too.
		if err := s.queue(plain, nil); err != nil {
			s.control().Wrote(err)
			return
		}
		s.shakeHandsSoon(u)
	}
	protected = bytes.Clone(protected)
	u.postponed = func() { (*driver)(s).Write(protected) }
}

func (s *Socket) upgraded(u *upgrade) {
	if s.Destroyed() {
		return
	}
	s.touch()
	s.startReading()
	if u.postponed != nil {
		u.postponed()
	}
}
