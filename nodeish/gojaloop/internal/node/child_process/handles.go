package childprocess

import (
	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/net"
	"github.com/uvgo-dev/uvgo/uv"
)

// maxUnclaimed is how many handles may wait for the messages that they came with.
const maxUnclaimed = 64

// passenger returns the handle in argument i, or nil. The next argument says whether it is of module dgram.
func passenger(a host.Args, i int) uv.Handle {
	switch {
	case !a.Has(i):
		return nil
	case a.Bool(i + 1):
		return host.Unwrap[*uv.UDP](a, i)
	}
	return net.StreamOf(a, i)
}

func takeHandle(a host.Args) goja.Value {
	c, isUDP, isIPv6 := host.Unwrap[*channel](a, 0), a.Bool(1), a.Bool(2)
	handle, err := c.pipe.ReceiveHandle()
	if err != nil {
		return nil
	}
	if socket, ok := handle.(*uv.UDP); ok && isUDP {
		return host.Wrap(c.Host, socket)
	}
	stream, ok := handle.(uv.Stream)
	switch {
	case !ok || isUDP:
		handle.Close(nil)
		return nil
	case isIPv6:
		return net.AdoptIPv6(c.Host, stream)
	}
	return net.Adopt(c.Host, stream)
}

// dropHandles closes handles that no message has claimed, which would otherwise pile up.
func (c *channel) dropHandles() {
	for range c.pipe.PendingHandles() - maxUnclaimed {
		if handle, err := c.pipe.ReceiveHandle(); err == nil {
			handle.Close(nil)
		}
	}
}
