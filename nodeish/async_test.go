package nodeish_test

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// pause is `await undefined`.
func (p *probe) pause() { _ = reasonOf(nodeish.Resolved(p.Runtime, 0)) }

func TestAsyncFunctions(t *testing.T) {
	expectAll(t, []scenario{
		{"run at once and take turns", "a1 b1 main tick a2 b2 a3 b3", func(p *probe) {
			p.async(p.say("a1", p.pause, p.say("a2"), p.pause, p.say("a3")))
			p.async(p.say("b1", p.pause, p.say("b2"), p.pause, p.say("b3")))
			do(p.tick("tick"), p.say("main"))
		}},
		{"a lone one still yields to microtasks, but not to ticks", "a b micro c tick", func(p *probe) {
			p.async(func() {
				do(p.pause, p.say("a"), p.tick("tick"), p.pause, p.say("b"), p.micro("micro"), p.pause, p.say("c"))
			})
		}},
		{"an inner one returns to its caller first", "inner outer resumed", func(p *probe) {
			p.async(func() { do(p.pause, func() { p.async(p.say("inner", p.pause, p.say("resumed"))) }, p.say("outer")) })
		}},
		{"awaiting handles a rejection, also without a switch", "boom", func(p *probe) {
			p.async(func() {
				p.pause()
				p.log(reasonOf(nodeish.Rejected[int](p.Runtime, errBoom)))
			})
		}},
		{"started and resumed from every queue", "io immediate close timer before", func(p *probe) {
			await := func(name string, schedule func(func())) {
				promise, resolve, _ := nodeish.NewPromise[void](p.Runtime)
				schedule(func() { p.async(func() { do(p.pause, func() { resolve(void{}) }) }) })
				assert.NoError(t, reasonOf(promise))
				p.log(name)
			}
			p.async(func() {
				await("io", func(f func()) { assert.NoError(t, p.Post(f)) })
				await("immediate", func(f func()) { p.SetImmediate(f) })
				await("close", uvtest.Must(uv.NewIdle(p.Loop())).Close)
				await("timer", func(f func()) { p.SetTimeout(0, f) })
				await("before", func(f func()) { p.OnBeforeExit(func(int) { f() }) })
			})
		}},
		{"Exit stops one at its next Await", "exit closed", func(p *probe) {
			p.OnExit(func(int) { p.log("exit") })
			p.async(func() {
				p.pause()
				p.Exit(0)
				assert.ErrorIs(t, reasonOf(nodeish.Resolved(p.Runtime, 0)), nodeish.ErrClosed)
				p.log("closed")
			})
		}},
	})
}

func TestSuspendedFunctionsFinishAtTheEnd(t *testing.T) {
	expect(t, "exit inner outer spawned", func(p *probe) {
		p.OnExit(func(int) { p.log("exit") })
		p.async(func() {
			defer func() {
				p.log("outer")
				assert.ErrorIs(t, reasonOf(p.Sleep(time.Hour)), nodeish.ErrClosed)
				assert.ErrorIs(t, reasonOf(nodeish.Resolved(p.Runtime, 1)), uv.ErrClosed)
				p.async(func() { do(p.pause, p.say("spawned"), p.tick("never"), p.micro("never")) })
			}()
			assert.ErrorIs(t, reasonOf(nodeish.Async(p.Runtime, func() (int, error) {
				defer p.log("inner")
				return pending(p).Await()
			})), nodeish.ErrClosed)
		})
	})
}

func TestNoCoroutineIsLeft(t *testing.T) {
	const count = 500
	returned := 0
	expect(t, "true", func(p *probe) {
		for range count {
			p.async(p.pause)
			p.async(func() {
				defer func() { returned++ }()
				_ = reasonOf(pending(p))
			})
		}
		p.SetImmediate(func() {
			live := liveCoroutines()
			p.log(live >= count && live < 2*count)
		})
	})
	assert.Equal(t, count, returned)
	assert.Zero(t, liveCoroutines())
}

func TestAPanicWhileFinishingIsReturned(t *testing.T) {
	_, err := observe(t.Context(), t, func(p *probe) {
		p.async(func() {
			defer throw()
			_ = reasonOf(pending(p))
		})
	})
	assert.ErrorIs(t, err, errBoom)
}

func TestAFunctionThatKeepsAwaitingIsNamed(t *testing.T) {
	uvtest.Isolate(t, func() { // it leaves a goroutine behind
		got, err := observe(t.Context(), t, func(p *probe) {
			p.async(func() { do(func() { _ = reasonOf(pending(p)) }, p.say("other")) })
			p.async(func() {
				for {
					_, _ = pending(p).Await()
				}
			})
		})
		require.Error(t, err)
		assert.Regexp(t, `async_test.go:\d+ kept awaiting`, err.Error())
		assert.Equal(t, "other", got)
	})
}

func TestGoexitClosesTheRuntimeAndSpreads(t *testing.T) {
	for name, c := range map[string]struct {
		want string
		main func(*probe)
	}{
		"main":    {"deferred", func(*probe) { runtime.Goexit() }},
		"timer":   {"deferred", func(p *probe) { p.SetTimeout(0, runtime.Goexit) }},
		"I/O":     {"io deferred", func(p *probe) { do(p.io("io", runtime.Goexit), p.io("never")) }},
		"tick":    {"immediate tick deferred", func(p *probe) { do(p.immediate("immediate", p.tick("tick", runtime.Goexit))) }},
		"async":   {"deferred", func(p *probe) { do(func() { p.async(runtime.Goexit) }, p.tick("never")) }},
		"resumed": {"io deferred", func(p *probe) { do(p.io("io", func() { p.async(func() { do(p.pause, runtime.Goexit) }) })) }},
		"and more": {"deferred", func(p *probe) {
			do(func() { p.async(runtime.Goexit) }, func() { p.async(runtime.Goexit) }, runtime.Goexit)
		}},
		"finishing": {"deferred", func(p *probe) {
			for range 2 {
				p.async(func() { do(func() { _ = reasonOf(pending(p)) }, runtime.Goexit) })
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			var used *probe
			gone := make(chan void)
			go func() {
				defer close(gone)
				_, err := observe(t.Context(), t, func(p *probe) {
					used = p
					p.async(func() {
						defer p.log("deferred")
						_ = reasonOf(pending(p))
					})
					c.main(p)
				})
				assert.Fail(t, "Run returned", "%v", err)
			}()
			<-gone
			<-used.Done()
			assert.Equal(t, c.want, strings.Join(used.lines, " "))
			assert.ErrorIs(t, used.Post(throw), nodeish.ErrClosed)
			assert.Zero(t, liveCoroutines())
		})
	}
}

func TestMisusePanicsWithTheCure(t *testing.T) {
	expect(t, "deferred checked", func(p *probe) {
		rt, settled := p.Runtime, nodeish.Resolved(p.Runtime, 1)
		assert.Contains(t, panicText(p.pause), "start one with Async")
		assert.Contains(t, panicText(func() { _, _ = nodeish.Call(t.Context(), rt, settled.Await) }), "use Async and Await")
		for _, call := range []func(){
			func() { rt.NextTick(nil) }, func() { rt.QueueMicrotask(nil) }, func() { rt.SetImmediate(nil) },
			func() { rt.SetTimeout(0, nil) }, func() { rt.SetInterval(0, nil) }, func() { rt.OnExit(nil) },
			func() { nodeish.Then[int, int](settled, nil) }, func() { settled.OnSettled(nil) }, func() { nodeish.Spawn(rt, nil) },
			func() { nodeish.Go[int](rt, nil) }, func() { nodeish.Timeout[int](rt, 0, nil) },
		} {
			assert.Contains(t, panicText(call), "the function is nil")
		}

		timer := rt.SetTimeout(0, func() {})
		_, resolve, _ := nodeish.NewPromise[int](rt)
		for _, call := range []func(){
			p.tick(""), p.micro(""), p.immediate(""), p.timeout(0, ""), p.pause, timer.Clear,
			func() { resolve(1) }, func() { rt.Exit(1) }, func() { rt.Context() }, func() { rt.Sleep(0) },
		} {
			text := make(chan string)
			go func() { text <- panicText(call) }()
			assert.Contains(t, <-text, "Post")
		}

		p.async(func() {
			inner := uvtest.Must(uv.NewLoop())
			assert.NoError(t, inner.Post(func() {
				assert.Contains(t, panicText(p.pause), "another loop")
				p.async(p.say("deferred"))
			}))
			assert.NoError(t, inner.Close())
			do(p.pause, p.say("checked"))
		})
	})
}

func TestARuntimeInsideAnother(t *testing.T) {
	expect(t, "inner outer", func(p *probe) {
		p.async(func() {
			p.pause()
			expect(t, "", func(q *probe) { q.async(func() { do(q.pause, p.say("inner")) }) })
			do(p.pause, p.say("outer"))
		})
	})
}

func TestAnEndedRuntimeDropsEverything(t *testing.T) {
	var p *probe
	expect(t, "", func(used *probe) { p = used })
	do(p.tick("never"), p.micro("never"), p.immediate("never"), p.timeout(0, "never"), p.Hold(), p.OnExit(func(int) {}))
	p.async(p.say("never"))
	p.Exit(1)
	assert.ErrorIs(t, reasonOf(p.Sleep(0).Finally(throw)), nodeish.ErrClosed)
	assert.ErrorIs(t, context.Cause(p.Context()), nodeish.ErrClosed)
	assert.Empty(t, p.lines)
}
