package nodeish_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/tracefile"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// replay reads a trace by time, as a viewer does, and requires that everything
// which begins also ends. It returns a line for each mark and request: the slices
// around it, and for a mark the slice from which its arrow comes.
func replay(t *testing.T, trace []byte) (lines []string, sites map[string]string) {
	t.Helper()
	var events []tracefile.Event
	require.NoError(t, json.Unmarshal(trace, &events))
	slices.SortFunc(events, func(a, b tracefile.Event) int { return cmp.Compare(a.Micros, b.Micros) })
	var open []string
	var from string
	begun, sites := map[uint64]string{}, map[string]string{}
	for _, e := range events {
		switch e.Type {
		case tracefile.Begin:
			open, from, sites[e.Name] = append(open, e.Name), "", e.Args.Site
		case tracefile.End:
			require.NotEmpty(t, open)
			open = open[:len(open)-1]
		case tracefile.FlowStart, tracefile.AsyncBegin:
			begun[e.ID] = open[len(open)-1]
		case tracefile.FlowEnd, tracefile.AsyncEnd:
			require.Contains(t, begun, e.ID)
			if from = " <- " + begun[e.ID]; e.Type == tracefile.AsyncEnd {
				lines = append(lines, e.Category+" "+e.Name+from)
			}
			delete(begun, e.ID)
		case tracefile.Instant:
			lines = append(lines, strings.Join(open, "/")+from)
		}
	}
	require.Empty(t, open)
	require.Empty(t, begun)
	return lines, sites
}

func TestTheTraceHasPhasesQueuesArrowsAndRequests(t *testing.T) {
	var trace bytes.Buffer
	var site string
	expect(t, "", func(p *probe) {
		mark := func() { p.Mark("a \"name\"\n") }
		closeHandle := func() { uvtest.Must(uv.NewTimer(p.Loop())).Close(mark) }
		p.NextTick(func() { mark(); p.QueueMicrotask(mark) })
		p.OnExit(func(int) { mark() })
		uvtest.Must(uv.QueueWork(p.Loop(), func() error { return nil }, func(error) {
			mark()
			site = uvtest.NextLine()
			p.SetImmediate(func() {
				mark()
				var interval *nodeish.Timer
				interval = p.SetInterval(ms, func() {
					if mark(); p.clock.elapsed > ms {
						interval.Clear()
						closeHandle()
					}
				})
			})
		}))
	}, nodeish.WithTrace(&trace))
	lines, sites := replay(t, trace.Bytes())
	assert.Equal(t, []string{
		"start phase/tick <- main",
		"start phase/microtask <- tick",
		"pool work <- main",
		"poll phase/work <- main",
		"check phase/immediate <- work",
		"timers phase/timer <- immediate",
		"timers phase/timer <- immediate",
		"close phase/timer close <- timer",
		"end phase/exit",
	}, lines)
	assert.Equal(t, site, sites["immediate"])
}

func TestTheTraceIsWholeHoweverTheRunEnds(t *testing.T) {
	for name, end := range map[string]func(*nodeish.Runtime){
		"panic":  func(*nodeish.Runtime) { throw() },
		"Exit":   func(rt *nodeish.Runtime) { rt.Exit(1) },
		"Goexit": func(*nodeish.Runtime) { runtime.Goexit() },
	} {
		var trace bytes.Buffer
		done := make(chan void)
		go func() {
			defer close(done)
			assert.Error(t, nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
				rt.SetImmediate(func() {
					uvtest.Must(uv.QueueWork(rt.Loop(), func() error { return nil }, func(error) {}))
					rt.NextTick(func() { rt.Mark(name); end(rt) })
				})
			}, nodeish.WithTrace(&trace)))
		}()
		<-done
		lines, _ := replay(t, trace.Bytes())
		assert.Equal(t, []string{"check phase/tick <- immediate", "pool work <- immediate"}, lines, name)
	}
}

func TestAFailedTraceIsRunsErrorAndStopsNothing(t *testing.T) {
	reader, writer := io.Pipe()
	reader.CloseWithError(errBoom)
	got, err := observe(t.Context(), t, func(p *probe) {
		for range 2000 { // more than the buffer holds
			p.NextTick(func() {})
		}
		p.immediate("last")()
	}, nodeish.WithTrace(writer))
	assert.ErrorIs(t, err, errBoom)
	assert.Equal(t, "last", got)
}

func TestTracingKeepsTheOrderAndTheContext(t *testing.T) {
	type key struct{}
	main := func(p *probe) {
		p.RunWith(context.WithValue(p.Context(), key{}, "value"), func() {
			value := func() { p.log(p.Context().Value(key{})) }
			do(p.timeout(ms, "timer", value), p.immediate("immediate", value), p.micro("micro", value), p.tick("tick", value), p.closing("close", value))
			p.OnExit(func(int) { p.tick("dropped")() })
		})
	}
	const want = "tick value micro value immediate value close value timer value"
	expect(t, want, main)
	expect(t, want, main, nodeish.WithTrace(io.Discard))
}
