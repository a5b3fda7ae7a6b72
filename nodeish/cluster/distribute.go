package cluster

import (
	"fmt"
	"time"

	"github.com/uvgo-dev/uvgo/uv"
)

const (
	// mostPassed is how many connections may have been sent to a worker and not yet
	// acknowledged. A worker that is busy or stuck reaches this limit, and is then
	// skipped.
	mostPassed = 8
	// mostWaiting is how many connections wait for a worker. Any more are closed.
	mostWaiting = 1 << 16
)

// A passage is a connection on its way to a worker. The primary keeps it until the
// worker answers, so that it can go to another.
type passage struct {
	conn uv.Stream
	from *listener
}

// A spell is a series of failures of one kind, of which only the first is reported.
type spell struct{ last time.Time }

// begins notes a failure, and reports whether it starts a new spell because there has
// been none for a while.
func (s *spell) begins(now time.Time) bool {
	const quiet = 5 * time.Second
	first := now.Sub(s.last) > quiet
	s.last = now
	return first
}

func (l *listener) accepted(conn uv.Stream) {
	p := l.primary
	if p.waiting < mostWaiting {
		l.waiting.Push(conn)
		p.waiting++
		l.distribute()
		// A listener reports a shortage of descriptors at most once a second, so the
		// primary also checks for one itself.
		if !l.waiting.Empty() && countFree(2) < 2 {
			p.ranShort(&uv.OpError{Op: "accept on", Subject: l.name(), Err: uv.EMFILE})
		}
		return
	}
	conn.Close(nil)
	if p.overflow.begins(p.rt.Now()) {
		p.report(fmt.Errorf("cluster: %d connections wait for a worker, so new ones are closed", mostWaiting))
	}
}

func (p *Primary) acceptFailed(err error) {
	if isShortage(err) {
		p.ranShort(err)
	} else {
		p.report(err)
	}
}

// ranShort frees the reserve and stops accepting, because descriptors have run out.
func (p *Primary) ranShort(err error) {
	p.reserve.release()
	if p.shortage.begins(p.rt.Now()) {
		p.report(fmt.Errorf("cluster: connections wait until the primary has room: %w", err))
	}
}

// distribute gives each waiting connection to the worker that has waited longest and has
// room. If the listener is closed and has no worker left, they are closed instead.
func (l *listener) distribute() {
	p := l.primary
	for !l.waiting.Empty() {
		turn := l.members.First()
		for turn != nil && !turn.Value.worker.hasRoom() {
			turn = l.members.After(turn)
		}
		if turn == nil && (!l.closed || !l.members.Empty()) {
			p.crowded[l] = struct{}{}
			return
		}
		conn := l.waiting.Pop()
		p.waiting--
		if turn == nil {
			p.closeUnserved(conn)
			continue
		}
		m := turn.Value
		l.members.Remove(turn)
		m.worker.seats[l] = l.members.Push(m)
		m.worker.pass(conn, l, m.server)
	}
	delete(p.crowded, l)
}

// distribute hands out the connections that wait at any listener. If w is not nil, it
// stops once w has no room for more.
func (p *Primary) distribute(w *Worker) {
	for l := range p.crowded {
		if w != nil && !w.hasRoom() {
			break
		}
		l.distribute()
	}
	if p.stopping {
		p.within(func() { p.rt.NextTick(p.stopServedWorkers) })
	}
}

// closeUnserved closes a connection for which no worker is left. All that are closed in
// one callback share one report. If the cluster is stopping, Run's error reports them
// instead.
func (p *Primary) closeUnserved(conn uv.Stream) {
	conn.Close(nil)
	if p.unserved++; p.unserved == 1 {
		p.rt.NextTick(func() {
			if !p.stopping {
				p.report(p.takeUnserved())
			}
		})
	}
}

func (p *Primary) takeUnserved() error {
	count := p.unserved
	if p.unserved = 0; count == 0 {
		return nil
	}
	return fmt.Errorf("cluster: no worker was left for connections that had been accepted; closed %d: %w", count, uv.ECONNABORTED)
}

func (w *Worker) hasRoom() bool { return len(w.passed) < mostPassed && w.rest == nil }

func (w *Worker) pass(conn uv.Stream, from *listener, server int) {
	p := w.primary
	p.lastConn++
	id := p.lastConn
	w.passed[id] = passage{conn, from}
	w.link.pass(message{Kind: newConn, Server: server, Conn: id}, conn, func(err error) {
		if !isShortage(err) {
			w.giveUp(id, err)
			return
		}
		w.startRest()
		w.settle(id, false)
		p.ranShort(err)
	})
}

// giveUp closes a connection that would fare no better with another worker.
func (w *Worker) giveUp(id int, cause error) {
	w.settle(id, true)
	if p := w.primary; w.losses.begins(p.rt.Now()) {
		p.report(fmt.Errorf("cluster: a connection was lost on its way to worker %d (pid %d): %w", w.id, w.pid, cause))
	}
}

// lose handles a worker's report that a connection did not reach it.
func (w *Worker) lose(id int, cause error) {
	p := w.primary
	if !isShortage(cause) {
		w.giveUp(id, cause)
		return
	}
	if p.job.InProcess { // its descriptors are the primary's
		p.reserve.release()
	} else if p.stopping { // it may have no room until it has closed its idle connections
		w.Stop()
	}
	w.startRest()
	w.settle(id, false)
	if w.shortage.begins(p.rt.Now()) {
		p.report(fmt.Errorf("cluster: worker %d (pid %d) is passed over until it has room: %w", w.id, w.pid, cause))
	}
}

// startRest has the worker skipped for retryPeriod, because descriptors have run out.
func (w *Worker) startRest() {
	if w.rest == nil && !w.gone {
		w.rest = w.primary.rt.SetTimeout(retryPeriod, func() {
			w.rest = nil
			w.primary.distribute(w)
		})
	}
}

// settle ends a passage. If over is true the primary closes its copy of the connection,
// and otherwise it queues the connection for another worker.
func (w *Worker) settle(id int, over bool) {
	passage, ok := w.passed[id]
	if !ok {
		return
	}
	delete(w.passed, id)
	if over {
		passage.conn.Close(nil)
	} else {
		passage.from.waiting.PushFront(passage.conn)
		w.primary.waiting++
		passage.from.distribute()
	}
	w.primary.distribute(w)
}
