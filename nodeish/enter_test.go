package nodeish_test

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/internal/uvtest/foreign"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

type scopeKey struct{}

func (p *probe) scopeNamed(name string) (scope nodeish.Scope) {
	p.RunWith(context.WithValue(p.Context(), scopeKey{}, name), func() { scope = p.Scope() })
	return scope
}

func (p *probe) sayScope() { p.log(p.Context().Value(scopeKey{})) }

// fromC has a C library's timer call f, which the runtime knows nothing of.
func (p *probe) fromC(delay time.Duration, f func()) {
	var timer foreign.Timer
	timer = foreign.StartTimer(p.Loop().UnsafePointer(), delay, func() {
		timer.Close()
		f()
	})
}

func TestEnter(t *testing.T) {
	enter := func(p *probe, scope nodeish.Scope, steps ...func()) func() {
		return func() {
			assert.NoError(t, p.Enter(scope, func() { do(steps...) }))
			p.log("returned")
		}
	}
	expectAll(t, []scenario{
		{"is a callback with a scope and a checkpoint", "a async tick micro a returned <nil> immediate", func(p *probe) {
			async := func() { p.async(p.say("async", p.pause, p.sayScope)) }
			p.fromC(0, func() {
				enter(p, p.scopeNamed("a"), p.sayScope, p.micro("micro"), async, p.tick("tick"), p.immediate("immediate"))()
				p.sayScope()
			})
		}},
		{"of the loop is the same, in the root scope", "<nil> tick returned", func(p *probe) {
			p.scopeNamed("a").Restore()
			p.fromC(0, func() {
				assert.NoError(t, p.Loop().Enter(func() { do(p.sayScope, p.tick("tick")) }))
				p.log("returned")
			})
		}},
		{"contains a panic", "uncaught returned uncaught returned", func(p *probe) {
			p.OnUncaught(func(err error) {
				assert.ErrorIs(t, err, errBoom)
				p.log("uncaught")
			})
			p.fromC(0, enter(p, nodeish.Scope{}, throw))
			foreign.Call(enter(p, nodeish.Scope{}, throw))
		}},
		{"nested, leaves the checkpoint and async functions for later", "b returned a tick async b", func(p *probe) {
			p.scopeNamed("a").Restore()
			async := func() { p.async(p.say("async", p.pause, p.sayScope)) }
			foreign.Call(enter(p, p.scopeNamed("b"), p.sayScope, async, p.tick("tick")))
			p.sayScope()
		}},
		{"nested in an async function, cannot await", "a returned resumed", func(p *probe) {
			p.scopeNamed("a").Restore()
			p.async(func() {
				foreign.Call(enter(p, nodeish.Scope{}, p.sayScope, func() { assert.Contains(t, panicText(p.pause), "C library") }))
				do(p.pause, p.say("resumed"))
			})
		}},
		{"nested, works while the runtime ends", "freed returned", func(p *probe) {
			p.OnExit(func(int) { foreign.Call(enter(p, nodeish.Scope{}, p.say("freed"))) })
			p.Exit(0)
		}},
		{"from the loop, is refused once the runtime is ending", "first returned refused", func(p *probe) {
			p.fromC(0, func() {
				enter(p, nodeish.Scope{}, p.say("first"), func() { p.Exit(0) })()
				assert.ErrorIs(t, p.Enter(nodeish.Scope{}, throw), nodeish.ErrClosed)
				p.log("refused")
			})
		}},
	})
}

// A timer with no delay fires before the poll, and one with a delay after it.
func TestWorkFromACallbackThatForgotEnterRunsBeforeTheLoopSleeps(t *testing.T) {
	starters := map[string]func(p *probe, f func()){
		"tick":      func(p *probe, f func()) { p.NextTick(f) },
		"microtask": func(p *probe, f func()) { p.QueueMicrotask(f) },
		"immediate": func(p *probe, f func()) { p.SetImmediate(f) },
		"timer":     func(p *probe, f func()) { p.SetTimeout(0, f) },
		"async":     func(p *probe, f func()) { p.async(func() { do(p.pause, f) }) },
	}
	for name, start := range starters {
		for _, delay := range []time.Duration{0, 2 * ms} {
			for _, held := range []bool{false, true} {
				expect(t, name+" beforeExit", func(p *probe) {
					p.OnBeforeExit(func(int) { p.log("beforeExit") })
					sleeper := uvtest.Must(uv.NewTimer(p.Loop()))
					assert.NoError(t, sleeper.Start(20*time.Second, 0, func() { t.Error(name, "waited for the loop to wake") }))
					if !held {
						sleeper.Unref()
					}
					p.fromC(delay, func() { start(p, p.say(name, func() { sleeper.Close(nil) })) })
				}, onRealClock)
			}
		}
	}
}

func TestEnterRefusesMisuse(t *testing.T) {
	var ended *probe
	expect(t, "", func(p *probe) { ended = p })
	assert.ErrorIs(t, ended.Enter(nodeish.Scope{}, throw), nodeish.ErrClosed)
	expect(t, "", func(p *probe) {
		assert.ErrorContains(t, p.Enter(ended.RootScope(), throw), "another runtime")
		assert.Contains(t, panicText(func() { _ = p.Enter(p.Scope(), nil) }), "the function is nil")
		text := make(chan string)
		go func() { text <- panicText(func() { _ = p.Enter(nodeish.Scope{}, throw) }) }()
		assert.Contains(t, <-text, "Post")
	})
}

func TestGoexitInANestedEnterEndsTheRuntime(t *testing.T) {
	uvtest.Isolate(t, func() {
		for _, inAsync := range []bool{false, true} {
			var used *probe
			exited := make(chan void)
			go func() {
				defer close(exited)
				_, _ = observe(t.Context(), t, func(p *probe) {
					used = p
					p.async(func() {
						defer p.log("deferred")
						_, _ = p.Sleep(time.Hour).Await()
					})
					exit := func() { foreign.Call(func() { _ = p.Enter(p.Scope(), runtime.Goexit) }) }
					if inAsync {
						p.async(exit)
					} else {
						exit()
					}
				})
				t.Error("Run returned")
			}()
			<-exited
			assert.Equal(t, "deferred", strings.Join(used.lines, " "))
		}
	})
}

func TestEnterIsTraced(t *testing.T) {
	var trace strings.Builder
	expect(t, "entered", func(p *probe) {
		scope := p.Scope()
		p.fromC(0, func() { assert.NoError(t, p.Enter(scope, p.say("entered"))) })
	}, nodeish.WithTrace(&trace))
	assert.Regexp(t, `"C callback"[^}]*enter_test.go`, trace.String())
}
