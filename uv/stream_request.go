package uv

import (
	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A streamRequest is a connect, write or shutdown that libuv is working on.
type streamRequest struct {
	stream *stream
	op     streamOp
	scope  *loopcore.Scope
	done   func(error)
}

type streamOp string

const (
	opConnect  streamOp = "connect"
	opWrite    streamOp = "write"
	opShutdown streamOp = "shutdown"
)

// submit enters a request in the table and has start hand it to libuv.
func (s *stream) submit(op streamOp, scope *loopcore.Scope, done func(error), start func(cbridge.ID) int) error {
	l := s.loop
	var r *streamRequest
	if last := len(l.spareRequests) - 1; last >= 0 {
		r, l.spareRequests = l.spareRequests[last], l.spareRequests[:last]
	} else {
		r = new(streamRequest)
	}
	*r = streamRequest{stream: s, op: op, scope: scope, done: done}
	id := l.table.Add(r)
	if code := start(id); code < 0 {
		l.table.Remove(id)
		return Errno(code)
	}
	if op == opWrite {
		s.requests++
	}
	return nil
}

func (r *streamRequest) notify(event cbridge.Event) {
	s, op, scope, done := r.stream, r.op, r.scope, r.done
	if l := s.loop; len(l.spareRequests) < maxKeptQueue {
		*r = streamRequest{}
		l.spareRequests = append(l.spareRequests, r)
	}
	cause := errorOf(event.Status)
	if op == opConnect {
		s.connectEnded(scope, done, cause)
		return
	}
	s.flushCompletions()
	if op == opWrite {
		s.requests--
	}
	if done != nil {
		s.loop.complete(scope, done, s.fail(string(op), cause))
	}
}

// shut has nothing to do: closing the stream cancels its requests.
func (r *streamRequest) shut() {}

func (r *streamRequest) describe() loopcore.Resource {
	subject := r.stream.loop.table.Get(r.stream.id).describe().Subject
	return loopcore.Resource{Kind: string(r.op), Subject: subject, KeepsAlive: true, Scope: r.scope}
}

// completeLater queues the completion of a request that libuv never saw.
func (s *stream) completeLater(scope *loopcore.Scope, done func(error), err error) {
	if done != nil {
		s.laterBatch = s.loop.later.batch + 1
		s.loop.completeLater(scope, done, err)
	}
}

// flushCompletions runs those completions before a later one that comes from
// libuv, so that callbacks keep the order of their calls.
func (s *stream) flushCompletions() {
	if s.laterBatch == s.loop.later.batch+1 {
		s.loop.runLater()
	}
}
