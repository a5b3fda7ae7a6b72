//go:build linux

package load

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"os"
)

// A wire is what crypto/tls takes for the network.
type wire struct {
	net.Conn // nil, since only Read and Write are called
	to       io.ReadWriter
}

func (w *wire) Read(p []byte) (int, error)  { return w.to.Read(p) }
func (w *wire) Write(p []byte) (int, error) { return w.to.Write(p) }

// records holds the bytes on their way into crypto/tls, and out of it.
type records struct {
	in  bytes.Reader
	out bytes.Buffer
}

// Read fails with a timeout when it has nothing, for crypto/tls can go on after one.
func (r *records) Read(p []byte) (int, error) {
	if r.in.Len() == 0 {
		return 0, os.ErrDeadlineExceeded
	}
	return r.in.Read(p)
}

func (r *records) Write(p []byte) (int, error) { return r.out.Write(p) }

type secured struct {
	inner   Protocol
	conn    *tls.Conn
	wire    wire
	records records
	plain   [512]byte
}

// TLS returns the maker of a protocol that speaks another inside TLS.
func TLS(config *tls.Config, newInner func() Protocol) func() Protocol {
	return func() Protocol {
		s := &secured{inner: newInner()}
		s.conn = tls.Client(&s.wire, config)
		return s
	}
}

func (s *secured) greet(conn io.ReadWriter) error {
	s.wire.to = conn
	err := s.conn.Handshake()
	s.wire.to = &s.records
	return err
}

func (s *secured) Request() ([]byte, int) {
	data, requests := s.inner.Request()
	s.records.out.Reset()
	_, _ = s.conn.Write(data) // it goes to memory
	return s.records.out.Bytes(), requests
}

func (s *secured) Receive(p []byte) (whole bool, err error) {
	s.records.in.Reset(p)
	for {
		count, err := s.conn.Read(s.plain[:])
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return whole, nil
		}
		if err == nil {
			whole, err = s.inner.Receive(s.plain[:count])
		}
		if err != nil {
			return false, err
		}
	}
}
