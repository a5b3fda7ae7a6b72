package cluster

import (
	"context"
	"net/netip"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/uv"
)

// An agent is the worker's side of the cluster. It lives on the loop that runs the main
// function, and passes that loop's Listen calls to the primary.
type agent struct {
	rt   *nodeish.Runtime
	id   int
	send func(message) // nil if there are no workers

	standIns   map[int]*standIn
	lastServer int
	servers    map[*nodenet.Server]struct{}
	stopping   bool
	onStop     nodeish.Event[nodeish.Void]
}

var agents nodeish.Local[agent]

func agentOf(rt *nodeish.Runtime) *agent {
	a := agents.Get(rt)
	if a.rt == nil {
		*a = agent{rt: rt, standIns: map[int]*standIn{}, servers: map[*nodenet.Server]struct{}{}}
	}
	return a
}

func startAgent(rt *nodeish.Runtime, id int, send func(message)) *agent {
	a := agentOf(rt)
	a.id, a.send = id, send
	nodenet.SetProvider(rt, nodenet.Provider{Listen: a.listen, Listening: a.track})
	return a
}

// WorkerID returns the [Worker.ID] of the worker that rt belongs to, or else zero.
func WorkerID(rt *nodeish.Runtime) int { return agentOf(rt).id }

// OnStop calls f when the worker that rt belongs to is told to stop, just after its
// servers' Close. The worker ends once nothing keeps its loop alive, so f should end
// what else does, such as intervals and connections that would stay for ever.
//
// On the runtime of a primary that has workers, f is called when the last has ended.
func OnStop(rt *nodeish.Runtime, f func()) (remove func()) {
	return agentOf(rt).onStop.Notify(rt, f)
}

func (a *agent) track(server *nodenet.Server, _ nodenet.Listener) {
	a.servers[server] = struct{}{}
	server.OnClosing(func() { delete(a.servers, server) })
	if a.stopping {
		server.Close()
	}
}

func (a *agent) stop() {
	if a.stopping {
		return
	}
	a.stopping = true
	if a.send != nil {
		a.send(message{Kind: leaving})
	}
	for server := range a.servers {
		server.Close()
	}
	a.onStop.Emit(nodeish.Void{})
}

func (a *agent) listen(request nodenet.ListenRequest, accept func(uv.Stream), done func(nodenet.Listener, error)) {
	a.lastServer++
	s := &standIn{agent: a, id: a.lastServer, ctx: a.rt.Context(), accept: accept, done: done}
	a.standIns[s.id] = s
	s.Ref()
	a.send(message{Kind: askListen, Server: s.id, Request: &request})
}

// receive handles a message from the primary. conn is the connection that came with it,
// which receive takes over, or nil. If one was sent and did not arrive, lost says why.
func (a *agent) receive(m message, conn uv.Stream, lost error) {
	s := a.standIns[m.Server]
	switch {
	case m.Kind == askStop:
		a.stop()
	case m.Kind == listenResult && m.Err != nil:
		s.forget()
		a.rt.RunWith(s.ctx, func() { s.done(nil, m.Err) })
	case m.Kind == listenResult:
		s.addr = m.Addr
		a.rt.RunWith(s.ctx, func() { s.done(s, nil) })
	case m.Kind == newConn && lost != nil:
		a.send(message{Kind: lostConn, Conn: m.Conn, Err: toRemote(lost)})
	case m.Kind == newConn:
		a.take(m.Conn, conn, s)
	}
}

// take tells the primary whether this worker accepts a connection. It does so before
// anything is read, so that the primary never gives another worker a connection that has
// been used.
func (a *agent) take(id int, conn uv.Stream, s *standIn) {
	if s == nil {
		a.send(message{Kind: refusedConn, Conn: id})
	} else {
		a.send(message{Kind: tookConn, Conn: id})
	}
	switch {
	case s == nil || !conn.Readable(): // or it was reset on the way
		conn.Close(nil)
	default:
		s.accept(conn)
	}
}

// A standIn is what a worker's server has in place of a listening socket. The real one
// is the primary's.
type standIn struct {
	agent   *agent
	id      int
	ctx     context.Context
	addr    netip.AddrPort
	accept  func(uv.Stream)
	done    func(nodenet.Listener, error)
	release func() // nil unless it keeps the loop alive
}

func (s *standIn) LocalAddr() (netip.AddrPort, error) {
	if s.agent.rt.Closed() {
		return netip.AddrPort{}, nodeish.ErrClosed
	}
	return s.addr, nil
}

func (s *standIn) Ref() {
	if s.release == nil {
		s.release = s.agent.rt.Hold()
	}
}

func (s *standIn) Unref() {
	if s.release != nil {
		s.release()
		s.release = nil
	}
}

func (s *standIn) Close(done func()) {
	s.forget()
	s.agent.send(message{Kind: askUnlisten, Server: s.id})
	if done != nil {
		s.agent.rt.NextTick(done)
	}
}

func (s *standIn) forget() {
	s.Unref()
	delete(s.agent.standIns, s.id)
}
