package nodenet

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"io"
	"net"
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

// TLSOptions say how [Socket.StartTLS] secures a connection.
type TLSOptions struct {
	// Config is required. For a client it needs a ServerName, or InsecureSkipVerify.
	// Renegotiation is refused, whatever the config says. The config's callbacks run in an
	// async function, and may await.
	Config *tls.Config
	// Server makes this end the server of the handshake, whichever end connected.
	Server bool
	// HandshakeTimeout limits the handshake, which then fails with
	// [os.ErrDeadlineExceeded]. Zero means [DefaultHandshakeTimeout].
	HandshakeTimeout time.Duration
}

// A tlsLayer is the net.Conn under a tls.Conn. A tls.Conn holds its locks while it waits for
// input, so only the handshake is allowed to wait. It runs as an async function, and a
// Socket makes no other call on the tls.Conn until it has succeeded. Writes never wait.
// After the handshake, a read that finds no input fails with a temporary error, which
// crypto/tls lets us retry.
type tlsLayer struct {
	conn    *tls.Conn
	handle  uv.Stream
	scratch *scratch

	in      []byte
	inErr   error  // what Read returns once in is empty
	out     []byte // collects records during encrypt, and is nil otherwise
	replies int    // bytes that TLS wrote by itself since the queue was last empty

	handshake *handshake // nil once it is over
	failed    bool       // the handshake has failed, and may still hold conn's locks
}

type handshake struct {
	rt      *nodeish.Runtime
	wake    func(nodeish.Void) // set while it waits for input
	aborted error
	timer   *nodeish.Timer
	peer    string
	done    func(*tlsLayer, error)
	upgrade *upgrade // nil unless StartTLS began it
}

// newTLSLayer starts the handshake's timeout; call shakeHands to start the handshake itself.
// done is called once. After a failure the caller closes the handle.
func newTLSLayer(rt *nodeish.Runtime, handle uv.Stream, options TLSOptions, done func(*tlsLayer, error)) *tlsLayer {
	l := &tlsLayer{handle: handle, scratch: scratches.Get(rt)}
	if options.Server {
		l.conn = tls.Server(l, options.Config)
	} else {
		config := options.Config.Clone()
		config.Renegotiation = tls.RenegotiateNever // it would have to wait inside a Read
		l.conn = tls.Client(l, config)
	}
	timeout := options.HandshakeTimeout
	if timeout <= 0 {
		timeout = DefaultHandshakeTimeout
	}
	timer := rt.SetTimeout(min(timeout, nodeish.MaxDelay), func() { l.abort(os.ErrDeadlineExceeded) })
	l.handshake = &handshake{rt: rt, timer: timer, peer: "peer", done: done}
	if addr, ok := l.RemoteAddr().(*net.TCPAddr); ok && addr.IP != nil {
		l.handshake.peer = addr.String()
	}
	return l
}

func canServe(config *tls.Config) bool {
	return len(config.Certificates) > 0 || config.GetCertificate != nil || config.GetConfigForClient != nil
}

func (l *tlsLayer) shakeHands() {
	nodeish.Spawn(l.handshake.rt, l.conn.Handshake).OnSettled(func(_ nodeish.Void, err error) { l.finish(err) })
}

func (l *tlsLayer) finish(err error) {
	h := l.handshake
	if h == nil {
		return
	}
	l.handshake = nil
	h.timer.Clear()
	l.handle.ReadStop()
	if err = cmp.Or(h.aborted, err); err != nil {
		err = &uv.OpError{Op: "TLS handshake with", Subject: h.peer, Err: err}
	}
	l.failed = err != nil
	h.done(l, err)
}

// abort makes a handshake that is in progress fail with cause.
func (l *tlsLayer) abort(cause error) {
	if h := l.handshake; h != nil && h.aborted == nil {
		h.aborted, l.in, l.inErr = cause, nil, cause
		h.resume()
		h.rt.NextTick(func() { l.finish(nil) }) // a callback of the tls.Config may be awaiting something else
	}
}

func (h *handshake) resume() {
	if wake := h.wake; wake != nil {
		h.wake = nil
		wake(nodeish.Void{})
	}
}

// awaitInput reads once. Reading stops between calls, so that the peer cannot fill memory
// while a callback of the tls.Config awaits.
func (l *tlsLayer) awaitInput() error {
	h := l.handshake
	err := l.handle.ReadStart(func(p []byte, err error) {
		l.handle.ReadStop()
		if h.aborted == nil {
			l.in, l.inErr = bytes.Clone(p), err
			h.resumeInTurn()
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

// decrypt decrypts p and delivers the plain text. It consumes all of p before any listener
// runs, because p is the loop's shared read buffer.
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

func (l *tlsLayer) LocalAddr() net.Addr  { return netAddr(l.handle, (*uv.TCP).LocalAddr) }
func (l *tlsLayer) RemoteAddr() net.Addr { return netAddr(l.handle, (*uv.TCP).RemoteAddr) }

// Close is for a callback of the tls.Config that turns a client away.
func (l *tlsLayer) Close() error {
	l.abort(net.ErrClosed)
	return nil
}

// Nothing blocks, so there is nothing for a deadline to end.
func (*tlsLayer) SetDeadline(time.Time) error      { return nil }
func (*tlsLayer) SetReadDeadline(time.Time) error  { return nil }
func (*tlsLayer) SetWriteDeadline(time.Time) error { return nil }
