package nodeish_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/uvgo-dev/uvgo/nodeish"
)

// within starts f under a timeout, and returns its context.
func (p *probe) within(d time.Duration, f func()) (ctx context.Context) {
	nodeish.Timeout(p.Runtime, d, func() (void, error) {
		ctx = p.Context()
		f()
		return void{}, nil
	})
	return ctx
}

// A timeout's context puts work off until it is asked. When that happens must not show.
func TestATimeoutsContextKeepsItsFirstCauseWheneverItIsAsked(t *testing.T) {
	const deadline, cancelled = "context deadline exceeded", "context canceled"
	for _, c := range []struct {
		limit, work, parentLasts time.Duration
		want                     string
	}{
		{1 * ms, 2 * ms, 3 * ms, deadline + "/" + deadline},
		{2 * ms, 1 * ms, 3 * ms, cancelled + "/" + cancelled},
		{2 * ms, 3 * ms, 1 * ms, cancelled + "/boom"},
	} {
		for askAt := range 5 {
			expect(t, c.want+" "+c.want, func(p *probe) {
				parent, cancel := context.WithCancelCause(p.Context())
				p.SetTimeout(c.parentLasts, func() { cancel(errBoom) })
				var contexts []context.Context
				work := func() {
					worked, resolve, _ := nodeish.NewPromise[int](p.Runtime)
					p.SetTimeout(c.work, func() { resolve(0) })
					assert.NoError(t, reasonOf(worked))
				}
				p.RunWith(parent, func() {
					p.within(c.limit, func() {
						contexts = []context.Context{p.Context(), p.within(time.Hour, func() { do(work, work, work) })}
						work()
					})
				})
				var done []<-chan struct{}
				p.SetTimeout(time.Duration(askAt)*ms, func() { done = []<-chan struct{}{contexts[1].Done(), contexts[0].Done()} })
				p.SetTimeout(20*ms, func() {
					for i, ctx := range contexts {
						<-done[i]
						p.log(fmt.Sprint(ctx.Err(), "/", context.Cause(ctx)))
					}
				})
			})
		}
	}
}

func TestATimeoutEndsItsWatchesInOrder(t *testing.T) {
	expect(t, "derived own value again nested timer", func(p *probe) {
		p.within(ms, func() {
			do(p.timeout(ms, "timer"))
			own := p.Context()
			derived, cancel := context.WithCancel(own)
			defer cancel()
			p.OnContextDone(own, p.say("never"))()
			p.OnContextDone(derived, p.say("derived"))
			p.OnContextDone(own, p.say("own"))
			p.within(time.Hour, func() {
				p.OnContextDone(p.Context(), p.say("nested"))
				assert.ErrorIs(t, reasonOf(p.Sleep(time.Minute)), context.DeadlineExceeded)
			})
			p.OnContextDone(context.WithValue(own, labelKey{}, ""), p.say("value"))
			p.OnContextDone(own, p.say("again"))
			assert.ErrorIs(t, reasonOf(p.Sleep(time.Minute)), context.DeadlineExceeded)
		})
	})
}

func TestAnOperationUnderATimeoutEndsWithItsOtherAncestors(t *testing.T) {
	expect(t, "boom boom", func(p *probe) {
		sleep := func() { p.log(reasonOf(p.Sleep(time.Minute))) }
		p.within(time.Hour, func() {
			between, cancel := context.WithCancelCause(p.Context())
			p.RunWith(between, func() {
				p.within(time.Hour, func() { p.within(time.Hour, sleep); sleep() })
			})
			cancel(errBoom)
			p.pause()
		})
	})
}

func TestGoroutinesMayAskATimeoutsContextAsItEnds(t *testing.T) {
	var askers sync.WaitGroup
	expect(t, strings.TrimSpace(strings.Repeat("ran ", 100)), func(p *probe) {
		for range 100 {
			p.within(time.Hour, p.say("ran", func() {
				ctx := p.Context()
				askers.Go(func() {
					child, cancel := context.WithCancel(ctx)
					defer cancel()
					<-child.Done()
					assert.Equal(t, context.Canceled, ctx.Err())
				})
			}))
		}
	})
	askers.Wait()
}
