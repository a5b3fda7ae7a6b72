package nodeish

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/uvgo-dev/uvgo/internal/fifo"
)

// A watchGroup holds the functions that wait for one context to end. They share
// one context.AfterFunc, or need none if only a [Timeout] can end that context.
type watchGroup struct {
	rt      *Runtime
	ctx     context.Context
	timeout *timeoutContext // the innermost Timeout that has this group in its groups
	tasks   fifo.Queue[task]
	stop    func() bool // nil without an AfterFunc
	number  uint64      // orders groups by age
	open    bool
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
	_, isTimeout := ctx.(*timeoutContext) // tested first, because calling its Done would allocate a channel
	return isTimeout || rt.endsByItself(ctx)
}

// endsByItself reports whether ctx can end before the runtime does.
func (rt *Runtime) endsByItself(ctx context.Context) bool {
	done := ctx.Done()
	return done != nil && done != rt.ctx.Done()
}

// A watch is one job that waits for a context.
type watch struct {
	job   job // nil once it has run or been removed
	group *watchGroup
	place *fifo.Item[task]
}

func (rt *Runtime) watch(ctx context.Context, j job) *watch {
	w := &watch{job: j, group: rt.groupFor(ctx)}
	w.place = w.group.tasks.Push(rt.newTask(queueMicrotask, w))
	return w
}

// groupFor returns the group that waits for ctx, and opens one if there is none.
func (rt *Runtime) groupFor(ctx context.Context) (g *watchGroup) {
	if t := rt.loopTimeout(ctx); t != nil && t.Err() == nil {
		if g = &t.watchers; !g.open {
			g.ctx, g.timeout = t, t.outer
			rt.openGroup(g)
		}
	} else if g = rt.watches[ctx.Done()]; g == nil {
		made := &watchGroup{ctx: ctx, timeout: rt.nearestTimeout(ctx)}
		made.stop = context.AfterFunc(ctx, func() { rt.postGroup(made) })
		g, rt.watches[ctx.Done()] = made, made
		rt.openGroup(g)
	}
	return g
}

func (rt *Runtime) openGroup(g *watchGroup) {
	rt.lastWatchGroup++
	g.rt, g.open, g.number = rt, true, rt.lastWatchGroup
	for t := g.timeout; t != nil; t = t.outer {
		if t.groups == nil {
			t.groups = map[*watchGroup]Void{}
		}
		t.groups[g] = Void{}
	}
}

func (w *watch) run() {
	if j := w.job; j != nil {
		w.job = nil
		j.run()
	}
}

func (w *watch) remove() {
	w.job = nil
	g := w.group
	if g.tasks.Remove(w.place); g.tasks.Empty() {
		g.rt.dropGroup(g)
	}
}

func (rt *Runtime) dropGroup(g *watchGroup) {
	if !g.open {
		return
	}
	if g.open = false; g.stop != nil {
		g.stop()
		delete(rt.watches, g.ctx.Done())
	}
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
	for !g.tasks.Empty() {
		rt.microtasks.push(g.tasks.Pop())
	}
}

// postGroup may be called from any goroutine.
func (rt *Runtime) postGroup(g *watchGroup) {
	_ = rt.loop.Post(func() { rt.fireGroup(g) }) // refused only if nothing will run any more
}

func (rt *Runtime) fireWatchesUnder(t *timeoutContext) {
	if len(t.groups) == 0 {
		rt.fireGroup(&t.watchers)
		return
	}
	if t.watchers.open { // it takes its turn among the others
		t.groups[&t.watchers] = Void{}
	}
	for _, g := range endedGroups(maps.Keys(t.groups)) {
		rt.fireGroup(g)
	}
}

// postEndedWatches posts the watches of every context that has already ended, without
// waiting for the goroutines of context.AfterFunc to do so. It reports whether there were
// any.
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
