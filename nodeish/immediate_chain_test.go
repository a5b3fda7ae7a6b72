package nodeish_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// spin runs one immediate a turn until step returns false. The first turn is zero.
func spin(t *testing.T, step func(rt *nodeish.Runtime, turn int) bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	require.NoError(t, nodeish.Run(ctx, func(rt *nodeish.Runtime) {
		turn := -1
		var next func()
		next = func() {
			if turn++; step(rt, turn) {
				rt.SetImmediate(next)
			}
		}
		rt.SetImmediate(next)
	}))
}

func TestAChainOfImmediatesDelaysNothingByATurn(t *testing.T) {
	for name, cause := range map[string]func(rt *nodeish.Runtime, happened func()){
		"post":  func(rt *nodeish.Runtime, happened func()) { assert.NoError(t, rt.Post(happened)) },
		"close": func(rt *nodeish.Runtime, happened func()) { uvtest.Must(uv.NewTimer(rt.Loop())).Close(happened) },
		"timer": func(rt *nodeish.Runtime, happened func()) {
			rt.SetTimeout(ms, happened)
			time.Sleep(3 * ms) // the timer is overdue when this callback ends
		},
		"uv timer": func(rt *nodeish.Runtime, happened func()) {
			timer := uvtest.Must(uv.NewTimer(rt.Loop()))
			assert.NoError(t, timer.Start(ms, 0, func() { timer.Close(nil); happened() }))
			time.Sleep(3 * ms)
		},
		"idle": func(rt *nodeish.Runtime, happened func()) {
			idle := uvtest.Must(uv.NewIdle(rt.Loop()))
			assert.NoError(t, idle.Start(func() { idle.Close(nil); happened() }))
		},
		"prepare": func(rt *nodeish.Runtime, happened func()) {
			prepare := uvtest.Must(uv.NewPrepare(rt.Loop()))
			assert.NoError(t, prepare.Start(func() { prepare.Close(nil); happened() }))
		},
	} {
		t.Run(name, func(t *testing.T) {
			happened := false
			spin(t, func(rt *nodeish.Runtime, turn int) bool {
				if turn == 0 {
					cause(rt, func() { happened = true })
				} else {
					assert.True(t, happened)
				}
				return turn == 0
			})
		})
	}
}

func TestAChainOfImmediatesLetsANewSocketBeRead(t *testing.T) {
	received := false
	spin(t, func(rt *nodeish.Runtime, turn int) bool {
		if turn == 0 {
			addr := uvtest.ListenOnce(t, rt.Loop(), uvtest.AnyPort, func(conn *uv.TCP) {
				assert.NoError(t, conn.ReadStart(func(p []byte, _ error) {
					received = string(p) == "x"
					conn.Close(nil)
				}))
			})
			client := uvtest.Must(uv.NewTCP(rt.Loop()))
			assert.NoError(t, client.Connect(addr, func(error) {}))
			assert.NoError(t, client.Write([]byte("x"), func(error) { client.Close(nil) }))
		}
		return !received
	})
}

func TestAChainOfImmediatesCountsTurnsAndAdvancesTheLoopsClock(t *testing.T) {
	var firstTurn uint64
	var start time.Duration
	spin(t, func(rt *nodeish.Runtime, turn int) bool {
		if turn == 0 {
			firstTurn, start = rt.Stats().Turns, rt.Loop().Now()
		}
		return assert.Equal(t, firstTurn+uint64(turn), rt.Stats().Turns) && rt.Loop().Now() < start+2*ms
	})
}
