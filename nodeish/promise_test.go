package nodeish_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
)

func increment(n int) (int, error) { return n + 1, nil }

// generation checks in which generation of microtasks a handler runs, when it is
// attached at once to the promise that build makes from a fulfilled one.
func generation[T any](t *testing.T, name string, want int, build func(*nodeish.Runtime, *nodeish.Promise[int]) *nodeish.Promise[T]) {
	t.Run(name, func(t *testing.T) {
		expect(t, fmt.Sprint(want), func(p *probe) {
			now := 0
			var count func()
			count = func() {
				if now++; now < 9 {
					p.QueueMicrotask(count)
				}
			}
			p.QueueMicrotask(count)
			p.async(func() {
				_ = reasonOf(build(p.Runtime, nodeish.Resolved(p.Runtime, 1)))
				p.log(now)
			})
		})
	})
}

func TestJobCounts(t *testing.T) {
	type (
		rt       = *nodeish.Runtime
		one      = *nodeish.Promise[int]
		many     = *nodeish.Promise[[]int]
		outcomes = *nodeish.Promise[[]nodeish.Result[int]]
	)
	generation(t, "settled", 1, func(_ rt, p one) one { return p })
	generation(t, "async returns", 1, func(r rt, _ one) one { return nodeish.Async(r, func() (int, error) { return 1, nil }) })
	generation(t, "async panics", 1, func(r rt, _ one) one { return nodeish.Async(r, func() (int, error) { panic(errBoom) }) })
	generation(t, "all of nothing", 1, func(r rt, _ one) many { return nodeish.All[int](r) })
	generation(t, "allSettled of nothing", 1, func(r rt, _ one) outcomes { return nodeish.AllSettled[int](r) })
	generation(t, "any of nothing", 1, func(r rt, _ one) one { return nodeish.Any[int](r) })
	generation(t, "then", 2, func(_ rt, p one) one { return nodeish.Then(p, increment) })
	generation(t, "then skipped", 2, func(r rt, _ one) one { return nodeish.Then(nodeish.Rejected[int](r, errBoom), increment) })
	generation(t, "catch skipped", 2, func(_ rt, p one) one { return p.Catch(func(error) (int, error) { return 0, nil }) })
	generation(t, "all", 2, func(r rt, p one) many { return nodeish.All(r, p, p) })
	generation(t, "allSettled", 2, func(r rt, p one) outcomes { return nodeish.AllSettled(r, p, p) })
	generation(t, "race", 2, func(r rt, p one) one { return nodeish.Race(r, p, p) })
	generation(t, "any", 2, func(r rt, p one) one { return nodeish.Any(r, p, p) })
	generation(t, "finally panics", 2, func(_ rt, p one) one { return p.Finally(throw) })
	generation(t, "return await", 2, func(r rt, p one) one { return nodeish.Async(r, p.Await) })
	generation(t, "then returns a promise", 4, func(_ rt, p one) one { return nodeish.ThenPromise(p, func(int) one { return p }) })
	generation(t, "finally", 4, func(_ rt, p one) one { return p.Finally(func() {}) })
	generation(t, "finally after a rejection", 4, func(r rt, _ one) one { return nodeish.Rejected[int](r, errBoom).Finally(func() {}) })
}

func show[T any](p *probe, promise *nodeish.Promise[T]) {
	value, err := promise.Await()
	if panicked, ok := errors.AsType[*nodeish.PanicError](err); ok {
		err = fmt.Errorf("panic(%v)", panicked.Value)
	}
	p.log(fmt.Sprintf("%v/%v", value, err))
}

func after(p *probe, d time.Duration, value int, err error) *nodeish.Promise[int] {
	return nodeish.Then(p.Sleep(d), func(void) (int, error) { return value, err })
}

func TestPromises(t *testing.T) {
	expectAll(t, []scenario{
		{"reactions run in the order attached", "main a b c", func(p *probe) {
			promise, resolve, _ := nodeish.NewPromise[int](p.Runtime)
			for _, name := range []string{"a", "b", "c"} {
				promise.Finally(p.say(name))
			}
			resolve(1)
			p.log("main")
		}},
		{"the first settlement counts", "1/<nil>", func(p *probe) {
			promise, resolve, reject := nodeish.NewPromise[int](p.Runtime)
			resolve(1)
			reject(errBoom)
			resolve(2)
			p.async(func() { show(p, promise) })
		}},
		{"values and reasons pass on", "2/<nil> 0/boom 7/<nil> 1/<nil> f 1/<nil> f 0/boom 5/<nil> 0/EOF 0/boom", func(p *probe) {
			p.async(func() {
				good, bad := nodeish.Resolved(p.Runtime, 1), nodeish.Rejected[int](p.Runtime, errBoom)
				seven, failed := func(error) (int, error) { return 7, nil }, nodeish.Then(bad, increment)
				failed.Catch(seven)
				show(p, nodeish.Then(good, increment))
				show(p, failed)
				show(p, bad.Catch(seven))
				show(p, good.Catch(seven))
				show(p, good.Finally(p.say("f")))
				show(p, bad.Finally(p.say("f")))
				show(p, nodeish.ThenPromise(good, func(int) *nodeish.Promise[int] { return after(p, ms, 5, nil) }))
				show(p, nodeish.ThenPromise(good, func(int) *nodeish.Promise[int] { return after(p, ms, 5, io.EOF) }))
				show(p, nodeish.ThenPromise(bad, func(int) *nodeish.Promise[int] { return good }))
			})
		}},
		{"a panic in a handler rejects", "0/panic(1) 0/panic(2) 0/panic(3) 0/panic(boom)", func(p *probe) {
			p.async(func() {
				good := nodeish.Resolved(p.Runtime, 1)
				show(p, nodeish.Then(good, func(int) (int, error) { panic(1) }))
				show(p, nodeish.ThenPromise(good, func(int) *nodeish.Promise[int] { panic(2) }))
				show(p, nodeish.Rejected[int](p.Runtime, io.EOF).Catch(func(error) (int, error) { panic(3) }))
				show(p, good.Finally(throw))
			})
		}},
		{"OnSettled is a tick queued by a job", "tick micro 0boom !", func(p *probe) {
			p.survive()
			nodeish.Rejected[int](p.Runtime, errBoom).OnSettled(func(n int, err error) {
				p.log(n, err.Error())
				throw()
			})
			do(p.micro("micro"), p.tick("tick"))
		}},
		{"combinators", "[1 2]/<nil> []/EOF [{1 <nil>} {0 EOF}]/<nil> 2/<nil> 0/EOF 1/<nil> 0/no promise was fulfilled; boom; EOF", func(p *probe) {
			p.async(func() {
				rt := p.Runtime
				show(p, nodeish.All(rt, after(p, 2*ms, 1, nil), after(p, ms, 2, nil)))
				show(p, nodeish.All(rt, pending(p), after(p, 2*ms, 0, errBoom), after(p, ms, 0, io.EOF)))
				show(p, nodeish.AllSettled(rt, after(p, 2*ms, 1, nil), after(p, ms, 2, io.EOF)))
				show(p, nodeish.Race(rt, after(p, 2*ms, 1, errBoom), after(p, ms, 2, nil)))
				show(p, nodeish.Race(rt, after(p, 2*ms, 1, nil), after(p, ms, 2, io.EOF)))
				show(p, nodeish.Any(rt, after(p, 2*ms, 1, nil), after(p, ms, 2, io.EOF)))
				show(p, nodeish.Any(rt, after(p, 2*ms, 1, errBoom), after(p, ms, 2, io.EOF)))
			})
		}},
		{"a race of nothing stays pending", "", func(p *probe) { nodeish.Race[int](p.Runtime).Finally(p.say("never")) }},
	})
}

func TestABadPromiseRejectsWithItsCause(t *testing.T) {
	var foreign *nodeish.Promise[int]
	expect(t, "", func(p *probe) { foreign = pending(p) })
	expect(t, "done", func(p *probe) {
		p.async(func() {
			good := nodeish.Resolved(p.Runtime, 1)
			var self *nodeish.Promise[int]
			self = nodeish.ThenPromise(good, func(int) *nodeish.Promise[int] { return self })
			assert.ErrorContains(t, reasonOf(self), "itself")
			assert.ErrorContains(t, reasonOf(nodeish.ThenPromise(good, func(int) *nodeish.Promise[int] { return nil })), "is nil")
			assert.ErrorContains(t, reasonOf(nodeish.All(p.Runtime, good, nil)), "is nil")
			assert.ErrorContains(t, reasonOf(nodeish.Race(p.Runtime, foreign)), "another runtime")
			assert.ErrorContains(t, reasonOf(nodeish.Rejected[int](p.Runtime, nil)), "nil error")
			assert.Contains(t, panicText(func() { new(nodeish.Promise[int]).Finally(throw) }), "not made by a runtime")
			p.log("done")
		})
	})
}

func TestAMillionPromisesNeedNoDeepStack(t *testing.T) {
	const length = 1_000_000
	uvtest.Isolate(t, func() {
		debug.SetMaxStack(256 << 10)
		expect(t, "1000000/<nil> 0/<nil>", func(p *probe) {
			last, resolve, _ := nodeish.NewPromise[int](p.Runtime)
			for range length {
				last = nodeish.Then(last, increment)
			}
			resolve(0)
			var countDown func(n int) *nodeish.Promise[int]
			countDown = func(n int) *nodeish.Promise[int] {
				if n == 0 {
					return nodeish.Resolved(p.Runtime, 0)
				}
				return nodeish.ThenPromise(nodeish.Resolved(p.Runtime, n-1), countDown)
			}
			p.async(func() {
				show(p, last)
				show(p, countDown(length/10))
			})
		})
	})
}

func TestAPromiseDoesNotKeepItsSourceAlive(t *testing.T) {
	expect(t, "true 2/<nil>", func(p *probe) {
		source := nodeish.Resolved(p.Runtime, 1)
		derived, remains := nodeish.Then(source, increment), weak.Make(source)
		p.SetImmediate(func() {
			runtime.GC()
			p.log(remains.Value() == nil)
			p.async(func() { show(p, derived) })
		})
	})
}

func TestRejections(t *testing.T) {
	listen := func(p *probe) {
		p.OnUnhandledRejection(func(r *nodeish.RejectionError) { p.log("unhandled:", r.Err) })
		p.OnRejectionHandled(func(r *nodeish.RejectionError) { p.log("handled:", r.Err) })
	}
	reject := func(p *probe, reason string) (handle func()) {
		promise := nodeish.Rejected[int](p.Runtime, errors.New(reason))
		return func() { promise.Catch(func(error) (int, error) { return 0, nil }) }
	}
	expectAll(t, []scenario{
		{"a handler anywhere in the checkpoint is in time", "m t", func(p *probe) {
			listen(p)
			do(p.micro("m", p.tick("t", reject(p, "a"), reject(p, "b"))))
		}},
		{"a later one is not, and each report comes once", "unhandled:a late handled:a unhandled:b again", func(p *probe) {
			listen(p)
			handle := reject(p, "a")
			do(p.immediate("late", func() { reject(p, "b") }, handle), p.immediate("again", handle))
		}},
		{"Then passes the problem on", "true", func(p *probe) {
			derived := nodeish.Then(nodeish.Rejected[int](p.Runtime, errBoom), increment)
			p.OnUnhandledRejection(func(r *nodeish.RejectionError) { p.log(r.Promise == derived) })
		}},
		{"the list is reported whole, then the checkpoint starts over", "unhandled:a unhandled:b tick tick immediate", func(p *probe) {
			listen(p)
			reject(p, "a")
			handleB := reject(p, "b")
			p.OnUnhandledRejection(func(*nodeish.RejectionError) { do(handleB, p.tick("tick")) })
			do(p.immediate("immediate"))
		}},
		{"a listener's panic loses the rest and ends the checkpoint", "unhandled:a ! io tick", func(p *probe) {
			listen(p)
			p.survive()
			p.OnUnhandledRejection(func(*nodeish.RejectionError) { do(p.tick("tick"), throw) })
			reject(p, "a")
			reject(p, "b")
			do(p.io("io"))
		}},
		{"with no listener each is uncaught and the checkpoint goes on", "unhandled rejection: a unhandled rejection: b tick tick io", func(p *probe) {
			p.OnUncaught(func(err error) { do(p.say(err.Error(), p.tick("tick"))) })
			reject(p, "a")
			reject(p, "b")
			do(p.io("io"))
		}},
	})
}

func TestDebuggingNamesWhereThePromiseWasMade(t *testing.T) {
	var want string
	main := func(p *probe) {
		_, file, line, _ := runtime.Caller(0)
		nodeish.Spawn(p.Runtime, func() error { return errBoom })
		want = fmt.Sprintf("%s:%d", file, line+1)
	}
	_, err := observe(t.Context(), t, main, nodeish.WithDebug())
	var rejection *nodeish.RejectionError
	require.ErrorAs(t, err, &rejection)
	assert.Equal(t, want, rejection.Site)
	assert.ErrorContains(t, err, want)
	assert.ErrorIs(t, err, errBoom)

	_, err = observe(t.Context(), t, main)
	assert.EqualError(t, err, "uncaught error: unhandled rejection: boom")
}

// fakeEngine has a job queue and a list of rejections of its own.
type fakeEngine struct {
	jobs, rejections []func()
	close            func()
}

func runAll(queue *[]func()) (ran bool) {
	for ; len(*queue) > 0; ran = true {
		f := (*queue)[0]
		*queue = (*queue)[1:]
		f()
	}
	return ran
}

func (e *fakeEngine) RunJobs()               { runAll(&e.jobs) }
func (e *fakeEngine) ReportRejections() bool { return runAll(&e.rejections) }
func (e *fakeEngine) Close()                 { e.close() }

func TestAnEngineTakesPartInTheCheckpoint(t *testing.T) {
	expect(t, "tick micro job1 ! job2 micro2 tick2 rejection tick3 immediate exit closed", func(p *probe) {
		p.survive()
		p.SetEngine(&fakeEngine{
			jobs:       []func(){p.say("job1", p.tick("tick2"), throw), p.say("job2", p.micro("micro2"))},
			rejections: []func(){p.say("rejection", p.tick("tick3"))},
			close:      p.say("closed"),
		})
		assert.Contains(t, panicText(func() { p.SetEngine(&fakeEngine{}) }), "already has an engine")
		do(p.immediate("immediate"), p.micro("micro"), p.tick("tick"))
		p.OnExit(func(int) { p.log("exit") })
	})
}
