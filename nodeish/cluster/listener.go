package cluster

import (
	"fmt"
	"runtime"

	"github.com/uvgo-dev/uvgo/internal/fifo"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/uv"
)

// An address is where workers have asked to listen, as they wrote it.
type address struct {
	name string
	pipe bool
}

// A listener is an address on which the primary accepts for the workers. It stays
// open while workers are being replaced, so connections wait and a free port is kept.
type listener struct {
	primary               *Primary
	address               address
	server                *nodenet.Server
	place, placeAtAddress *fifo.Item[*listener] // in the primary's queues

	members fifo.Queue[member] // the first has the next turn
	asking  []member           // those that wait for the bind
	waiting fifo.Queue[uv.Stream]

	bound, announced, closed bool
}

// A member is one server of one worker that takes connections from a listener.
type member struct {
	worker *Worker
	server int
}

// share answers a worker's Listen. If one worker listens twice on an address, the second
// call gets a listener of its own. For port 0 that has another port, and for any other
// it fails, as it would without a cluster.
func (p *Primary) share(w *Worker, server int, request nodenet.ListenRequest) {
	switch {
	case w.stopping || p.stopping:
		member{w, server}.dismiss()
		return
	case request.Pipe && runtime.GOOS == "windows":
		member{w, server}.refuse(fmt.Errorf("cluster: Windows cannot share the pipe %s: %w", request.Address, uv.ENOTSUP))
		return
	}
	l := p.nextListener(w, address{request.Address, request.Pipe})
	if l == nil {
		l = newListener(p, request)
	}
	w.shares[server], w.seats[l], w.latest[l.address] = l, nil, l
	if l.bound {
		l.admit(member{w, server})
	} else {
		l.asking = append(l.asking, member{w, server})
	}
}

// nextListener returns the oldest listener on an address that w has not asked for, or nil.
func (p *Primary) nextListener(w *Worker, at address) *listener {
	queue := p.byAddress[at]
	if queue == nil {
		return nil
	}
	item := queue.First()
	if latest := w.latest[at]; latest != nil && !latest.closed {
		item = latest.placeAtAddress
	}
	for ; item != nil; item = queue.After(item) {
		if _, asked := w.seats[item.Value]; !asked {
			return item.Value
		}
	}
	return nil
}

// dismiss answers the Listen of a worker that is stopping, with a success that brings no
// connections. The worker is about to close its servers anyway, and would treat an error
// as a failure.
func (m member) dismiss() { m.worker.link.send(message{Kind: listenResult, Server: m.server}) }

func (m member) refuse(err error) {
	m.worker.refusal = err
	m.worker.link.send(message{Kind: listenResult, Server: m.server, Err: toRemote(err)})
}

func newListener(p *Primary, request nodenet.ListenRequest) *listener {
	l := &listener{primary: p, address: address{request.Address, request.Pipe}}
	if p.byAddress[l.address] == nil {
		p.byAddress[l.address] = new(fifo.Queue[*listener])
	}
	l.place, l.placeAtAddress = p.listeners.Push(l), p.byAddress[l.address].Push(l)
	l.server = nodenet.NewServer(p.rt, nodenet.ServerOptions{Backlog: request.Backlog, Bind: request.Bind, Handoff: l.accepted}, nil)
	l.server.OnError(p.acceptFailed)
	listen := l.server.Listen
	if request.Pipe {
		listen = l.server.ListenPipe
	}
	listen(request.Address).OnSettled(func(_ nodeish.Void, err error) {
		asking := l.asking
		l.asking, l.bound = nil, err == nil
		if err != nil {
			l.close()
		}
		l.server.SetAccepting(p.reserve.held)
		for _, m := range asking {
			switch {
			case err != nil:
				m.worker.unshare(m.server)
				m.refuse(err)
			case m.worker.stopping || p.stopping:
				m.dismiss()
			default:
				l.admit(m)
			}
		}
	})
	return l
}

func (l *listener) admit(m member) {
	w, p := m.worker, l.primary
	w.link.send(message{Kind: listenResult, Server: m.server, Addr: l.server.Addr()})
	w.slot.listened = true
	w.seats[l] = l.members.Push(m)
	l.distribute()
	if w.progress != nil {
		w.progress(nil)
	}
	p.announce(l)
}

// name is the address with the port that was chosen.
func (l *listener) name() string {
	if l.address.pipe {
		return l.address.name
	}
	return l.server.Addr().String()
}

func (l *listener) has(w *Worker) bool { return w != nil && w.seats[l] != nil }

func (l *listener) remove(w *Worker) {
	if l.has(w) {
		l.members.Remove(w.seats[l])
		w.seats[l] = nil
	}
}

func (l *listener) close() {
	if l.closed {
		return
	}
	l.closed = true
	l.server.Close()
	p := l.primary
	p.listeners.Remove(l.place)
	queue := p.byAddress[l.address]
	if queue.Remove(l.placeAtAddress); queue.Empty() {
		delete(p.byAddress, l.address)
	}
	l.distribute()
}
