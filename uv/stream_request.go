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

	// A stream's writes and shutdown are linked in a ring, in the order of their calls.
	// Windows may finish them in another order, so the callback of one that has ended
	// waits until those before it have ended too.
	next  *streamRequest
	ended bool
	cause error
}

type streamOp string

const (
	opConnect  streamOp = "connect"
	opWrite    streamOp = "write"
	opShutdown streamOp = "shutdown"
)

// submit adds a request to the loop's table, and calls start to hand it to libuv.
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
	if op != opConnect {
		r.next = r
		if s.lastRequest != nil {
			r.next, s.lastRequest.next = s.lastRequest.next, r
		}
		s.lastRequest = r
	}
	return nil
}

func (r *streamRequest) notify(event cbridge.Event) {
	s := r.stream
	r.ended, r.cause = true, errorOf(event.Status)
	if r.op == opConnect {
		s.connectEnded(r.scope, r.done, r.cause)
		s.loop.recycle(r)
		return
	}
	s.loop.flushLater(s.laterBatch)
	for s.lastRequest != nil && s.lastRequest.next.ended {
		first := s.lastRequest.next
		s.lastRequest.next = first.next
		if first == s.lastRequest {
			s.lastRequest = nil
		}
		if first.done != nil {
			s.loop.complete(first.scope, first.done, s.fail(string(first.op), first.cause))
		}
		s.loop.recycle(first)
	}
}

func (l *Loop) recycle(r *streamRequest) {
	if len(l.spareRequests) < maxKeptQueue {
		*r = streamRequest{}
		l.spareRequests = append(l.spareRequests, r)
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
