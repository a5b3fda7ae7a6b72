package nodeish_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

func TestTurns(t *testing.T) {
	expectAll(t, []scenario{
		{"phases", "io immediate close timer", func(p *probe) {
			do(p.io("io", p.timeout(ms, "timer"), p.closing("close"), p.immediate("immediate"), p.busy(5*ms)))
		}},
		{"an overdue timer runs in the opening pass", "timer io immediate", func(p *probe) {
			do(p.immediate("immediate"), p.io("io"), p.timeout(ms, "timer"), p.busy(ms))
		}},
		{"one turn follows an opening pass that left the loop dead", "timer unreferenced", func(p *probe) {
			do(p.timeout(ms, "timer", func() { p.SetImmediate(p.say("unreferenced")).Unref() }), p.busy(ms))
		}},
		{"no turn follows a later pass that did", "timer", func(p *probe) {
			do(p.timeout(ms, "timer", func() { p.SetImmediate(p.say("never")).Unref() }))
		}},
		{"a dead loop runs nothing", "", func(p *probe) {
			p.SetTimeout(ms, p.say("never")).Unref()
			p.SetImmediate(p.say("never")).Unref()
			pending(p).Finally(p.say("never"))
			do(p.busy(5 * ms))
		}},
		{"timers come before the test for liveness", "immediate unreferenced", func(p *probe) {
			do(p.immediate("immediate", func() { p.SetTimeout(ms, p.say("unreferenced")).Unref() }, p.busy(4*ms)))
		}},
		{"last closed first", "b tick a immediate", func(p *probe) {
			do(p.closing("a"), p.closing("b", p.immediate("immediate"), p.tick("tick")))
		}},
		{"each I/O callback has a checkpoint", "a tick micro b", func(p *probe) {
			do(p.io("a", p.micro("micro"), p.tick("tick")), p.io("b"))
		}},
		{"a handle of package uv is like any other", "fired tick immediate", func(p *probe) {
			timer := uvtest.Must(uv.NewTimer(p.Loop()))
			assert.NoError(t, timer.Start(2*ms, 0, p.say("fired", p.immediate("immediate", func() { timer.Close(nil) }), p.tick("tick"))))
			assert.ErrorIs(t, p.Loop().Run(), uv.EBUSY)
			assert.ErrorIs(t, p.Loop().Close(), uv.EBUSY)
		}},
	})
}

func TestACloseFromACloseCallbackWaitsATurn(t *testing.T) {
	uvtest.SkipOnWindows(t, "libuv on Windows goes on with the close phase until no handle is closing")
	expect(t, "b a immediate nested", func(p *probe) {
		do(p.closing("a"), p.closing("b", p.closing("nested"), p.immediate("immediate")))
	})
}

// The callback runs before the poll, which nothing but the new timer will end.
func TestWorkScheduledJustBeforeThePollEndsIt(t *testing.T) {
	expect(t, "timer", func(p *probe) {
		release := p.Hold()
		prepare := uvtest.Must(uv.NewPrepare(p.Loop()))
		long := p.SetTimeout(time.Hour, p.say("never"))
		assert.NoError(t, prepare.Start(func() {
			prepare.Stop()
			p.SetTimeout(2*ms, p.say("timer", release, long.Clear, func() { prepare.Close(nil) }))
		}))
	}, onRealClock)
}

func TestCheckpoint(t *testing.T) {
	expectAll(t, []scenario{
		{"ticks, then microtasks, then again", "t1 t2 t3 m1 m2 m3 m4 t4 m5", func(p *probe) {
			do(p.micro("m1", p.tick("t4", p.micro("m5")), p.micro("m4")), p.tick("t1", p.tick("t3"), p.micro("m3")), p.tick("t2"), p.micro("m2"))
		}},
		{"promise jobs share the microtask queue", "a b c", func(p *probe) {
			do(p.micro("a"), func() { nodeish.Resolved(p.Runtime, 0).Finally(p.say("b")) }, p.micro("c"))
		}},
		{"none between listeners", "a b tick", func(p *probe) {
			p.OnBeforeExit(func(int) { do(p.say("a", p.tick("tick"))) })
			p.OnBeforeExit(func(int) { p.log("b") })
		}},
	})
}

func TestTheQueueKeepsItsOrderAsItGrows(t *testing.T) {
	const count = 300_000
	var ran []int
	expect(t, "after", func(p *probe) {
		queued := 0
		var add func()
		add = func() {
			if n := queued; n < count {
				queued++
				p.NextTick(func() {
					ran = append(ran, n)
					do(add, add, add)
				})
			}
		}
		do(add, p.immediate("after", func() { p.SetImmediate(func() { p.NextTick(func() { ran = append(ran, count) }) }) }))
	})
	assert.Len(t, ran, count+1)
	assert.True(t, slices.IsSorted(ran))
}

func TestTimerDelays(t *testing.T) {
	const longest = math.MaxInt32 * ms
	for delay, want := range map[time.Duration]string{
		0: "@1", -ms: "@1", ms / 2: "@1", 2900 * time.Microsecond: "@2", longest: "@2147483647", longest + 1: "@1",
	} {
		expect(t, want, func(p *probe) { p.SetTimeout(delay, p.stamp) })
	}
	expect(t, "@2147483648", func(p *probe) { p.Sleep(longest + ms).Finally(p.stamp) })
}

func TestRealTimersWait(t *testing.T) {
	expect(t, "true true", func(p *probe) {
		start, began := time.Now(), p.Now()
		p.SetTimeout(20*ms, func() {
			p.log(time.Since(start) >= 19*ms)
			p.log(p.Now().Sub(began) >= 19*ms)
		})
	}, onRealClock)
}

func TestTimers(t *testing.T) {
	expectAll(t, []scenario{
		{"the start is read afresh", "@15", func(p *probe) {
			do(p.busy(10 * ms))
			p.SetTimeout(5*ms, p.stamp)
		}},
		{"a due list is drained before the next", "a c b", func(p *probe) {
			do(p.timeout(5*ms, "a"), p.timeout(8*ms, "b"), p.busy(20*ms), p.timeout(5*ms, "c"), p.busy(20*ms))
		}},
		{"equal expiries go by age", "a b", func(p *probe) {
			do(p.timeout(5*ms, "a"), p.busy(2*ms), p.timeout(3*ms, "b"))
		}},
		{"a revisited list is the younger", "a b c", func(p *probe) {
			do(p.timeout(5*ms, "a"), p.timeout(7*ms, "b"), p.busy(2*ms), p.timeout(5*ms, "c"))
		}},
		{"checkpoints", "a ta b tb c tc", func(p *probe) {
			do(p.timeout(ms, "a", p.tick("ta")), p.timeout(ms, "b", p.tick("tb")), p.timeout(2*ms, "c", p.tick("tc")), p.busy(5*ms))
		}},
		{"one made in a pass waits for the next", "a immediate b", func(p *probe) {
			do(p.timeout(ms, "a", p.timeout(ms, "b"), p.immediate("immediate"), p.busy(9*ms)))
		}},
		{"so does one made in the closing checkpoint", "a tick immediate b", func(p *probe) {
			do(p.timeout(ms, "a", p.tick("tick", p.timeout(ms, "b"), p.immediate("immediate"), p.busy(9*ms))))
		}},
		{"clearing a head keeps the expiry, clearing the only timer drops it", "c b d", func(p *probe) {
			head, only := p.SetTimeout(3*ms, p.say("never")), p.SetTimeout(4*ms, p.say("never"))
			do(p.timeout(6*ms, "b"), p.busy(10*ms), p.timeout(3*ms, "c"), head.Clear, only.Clear, p.timeout(4*ms, "d"), p.busy(10*ms))
		}},
		{"clearing an unreferenced timer keeps its list", "d b", func(p *probe) {
			only := p.SetTimeout(4*ms, p.say("never")).Unref()
			do(p.timeout(6*ms, "b"), p.busy(10*ms), only.Clear, p.timeout(4*ms, "d"), p.busy(10*ms))
		}},
		{"a list made anew by its own timer survives the pass", "a b @10", func(p *probe) {
			var a *nodeish.Timer
			a = p.SetTimeout(5*ms, p.say("a", func() { a.Clear() }, p.timeout(5*ms, "b", p.stamp)))
		}},
		{"clear works up to the call", "a tick c", func(p *probe) {
			var b *nodeish.Timer
			do(p.timeout(ms, "a", p.tick("tick", func() { b.Clear() })))
			b = p.SetTimeout(ms, p.say("never"))
			do(p.timeout(ms, "c"))
		}},
		{"an interval follows timers from its callback and precedes those from its ticks", "i tick callback i fromtick", func(p *probe) {
			var interval *nodeish.Timer
			first := true
			interval = p.SetInterval(5*ms, p.say("i", func() {
				if first {
					do(p.timeout(5*ms, "callback"), p.tick("tick", p.timeout(5*ms, "fromtick")))
				} else {
					interval.Clear()
				}
				first = false
			}))
		}},
		{"an interval counts from before its callback and skips missed periods", "@10 @20 @55 @65", func(p *probe) {
			var interval *nodeish.Timer
			steps := []func(){p.busy(3 * ms), p.busy(35 * ms), func() { do(p.busy(2 * ms)); interval.Refresh() }, func() { interval.Clear() }}
			interval = p.SetInterval(10*ms, func() {
				do(p.stamp, steps[0])
				steps = steps[1:]
			})
		}},
		{"refresh moves to the tail", "b @5 a @7", func(p *probe) {
			a := p.SetTimeout(5*ms, p.say("a", p.stamp))
			do(p.timeout(5*ms, "b", p.stamp), p.busy(2*ms))
			a.Refresh()
		}},
		{"refresh re-arms a timeout that is firing or has fired", "@1 @2 b @11", func(p *probe) {
			var a *nodeish.Timer
			a = p.SetTimeout(ms, func() {
				if p.stamp(); len(p.lines) == 1 {
					a.Refresh()
				}
			})
			do(p.timeout(10*ms, "b", func() { a.Refresh() }))
		}},
		{"but not a cleared one", "", func(p *probe) {
			a := p.SetTimeout(ms, p.say("never"))
			do(a.Clear, a.Clear)
			a.Refresh().Ref()
		}},
		{"a cleared timer has no power over the next", "false true true b @5", func(p *probe) {
			a := p.SetTimeout(ms, p.say("never")).Unref()
			a.Clear()
			b := p.SetTimeout(5*ms, p.say("b", p.stamp))
			p.log(a.HasRef())
			p.log(a.Ref().HasRef())
			do(p.busy(2 * ms))
			a.Refresh().Unref().Clear()
			p.log(b.HasRef())
		}},
		{"a timer set after clearing the one about to run waits", "a tick c @6", func(p *probe) {
			var b *nodeish.Timer
			do(p.timeout(ms, "a", p.tick("tick", func() { b.Clear() }, p.timeout(5*ms, "c", p.stamp))))
			b = p.SetTimeout(ms, p.say("never"))
		}},
		{"a timer set by an interval that cleared itself counts from then", "i b @8", func(p *probe) {
			var interval *nodeish.Timer
			interval = p.SetInterval(ms, p.say("i", p.busy(2*ms), func() { interval.Clear() }, p.timeout(5*ms, "b", p.stamp)))
		}},
		{"refreshing the timer about to run has no effect", "a tick b @1", func(p *probe) {
			var b *nodeish.Timer
			do(p.timeout(ms, "a", p.tick("tick", func() { b.Refresh() })))
			b = p.SetTimeout(ms, p.say("b", p.stamp))
		}},
		{"ref is a flag and leaves order alone", "false true a b", func(p *probe) {
			p.log(p.SetTimeout(ms, p.say("a")).Ref().Ref().Unref().HasRef())
			p.log(p.SetTimeout(ms, p.say("b")).Unref().Unref().Ref().HasRef())
			p.SetTimeout(time.Hour, p.say("never")).Unref()
		}},
		{"a fired timeout keeps its flag but not the loop", "a true", func(p *probe) {
			a := p.SetTimeout(ms, p.say("a"))
			p.SetTimeout(2*ms, func() { p.log(a.Unref().Ref().HasRef()) })
		}},
		{"nil and zero handles", "false false", func(p *probe) {
			do((*nodeish.Timer)(nil).Clear, new(nodeish.Timer).Clear, nodeish.Immediate{}.Clear)
			p.log(new(nodeish.Timer).Refresh().Ref().HasRef())
			p.log(new(nodeish.Immediate).Ref().HasRef())
		}},
	})
}

func TestImmediates(t *testing.T) {
	expectAll(t, []scenario{
		{"a batch, with checkpoints", "a ta b tb close nested fromtick", func(p *probe) {
			do(p.immediate("a", p.immediate("nested"), p.tick("ta")), p.immediate("b", p.tick("tb", p.immediate("fromtick"))), p.closing("close"))
		}},
		{"clear works within the batch", "a tick d", func(p *probe) {
			var a, b, c nodeish.Immediate
			a = p.SetImmediate(p.say("a", func() { do(a.Clear, b.Clear) }, p.tick("tick", func() { c.Clear() })))
			b, c = p.SetImmediate(p.say("never")), p.SetImmediate(p.say("never"))
			do(p.immediate("d"))
		}},
		{"an old handle never names a newer one", "a false b", func(p *probe) {
			var a nodeish.Immediate
			a = p.SetImmediate(p.say("a", func() {
				for range 1000 {
					p.SetImmediate(p.say("never")).Clear()
					other := p.SetImmediate(p.say("never"))
					a.Clear()
					assert.True(t, other.HasRef())
					other.Clear()
				}
				do(p.immediate("b"), func() { p.log(a.HasRef()) })
			}))
		}},
		{"handles survive the queue's growth", "first last", func(p *probe) {
			p.SetImmediate(p.say("never")).Clear()
			do(p.immediate("first"))
			var many []nodeish.Immediate
			for range 1000 {
				many = append(many, p.SetImmediate(p.say("never")))
			}
			do(p.immediate("last"))
			for _, each := range many {
				each.Clear()
			}
		}},
		{"a cleared one holds nothing", "", func(p *probe) { p.SetImmediate(p.say("never")).Clear() }},
		{"an unreferenced one keeps its place", "a b", func(p *probe) {
			p.SetImmediate(p.say("a")).Unref().Unref()
			p.SetImmediate(p.say("b")).Unref().Ref().Ref()
		}},
		{"an unreferenced one lets the poll block", "@50 timer", func(p *probe) {
			p.SetImmediate(p.stamp).Unref()
			do(p.timeout(50*ms, "timer"))
		}},
		{"a referenced one does not", "@0 timer", func(p *probe) {
			p.SetImmediate(p.stamp)
			do(p.timeout(50*ms, "timer"))
		}},
		{"HasRef is false once it starts", "true false", func(p *probe) {
			var a nodeish.Immediate
			a = p.SetImmediate(func() { p.log(a.Ref().HasRef()) })
			p.log(a.HasRef())
		}},
		{"an endless chain lets I/O through", "io", func(p *probe) {
			var next nodeish.Immediate
			var again func()
			again = func() { next = p.SetImmediate(again) }
			again()
			go p.io("io", func() { next.Clear() })()
		}},
	})
}

func TestAllocations(t *testing.T) {
	uvtest.SkipOnASan(t)
	const steps = 10_000
	perStep := func(main func(*nodeish.Runtime)) float64 {
		return testing.AllocsPerRun(1, func() { assert.NoError(t, nodeish.Run(t.Context(), main)) }) / steps
	}
	chain := func(schedule func(*nodeish.Runtime, func())) func(*nodeish.Runtime) {
		return func(rt *nodeish.Runtime) {
			left := steps
			var step func()
			step = func() {
				if left--; left >= 0 {
					schedule(rt, step)
				}
			}
			step()
		}
	}
	same := func(n int) (int, error) { return n, nil }
	const setUp = 0.05
	assert.InDelta(t, 0, perStep(chain((*nodeish.Runtime).NextTick)), setUp, "tick")
	assert.InDelta(t, 0, perStep(chain((*nodeish.Runtime).QueueMicrotask)), setUp, "microtask")
	assert.InDelta(t, 0, perStep(chain(func(rt *nodeish.Runtime, f func()) { rt.SetImmediate(f) })), setUp, "immediate")
	assert.InDelta(t, 0, perStep(func(rt *nodeish.Runtime) {
		for range steps {
			rt.SetTimeout(time.Second, throw).Clear()
		}
	}), setUp, "timer")
	assert.InDelta(t, 1, perStep(func(rt *nodeish.Runtime) {
		p := nodeish.Resolved(rt, 0)
		for range steps {
			p = nodeish.Then(p, same)
		}
	}), setUp, "Then")
	assert.InDelta(t, 0, perStep(func(rt *nodeish.Runtime) {
		p := nodeish.Resolved(rt, 0)
		nodeish.Spawn(rt, func() (err error) {
			for range steps {
				_, err = p.Await()
			}
			return err
		})
	}), setUp, "Await")
	assert.InDelta(t, 1, perStep(func(rt *nodeish.Runtime) {
		for range steps {
			nodeish.NewOperation[int](rt).Settle(0, nil)
		}
	}), setUp, "Operation")
}

// Three chains keep the queue from emptying, so it must reuse its room as they run.
func TestInterleavedChainsKeepTheirTurns(t *testing.T) {
	for _, schedule := range []func(*nodeish.Runtime, func()){(*nodeish.Runtime).NextTick, (*nodeish.Runtime).QueueMicrotask} {
		const chains, steps = 3, 9000
		ran := 0
		expect(t, "", func(p *probe) {
			for chain := range chains {
				var step func()
				step = func() {
					assert.Equal(t, ran%chains, chain)
					if ran++; ran <= steps-chains {
						schedule(p.Runtime, step)
					}
				}
				schedule(p.Runtime, step)
			}
		})
		assert.Equal(t, steps, ran)
	}
}
