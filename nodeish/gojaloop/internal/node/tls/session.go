package tls

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"
)

type stage int

const (
	needsInput  stage = iota
	needsAnswer       // to the client's hello
	secured
	closed
)

// A session is one end of a connection, and the net.Conn in memory under it.
//
// crypto/tls cannot resume a handshake that ran out of input, so that has a goroutine. It takes
// turns with the loop, and the two never run at once. Later reads fail with a temporary error,
// which may be retried, and need no goroutine.
type session struct {
	conn     *tls.Conn
	context  *secureContext
	isServer bool
	stage    stage
	in, out  []byte

	resume chan struct{} // nil unless the goroutine lives
	paused chan struct{}
	err    error // of the handshake

	hello   *tls.ClientHelloInfo
	config  *tls.Config // the answer to hello
	own     *tls.Certificate
	chain   []*x509.Certificate
	secrets bytes.Buffer
}

func newClient(c *secureContext, serverName string, protocols []string) *session {
	s := &session{context: c}
	config := c.config(&s.secrets)
	config.ServerName, config.NextProtos = serverName, protocols
	config.GetClientCertificate = func(request *tls.CertificateRequestInfo) (*tls.Certificate, error) {
		if s.own = c.choose(request.SupportsCertificate); s.own == nil {
			return &tls.Certificate{}, nil
		}
		return s.own, nil
	}
	s.conn = tls.Client(s, config)
	return s
}

func newServer(c *secureContext, clientAuth tls.ClientAuthType) *session {
	s := &session{context: c, isServer: true}
	s.config = c.config(&s.secrets)
	s.config.ClientAuth = clientAuth
	s.conn = tls.Server(s, &tls.Config{
		SessionTicketsDisabled: true,
		GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			s.hello = hello
			return s.config, s.pause(needsAnswer)
		},
	})
	return s
}

// answer gives the server the certificates and the trust of c. The limits of both contexts hold.
func (s *session) answer(c *secureContext, protocols []string, refuseProtocols bool) {
	if c != s.context {
		c.narrow(s.config)
		s.context = c.over(s.context)
	}
	s.config.NextProtos = protocols
	if refuseProtocols {
		s.config.NextProtos = []string{""} // which no client can offer
	}
	s.config.GetCertificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		anyName := *hello
		anyName.ServerName = ""
		s.own = s.context.choose(anyName.SupportsCertificate)
		return s.own, nil
	}
	if s.config.ClientAuth != tls.NoClientCert && s.context.authorities != nil {
		s.config.ClientCAs = poolOf(s.context.authorities) // names them to the client
	}
	s.hello, s.stage = nil, needsInput
}

func (s *session) ownIdentity() *tls.Certificate {
	if s.own == nil && len(s.context.identities) > 0 {
		return s.context.identities[0]
	}
	return s.own
}

// advance runs the handshake until it needs something, or is over.
func (s *session) advance() error {
	if s.resume == nil {
		s.resume, s.paused = make(chan struct{}), make(chan struct{})
		go s.shakeHands()
	} else {
		s.resume <- struct{}{}
	}
	<-s.paused
	return s.err
}

func (s *session) shakeHands() {
	defer func() {
		if p := recover(); p != nil {
			s.err = fmt.Errorf("the handshake panicked: %v", p)
		}
		s.resume, s.stage = nil, secured
		if s.err != nil {
			s.stage = closed
		}
		close(s.paused)
	}()
	s.err = s.conn.Handshake()
}

// pause gives the turn to the loop.
func (s *session) pause(need stage) error {
	if s.stage != closed {
		s.stage = need
		s.paused <- struct{}{}
		<-s.resume
	}
	if s.stage == closed {
		return net.ErrClosed
	}
	return nil
}

func (s *session) close() {
	s.stage, s.in = closed, nil
	if s.resume != nil {
		_ = s.advance() // it fails, since it was closed
	}
	s.stage, s.out = closed, nil
}

// decrypt uses all of p up. ended reports the peer's close_notify.
func (s *session) decrypt(p []byte) (plain []byte, ended bool, err error) {
	if len(s.in) > 0 {
		p = append(s.in, p...)
	}
	s.in = p
	plain = make([]byte, 0, len(p)+1)
	for err == nil {
		var n int
		plain = slices.Grow(plain, 1)
		n, err = s.conn.Read(plain[len(plain):cap(plain)])
		plain = plain[:len(plain)+n]
	}
	s.in = nil
	if ended = errors.Is(err, io.EOF); ended || errors.Is(err, noInputError{}) {
		err = nil
	}
	return plain, ended, err
}

func (s *session) encrypt(p []byte) error {
	s.out = slices.Grow(s.out, len(p)+len(p)/32+64)
	_, err := s.conn.Write(p)
	return err
}

func (s *session) takeOutput() []byte {
	out := s.out
	s.out = nil
	return out
}

// noInputError is the temporary error of a read that would have to wait.
type noInputError struct{}

func (noInputError) Error() string   { return "no input yet" }
func (noInputError) Timeout() bool   { return true }
func (noInputError) Temporary() bool { return true }

func (s *session) Read(p []byte) (int, error) {
	for len(s.in) == 0 {
		if s.stage == secured {
			return 0, noInputError{}
		}
		if err := s.pause(needsInput); err != nil {
			return 0, err
		}
	}
	n := copy(p, s.in)
	s.in = s.in[n:]
	return n, nil
}

func (s *session) Write(p []byte) (int, error) {
	s.out = append(s.out, p...)
	return len(p), nil
}

func (*session) Close() error                     { return nil }
func (*session) LocalAddr() net.Addr              { return &net.UnixAddr{} }
func (*session) RemoteAddr() net.Addr             { return &net.UnixAddr{} }
func (*session) SetDeadline(time.Time) error      { return nil }
func (*session) SetReadDeadline(time.Time) error  { return nil }
func (*session) SetWriteDeadline(time.Time) error { return nil }
