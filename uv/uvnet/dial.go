package uvnet

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/uv"
)

// DialContext connects like [net.Dialer.DialContext], on network "tcp", "tcp4" or "tcp6",
// and returns a [*Conn]. Package net resolves a host name, and its addresses are tried in
// turn. ctx has no effect once DialContext has returned.
func (n *Net) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	addrs, err := resolve(ctx, network, address)
	if err != nil {
		return nil, &net.OpError{Op: "dial", Net: network, Err: resolveCause(err)}
	}
	var first error
	for _, addr := range addrs {
		conn, err := n.dial(ctx, addr)
		if err == nil {
			return conn, nil
		}
		first = cmp.Or[error](first, &net.OpError{Op: "dial", Net: network, Addr: net.TCPAddrFromAddrPort(addr), Err: err})
	}
	return nil, first
}

func resolve(ctx context.Context, network, address string) ([]netip.AddrPort, error) {
	family, err := ipNetwork(network)
	if err != nil {
		return nil, err
	}
	host, service, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	port, err := net.DefaultResolver.LookupPort(ctx, network, service)
	if err != nil {
		return nil, err
	}
	ips, err := net.DefaultResolver.LookupNetIP(ctx, family, cmp.Or(host, "localhost"))
	addrs := make([]netip.AddrPort, len(ips))
	for i, ip := range ips {
		addrs[i] = netip.AddrPortFrom(ip.Unmap(), uint16(port))
	}
	return addrs, err
}

// resolveCause blames a failed look-up on a shortage of descriptors, if there is one.
// Package net keeps only the text of such a failure, or calls the name unknown.
func resolveCause(err error) error {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.UnwrapErr == nil {
		if code := cbridge.CheckFreeDescriptors(cbridge.ResolverDescriptors); code < 0 {
			return uv.Errno(code)
		}
	}
	return err
}

// An attempt is a socket that is connecting.
type attempt struct{ tcp *uv.TCP }

func (a attempt) end() { a.tcp.Close(nil) }

func (n *Net) dial(ctx context.Context, addr netip.AddrPort) (*Conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var tcp *uv.TCP
	var conn *Conn
	connected := make(chan error, 1)
	err := n.call(func() (err error) {
		if tcp, err = uv.NewTCP(n.loop); err != nil {
			return err
		}
		n.open[attempt{tcp}] = struct{}{}
		settle := func(err error) {
			delete(n.open, attempt{tcp})
			if err == nil {
				conn = n.newConn(tcp)
			} else {
				tcp.Close(nil)
			}
			connected <- netCause(err)
		}
		if err := tcp.Connect(addr, settle); err != nil {
			settle(err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	select {
	case err := <-connected:
		return conn, err
	case <-ctx.Done():
		_ = n.call(func() error { // if the loop has gone, so has the socket
			if conn != nil {
				delete(n.open, conn)
			}
			tcp.Close(nil)
			return nil
		})
		return nil, ctx.Err()
	}
}
