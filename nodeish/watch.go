package nodeish

import (
	"cmp"
	"container/list"
	"context"
	"iter"
	"maps"
	"slices"
)

// A watchGroup holds the functions that wait for one context to end. They share
// one context.AfterFunc.
type watchGroup struct {
	ctx     context.Context
	timeout *timeoutContext
	tasks   list.List
	stop    func() bool
	number  uint64 // orders groups by age
}

// OnContextDone runs f as a microtask once ctx has ended, unless remove is called
// first. It is [context.AfterFunc] for the loop, and does not keep the loop alive.
// The end of Run's own context ends the runtime instead, so f does not run then.
func (rt *Runtime) OnContextDone(ctx context.Context, f func()) (remove func()) {
	if ctx == nil {
		panic(misuse("OnContextDone", "the context is nil"))
	}
	if !rt.accepts("OnContextDone", f == nil) || !rt.needsWatch(ctx) {
		return func() {}
	}
	w := rt.watch(ctx, funcJob(f))
	return func() {
		if rt.core.Owned() {
			w.remove()
		}
	}
}

func (rt *Runtime) needsWatch(ctx context.Context) bool {
	if rt.coroutines.closing {
		return false
	}
	done := ctx.Done()
	return done != nil && done != rt.ctx.Done()
}

// A watch is one job that waits for a context.
type watch struct {
	rt      *Runtime
	job     job // nil once it has run or been removed
	group   *watchGroup
	element *list.Element
}

func (rt *Runtime) watch(ctx context.Context, j job) *watch {
	g := rt.watches[ctx.Done()]
	if g == nil {
		rt.lastWatchGroup++
		g = &watchGroup{ctx: ctx, timeout: rt.nearestTimeout(ctx), number: rt.lastWatchGroup}
		g.stop = context.AfterFunc(ctx, func() { rt.postGroup(g) })
		rt.watches[ctx.Done()] = g
		for t := g.timeout; t != nil; t = t.outer {
			if t.groups == nil {
				t.groups = map[*watchGroup]Void{}
			}
			t.groups[g] = Void{}
		}
	}
	w := &watch{rt: rt, job: j, group: g}
	w.element = g.tasks.PushBack(rt.newTask(queueMicrotask, w))
	return w
}

func (w *watch) run() {
	if j := w.job; j != nil {
		w.job = nil
		j.run()
	}
}

func (w *watch) remove() {
	w.job = nil
	w.group.tasks.Remove(w.element)
	if w.group.tasks.Len() == 0 {
		w.rt.dropGroup(w.group)
	}
}

func (rt *Runtime) dropGroup(g *watchGroup) {
	if rt.watches[g.ctx.Done()] != g {
		return
	}
	g.stop()
	delete(rt.watches, g.ctx.Done())
	for t := g.timeout; t != nil; t = t.outer {
		delete(t.groups, g)
	}
}

func (rt *Runtime) dropWatches() {
	for _, g := range rt.watches {
		rt.dropGroup(g)
	}
}

func (rt *Runtime) fireGroup(g *watchGroup) {
	rt.dropGroup(g)
	for g.tasks.Len() > 0 {
		rt.microtasks.push(g.tasks.Remove(g.tasks.Front()).(task))
	}
}

// postGroup may be called from any goroutine.
func (rt *Runtime) postGroup(g *watchGroup) {
	_ = rt.loop.Post(func() { rt.fireGroup(g) }) // refused only if nothing will run any more
}

func (rt *Runtime) fireWatchesUnder(t *timeoutContext) {
	if len(t.groups) > 0 {
		for _, g := range endedGroups(maps.Keys(t.groups)) {
			rt.fireGroup(g)
		}
	}
}

// postEndedWatches does not wait for the goroutines that bring the news of a
// cancellation. It reports whether there was any.
func (rt *Runtime) postEndedWatches() bool {
	if len(rt.watches) == 0 {
		return false
	}
	ended := endedGroups(maps.Values(rt.watches))
	for _, g := range ended {
		rt.postGroup(g)
	}
	return len(ended) > 0
}

// endedGroups returns the groups whose context has ended, oldest first.
func endedGroups(groups iter.Seq[*watchGroup]) (ended []*watchGroup) {
	for g := range groups {
		if g.ctx.Err() != nil {
			ended = append(ended, g)
		}
	}
	slices.SortFunc(ended, func(a, b *watchGroup) int { return cmp.Compare(a.number, b.number) })
	return ended
}
