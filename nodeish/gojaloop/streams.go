package gojaloop

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// ToReadable returns a stream.Readable of JavaScript's that consumes r, with backpressure.
// An error or an early destruction of either destroys the other, and the script must
// handle the error. Its events come under the context that is current now.
func ToReadable(l *Loop, r stream.Readable) goja.Value { return l.toScript(r, nil) }

// ToWritable is like [ToReadable], for a stream.Writable that writes to w and ends it.
func ToWritable(l *Loop, w stream.Writable) goja.Value { return l.toScript(nil, w) }

// ToDuplex is [ToReadable] and [ToWritable] in one stream.Duplex.
func ToDuplex(l *Loop, d stream.Duplex) goja.Value { return l.toScript(d, d) }

// FromReadable returns a stream that consumes a readable stream of JavaScript's, with
// backpressure. Its chunks must be strings or bytes. An error or an early destruction of
// either destroys the other, and Go gets an [*Error]. It throws as [Loop.Call] does if
// value is no such stream.
func FromReadable(l *Loop, value goja.Value) stream.Readable {
	in := &scriptStream{l: l, readable: true}
	in.stream, in.feed = stream.NewReadable(l.rt, in.config())
	return in.join(value).(stream.Readable)
}

// FromWritable is like [FromReadable], for a stream that writes to value and ends it.
func FromWritable(l *Loop, value goja.Value) stream.Writable {
	in := &scriptStream{l: l, writable: true}
	in.stream = stream.NewWritable(l.rt, in.config())
	return in.join(value).(stream.Writable)
}

// FromDuplex is [FromReadable] and [FromWritable] in one stream.
func FromDuplex(l *Loop, value goja.Value) stream.Duplex {
	in := &scriptStream{l: l, readable: true, writable: true}
	in.stream, in.feed = stream.NewDuplex(l.rt, in.config())
	return in.join(value).(stream.Duplex)
}

// openBridge calls a function of bridge/streams.js with the members that it may call in turn.
func (l *Loop) openBridge(name string, readable, writable bool, members host.Members, args ...goja.Value) scriptHalf {
	calls := l.host.Bind(members)
	must(calls.Set("readable", readable))
	must(calls.Set("writable", writable))
	half, _ := l.callBuiltin("bridge/streams.js", name, append([]goja.Value{calls}, args...)...).(*goja.Object)
	return scriptHalf{l, half}
}

// A scriptHalf is the JavaScript half of a stream. It has no members if the runtime had ended.
type scriptHalf struct {
	l       *Loop
	members *goja.Object
}

func (b scriptHalf) member(name string) goja.Value {
	if b.members == nil {
		return goja.Undefined()
	}
	return b.members.Get(name)
}

func (b scriptHalf) call(name string, args ...goja.Value) goja.Value {
	if b.members == nil {
		return goja.Undefined()
	}
	return b.l.Call(b.member(name), args...)
}

// toScript makes one JavaScript stream of r and w, either of which may be nil.
func (l *Loop) toScript(r stream.Readable, w stream.Writable) goja.Value {
	var js scriptHalf
	scope := l.rt.Scope()
	tell := func(name string, args ...goja.Value) (result goja.Value) {
		result = goja.Undefined()
		scope.Run(func() { result = js.call(name, args...) })
		return result
	}
	type side struct {
		stream.Stream
		isOver func() bool
	}
	var sides []side
	members := host.Members{"destroy": func(a host.Args) goja.Value {
		for _, s := range sides {
			if !s.isOver() { // a side that has ended is left alone, as its stream's other side may be in use
				s.Destroy(l.goError(a.Value(0)))
			}
		}
		return nil
	}}
	if r != nil {
		sides = append(sides, side{r, r.ReadableEnded})
		members["read"] = l.reader(r, func(bytes goja.Value) bool { return tell("push", bytes).ToBoolean() })
	}
	if w != nil {
		sides = append(sides, side{w, w.WritableFinished})
		members["write"] = func(a host.Args) goja.Value {
			if w.WritableEnded() {
				return l.host.ErrorValue(stream.ErrWriteAfterEnd)
			}
			return l.vm.ToValue(w.Write(a.Bytes(0)))
		}
		members["end"] = func(host.Args) goja.Value {
			w.End()
			return l.vm.ToValue(w.WritableFinished())
		}
		w.OnDrain(func() { tell("proceed") })
		w.OnFinish(func() { tell("proceed") })
	}
	js = l.openBridge("toScript", r != nil, w != nil, members)
	for _, s := range sides {
		closed := func() {
			if s.Err() != nil || !s.isOver() {
				tell("destroy", l.scriptError(s.Err()))
			}
		}
		s.OnError(func(error) {}) // the script gets it at the close
		if s.OnClose(closed); s.Closed() {
			closed()
		}
	}
	return js.member("stream")
}

// reader returns the function with which a script asks r for data. r is left alone until then.
func (l *Loop) reader(r stream.Readable, push func(goja.Value) bool) host.Func {
	listening := false
	return func(host.Args) goja.Value {
		switch {
		case listening:
		case r.ReadableEnded():
			push(goja.Null())
		default:
			listening = true
			r.OnEnd(func() { push(goja.Null()) })
			r.OnData(func(p []byte) {
				if !push(l.host.ArrayBuffer(p)) {
					r.Pause()
				}
			})
		}
		r.Resume()
		return nil
	}
}

// A scriptStream drives a Go stream from one of JavaScript's.
type scriptStream struct {
	l                  *Loop
	readable, writable bool
	stream             stream.Stream
	feed               *stream.Feed
	js                 scriptHalf
	// done answers the write or the end that is under way.
	done func(error)
}

func (s *scriptStream) config() stream.Config {
	return stream.Config{
		Read: func(*stream.Feed) { s.js.call("read") },
		Write: func(p []byte, done func(error)) {
			s.done = done
			s.js.call("write", s.l.host.ArrayBuffer(slices.Clone(p)))
		},
		Final: func(done func(error)) {
			s.done = done
			s.js.call("end")
		},
		Destroy: func(err error, done func(error)) {
			if err != nil || !s.isOver() {
				s.js.call("destroy", s.l.scriptError(err))
			}
			done(nil)
		},
	}
}

func (s *scriptStream) isOver() bool {
	return (!s.readable || s.stream.(stream.Readable).ReadableEnded()) && (!s.writable || s.stream.(stream.Writable).WritableFinished())
}

func (s *scriptStream) join(value goja.Value) stream.Stream {
	members := host.Members{
		"proceed": func(host.Args) goja.Value {
			if done := s.done; done != nil {
				s.done = nil
				done(nil)
			}
			return nil
		},
		"fail": func(a host.Args) goja.Value {
			s.stream.Destroy(s.l.goError(a.Value(0)))
			return nil
		},
	}
	if s.readable {
		members["push"] = func(a host.Args) goja.Value { return s.l.vm.ToValue(s.feed.Push(slices.Clone(a.Bytes(0)))) }
		members["end"] = func(host.Args) goja.Value {
			s.feed.End()
			return nil
		}
	}
	s.js = s.l.openBridge("fromScript", s.readable, s.writable, members, value)
	return s.stream
}
