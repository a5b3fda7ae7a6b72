package nodeish_test

import (
	"context"
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// block holds the loop for at least d.
func block(d time.Duration) {
	for start := time.Now(); time.Since(start) < d; {
		time.Sleep(d)
	}
}

func TestStatsCountsTurnsAndWhatIsOpen(t *testing.T) {
	counts := func(s nodeish.Stats) []int { return []int{s.Handles, s.Requests, s.Files} }
	var rt *nodeish.Runtime
	expect(t, "3", func(p *probe) {
		rt = p.Runtime
		handle := uvtest.Must(uv.NewTCP(p.Loop()))
		uvtest.Must(uv.Open(p.Loop(), "doc.go", os.O_RDONLY, 0, func(f *uv.File, err error) {
			require.NoError(t, err)
			before := p.Stats()
			assert.Equal(t, []int{1, 0, 1}, counts(before))
			assert.NoError(t, f.Close(nil))
			handle.Close(nil)
			p.SetImmediate(func() {
				p.SetImmediate(func() { p.SetImmediate(func() { p.SetImmediate(func() { p.log(p.Stats().Since(before).Turns) }) }) })
			})
		}))
		assert.Equal(t, []int{1, 1, 0}, counts(p.Stats()))
	})
	final := rt.Stats()
	assert.Equal(t, []int{0, 0, 0}, counts(final))
	assert.Equal(t, final, rt.Stats(), "the counters have stopped")
	assert.Regexp(t, `^{"Turns":\d+,"Busy":\d+,"Idle":\d+,"Utilization":[\d.e-]+,"Delay":{"P50":`, string(uvtest.Must(json.Marshal(final))))
}

func TestStatsTellsBusyFromIdleWhileItHappens(t *testing.T) {
	const span = 30 * ms
	started := make(chan *nodeish.Runtime)
	var release func()
	go func() {
		assert.NoError(t, nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
			release = rt.Hold()
			started <- rt
		}))
	}()
	rt := <-started
	require.Eventually(t, func() bool { return rt.Stats().Idle > span }, time.Minute, ms, "one wait that has not ended")

	var before, during nodeish.Stats
	uvtest.Must(nodeish.Call(t.Context(), rt, func() (void, error) {
		before = rt.Stats()
		block(span)
		during = rt.Stats().Since(before)
		return void{}, nil
	}))
	release()
	for running := true; running; rt.Stats() { // reads while the loop is being freed
		select {
		case <-rt.Done():
			running = false
		default:
		}
	}
	assert.Zero(t, during.Idle)
	assert.InDelta(t, 1, during.Utilization, 0)
	total := rt.Stats()
	assert.GreaterOrEqual(t, total.Delay.Max, span)
	assert.LessOrEqual(t, total.Delay.Max, total.Busy+total.Busy/8+ms, "waiting is no delay")
	assert.Less(t, total.Utilization, 1.0)
}
