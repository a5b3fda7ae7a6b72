package stream_test

import (
	"encoding/hex"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

// A wire is a stream of the kind that another package would build. It answers its
// Base at once, and gives what is written to sink.
type wire struct {
	stream.Base
	sink func(p []byte)
}

type wireDriver wire

func newWire(rt *nodeish.Runtime, socket bool, sink func([]byte)) *wire {
	w := &wire{sink: sink}
	w.control().Init(rt, (*wireDriver)(w), stream.Options{Readable: true, Writable: true, Socket: socket})
	return w
}

func (w *wire) control() stream.Control { return stream.ControlOf(&w.Base) }

func (d *wireDriver) Read()         {}
func (d *wireDriver) Final()        { (*wire)(d).control().Finished(nil) }
func (d *wireDriver) Destroy(error) { (*wire)(d).control().Closed(nil) }

func (d *wireDriver) Write(p []byte) {
	d.sink(p)
	(*wire)(d).control().Wrote(nil)
}

func eachKindOfBase(t *testing.T, f func(t *testing.T, rt *nodeish.Runtime, socket bool)) {
	for name, socket := range map[string]bool{"socket": true, "other": false} {
		t.Run(name, func(t *testing.T) { nodetrace.Async(t, func(rt *nodeish.Runtime) { f(t, rt, socket) }) })
	}
}

func TestABaseCarriesBytesBothWays(t *testing.T) {
	eachKindOfBase(t, func(t *testing.T, rt *nodeish.Runtime, socket bool) {
		var sent []byte
		w := newWire(rt, socket, func(p []byte) { sent = append(sent, p...) })
		borrowed := []byte("ping")
		w.control().PushBorrowed(borrowed)
		clear(borrowed)
		w.control().PushEnd()
		uvtest.Must(stream.Pipe(w, w).Await())
		uvtest.Must(stream.Finished(w).Await())
		assert.Equal(t, "ping", string(sent))
	})
}

func TestTheErrorPrecedesTheCloseWhenADriverAnswersAtOnce(t *testing.T) {
	eachKindOfBase(t, func(t *testing.T, rt *nodeish.Runtime, socket bool) {
		for cause, want := range map[error][]string{nil: {"returned", "close"}, io.ErrNoProgress: {"returned", "error", "close"}} {
			var events []string
			w := newWire(rt, socket, nil)
			w.OnError(func(error) { events = append(events, "error") })
			w.OnClose(func() { events = append(events, "close") })
			w.Destroy(cause)
			events = append(events, "returned")
			uvtest.Must(rt.Sleep(0).Await())
			assert.Equal(t, want, events)
		}

		w := newWire(rt, socket, nil)
		read := w.Read(0)
		w.Destroy(nil)
		assert.ErrorIs(t, nodetrace.Reason(read), stream.ErrPrematureClose)
	})
}

func TestAPanicInADriversWriteDestroysTheStream(t *testing.T) {
	eachKindOfBase(t, func(t *testing.T, rt *nodeish.Runtime, socket bool) {
		w := newWire(rt, socket, func([]byte) { panic("in the driver") })
		w.WriteString("x")
		assert.ErrorContains(t, nodetrace.Reason(stream.Finished(w)), "in the driver")
	})
}

// The outer stream's bytes lie in a buffer that the inner one could be lent next.
func TestOneBaseCanWriteThroughAnotherByAppend(t *testing.T) {
	nodetrace.Async(t, func(rt *nodeish.Runtime) {
		var sent, want []byte
		inner := newWire(rt, true, func(p []byte) { sent = append(sent, p...) })
		outer := newWire(rt, true, func(p []byte) {
			inner.Write(hex.AppendEncode(inner.AvailableBuffer(), p))
			inner.Flush()
		})
		other := newWire(rt, true, func([]byte) {})
		other.Cork()
		other.Write(make([]byte, 250<<10)) // leaves a large buffer to be used again
		other.Uncork()
		for i, size := range []int{10, 66_000} {
			piece := strings.Repeat(string(rune('a'+i)), size)
			outer.Write(append(outer.AvailableBuffer(), piece...))
			want = hex.AppendEncode(want, []byte(piece))
		}
		uvtest.Must(outer.Flush().Await())
		uvtest.Must(inner.Flush().Await())
		assert.True(t, string(want) == string(sent))
	})
}

// A tally is a protocol that keeps the data.
type tally struct{ data []byte }

func (p *tally) Data(data []byte) { p.data = append(p.data, data...) }
func (*tally) End()               {}
func (*tally) Drain()             {}
func (*tally) Timeout()           {}
func (*tally) Close(error)        {}

func TestAReadDoesNotStopAProtocol(t *testing.T) {
	eachKindOfBase(t, func(t *testing.T, rt *nodeish.Runtime, socket bool) {
		w, heard := newWire(rt, socket, nil), &tally{}
		w.SetProtocol(heard)
		read := w.Read(0)
		w.control().Push([]byte("a"))
		assert.Equal(t, "a", string(uvtest.Must(read.Await())))
		w.control().Push([]byte("b"))
		uvtest.Must(rt.Sleep(0).Await())
		assert.Equal(t, "ab", string(heard.data))
	})
}

func TestInitRefusesMisuse(t *testing.T) {
	nodetrace.Run(t, func(rt *nodeish.Runtime) {
		w := newWire(rt, false, nil)
		assert.PanicsWithError(t, "stream: Init: the stream has been started already", func() {
			w.control().Init(rt, (*wireDriver)(w), stream.Options{})
		})
		assert.PanicsWithError(t, "stream: Init: the driver is nil", func() { new(wire).control().Init(rt, nil, stream.Options{}) })
	})
}
