package nodenet

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// DefaultHandshakeTimeout is how long a TLS handshake may take, as in Node.
const DefaultHandshakeTimeout = 120 * time.Second

// mostUnsentReplies bounds the bytes that a peer which does not read can make
// TLS queue by itself, by asking for new keys.
const mostUnsentReplies = 256 << 10

var errUnreadReplies = errors.New("the peer does not read the TLS messages that it asks for")

// A tlsLayer is the net.Conn under a tls.Conn. A tls.Conn holds its locks while it
// waits, so only the handshake may: it runs as an async function, before there is
// a Socket through which anything else could call. Writes never wait, and later
// reads fail with a temporary error, which crypto/tls lets us retry.
type tlsLayer struct {
	conn    *tls.Conn
	handle  uv.Stream
	scratch *scratch

	in      []byte
	inErr   error  // follows in
	out     []byte // collects records during encrypt, and is nil otherwise
	replies int    // bytes that TLS wrote by itself since the queue was last empty

	handshake *handshake // nil once it is over
}

type handshake struct {
	rt      *nodeish.Runtime
	wake    func(nodeish.Void) // set while it waits for input
	aborted error
	giveUp  func()
}

// startTLS shakes hands over handle, and calls done once. After a failure the
// caller closes the handle.
func startTLS(rt *nodeish.Runtime, handle uv.Stream, wrap func(net.Conn) *tls.Conn, timeout time.Duration, done func(*tlsLayer, error)) *tlsLayer {
	l := &tlsLayer{handle: handle, scratch: scratches.Get(rt), handshake: &handshake{rt: rt}}
	l.conn = wrap(l)
	if timeout <= 0 {
		timeout = DefaultHandshakeTimeout
	}
	subject := l.RemoteAddr().String()
	timer := rt.SetTimeout(timerDelay(timeout), func() { l.abort(os.ErrDeadlineExceeded) })
	finish := func(err error) {
		if l.handshake == nil {
			return
		}
		err = cmp.Or(l.handshake.aborted, err)
		l.handshake = nil
		timer.Clear()
		handle.ReadStop()
		if err != nil {
			err = &uv.OpError{Op: "TLS handshake with", Subject: subject, Err: err}
		}
		done(l, err)
	}
	// A callback of the tls.Config may be awaiting something else.
	l.handshake.giveUp = func() { rt.NextTick(func() { finish(nil) }) }
	nodeish.Spawn(rt, l.conn.Handshake).OnSettled(func(_ nodeish.Void, err error) { finish(err) })
	return l
}

// abort makes a handshake that is in progress fail with cause.
func (l *tlsLayer) abort(cause error) {
	if h := l.handshake; h != nil && h.aborted == nil {
		h.aborted, l.in, l.inErr = cause, nil, cause
		h.resume()
		h.giveUp()
	}
}

func (h *handshake) resume() {
	if wake := h.wake; wake != nil {
		h.wake = nil
		wake(nodeish.Void{})
	}
}

// awaitInput reads once. Reading stops between, so that the peer cannot fill
// memory while a callback of the tls.Config awaits.
func (l *tlsLayer) awaitInput() error {
	h := l.handshake
	err := l.handle.ReadStart(func(p []byte, err error) {
		l.handle.ReadStop()
		if h.aborted == nil {
			l.in, l.inErr = bytes.Clone(p), err
			h.resume()
		}
	})
	if err != nil {
		return err
	}
	var input *nodeish.Promise[nodeish.Void]
	input, h.wake, _ = nodeish.NewPromise[nodeish.Void](h.rt)
	_, err = input.Await()
	return err
}

// noInputError is the temporary error of a read that would have to wait.
type noInputError struct{}

func (noInputError) Error() string   { return "no input yet" }
func (noInputError) Timeout() bool   { return true }
func (noInputError) Temporary() bool { return true }

func (l *tlsLayer) Read(p []byte) (int, error) {
	for len(l.in) == 0 {
		if l.inErr != nil {
			return 0, l.inErr
		}
		if l.handshake == nil {
			return 0, noInputError{}
		}
		if err := l.awaitInput(); err != nil {
			return 0, err
		}
	}
	n := copy(p, l.in)
	l.in = l.in[n:]
	return n, nil
}

func (l *tlsLayer) Write(p []byte) (int, error) {
	if l.out != nil {
		l.out = append(l.out, p...)
		return len(p), nil
	}
	if l.handle.WriteQueueSize() == 0 {
		l.replies = 0
	} else if l.replies += len(p); l.replies > mostUnsentReplies {
		return 0, errUnreadReplies
	}
	if err := l.handle.Write(p, nil); err != nil {
		return 0, err
	}
	return len(p), nil
}

// encrypt returns the records for p, in a buffer to put back in l.scratch.
func (l *tlsLayer) encrypt(p []byte) (records []byte, err error) {
	l.out = slices.Grow(l.scratch.get(), len(p)+1)
	_, err = l.conn.Write(p)
	records, l.out = l.out, nil
	return records, err
}

// decrypt uses all of p up before any listener runs, for p is borrowed.
func (s *Socket) decrypt(p []byte, atEOF bool) {
	if s.Destroyed() {
		return
	}
	l := s.tls
	if len(l.in) > 0 {
		p = append(l.in, p...)
	}
	l.in = p
	if atEOF {
		l.inErr = io.EOF
	}
	plain := l.scratch.get()
	var err error
	for err == nil {
		var n int
		plain = slices.Grow(plain, 1<<10)
		n, err = l.conn.Read(plain[len(plain):cap(plain)])
		plain = plain[:len(plain)+n]
	}
	l.in = nil
	defer s.afterDecrypt(err) // even if a listener panics
	if len(plain) > 0 {
		s.deliver(plain)
	}
	l.scratch.put(plain)
}

func (s *Socket) afterDecrypt(err error) {
	switch {
	case errors.Is(err, noInputError{}):
	case errors.Is(err, io.EOF):
		s.stopReading()
		s.control().PushEnd()
	default:
		s.Destroy(s.opError("read", err))
	}
}

func (l *tlsLayer) LocalAddr() net.Addr  { return l.addr((*uv.TCP).LocalAddr) }
func (l *tlsLayer) RemoteAddr() net.Addr { return l.addr((*uv.TCP).RemoteAddr) }

func (l *tlsLayer) addr(ask func(*uv.TCP) (netip.AddrPort, error)) net.Addr {
	if addr := addressOf(l.handle, ask); addr.IsValid() {
		return net.TCPAddrFromAddrPort(addr)
	}
	return &net.UnixAddr{Net: "unix", Name: "peer"}
}

// Close is for a callback of the tls.Config that turns a client away.
func (l *tlsLayer) Close() error {
	l.abort(net.ErrClosed)
	return nil
}

// Nothing blocks, so there is nothing for a deadline to end.
func (*tlsLayer) SetDeadline(time.Time) error      { return nil }
func (*tlsLayer) SetReadDeadline(time.Time) error  { return nil }
func (*tlsLayer) SetWriteDeadline(time.Time) error { return nil }
