package nodeishtest_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/uv"
)

var epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func elapsed(rt *nodeish.Runtime) time.Duration { return rt.Now().Sub(epoch) }

func TestAnHourOfRetriesWithRealFiles(t *testing.T) {
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		tries := 0
		_, err := nodeish.Timeout(rt, time.Hour, func() (int, error) {
			for ; ; tries++ {
				uvtest.Must(nodefs.Stat(rt, "clock.go").Await())
				require.Equal(t, time.Duration(tries)*7*time.Minute, elapsed(rt))
				if _, err := rt.Sleep(7 * time.Minute).Await(); err != nil {
					return 0, err
				}
			}
		}).Await()
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Equal(t, 8, tries)
		assert.Equal(t, time.Hour, elapsed(rt))
	})
}

func TestTheClockWaitsForWorkInFlight(t *testing.T) {
	// The work lasts for several of the clock's looks, as only real time can.
	slow := func() { <-time.After(70 * time.Millisecond) }
	for name, start := range map[string]func(rt *nodeish.Runtime, done func()){
		"pool": func(rt *nodeish.Runtime, done func()) {
			uvtest.Must(uv.QueueWork(rt.Loop(), func() error { slow(); return nil }, func(error) { done() }))
		},
		"Go": func(rt *nodeish.Runtime, done func()) {
			nodeish.Go(rt, func(context.Context) (int, error) { slow(); return 0, nil }).Finally(done)
		},
		"hold": func(rt *nodeish.Runtime, done func()) {
			release := rt.Hold()
			go func() {
				defer release()
				slow()
				assert.NoError(t, rt.Post(done))
			}()
		},
		"immediates": func(rt *nodeish.Runtime, done func()) {
			rt.SetImmediate(func() { rt.SetImmediate(done) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			nodeishtest.Run(t, func(rt *nodeish.Runtime) {
				at := time.Duration(-1)
				start(rt, func() { at = elapsed(rt) })
				uvtest.Must(rt.Sleep(time.Millisecond).Await())
				assert.Zero(t, at)
			})
		})
	}
}

// connect returns both ends of a loopback connection.
func connect(t *testing.T, rt *nodeish.Runtime) (client, server *uv.TCP) {
	listener := uvtest.Must(uv.NewTCP(rt.Loop()))
	defer listener.Close(nil)
	accepted, accept, _ := nodeish.NewPromise[*uv.TCP](rt)
	require.NoError(t, listener.Bind(uvtest.AnyPort))
	require.NoError(t, listener.Listen(1, func(conn *uv.TCP, err error) {
		require.NoError(t, err)
		accept(conn)
	}))
	client = uvtest.Must(uv.NewTCP(rt.Loop()))
	require.NoError(t, client.Connect(uvtest.Must(listener.LocalAddr()), func(err error) { require.NoError(t, err) }))
	return client, uvtest.Must(accepted.Await())
}

func TestSocketDataArrivesBeforeTheClockMoves(t *testing.T) {
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		client, server := connect(t, rt)
		defer client.Close(nil)
		defer server.Close(nil)
		require.NoError(t, client.SetNoDelay(true))
		var arrivals []time.Duration
		require.NoError(t, server.ReadStart(func(_ []byte, err error) {
			require.NoError(t, err)
			arrivals = append(arrivals, elapsed(rt))
		}))
		for range 3 {
			require.NoError(t, client.Write([]byte("x"), nil))
			uvtest.Must(rt.Sleep(time.Hour).Await())
		}
		assert.Equal(t, []time.Duration{0, time.Hour, 2 * time.Hour}, arrivals)

		// Silent sockets cost a leap nothing, or this would pass the time limit.
		for range 20_000 {
			uvtest.Must(rt.Sleep(time.Second).Await())
		}
	})
}

func TestABlockedWriteDoesNotStopTheClock(t *testing.T) {
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		client, server := connect(t, rt)
		defer client.Close(nil)
		defer server.Close(nil)
		require.NoError(t, client.Write(make([]byte, 16<<20), nil))
		uvtest.Must(rt.Sleep(time.Hour).Await())
		assert.Equal(t, time.Hour, elapsed(rt))
	})
}

func TestAdvanceRunsEachTimerAtItsOwnTime(t *testing.T) {
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		defer rt.Hold()()
		var fired []time.Duration
		note := func() { fired = append(fired, elapsed(rt)/time.Second) }
		defer rt.SetInterval(4*time.Second, note).Clear()
		rt.SetTimeout(time.Second, func() { rt.SetImmediate(func() { rt.SetTimeout(2*time.Second, note) }) })
		rt.SetTimeout(10*time.Second, note)

		nodeishtest.Advance(rt, 10*time.Second-time.Nanosecond)
		assert.Equal(t, []time.Duration{3, 4, 8}, fired)
		assert.Equal(t, 10*time.Second-time.Nanosecond, elapsed(rt))
		nodeishtest.Advance(rt, time.Nanosecond)
		assert.Equal(t, []time.Duration{3, 4, 8, 10}, fired)
		assert.Panics(t, func() { nodeishtest.Advance(rt, -1) })
	})
}

func TestTheRealClock(t *testing.T) {
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		defer rt.Hold()()
		uvtest.Must(rt.Sleep(time.Millisecond).Await())
		assert.WithinDuration(t, time.Now(), rt.Now(), time.Hour)
		assert.PanicsWithValue(t, "nodeishtest: Advance: the runtime has no virtual clock", func() { nodeishtest.Advance(rt, 0) })
	}, nodeishtest.WithRealClock())
}

// BenchmarkLeap is one Sleep on the virtual clock.
func BenchmarkLeap(b *testing.B) {
	nodeishtest.Run(b, func(rt *nodeish.Runtime) {
		for range b.N {
			uvtest.Must(rt.Sleep(time.Minute).Await())
		}
	})
}
