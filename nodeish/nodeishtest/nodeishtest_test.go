package nodeishtest_test

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/uv"
)

func forever(rt *nodeish.Runtime) *nodeish.Promise[int] {
	p, _, _ := nodeish.NewPromise[int](rt)
	return p
}

func TestALeakIsNamedWithItsLine(t *testing.T) {
	for want, leak := range map[string]func(rt *nodeish.Runtime) (site string){
		"timeout 1ms, made at ": func(rt *nodeish.Runtime) string {
			site := uvtest.NextLine()
			rt.SetTimeout(0, func() { t.Error("the clock moved after the test") })
			return site
		},
		"interval 1s, made at ": func(rt *nodeish.Runtime) string {
			site := uvtest.NextLine()
			rt.SetInterval(time.Second, func() {})
			return site
		},
		"tcp, made at ": func(rt *nodeish.Runtime) string {
			site := uvtest.NextLine()
			uvtest.Must(uv.NewTCP(rt.Loop()))
			return site
		},
		"check, made at ": func(rt *nodeish.Runtime) string {
			site := uvtest.NextLine()
			check := uvtest.Must(uv.NewCheck(rt.Loop()))
			assert.NoError(t, check.Start(func() {}))
			return site
		},
		"file clock.go, made at ": func(rt *nodeish.Runtime) string {
			site := uvtest.NextLine()
			uvtest.Must(uv.Open(rt.Loop(), "clock.go", os.O_RDONLY, 0, func(*uv.File, error) {}))
			return site
		},
		"hold, made at ": func(rt *nodeish.Runtime) string {
			site := uvtest.NextLine()
			rt.Hold()
			return site
		},
		"async function, suspended at ": func(rt *nodeish.Runtime) string {
			site := uvtest.NextLine()
			nodeish.Async(rt, func() (int, error) { return forever(rt).Await() })
			return site
		},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			var site string
			got := runFake(func(_ *fakeT, rt *nodeish.Runtime) { site = leak(rt) })
			assert.Equal(t, "nodeishtest: the test leaked:\n\t"+want+site, got.report())
		})
	}
}

func TestEqualLeaksShareALine(t *testing.T) {
	got := runFake(func(_ *fakeT, rt *nodeish.Runtime) {
		for range 1000 {
			rt.Sleep(time.Hour)
		}
	})
	assert.Regexp(t, `^nodeishtest: the test leaked:\n\ttimeout 1h0m0s, made at .*_test.go:\d+ \(1000 times\)$`, got.report())
}

func TestWhatWindsDownOrIsUnreferencedIsNoLeak(t *testing.T) {
	ended := 0
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		rt.SetInterval(time.Second, func() {}).Unref()
		uvtest.Must(uv.NewTCP(rt.Loop())).Unref()
		uvtest.Must(uv.NewTCP(rt.Loop())).Close(func() { ended++ })
		rt.SetImmediate(func() { ended++ })
		nodeish.Go(rt, func(context.Context) (int, error) { return 0, nil }).Finally(func() { ended++ })
		closedAtExit := uvtest.Must(uv.NewTCP(rt.Loop()))
		rt.OnExit(func(int) { closedAtExit.Close(nil) })
	})
	assert.Equal(t, 3, ended)
}

func TestATestThatNeverFinishesFails(t *testing.T) {
	for _, c := range []struct {
		want  string
		limit time.Duration
		start func(*nodeish.Runtime)
	}{
		{"did not finish: the loop ended", time.Minute, func(*nodeish.Runtime) {}},
		{"did not finish: the loop ended", time.Minute, func(rt *nodeish.Runtime) { rt.Exit(0) }},
		{"did not finish in 200 years", time.Minute, func(rt *nodeish.Runtime) { rt.SetInterval(500*time.Hour, func() {}) }},
		{"did not finish within 500ms of real time. Still waiting:\n\thold", time.Second / 2, func(rt *nodeish.Runtime) { rt.Hold() }},
	} {
		var site string
		got := runFake(func(t *fakeT, rt *nodeish.Runtime) {
			c.start(rt)
			site = uvtest.NextLine()
			_, err := forever(rt).Await()
			require.NoError(t, err)
		}, nodeishtest.WithTimeLimit(c.limit))
		require.Len(t, got.messages, 2)
		assert.Contains(t, got.messages[0], c.want)
		assert.Contains(t, got.messages[0], "suspended at "+site)
	}
}

func TestAnUncaughtErrorFails(t *testing.T) {
	for want, f := range map[string]func(*fakeT, *nodeish.Runtime){
		"in the test": func(*fakeT, *nodeish.Runtime) { panic("in the test") },
		"unhandled rejection of the promise made at": func(_ *fakeT, rt *nodeish.Runtime) {
			nodeish.Rejected[int](rt, errors.New("ignored"))
		},
		"in a callback": func(t *fakeT, rt *nodeish.Runtime) {
			rt.SetImmediate(func() { panic("in a callback") })
			_, err := rt.Sleep(time.Hour).Await()
			require.NoError(t, err)
		},
		"exit status 3": func(_ *fakeT, rt *nodeish.Runtime) { rt.SetExitCode(3) },
	} {
		assert.Contains(t, runFake(f).report(), want)
	}
}

func TestFatalWorksInEveryCallback(t *testing.T) {
	for name, schedule := range map[string]func(*nodeish.Runtime, func()){
		"the test":  func(_ *nodeish.Runtime, f func()) { f() },
		"tick":      (*nodeish.Runtime).NextTick,
		"microtask": (*nodeish.Runtime).QueueMicrotask,
		"timer":     func(rt *nodeish.Runtime, f func()) { rt.SetTimeout(time.Second, f) },
		"immediate": func(rt *nodeish.Runtime, f func()) { rt.SetImmediate(f) },
		"close":     func(rt *nodeish.Runtime, f func()) { uvtest.Must(uv.NewTCP(rt.Loop())).Close(f) },
		"async": func(rt *nodeish.Runtime, f func()) {
			nodeish.Spawn(rt, func() error {
				defer f()
				_, err := rt.Sleep(time.Second).Await()
				return err
			})
		},
	} {
		deferred := false
		got := runFake(func(t *fakeT, rt *nodeish.Runtime) {
			defer func() { deferred = true }()
			schedule(rt, func() { t.Fatal("stop") })
			_, _ = rt.Sleep(time.Hour).Await()
		})
		assert.Equal(t, "stop", got.report(), name)
		assert.False(t, got.returned, name)
		assert.True(t, deferred, name)
	}
}

func TestSkipEndsARealTestFromACallback(t *testing.T) {
	var inner *testing.T
	t.Run("skips", func(t *testing.T) {
		inner = t
		nodeishtest.Run(t, func(rt *nodeish.Runtime) {
			rt.SetTimeout(time.Second, func() { t.Skip("this skip is what is being tested") })
			_, _ = rt.Sleep(time.Hour).Await()
		})
		t.Error("Run returned")
	})
	assert.True(t, inner.Skipped())
}
