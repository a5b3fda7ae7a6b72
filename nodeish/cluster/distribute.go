package cluster

import (
	"fmt"
	"time"

	"github.com/uvgo-dev/uvgo/uv"
)

const (
	// mostPassed is how many connections a worker may have on their way. One that is
	// busy or stuck is then passed over.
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

// A spell is a run of like failures, of which only the first is reported.
type spell struct{ last time.Time }

// begins notes a failure, and reports whether a quiet time went before it.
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
		// A listener does not repeat its report at once, so the primary looks for itself.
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

func (p *Primary) ranShort(err error) {
	p.reserve.release()
	if p.shortage.begins(p.rt.Now()) {
		p.report(fmt.Errorf("cluster: connections wait until the primary has room: %w", err))
	}
}

// distribute gives each waiting connection to the worker that has waited longest
// and has room. A closed listener keeps none that no worker will take.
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

// distribute serves the listeners at which connections wait: all of them, or if w is
// not nil, as many as it has room for.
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

// closeUnserved counts the connections that go together for one report. Those of a
// cluster that is stopping are Run's to report.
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

// lose hears that a connection did not reach the worker.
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

func (w *Worker) startRest() {
	if w.rest == nil && !w.gone {
		w.rest = w.primary.rt.SetTimeout(retryPeriod, func() {
			w.rest = nil
			w.primary.distribute(w)
		})
	}
}

// settle ends a passage: the primary lets go of the connection, or finds it another worker.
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
