package nodeish_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

type warning struct {
	Level, Queue, Site, Stack string
	Blocked                   time.Duration
}

// warnings receives a JSON handler's records.
type warnings chan warning

func (ws warnings) Write(record []byte) (int, error) {
	var w warning
	err := json.Unmarshal(record, &w)
	ws <- w
	return len(record), err
}

// blockUntilReported skips the warnings that a stalled machine causes elsewhere.
func (ws warnings) blockUntilReported() warning {
	for {
		if w := <-ws; strings.Contains(w.Stack, "blockUntilReported") {
			return w
		}
	}
}

func (ws warnings) option(limit time.Duration) nodeish.Option {
	return nodeish.WithBlockWarning(limit, slog.New(slog.NewJSONHandler(ws, nil)))
}

func TestABlockingCallbackIsReportedWithItsStack(t *testing.T) {
	const limit = 20 * ms
	for _, c := range []struct {
		queue    string
		schedule func(p *probe, f func())
	}{
		{"main", func(p *probe, f func()) { p.NextTick(f) }},
		{"main", func(p *probe, f func()) { p.async(func() { p.async(f) }) }},
		{"timer", func(p *probe, f func()) { p.SetTimeout(ms, f) }},
		{"timer", func(p *probe, f func()) { p.async(func() { _ = reasonOf(p.Sleep(ms)); f() }) }},
		{"immediate", func(p *probe, f func()) { p.SetImmediate(f) }},
		{"I/O", func(p *probe, f func()) { assert.NoError(t, p.Post(f)) }},
		{"close", func(p *probe, f func()) { uvtest.Must(uv.NewTimer(p.Loop())).Close(f) }},
		{"exit", func(p *probe, f func()) { p.OnExit(func(int) { f() }) }},
	} {
		ws := make(warnings, 100)
		var got warning
		expect(t, "", func(p *probe) {
			p.async(func() { _ = reasonOf(pending(p)) }) // a bystander
			c.schedule(p, func() { got = ws.blockUntilReported() })
		}, ws.option(limit))
		assert.Equal(t, "WARN "+c.queue, got.Level+" "+got.Queue)
		assert.GreaterOrEqual(t, got.Blocked, limit)
		assert.NotContains(t, got.Stack, "\n\n", "only one goroutine")
	}
}

func TestStarvingTicksAreReportedAtTheCallbackThatBeganThem(t *testing.T) {
	ws := make(warnings, 100)
	expect(t, "", func(p *probe) {
		var site string
		var spin func()
		spin = func() {
			if len(ws) == 0 || (<-ws).Site != site {
				p.NextTick(spin)
			}
		}
		site = uvtest.NextLine()
		p.SetImmediate(spin)
	}, ws.option(20*ms), nodeish.WithDebug())
}

func TestWaitingIsNotBlocking(t *testing.T) {
	ws := make(warnings, 100)
	const limit = 50 * ms
	var rt *nodeish.Runtime
	require.NoError(t, nodeish.Run(context.Background(), func(r *nodeish.Runtime) {
		rt = r
		wait := func(then func()) func() { return func() { rt.SetTimeout(2*limit, then) } }
		afterIO := func() { assert.NoError(t, rt.Post(wait(func() {}))) }
		wait(wait(func() { rt.SetImmediate(wait(afterIO)) }))()
	}, ws.option(limit)))
	// Only a machine that stalled the loop while it was busy can cause a warning.
	assert.LessOrEqual(t, time.Duration(len(ws))*limit, rt.Stats().Busy)
}
