package nodenet

import (
	"errors"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// A Provider takes part in the listening of every [Server] on one runtime, as
// package cluster does in a worker. Either function may be nil.
type Provider struct {
	// Listen is called in place of binding a socket, unless the server is
	// [ServerOptions.Exclusive]. It must call done once. After a success it calls accept
	// with each connection, which the server takes over, or closes if the server has been
	// closed. Both done and accept must be called on the loop. If Listen panics before it
	// has called done, the server's Listen fails.
	Listen func(request ListenRequest, accept func(uv.Stream), done func(Listener, error))
	// Listening is called for each server that has begun to listen, whether through Listen
	// or on a socket of its own.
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
	// Close stops accepting connections, and then calls done unless it is nil.
	Close(done func())
	// Ref undoes Unref.
	Ref()
	// Unref lets the loop end although the listener is open.
	Unref()
}

var providers nodeish.Local[Provider]

// SetProvider makes p the provider for servers that begin to listen on rt from now on, and
// returns the provider that it replaces. With the zero Provider, servers bind their own
// sockets.
func SetProvider(rt *nodeish.Runtime, p Provider) (previous Provider) {
	current := providers.Get(rt)
	previous, *current = *current, p
	return previous
}

var errNoListener = errors.New("nodenet: the provider gave neither a listener nor an error")

// listenThrough settles op with the provider's first answer.
func (s *Server) listenThrough(provider *Provider, request ListenRequest, op *nodeish.Operation[nodeish.Void]) {
	scope, answered := s.rt.Scope(), false
	accept := func(conn uv.Stream) { scope.Run(func() { s.accepted(conn, nil) }) }
	done := func(listener Listener, err error) {
		if s.rt.Closed() || answered {
			return
		}
		answered, s.binding = true, false
		if err == nil {
			err = s.takeProvided(listener, op.Pending())
		}
		op.Settle(nodeish.Void{}, err)
	}
	if err := s.rt.Try(func() { provider.Listen(request, accept, done) }); answered {
		s.rt.ReportUncaught(err)
	} else if err != nil {
		done(nil, err)
	}
}

func (s *Server) takeProvided(listener Listener, wanted bool) error {
	if listener == nil {
		return errNoListener
	}
	err := s.checkIdle()
	if err == nil && wanted {
		s.setListener(listener)
	} else {
		listener.Close(nil)
	}
	return err
}
