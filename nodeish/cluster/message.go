package cluster

import (
	"errors"
	"net/netip"

	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/uv"
)

type kind string

// From a worker to the primary.
const (
	askListen   kind = "listen"   // Server, Request
	askUnlisten kind = "unlisten" // Server
	tookConn    kind = "took"     // Conn
	lostConn    kind = "lost"     // Conn, Err
	refusedConn kind = "refused"  // Conn
	leaving     kind = "leaving"  // the worker has begun to stop
)

// From the primary to a worker.
const (
	listenResult kind = "result" // Server, and Addr or Err
	newConn      kind = "conn"   // Server, Conn, and the handle
	askStop      kind = "stop"
)

type message struct {
	Kind    kind
	Server  int                    `json:",omitzero"` // numbered by the worker
	Conn    int                    `json:",omitzero"` // numbered by the primary
	Request *nodenet.ListenRequest `json:",omitzero"`
	Addr    netip.AddrPort         `json:",omitzero"`
	Err     *remoteError           `json:",omitzero"`
}

// A remoteError keeps an error's text and code across processes.
type remoteError struct {
	Text string
	Code uv.Errno
}

func toRemote(err error) *remoteError {
	code, _ := errors.AsType[uv.Errno](err)
	if errors.Is(err, uv.EMFILE) { // a lost handle's error wraps EAGAIN first, and EMFILE second
		code = uv.EMFILE
	}
	return &remoteError{err.Error(), code}
}

func (e *remoteError) Error() string { return e.Text }

func (e *remoteError) Unwrap() error {
	if e.Code == 0 {
		return nil
	}
	return e.Code
}
