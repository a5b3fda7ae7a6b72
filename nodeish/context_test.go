package nodeish_test

import (
	"context"
	"errors"
	"reflect"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

type labelKey struct{}

func (p *probe) under(label string, f func()) {
	p.RunWith(context.WithValue(p.Context(), labelKey{}, label), f)
}

func (p *probe) label() { p.log(p.Context().Value(labelKey{})) }

func TestContextsAreCarried(t *testing.T) {
	expectAll(t, []scenario{
		{"by every queue", "<nil> tick micro <nil> immediate close timer <nil>", func(p *probe) {
			p.under("timer", func() { p.SetTimeout(0, p.label) })
			p.under("close", func() { uvtest.Must(uv.NewIdle(p.Loop())).Close(p.label) })
			p.under("immediate", func() { p.SetImmediate(p.label) })
			p.under("post", func() { assert.NoError(t, p.Post(p.label)) })
			p.under("micro", func() { p.QueueMicrotask(p.label) })
			p.under("tick", func() { p.NextTick(p.label) })
			p.OnExit(func(int) { p.label() })
			p.label()
		}},
		{"from where a handler was attached", "handler callback", func(p *probe) {
			promise, resolve, _ := nodeish.NewPromise[int](p.Runtime)
			p.under("handler", func() { promise.Finally(p.label) })
			p.under("callback", func() { promise.OnSettled(func(int, error) { p.label() }) })
			p.under("resolver", func() { resolve(1) })
		}},
		{"across Await, without leaking out", "outer inner outer", func(p *probe) {
			p.under("outer", func() {
				p.async(func() {
					p.under("inner", func() { do(p.pause, p.label) })
					do(p.pause, p.label)
				})
				p.label()
			})
		}},
	})
}

func TestOperationsEndWithTheirContext(t *testing.T) {
	expectAll(t, []scenario{
		{"Sleep rejects, a plain timer goes on", "boom @0 boom timer", func(p *probe) {
			ctx, cancel := context.WithCancelCause(p.Context())
			p.RunWith(ctx, func() {
				do(p.timeout(ms, "timer"))
				p.async(func() {
					do(func() { p.log(reasonOf(p.Sleep(time.Hour))) }, p.stamp, func() { p.log(reasonOf(p.Sleep(0))) })
				})
			})
			cancel(errBoom)
		}},
		{"the work is stopped, and a late result refused", "stopped boom false", func(p *probe) {
			ctx, cancel := context.WithCancelCause(context.Background())
			p.RunWith(ctx, func() {
				op, finished := nodeish.NewOperation[int](p.Runtime), nodeish.NewOperation[int](p.Runtime)
				op.OnCancel(p.say("stopped"))
				finished.OnCancel(p.say("never"))
				assert.True(t, finished.Settle(1, nil))
				p.async(func() {
					p.log(reasonOf(op.Promise()))
					p.log(op.Settle(1, nil))
				})
			})
			cancel(errBoom)
		}},
		{"OnContextDone, cancelled from elsewhere", "a c", func(p *probe) {
			ctx, cancel := context.WithCancel(context.Background())
			var removeLate func()
			p.OnContextDone(ctx, p.say("a", func() { removeLate() }))
			p.OnContextDone(ctx, p.say("never"))()
			removeLate = p.OnContextDone(ctx, p.say("never"))
			p.OnContextDone(ctx, p.say("c", p.Hold()))
			p.OnContextDone(p.Context(), p.say("never"))
			go cancel()
		}},
		{"Timeout reaches derived and nested contexts in the same callback", "{}/context deadline exceeded @10 true timer", func(p *probe) {
			nodeish.Timeout(p.Runtime, 10*ms, func() (void, error) {
				do(p.timeout(10*ms, "timer"))
				derived, cancel := context.WithCancel(p.Context())
				defer cancel()
				p.RunWith(derived, func() {
					show(p, nodeish.Timeout(p.Runtime, time.Minute, func() (void, error) { return p.Sleep(time.Hour).Await() }))
				})
				p.stamp()
				p.log(errors.Is(p.Context().Err(), context.DeadlineExceeded))
				return void{}, nil
			})
		}},
		{"Timeout in time holds nothing", "7/<nil> context canceled @1", func(p *probe) {
			var inner context.Context
			p.async(func() {
				show(p, nodeish.Timeout(p.Runtime, time.Hour, func() (int, error) {
					inner = p.Context()
					return after(p, ms, 7, nil).Await()
				}))
				p.log(inner.Err())
			})
			p.OnExit(func(int) { p.stamp() })
		}},
	})
}

func TestTimeoutGivesGoroutinesADeadline(t *testing.T) {
	expect(t, "true/<nil> {}/context deadline exceeded", func(p *probe) {
		within := func(d time.Duration, f func(context.Context) (bool, error)) *nodeish.Promise[bool] {
			return nodeish.Timeout(p.Runtime, d, func() (bool, error) { return nodeish.Go(p.Runtime, f).Await() })
		}
		p.async(func() {
			show(p, within(time.Hour, func(ctx context.Context) (bool, error) {
				deadline, ok := ctx.Deadline()
				return ok && time.Until(deadline) > time.Minute, nil
			}))
			show(p, nodeish.Then(within(ms, func(ctx context.Context) (bool, error) {
				<-ctx.Done()
				return false, context.Cause(ctx)
			}), func(bool) (void, error) { return void{}, nil }))
		})
	}, onRealClock)
}

func TestCancellingRunEndsEndlessWork(t *testing.T) {
	endless := func(schedule func(func())) {
		var again func()
		again = func() { schedule(again) }
		again()
	}
	for name, main := range map[string]func(*probe){
		"ticks":      func(p *probe) { endless(p.NextTick) },
		"microtasks": func(p *probe) { endless(p.QueueMicrotask) },
		"immediates": func(p *probe) { endless(func(f func()) { p.SetImmediate(f) }) },
		"a timer":    func(p *probe) { p.SetTimeout(time.Hour, throw) },
		"a hold":     func(p *probe) { p.Hold() },
		"a listener": func(p *probe) { uvtest.ListenOnce(t, p.Loop(), uvtest.AnyPort, func(*uv.TCP) {}) },
		"awaits": func(p *probe) {
			p.async(func() {
				for settled := nodeish.Resolved(p.Runtime, 0); reasonOf(settled) == nil; {
					runtime.Gosched()
				}
			})
		},
	} {
		ctx, cancel := context.WithCancelCause(t.Context())
		got, err := observe(ctx, t, func(p *probe) {
			p.OnBeforeExit(func(int) { p.log("never") })
			p.OnExit(func(int) { p.log("exit") })
			time.AfterFunc(5*ms, func() { cancel(errBoom) })
			main(p)
		}, onRealClock)
		assert.Equal(t, errBoom, err, name)
		assert.Equal(t, "exit", got, name)
	}
}

func TestCancellingFromACallbackStopsTheNext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	got, err := observe(ctx, t, func(p *probe) { do(p.tick("a", cancel), p.tick("never")) })
	assert.Equal(t, context.Canceled, err)
	assert.Equal(t, "a", got)

	got, err = observe(ctx, t, func(p *probe) { p.log("never") })
	assert.Equal(t, context.Canceled, err)
	assert.Empty(t, got)
}

func TestCancellingRunTellsGoroutinesButDoesNotWait(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	returned, causes := make(chan void), make(chan error)
	_, err := observe(ctx, t, func(p *probe) {
		for _, current := range []context.Context{p.Context(), context.Background()} {
			p.RunWith(current, func() {
				nodeish.Go(p.Runtime, func(ctx context.Context) (void, error) {
					<-ctx.Done()
					<-returned
					causes <- context.Cause(ctx)
					return void{}, nil
				})
			})
		}
		cancel(errBoom)
	})
	close(returned)
	assert.Equal(t, []error{errBoom, errBoom, errBoom}, []error{err, <-causes, <-causes})
}

func TestGo(t *testing.T) {
	expect(t, "label/<nil> 0/boom 0/panic(boom) 0/nodeish: the function called runtime.Goexit", func(p *probe) {
		p.async(func() {
			rt := p.Runtime
			p.under("label", func() {
				show(p, nodeish.Go(rt, func(ctx context.Context) (any, error) { return ctx.Value(labelKey{}), nil }))
			})
			show(p, nodeish.Go(rt, func(context.Context) (int, error) { return 1, errBoom }))
			show(p, nodeish.Go(rt, func(context.Context) (int, error) { panic(errBoom) }))
			show(p, nodeish.Go(rt, func(context.Context) (int, error) {
				runtime.Goexit()
				return 1, nil
			}))
		})
	})
}

func TestALatePanicOfAGoroutineIsUncaught(t *testing.T) {
	expect(t, "context deadline exceeded !", func(p *probe) {
		p.survive()
		rejected := make(chan void)
		nodeish.Timeout(p.Runtime, ms, func() (int, error) {
			return nodeish.Go(p.Runtime, func(context.Context) (int, error) {
				<-rejected
				panic(errBoom)
			}).Await()
		}).OnSettled(func(_ int, err error) {
			p.log(err)
			close(rejected)
		})
	})
}

func TestCall(t *testing.T) {
	expect(t, "label", func(p *probe) {
		rt, release := p.Runtime, p.Hold()
		go func() {
			defer release()
			n, err := nodeish.Call(context.WithValue(t.Context(), labelKey{}, "label"), rt, func() (int, error) {
				p.label()
				return after(p, ms, 7, nil).Await()
			})
			assert.NoError(t, err)
			assert.Equal(t, 7, n)
			_, err = nodeish.Call(t.Context(), rt, func() (int, error) { return 0, errBoom })
			assert.Equal(t, errBoom, err)
			_, err = nodeish.Call(t.Context(), rt, func() (int, error) { panic(errBoom) })
			assert.ErrorIs(t, err, errBoom)
			ctx, cancel := context.WithCancelCause(t.Context())
			_, err = nodeish.Call(ctx, rt, func() (int, error) {
				cancel(errBoom)
				return pending(p).Await()
			})
			assert.Equal(t, errBoom, err)
		}()
	})
}

func TestNoCallerHangsOnceTheRuntimeHasEnded(t *testing.T) {
	errs := make(chan error, 2)
	expect(t, "", func(p *probe) {
		release := p.Hold()
		go func() {
			for range cap(errs) {
				_, err := nodeish.Call(t.Context(), p.Runtime, func() (int, error) {
					release()
					return pending(p).Await()
				})
				errs <- err
				<-p.Done()
			}
		}()
	})
	assert.ErrorIs(t, <-errs, nodeish.ErrClosed)
	assert.ErrorIs(t, <-errs, nodeish.ErrClosed)
}

func TestAPostThatRacesTheEndRunsOrIsRefused(t *testing.T) {
	for range 50 {
		var posters sync.WaitGroup
		var accepted, ran [4]int
		expect(t, "", func(p *probe) {
			for i := range accepted {
				posters.Go(func() {
					for n := 0; n < 50 && p.Post(func() {
						assert.Equal(t, n, ran[i], "out of order")
						ran[i]++
					}) == nil; n++ {
						accepted[i]++
						runtime.Gosched()
					}
				})
			}
			runtime.Gosched()
		})
		posters.Wait()
		require.Equal(t, accepted, ran)
	}
}

func TestAJobThatRestartsFromTimeoutKeepsNoEarlierRound(t *testing.T) {
	for _, depth := range []int{1, 3} {
		expect(t, "kept", func(p *probe) {
			var within func(depth int, f func())
			within = func(depth int, f func()) {
				if depth == 0 {
					f()
					return
				}
				nodeish.Timeout(p.Runtime, time.Minute, func() (void, error) {
					within(depth-1, f)
					return void{}, nil
				})
			}
			var first context.Context
			var round func(left int)
			round = func(left int) {
				within(depth, func() {
					assert.NoError(t, p.Context().Err())
					if left == 0 {
						p.sayScope()
						assert.Equal(t, chainLength(first), chainLength(p.Context()))
						return
					}
					if left == 50 {
						first = p.Context()
					}
					p.RunWith(context.WithoutCancel(p.Context()), func() { p.SetImmediate(func() { round(left - 1) }) })
				})
			}
			p.scopeNamed("kept").Run(func() { round(51) })
		})
	}
}

// chainLength counts a context's ancestors.
func chainLength(ctx context.Context) (n int) {
	for v := reflect.ValueOf(ctx); v.IsValid(); n++ {
		for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
			v = v.Elem()
		}
		if v.Kind() != reflect.Struct || v.NumField() == 0 {
			break
		}
		v = v.Field(0) // each kind of context begins with its parent
	}
	return n
}
