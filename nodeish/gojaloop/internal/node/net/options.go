package net

import (
	"errors"
	"math"
	"syscall"
	"time"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

func keepAlive(a host.Args, tcp *uv.TCP) error {
	return tcp.SetKeepAlive(time.Duration(a.Int(1, 0, math.MaxInt16)) * time.Second)
}

// onService calls f with the socket option that holds the type of service, for which
// libuv has no call.
func onService(tcp *uv.TCP, f func(fd socket, level, option int) error) error {
	local, err := tcp.LocalAddr()
	if err != nil {
		return err
	}
	level, option := syscall.IPPROTO_IP, syscall.IP_TOS
	if local.Addr().Is6() {
		level, option = syscall.IPPROTO_IPV6, trafficClass
	}
	descriptor, err := tcp.Dup()
	if err != nil {
		return err
	}
	raw, err := descriptor.SyscallConn()
	if err == nil {
		var refusal error
		if err = raw.Control(func(fd uintptr) { refusal = f(socket(fd), level, option) }); refusal != nil {
			err = uv.ENOPROTOOPT
		}
	}
	return errors.Join(err, descriptor.Close())
}

func setService(a host.Args, tcp *uv.TCP) error {
	value := int(a.Int(1, 0, math.MaxUint8))
	return onService(tcp, func(fd socket, level, option int) error { return syscall.SetsockoptInt(fd, level, option, value) })
}

func (b *binding) service(a host.Args) goja.Value {
	value := 0
	failure := b.onTCP(func(_ host.Args, tcp *uv.TCP) error {
		return onService(tcp, func(fd socket, level, option int) (err error) {
			value, err = syscall.GetsockoptInt(fd, level, option)
			return err
		})
	})(a)
	if goja.IsUndefined(failure) {
		return b.VM.ToValue(value)
	}
	return failure
}
