package net

import (
	"errors"
	"math"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

// longestPath is what every system's socket address has room for.
const longestPath = 103

// endpoint returns the address and port in arguments 1 and 2, and throws unless they are granted.
func (b *binding) endpoint(a host.Args) (netip.AddrPort, error) {
	port := uint16(a.Int(2, 0, math.MaxUint16))
	addr, err := netip.ParseAddr(a.String(1))
	if err != nil {
		return netip.AddrPort{}, uv.EINVAL
	}
	endpoint := netip.AddrPortFrom(addr.Unmap(), port)
	b.Throw(b.Network.Check(endpoint))
	host.Unwrap[*handle](a, 0).ipv6 = addr.Is6()
	return endpoint, nil
}

func (b *binding) bind(a host.Args, tcp *uv.TCP) error {
	endpoint, err := b.endpoint(a)
	if err != nil {
		return err
	}
	var options []uv.BindOption
	if a.Bool(3) && endpoint.Addr().Is6() {
		options = append(options, uv.IPv6Only)
	}
	if a.Bool(4) {
		options = append(options, uv.ReusePort)
	}
	if err := tcp.Bind(endpoint, options...); err != nil {
		return err
	}
	host.Unwrap[*handle](a, 0).unbound = false
	return nil
}

func (b *binding) connect(a host.Args, tcp *uv.TCP) error {
	done := b.completion(a.Function(3))
	endpoint, err := b.endpoint(a)
	if err != nil {
		return err
	}
	return tcp.Connect(endpoint, done)
}

// onPath calls f with the pipe in argument 0 and the system's form of the name in
// argument 1. It throws unless that is granted.
func (b *binding) onPath(a host.Args, f func(*uv.Pipe, string) error) goja.Value {
	pipe, ok := StreamOf(a, 0).(*uv.Pipe)
	name := a.String(1)
	if !ok || name == "" {
		return b.failure(uv.EINVAL)
	}
	isFile := runtime.GOOS != "windows" && !strings.HasPrefix(name, "\x00")
	if isFile && !filepath.IsAbs(name) {
		name = b.Files.Abs(name) // the script has a working directory of its own
	}
	b.Throw(b.Network.CheckPath(name))
	if isFile && len(name) > longestPath {
		name = shorten(name)
	}
	err := f(pipe, name)
	if errors.Is(err, uv.ENAMETOOLONG) {
		err = uv.EINVAL // as in Node
	}
	return b.failure(err)
}

// shorten makes path relative if it is below the process's working directory.
func shorten(path string) string {
	dir, err := os.Getwd()
	if err != nil {
		return path
	}
	return strings.TrimPrefix(path, dir+string(filepath.Separator))
}

func (b *binding) bindPath(a host.Args) goja.Value {
	return b.onPath(a, func(pipe *uv.Pipe, name string) error {
		err := pipe.Bind(name)
		switch {
		case errors.Is(err, uv.ENOENT):
			return uv.EACCES // as in Node
		case err == nil && (a.Bool(2) || a.Bool(3)):
			return pipe.Chmod(a.Bool(2), a.Bool(3))
		}
		return err
	})
}

func (b *binding) dialPath(a host.Args) goja.Value {
	done := b.completion(a.Function(2))
	return b.onPath(a, func(pipe *uv.Pipe, name string) error { return pipe.Connect(name, done) })
}

func (b *binding) listen(a host.Args) goja.Value {
	server, backlog, function := host.Unwrap[*handle](a, 0), int(a.Int(1, 0, math.MaxInt32)), a.Function(2)
	accepted := func(s uv.Stream, err error) {
		if err != nil {
			b.Call(function, b.failure(err))
			return
		}
		b.Call(function, goja.Undefined(), host.Wrap(b.Host, &handle{stream: s, scope: b.RT.Scope(), ipv6: server.ipv6}))
	}
	switch s := server.stream.(type) {
	case *uv.TCP:
		if server.unbound {
			b.Throw(b.Network.Check(netip.AddrPortFrom(netip.IPv4Unspecified(), 0)))
		}
		if local, err := s.LocalAddr(); err == nil && local.Addr().Is6() {
			server.ipv6 = true // it may have been bound elsewhere
		}
		return b.failure(s.Listen(backlog, func(conn *uv.TCP, err error) { accepted(conn, err) }))
	case *uv.Pipe:
		return b.failure(s.Listen(backlog, func(conn *uv.Pipe, err error) { accepted(conn, err) }))
	}
	return b.failure(uv.EINVAL)
}

func (b *binding) address(a host.Args) goja.Value {
	c := host.Unwrap[*handle](a, 0)
	tcp, ok := c.stream.(*uv.TCP)
	if !ok {
		return nil
	}
	ask := tcp.LocalAddr
	if a.Bool(1) {
		ask = tcp.RemoteAddr
	}
	endpoint, err := ask()
	if err != nil {
		return nil
	}
	addr, family := endpoint.Addr(), "IPv4"
	if c.ipv6 && addr.Is4() {
		addr = netip.AddrFrom16(addr.As16())
	}
	if addr.Is6() {
		family = "IPv6"
	}
	return b.VM.NewArray(addr.String(), family, endpoint.Port())
}
