package cluster

import (
	"context"
	"errors"
	"os"
	"sync"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

var (
	errKilled = errors.New("killed")
	errGoexit = errors.New("runtime.Goexit was called")
)

// A loopLink is the primary's link to a worker that is a loop in this process.
type loopLink struct {
	cancel context.CancelCauseFunc

	mu    sync.Mutex
	agent *agent // nil until the worker's loop is running
	ended bool
	mail  []envelope // messages that the worker has yet to take
}

type envelope struct {
	message
	conn *uv.Descriptor
}

func (e envelope) discard() {
	if e.conn != nil {
		e.conn.Close()
	}
}

func startLoop(w *Worker) (link, error) {
	p := w.primary
	ctx, cancel := context.WithCancelCause(p.rt.Context())
	l := &loopLink{cancel: cancel}
	w.pid = os.Getpid()
	release := p.rt.Hold()
	repay := p.reserve.lend()                   // until the new loop has its descriptors
	tell := func(f func()) { _ = p.rt.Post(f) } // fails only once the primary has ended
	p.loops.Go(func() {
		err := errGoexit
		defer func() {
			cancel(nil)
			l.end()
			tell(func() {
				repay()
				w.disconnected()
				w.exited(err)
			})
			release()
		}()
		err = nodeish.Run(ctx, func(rt *nodeish.Runtime) {
			tell(repay)
			l.mu.Lock()
			l.agent = startAgent(rt, w.id, func(m message) { tell(func() { w.receive(m) }) })
			for range l.mail {
				l.wake()
			}
			l.mu.Unlock()
			p.job.main(rt)
		}, p.job.runtime...)
	})
	return l, nil
}

func (l *loopLink) send(m message) { l.post(envelope{message: m}) }

func (l *loopLink) pass(m message, conn uv.Stream, failed func(error)) {
	if duplicate, err := conn.Dup(); err != nil {
		failed(err)
	} else {
		l.post(envelope{m, duplicate})
	}
}

func (l *loopLink) post(e envelope) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended {
		e.discard()
		return
	}
	l.mail = append(l.mail, e)
	l.wake()
}

// wake has the worker's loop take one message from mail. The caller holds mu.
func (l *loopLink) wake() {
	if l.agent != nil {
		_ = l.agent.rt.Post(l.open) // if the loop has closed, end follows
	}
}

func (l *loopLink) open() {
	l.mu.Lock()
	a, e := l.agent, l.mail[0]
	l.mail[0], l.mail = envelope{}, l.mail[1:]
	l.mu.Unlock()

	var conn uv.Stream
	var lost error
	if e.conn != nil {
		conn, lost = uv.AdoptStream(a.rt.Loop(), e.conn)
		e.conn.Close()
	}
	a.receive(e.message, conn, lost)
}

func (l *loopLink) end() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range l.mail {
		e.discard()
	}
	l.mail, l.ended = nil, true
}

func (l *loopLink) kill() { l.cancel(errKilled) }
