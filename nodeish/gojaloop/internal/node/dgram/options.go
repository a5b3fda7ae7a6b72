package dgram

import (
	"math"
	"net/netip"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

func (b *binding) setOption(a host.Args) goja.Value {
	socket, value := b.socket(a), int(a.Int(2, math.MinInt32, math.MaxInt32))
	var err error = uv.EINVAL
	switch a.String(1) {
	case "setBroadcast":
		err = socket.SetBroadcast(value != 0)
	case "setMulticastLoopback":
		err = socket.SetMulticastLoop(value != 0)
	case "setMulticastTTL":
		err = socket.SetMulticastTTL(value)
	case "setTTL":
		err = socket.SetTTL(value)
	case "send":
		err = socket.SetSendBufferSize(value)
	case "recv":
		err = socket.SetReceiveBufferSize(value)
	}
	b.Throw(err)
	return nil
}

func (b *binding) bufferSize(a host.Args) goja.Value {
	socket := b.socket(a)
	get := socket.ReceiveBufferSize
	if a.String(1) == "send" {
		get = socket.SendBufferSize
	}
	size, err := get()
	b.Throw(err)
	return b.VM.ToValue(size)
}

func (b *binding) setInterface(a host.Args) goja.Value {
	b.Throw(b.socket(a).SetMulticastInterface(b.addr(a, 1)))
	return nil
}

func (b *binding) setMembership(a host.Args) goja.Value {
	socket, m := b.socket(a), uv.Membership{Group: b.addr(a, 2)}
	if a.Has(3) {
		m.Interface = b.addr(a, 3)
	}
	if a.Has(4) {
		m.Source = b.addr(a, 4)
	}
	if !a.Bool(1) {
		b.Throw(socket.LeaveGroup(m))
		return nil
	}
	// To join is to listen at the group's address.
	local, err := socket.LocalAddr()
	b.Throw(err)
	b.Throw(b.Network.Check(netip.AddrPortFrom(m.Group, local.Port())))
	b.Throw(socket.JoinGroup(m))
	return nil
}
