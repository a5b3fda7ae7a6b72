package cluster

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodenet"
	"github.com/uvgo-dev/uvgo/uv"
)

const (
	// mostPassed is how many connections a worker may have on their way. One that is
	// busy or stuck is then passed over.
	mostPassed = 8
	// mostWaiting is how many connections wait for a worker. Any more are closed.
	mostWaiting = 1 << 16
)

// A listener is an address on which the primary accepts for the workers. It stays
// open while workers are being replaced, so connections wait and a free port is kept.
type listener struct {
	primary *Primary
	request nodenet.ListenRequest
	server  *nodenet.Server
	members []member // the first has the next turn
	asking  []member // those that wait for the bind
	waiting []uv.Stream

	bound, announced, closed bool
}

type member struct {
	worker *Worker
	server int
}

// share answers a worker's Listen. Its second for one address gets a second listener,
// which for port 0 is another port, and otherwise fails as it should.
func (p *Primary) share(w *Worker, server int, request nodenet.ListenRequest) {
	switch {
	case w.stopping:
		member{w, server}.dismiss()
		return
	case request.Pipe && runtime.GOOS == "windows":
		member{w, server}.refuse(fmt.Errorf("cluster: Windows cannot share the pipe %s: %w", request.Address, uv.ENOTSUP))
		return
	}
	i := slices.IndexFunc(p.listeners, func(l *listener) bool {
		return l.request.Address == request.Address && l.request.Pipe == request.Pipe && !w.holds(l)
	})
	if i < 0 {
		i = len(p.listeners)
		p.listeners = append(p.listeners, newListener(p, request))
	}
	l := p.listeners[i]
	w.shares[server] = l
	if l.bound {
		l.admit(member{w, server})
	} else {
		l.asking = append(l.asking, member{w, server})
	}
}

// dismiss answers a worker that is stopping. It closes the server at once, and an
// error would pass for a failure.
func (m member) dismiss() { m.worker.link.send(message{Kind: listenResult, Server: m.server}) }

func (m member) refuse(err error) {
	m.worker.refusal = err
	delete(m.worker.shares, m.server)
	m.worker.link.send(message{Kind: listenResult, Server: m.server, Err: toRemote(err)})
}

func newListener(p *Primary, request nodenet.ListenRequest) *listener {
	l := &listener{primary: p, request: request}
	l.server = nodenet.NewServer(p.rt, nodenet.ServerOptions{Backlog: request.Backlog, Bind: request.Bind, Handoff: l.accepted}, nil)
	l.server.OnError(p.report)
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
		for _, m := range asking {
			switch {
			case err != nil:
				m.refuse(err)
			case m.worker.stopping:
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
	l.members = append(l.members, m)
	l.distribute()
	if w.progress != nil {
		w.progress(nil)
	}
	p.announce()
}

func (l *listener) address() string {
	if l.request.Pipe {
		return l.request.Address
	}
	return l.server.Addr().String()
}

func (l *listener) has(w *Worker) bool {
	return slices.ContainsFunc(l.members, func(m member) bool { return m.worker == w })
}

func (l *listener) remove(w *Worker) {
	l.members = slices.DeleteFunc(l.members, func(m member) bool { return m.worker == w })
}

func (l *listener) accepted(conn uv.Stream) {
	if len(l.waiting) >= mostWaiting {
		conn.Close(nil)
		return
	}
	l.waiting = append(l.waiting, conn)
	l.distribute()
}

// distribute gives each waiting connection to the worker that has waited longest
// and has room. Once the listener is closed, nothing is left waiting.
func (l *listener) distribute() {
	for len(l.waiting) > 0 {
		i := slices.IndexFunc(l.members, func(m member) bool { return l.closed || len(m.worker.passed) < mostPassed })
		if i < 0 && !l.closed {
			return
		}
		conn := l.waiting[0]
		l.waiting[0], l.waiting = nil, l.waiting[1:]
		if i < 0 {
			conn.Close(nil)
			continue
		}
		m := l.members[i]
		l.members = append(slices.Delete(l.members, i, i+1), m)
		m.worker.pass(conn, l, m.server)
	}
}

func (l *listener) close() {
	l.closed = true
	l.server.Close()
	l.primary.listeners = slices.DeleteFunc(slices.Clone(l.primary.listeners), func(other *listener) bool { return other == l })
	l.distribute()
}
