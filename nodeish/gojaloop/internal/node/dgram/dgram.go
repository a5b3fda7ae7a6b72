// Package dgram is the Go half of the module dgram.
package dgram

import (
	"bytes"
	"net/netip"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

type binding struct {
	*host.Host
	// confined holds the sockets that have a port only in order to send. No grant lets them
	// listen, so they hear none but the peers to which they may send.
	confined map[*uv.UDP]bool
}

// Binding is described in binding.d.ts.
func Binding(h *host.Host) host.Members {
	b := &binding{h, map[*uv.UDP]bool{}}
	return host.Members{
		"bind":          b.bind,
		"receive":       b.receive,
		"send":          b.send,
		"connect":       b.connect,
		"disconnect":    b.disconnect,
		"address":       b.address,
		"control":       b.control,
		"queued":        b.queued,
		"setOption":     b.setOption,
		"bufferSize":    b.bufferSize,
		"setInterface":  b.setInterface,
		"setMembership": b.setMembership,
	}
}

// socket returns argument 0. A script has none until it binds.
func (b *binding) socket(a host.Args) *uv.UDP {
	if !a.Has(0) {
		b.Throw(uv.EBADF)
	}
	return host.Unwrap[*uv.UDP](a, 0)
}

func (b *binding) addr(a host.Args, i int) netip.Addr {
	addr, err := netip.ParseAddr(a.String(i))
	if err != nil {
		b.Throw(uv.EINVAL)
	}
	return addr
}

func (b *binding) addrPort(a host.Args, i int) netip.AddrPort {
	return netip.AddrPortFrom(b.addr(a, i), uint16(a.Int(i+1, 0, 65535)))
}

func (b *binding) bind(a host.Args) goja.Value {
	local, implicit := b.addrPort(a, 0), a.Bool(5)
	var options []uv.BindOption
	for i, option := range []uv.BindOption{uv.ReuseAddr, uv.ReusePort, uv.IPv6Only} {
		if a.Bool(2 + i) {
			options = append(options, option)
		}
	}
	denial := b.Network.Check(local)
	// CheckLookup tells whether any host is granted, to which the socket could send.
	if !implicit || local.Port() != 0 || !local.Addr().IsUnspecified() || b.Network.CheckLookup("") != nil {
		b.Throw(denial)
	}
	socket, err := uv.NewUDP(b.RT.Loop())
	b.Throw(err)
	if err := socket.Bind(local, options...); err != nil {
		socket.Close(nil)
		b.Throw(err)
	}
	if denial != nil {
		b.confined[socket] = true
	}
	return host.Wrap(b.Host, socket)
}

func (b *binding) receive(a host.Args) goja.Value {
	socket, listener := b.socket(a), a.Function(1)
	confined := b.confined[socket]
	b.Throw(socket.ReceiveStart(func(p []byte, from netip.AddrPort, err error) {
		switch {
		case err != nil:
			b.report(listener, err)
		case !confined || b.Network.Check(from) == nil:
			b.Call(listener, goja.Null(), b.ArrayBuffer(bytes.Clone(p)), b.VM.ToValue(from.Addr().String()), b.VM.ToValue(from.Port()))
		}
	}))
	return nil
}

func (b *binding) send(a host.Args) goja.Value {
	socket, data, done := b.socket(a), a.Bytes(1), a.Function(2)
	var to netip.AddrPort
	if a.Has(3) {
		to = b.addrPort(a, 3)
		b.Throw(b.Network.Check(to))
	}
	sent, err := socket.TrySend(data, to)
	if err == nil && !sent {
		err = socket.Send(data, to, func(err error) { b.report(done, err) })
	}
	b.Throw(err)
	return b.VM.ToValue(sent)
}

func (b *binding) connect(a host.Args) goja.Value {
	socket, peer := b.socket(a), b.addrPort(a, 1)
	b.Throw(b.Network.Check(peer))
	b.Throw(socket.Connect(peer))
	return nil
}

func (b *binding) disconnect(a host.Args) goja.Value {
	b.Throw(b.socket(a).Disconnect())
	return nil
}

func (b *binding) address(a host.Args) goja.Value {
	socket := b.socket(a)
	get := socket.LocalAddr
	if a.Bool(1) {
		get = socket.RemoteAddr
	}
	addr, err := get()
	b.Throw(err)
	return b.VM.NewArray(addr.Addr().String(), addr.Port())
}

func (b *binding) control(a host.Args) goja.Value {
	switch socket := b.socket(a); a.String(1) {
	case "ref":
		socket.Ref()
	case "unref":
		socket.Unref()
	case "close":
		delete(b.confined, socket)
		socket.Close(nil)
	}
	return nil
}

func (b *binding) queued(a host.Args) goja.Value {
	if !a.Has(0) {
		return b.VM.NewArray(0, 0)
	}
	socket := b.socket(a)
	return b.VM.NewArray(socket.SendQueueCount(), socket.SendQueueSize())
}

// report calls done with err or null, unless the runtime is ending.
func (b *binding) report(done goja.Value, err error) {
	if b.RT.RootScope().Context().Err() == nil && b.RT.ReportUncaught(nil) {
		// To make an error runs JavaScript, which may throw.
		b.Call(done, b.Call(b.VM.ToValue(func(goja.FunctionCall) goja.Value { return b.ErrorValue(err) })))
	}
}
