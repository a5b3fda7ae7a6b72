//go:build linux

package load

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"golang.org/x/sys/unix"
)

// A Burst is many TLS handshakes that begin at once. Each sends the same ClientHello
// and stops at the server's answer. By then a server of TLS 1.3 has exchanged keys
// and signed, while the load has computed nothing that would delay its other work.
type Burst struct {
	// Took is the time from the first connection to the last answer.
	Took time.Duration

	addr           netip.AddrPort
	hello          []byte
	fds            []int
	size, answered int
	start          time.Time
}

// NewBurst prepares size handshakes, for [Clients.RunAtRate] to make.
func NewBurst(addr netip.AddrPort, config *tls.Config, size int) *Burst {
	var recorded records
	_ = tls.Client(&wire{to: &recorded}, config).Handshake() // it fails once it has sent its hello
	return &Burst{addr: addr, hello: recorded.out.Bytes(), size: size}
}

// Close closes every connection.
func (b *Burst) Close() {
	for _, fd := range b.fds {
		_ = unix.Close(fd)
	}
}

func (b *Burst) over() bool { return b == nil || b.answered == b.size }

// step opens one more connection, or else looks for one more answer.
func (b *Burst) step() error {
	switch {
	case b.over():
		return nil
	case len(b.fds) == 0:
		b.start = time.Now()
	case len(b.fds) == b.size:
		return b.takeAnswer()
	}
	fd, err := connect(netip.Addr{}, b.addr)
	if err != nil {
		return err
	}
	b.fds = append(b.fds, fd)
	return sendAll(fd, b.hello)
}

func (b *Burst) takeAnswer() error {
	const handshakeRecord, serverHello = 22, 2
	var start [6]byte // a record's header, and the type of its message
	_, err := receive(b.fds[b.answered], start[:])
	switch b.Took = time.Since(b.start); {
	case b.Took > stallLimit:
		return errStalled
	case errors.Is(err, unix.EAGAIN):
		return nil
	case err == nil && (start[0] != handshakeRecord || start[5] != serverHello):
		return fmt.Errorf("the server answered a ClientHello with %x", start)
	}
	b.answered++
	return err
}
