package stream_test

import (
	"cmp"
	"errors"
	"testing"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

var errFull, errBroken = errors.New("full"), errors.New("broken")

func code(err error) string {
	return cmp.Or(map[error]string{
		stream.ErrPushAfterEnd:   "ERR_STREAM_PUSH_AFTER_EOF",
		stream.ErrWriteAfterEnd:  "ERR_STREAM_WRITE_AFTER_END",
		stream.ErrPrematureClose: "ERR_STREAM_PREMATURE_CLOSE",
	}[err], err.Error())
}

func watch[S stream.Stream](s S, log nodetrace.Log, prefix string) S {
	if r, ok := any(s).(stream.Readable); ok {
		r.OnEnd(log.Event(prefix + "end"))
	}
	if w, ok := any(s).(stream.Writable); ok {
		w.OnDrain(log.Event(prefix + "drain"))
		w.OnFinish(log.Event(prefix + "finish"))
	}
	s.OnClose(log.Event(prefix + "close"))
	s.OnError(func(err error) { log(prefix+"error", code(err)) })
	return s
}

func idle(rt *nodeish.Runtime, log nodetrace.Log, prefix string, chunks ...string) (stream.Readable, *stream.Feed) {
	r, feed := stream.NewReadable(rt, stream.Config{HighWaterMark: 4})
	for _, chunk := range chunks {
		feed.Push([]byte(chunk))
	}
	return watch(r, log, prefix), feed
}

func slow(rt *nodeish.Runtime, log nodetrace.Log, config stream.Config) stream.Writable {
	config.HighWaterMark = 4
	if config.Write == nil {
		config.Write = func(p []byte, done func(error)) {
			log("write", string(p))
			rt.SetImmediate(func() { done(nil) })
		}
	}
	return watch(stream.NewWritable(rt, config), log, "")
}

func logData(r stream.Readable, log nodetrace.Log) {
	r.OnData(func(p []byte) { log("data", string(p)) })
}

func logPipe(w stream.Writable, r stream.Readable, log nodetrace.Log) {
	stream.Pipe(w, r).OnSettled(func(_ nodeish.Void, err error) {
		if err == nil {
			log("pipe: done true")
		} else {
			log("pipe:", code(err))
		}
	})
}

func TestOrderIsNodes(t *testing.T) {
	type runtime = *nodeish.Runtime
	nodetrace.Compare(t, map[string]nodetrace.Scenario{
		"data flows from the next tick": func(rt runtime, log nodetrace.Log) {
			r, feed := idle(rt, log, "")
			log(feed.Push([]byte("ab")), feed.Push([]byte("cd")))
			feed.End()
			logData(r, log)
			rt.NextTick(log.Event("tick"))
			rt.QueueMicrotask(log.Event("microtask"))
			log("returned")
		},
		"a flowing stream emits within push": func(rt runtime, log nodetrace.Log) {
			r, feed := idle(rt, log, "")
			logData(r, log)
			rt.SetImmediate(func() {
				log("pushed", feed.Push([]byte("abcdef")))
				feed.End()
				log("pushed the end")
			})
		},
		"pause holds data": func(rt runtime, log nodetrace.Log) {
			r, feed := idle(rt, log, "")
			r.OnData(func(p []byte) {
				log("data", string(p))
				r.Pause()
				rt.SetImmediate(func() {
					log("resume")
					r.Resume()
				})
			})
			feed.Push([]byte("a"))
			feed.Push([]byte("b"))
			feed.End()
		},
		"a listener does not undo pause": func(rt runtime, log nodetrace.Log) {
			r, feed := idle(rt, log, "", "a")
			r.Pause()
			logData(r, log)
			feed.End()
			rt.SetImmediate(func() { log("paused", r.Paused(), r.ReadableLength()) })
		},
		"destroy discards unread data": func(rt runtime, log nodetrace.Log) {
			r, _ := idle(rt, log, "", "a")
			r.Destroy(errors.New("first"))
			logData(r, log)
			r.Destroy(errors.New("second"))
			log("destroyed", r.Destroyed())
		},
		"push after the end": func(rt runtime, log nodetrace.Log) {
			_, feed := idle(rt, log, "")
			feed.End()
			log(feed.Push([]byte("a")))
		},
		"unshift comes first": func(rt runtime, log nodetrace.Log) {
			r, feed := idle(rt, log, "", "b")
			feed.End()
			r.Unshift([]byte("a"))
			logData(r, log)
		},
		"drain follows the last buffered write": func(rt runtime, log nodetrace.Log) {
			w := slow(rt, log, stream.Config{})
			w.OnDrain(w.End)
			for _, text := range []string{"ab", "c", "de"} {
				log(w.WriteString(text), w.WritableLength())
			}
		},
		"end flushes and has no drain": func(rt runtime, log nodetrace.Log) {
			w := slow(rt, log, stream.Config{Final: func(done func(error)) {
				log("final")
				rt.SetImmediate(func() { done(nil) })
			}})
			w.WriteString("abcd")
			w.WriteString("e")
			w.End()
			log("ended", w.WritableEnded(), w.WritableFinished())
		},
		"writes that complete at once": func(rt runtime, log nodetrace.Log) {
			w := slow(rt, log, stream.Config{Write: func(p []byte, done func(error)) {
				log("write", string(p))
				done(nil)
			}})
			w.OnDrain(w.End)
			log(w.WriteString("ab"))
			w.WriteString("cdefg")
			w.End()
			log("returned")
		},
		"cork joins writes": func(rt runtime, log nodetrace.Log) {
			w := slow(rt, log, stream.Config{})
			w.Cork()
			w.Cork()
			w.WriteString("a")
			w.Uncork()
			w.WriteString("b")
			log("corked")
			w.Uncork()
			w.Cork()
			w.WriteString("c")
			w.End()
		},
		"destroy discards unsent data": func(rt runtime, log nodetrace.Log) {
			w := slow(rt, log, stream.Config{Destroy: func(_ error, done func(error)) {
				log("destroy")
				rt.SetImmediate(func() { done(errors.New("late")) })
			}})
			w.WriteString("a")
			w.WriteString("b")
			w.Destroy(nil)
			log(w.WriteString("c"))
		},
		"write after end": func(rt runtime, log nodetrace.Log) {
			w := slow(rt, log, stream.Config{})
			w.End()
			log(w.WriteString("a"))
		},
		"a write fails": func(rt runtime, log nodetrace.Log) {
			w := slow(rt, log, stream.Config{Write: func(p []byte, done func(error)) {
				log("write", string(p))
				rt.SetImmediate(func() { done(errFull) })
			}})
			w.WriteString("a")
			w.WriteString("b")
			w.End()
		},
		"final fails": func(rt runtime, log nodetrace.Log) {
			slow(rt, log, stream.Config{Final: func(done func(error)) { done(errFull) }}).End()
		},
		"a duplex closes after both sides": func(rt runtime, log nodetrace.Log) {
			d, feed := stream.NewDuplex(rt, stream.Config{Write: func(_ []byte, done func(error)) { done(nil) }})
			watch(d, log, "").Resume()
			feed.End()
			rt.SetImmediate(func() {
				log("destroyed", d.Destroyed())
				d.End()
			})
		},
		"a pipe waits for drain": func(rt runtime, log nodetrace.Log) {
			r, feed := idle(rt, log, "src: ", "abcd", "efgh", "i")
			feed.End()
			logPipe(slow(rt, log, stream.Config{}), r, log)
		},
		"a pipe carries an error forward": func(rt runtime, log nodetrace.Log) {
			r, _ := idle(rt, log, "src: ")
			logPipe(slow(rt, log, stream.Config{}), r, log)
			rt.SetImmediate(func() { r.Destroy(errBroken) })
		},
		"a pipe carries an error back": func(rt runtime, log nodetrace.Log) {
			r, _ := idle(rt, log, "src: ", "a")
			logPipe(slow(rt, log, stream.Config{Write: func(_ []byte, done func(error)) { done(errFull) }}), r, log)
		},
		"a pipe notices an early close": func(rt runtime, log nodetrace.Log) {
			r, _ := idle(rt, log, "src: ")
			w := slow(rt, log, stream.Config{})
			logPipe(w, r, log)
			w.Destroy(nil)
		},
	})
}
