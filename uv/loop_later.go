package uv

import "github.com/uvgo-dev/uvgo/internal/loopcore"

// laterQueue holds completions that are known at once, such as a write that the
// socket took whole. Their callbacks must still run later and keep the loop
// alive.
type laterQueue struct {
	waiting, spare []completion
	// batch counts the times that the queue has been run. A handle notes it when adding
	// a completion, and can then tell whether that one is still waiting.
	batch uint32
	armed bool
}

type completion struct {
	scope *loopcore.Scope
	done  func(error)
	err   error
}

func (q *laterQueue) pending() bool { return len(q.waiting) > 0 }

// completeLater arranges for done(err) to run before the loop next polls.
func (l *Loop) completeLater(scope *loopcore.Scope, done func(error), err error) {
	q := &l.later
	q.waiting = append(q.waiting, completion{scope, done, err})
	if !q.armed {
		q.armed = true
		l.core.Native.SetLater(true)
	}
}

// flushLater runs the waiting completions if a handle has one among them, so that
// they keep their place ahead of its next callback from libuv. laterBatch is one
// more than the last batch to which the handle added.
func (l *Loop) flushLater(laterBatch uint32) {
	if laterBatch == l.later.batch+1 {
		l.runLater()
	}
}

func (l *Loop) runLater() {
	q := &l.later
	batch := q.waiting
	q.waiting, q.spare = q.spare, nil
	q.batch++
	for i, c := range batch {
		batch[i] = completion{}
		l.complete(c.scope, c.done, c.err)
	}
	if cap(batch) <= maxKeptQueue {
		q.spare = batch[:0]
	}
	if q.armed && !q.pending() {
		q.armed = false
		l.core.Native.SetLater(false)
	}
}

// complete runs a completion callback now, if there is one.
func (l *Loop) complete(scope *loopcore.Scope, done func(error), err error) {
	if done != nil {
		l.core.Invoke(scope, func() { done(err) })
	}
}
