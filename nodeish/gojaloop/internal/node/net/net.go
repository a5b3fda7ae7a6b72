// Package net binds uv's TCP sockets and pipes.
package net

import (
	"errors"
	"math"
	"math/big"
	"net/netip"
	"strings"
	"syscall"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

// A handle is a stream, and what Node keeps beside one.
type handle struct {
	stream        uv.Stream
	scope         nodeish.Scope  // in which its data is delivered
	idle          *nodeish.Timer // restarted by all traffic, or nil
	sink          *handle        // takes what is read, in the script's place, or nil
	borrower      borrower       // is offered what is read, ahead of the usual function
	read, written int64
	ended         bool
	unbound       bool // a TCP socket for which listening would choose an address
	ipv6          bool // uv shows this socket's IPv4 addresses unmapped, and Node does not
}

// Adopt returns the value from which wrap in handle.js makes the handle of a Socket or
// Server. The script then owns s.
func Adopt(h *host.Host, s uv.Stream) goja.Value {
	return host.Wrap(h, &handle{stream: s, scope: h.RT.Scope()})
}

// AdoptIPv6 is like [Adopt] for a socket of that family, whose IPv4 peers show as mapped addresses.
func AdoptIPv6(h *host.Host, s uv.Stream) goja.Value {
	return host.Wrap(h, &handle{stream: s, scope: h.RT.Scope(), ipv6: true})
}

// StreamOf returns the stream for which argument i, the native member of a handle, stands.
func StreamOf(a host.Args, i int) uv.Stream { return host.Unwrap[*handle](a, i).stream }

type binding struct {
	*host.Host
	scratch []byte // for joining the pieces of a write
}

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	b := &binding{Host: h}
	return host.Members{
		"open":       b.open,
		"openFD":     b.openFD,
		"isTCP":      b.isTCP,
		"bind":       b.onTCP(b.bind),
		"connect":    b.onTCP(b.connect),
		"bindPath":   b.bindPath,
		"dialPath":   b.dialPath,
		"listen":     b.listen,
		"address":    b.address,
		"readStart":  b.readStart,
		"lend":       b.lend,
		"write":      b.write,
		"shutdown":   b.shutdown,
		"close":      b.close,
		"count":      b.count,
		"noDelay":    b.onTCP(func(a host.Args, tcp *uv.TCP) error { return tcp.SetNoDelay(a.Bool(1)) }),
		"keepAlive":  b.onTCP(keepAlive),
		"setService": b.onTCP(setService),
		"service":    b.service,
		"parse":      b.parse,
		"readStop":   method(func(c *handle, _ host.Args) { c.stream.ReadStop() }),
		"ref":        method(func(c *handle, _ host.Args) { c.stream.Ref() }),
		"unref":      method(func(c *handle, _ host.Args) { c.stream.Unref() }),
		"watch":      method(func(c *handle, a host.Args) { c.idle = optional[nodeish.Timer](a, 1) }),
		"relay":      method(func(c *handle, a host.Args) { c.sink = optional[handle](a, 1) }),
	}
}

func method(f func(*handle, host.Args)) host.Func {
	return func(a host.Args) goja.Value {
		f(host.Unwrap[*handle](a, 0), a)
		return nil
	}
}

func optional[T any](a host.Args, i int) *T {
	if !a.Has(i) {
		return nil
	}
	return host.Unwrap[*T](a, i)
}

func (b *binding) onTCP(f func(host.Args, *uv.TCP) error) host.Func {
	return func(a host.Args) goja.Value {
		tcp, ok := StreamOf(a, 0).(*uv.TCP)
		if !ok {
			return b.failure(uv.ENOTSUP)
		}
		return b.failure(f(a, tcp))
	}
}

// failure returns err as plain data, or undefined. It runs no script, so it is safe in
// the callbacks that come while the runtime ends.
func (b *binding) failure(err error) goja.Value {
	if err == nil {
		return goja.Undefined()
	}
	errno, ok := errors.AsType[uv.Errno](err)
	if !ok {
		errno = uv.EBADF // the handle is closed
	}
	return b.VM.NewArray(int(errno), errno.Name(), strings.TrimSuffix(errno.Error(), " ("+errno.Name()+")"))
}

// completion returns a callback that tells function how a request ended.
func (b *binding) completion(function goja.Value) func(error) {
	return func(err error) { b.Call(function, b.failure(err)) }
}

func (b *binding) open(a host.Args) goja.Value {
	if a.Bool(0) {
		pipe, err := uv.NewPipe(b.RT.Loop())
		b.Throw(err)
		return Adopt(b.Host, pipe)
	}
	tcp, err := uv.NewTCP(b.RT.Loop())
	b.Throw(err)
	return host.Wrap(b.Host, &handle{stream: tcp, scope: b.RT.Scope(), unbound: true})
}

// openFD takes only the descriptors that the script knows, never others of the host's.
func (b *binding) openFD(a host.Args) goja.Value {
	fd := int(a.Int(0, 0, math.MaxInt32))
	if file, err := b.Files.Descriptor(fd); err == nil {
		if file.Disk() == nil {
			return b.failure(uv.EINVAL)
		}
		return b.openConn(file.Disk())
	}
	// A script that may start programs could reach what this process has inherited through them too.
	if b.Grants.ChildProcesses {
		if inherited, err := uv.InheritedDescriptor(fd); err == nil {
			defer inherited.Close()
			return b.openConn(inherited)
		}
	}
	return b.failure(uv.EBADF)
}

func (b *binding) openConn(conn syscall.Conn) goja.Value {
	if kind, _ := uv.KindOf(conn); kind != uv.KindPipe && kind != uv.KindTCP {
		return b.failure(uv.EINVAL)
	}
	s, err := uv.AdoptStream(b.RT.Loop(), conn)
	if err != nil {
		return b.failure(err)
	}
	return Adopt(b.Host, s)
}

func (b *binding) isTCP(a host.Args) goja.Value {
	_, ok := StreamOf(a, 0).(*uv.TCP)
	return b.VM.ToValue(ok)
}

func (b *binding) close(a host.Args) goja.Value {
	c, function := host.Unwrap[*handle](a, 0), a.Function(1)
	c.idle, c.sink = nil, nil
	done := func() { b.Call(function) }
	if tcp, ok := c.stream.(*uv.TCP); ok && a.Bool(2) {
		err := tcp.CloseReset(done)
		if err != nil {
			tcp.Close(done)
		}
		return b.failure(err)
	}
	c.stream.Close(done)
	return nil
}

func (b *binding) parse(a host.Args) goja.Value {
	addr, err := netip.ParseAddr(a.String(0))
	if err != nil {
		return nil
	}
	bytes := addr.As16()
	return b.VM.NewArray(addr.WithZone("").String(), addr.Is6(), new(big.Int).SetBytes(bytes[:]))
}
