package gojaloop

import (
	"errors"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/bridge"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/net"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/uv"
)

// ToSocket returns a net.Socket that takes over conn, a connected *uv.TCP or *uv.Pipe of
// the runtime's loop. The script needs no permission to use it.
func ToSocket(l *Loop, conn uv.Stream) goja.Value { return l.adopt("ToSocket", "socket", conn) }

// ToListener returns a handle for a script's server.listen(handle), of net, http or their
// TLS forms. It takes over listener, a bound *uv.TCP or *uv.Pipe of the runtime's loop. The
// script needs no permission to use it.
func ToListener(l *Loop, listener uv.Stream) goja.Value {
	return l.adopt("ToListener", "listener", listener)
}

func (l *Loop) adopt(caller, maker string, s uv.Stream) goja.Value {
	if s == nil || s.Loop() != l.rt.Loop() {
		panic(errors.New("gojaloop: " + caller + ": the stream is nil, or of another loop"))
	}
	return l.callBuiltin("bridge/sockets.js", maker, l.guarded(func() goja.Value { return net.Adopt(l.host, s) }))
}

// FromHandler returns a handler that calls a script's (req, res) function, such as an
// Express application, with Node's IncomingMessage and ServerResponse. The function, and the
// events of req and res, run under the context that is current when the handler is called. A
// throw counts as the handler's panic. The script needs no permission, and cannot change the
// connection's timeouts or take it over. FromHandler panics if function is not a JavaScript
// function.
func FromHandler(l *Loop, function goja.Value) nodehttp.Handler {
	if _, ok := goja.AssertFunction(function); !ok {
		panic(errors.New("gojaloop: FromHandler: the value is not a function"))
	}
	return func(req *nodehttp.Request, res *nodehttp.Response) {
		socket := l.toScript(req.Body(), bridge.Relay(l.rt, req.Method, res))
		l.callBuiltin("bridge/handler.js", "serve", function, socket, l.host.Bind(bridge.Describe(l.host, req)))
	}
}
