package nodenet

import (
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// A Provider takes part in the listening of every [Server] on one runtime, as
// package cluster does in a worker. Either function may be nil.
type Provider struct {
	// Listen stands in for binding, unless the server is [ServerOptions.Exclusive]. It
	// calls done once, and after a success calls accept with each connection, which
	// the server takes over.
	Listen func(request ListenRequest, accept func(uv.Stream), done func(Listener, error))
	// Listening hears of each server that has begun to listen, by itself or not.
	Listening func(*Server, Listener)
}

// A ListenRequest says where a server wants to listen.
type ListenRequest struct {
	Address string // as given to [Server.Listen] or [Server.ListenPipe]
	Pipe    bool   // it was given to ListenPipe
	Backlog int
	Bind    []uv.BindOption
}

// A Listener is what a server listens with: a *uv.TCP, a *uv.Pipe, or a [Provider]'s
// stand-in for one. If it has the LocalAddr method of a *uv.TCP, that gives [Server.Addr].
type Listener interface {
	// Close ends the connections' coming, and then calls done unless it is nil.
	Close(done func())
	// Ref undoes Unref.
	Ref()
	// Unref lets the loop end although the listener is open.
	Unref()
}

var providers nodeish.Local[Provider]

// SetProvider gives p the listening that begins on rt from now on, and returns the
// provider that it replaces. The zero Provider leaves servers to themselves.
func SetProvider(rt *nodeish.Runtime, p Provider) (previous Provider) {
	current := providers.Get(rt)
	previous, *current = *current, p
	return previous
}
