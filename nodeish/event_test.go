package nodeish_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
)

// The model copies its list for each emission, as Node does.
func TestEventAgreesWithACopiedList(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		expect(t, "", func(p *probe) {
			var event nodeish.Event[*[]int]
			var model []int
			var removers []func()
			var step func(depth int)
			step = func(depth int) {
				switch choice := random.IntN(6); {
				case choice < 2:
					n := len(removers)
					model = append(model, n)
					removers = append(removers, event.On(p.Runtime, func(called *[]int) {
						if *called = append(*called, n); random.IntN(8) == 0 {
							step(3 + random.IntN(8))
						}
					}))
				case choice < 5 && len(removers) > 0:
					n := max(len(removers)-1-random.IntN(12), 0) // it may be gone already
					removers[n]()
					model = slices.DeleteFunc(model, func(each int) bool { return each == n })
				case depth < 4:
					want, called := append([]int{}, model...), []int{}
					assert.Equal(t, len(want) > 0, event.Emit(&called))
					assert.Equal(t, want, called)
				}
				assert.Equal(t, len(model), event.Len())
			}
			for range 150 {
				step(0)
			}
		})
	}
}

func TestEventLocalAndScopeRefuseMisuse(t *testing.T) {
	var event nodeish.Event[int]
	var local nodeish.Local[int]
	var scope nodeish.Scope
	var remove func()
	var ended *probe
	expect(t, "heard", func(p *probe) {
		ended, scope, remove = p, p.scopeNamed("a"), event.Notify(p.Runtime, p.say("heard"))
		for _, call := range []func(){
			func() { event.On(p.Runtime, nil) }, func() { event.Notify(p.Runtime, nil) },
			func() { scope.Run(nil) }, func() { _ = p.Try(nil) },
		} {
			assert.Contains(t, panicText(call), "the function is nil")
		}
		for _, call := range []func(){
			func() { event.Notify(p.Runtime, throw) }, func() { event.Emit(1) }, remove, func() { local.Get(p.Runtime) },
			func() { p.Scope() }, func() { scope.Run(throw) }, scope.Restore, func() { p.Closed() }, func() { _ = p.Try(throw) },
		} {
			text := make(chan string)
			go func() {
				assert.False(t, p.IsCurrent())
				text <- panicText(call)
			}()
			assert.Contains(t, <-text, "Post")
		}
		expect(t, "", func(other *probe) {
			assert.Contains(t, panicText(func() { event.Notify(other.Runtime, throw) }), "another runtime")
		})
		assert.True(t, p.IsCurrent() && !p.Closed() && event.Emit(1))
	})

	assert.True(t, ended.Closed() && !ended.IsCurrent())
	assert.False(t, event.Emit(1))
	do(remove, event.Notify(ended.Runtime, throw), scope.Restore, nodeish.Scope{}.Restore)
	scope.Run(ended.say("ran"))
	assert.Equal(t, []string{"heard", "ran"}, ended.lines)
	assert.Zero(t, *local.Get(ended.Runtime))
	assert.Equal(t, context.Background(), nodeish.Scope{}.Context())
}

func TestEachRuntimeHasItsOwnOfEachLocal(t *testing.T) {
	var a, b nodeish.Local[int]
	for range 2 {
		expect(t, "2 1", func(p *probe) {
			*a.Get(p.Runtime)++
			*b.Get(p.Runtime)++
			*a.Get(p.Runtime)++
			p.log(*a.Get(p.Runtime), *b.Get(p.Runtime))
		})
	}
}

func TestAScopeIsInheritedAndLeft(t *testing.T) {
	expect(t, "a <nil> <nil> a b a b", func(p *probe) {
		a, b := p.scopeNamed("a"), p.scopeNamed("b")
		assert.Equal(t, "a", a.Context().Value(scopeKey{}))
		assert.ErrorIs(t, p.Try(func() { a.Run(func() { do(p.sayScope, throw) }) }), errBoom)
		p.sayScope()
		p.async(func() { a.Run(func() { do(p.pause, p.sayScope) }) })
		p.sayScope()
		a.Run(func() {
			b.Restore()
			p.SetTimeout(ms, func() { do(p.sayScope, a.Restore, p.sayScope) })
			p.SetTimeout(ms, p.sayScope)
		})
	})
}

func TestKeepingAScopeAllocatesNothing(t *testing.T) {
	uvtest.SkipOnASan(t)
	expect(t, "", func(p *probe) {
		ran := 0
		assert.Zero(t, testing.AllocsPerRun(10, func() {
			scope := p.Scope()
			scope.Run(func() { ran++ })
			_ = p.Enter(scope, func() { ran++ })
		}))
		assert.Equal(t, 22, ran)
	})
}
