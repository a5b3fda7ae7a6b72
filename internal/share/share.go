// Package share is how package cluster takes part in the listening of package
// nodenet, which cannot import it.
package share

import (
	"github.com/uvgo-dev/uvgo/internal/loopcore"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// A Request says where a server wants to listen.
type Request struct {
	Address string
	Pipe    bool
	Backlog int
	Bind    []uv.BindOption
}

// A Listener is a handle that listens, or a worker's stand-in for the primary's.
type Listener interface {
	Close(done func())
	Ref()
	Unref()
}

// Server is what a cluster needs of a nodenet.Server.
type Server interface {
	Close() *nodeish.Promise[nodeish.Void]
	OnClosing(f func()) (remove func())
}

// Hooks are nil unless the loop runs a cluster's main function.
type Hooks struct {
	// Listen stands in for binding. It calls done once, and then accept with each connection.
	Listen func(request Request, accept func(uv.Stream), done func(Listener, error))
	// Listening hears of each server that has begun to listen, shared or not.
	Listening func(Server, Listener)
}

// Of returns the hooks of an open loop.
func Of(core *loopcore.Core) *Hooks {
	return loopcore.Local(core, func() *Hooks { return &Hooks{} })
}
