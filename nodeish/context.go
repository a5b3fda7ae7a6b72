package nodeish

import (
	"context"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// Context returns the current context: the one that was current when the running
// callback was scheduled. At first it is a child of Run's, which also ends when
// the runtime does.
func (rt *Runtime) Context() context.Context {
	if !rt.core.Owned() {
		return rt.ctx
	}
	return rt.core.Current.Context
}

// RunWith calls f at once with ctx as the current context, which everything that
// f schedules inherits (AsyncLocalStorage.run). In an async function, f may await.
func (rt *Runtime) RunWith(ctx context.Context, f func()) {
	if ctx == nil {
		panic(misuse("RunWith", "the context is nil"))
	}
	var scope Scope
	if rt.accepts("RunWith", f == nil) {
		scope.scope = &loopcore.Scope{Core: rt.core, Context: ctx, Origin: rt.core.Current.Origin}
	}
	scope.Run(f)
}

// endOf returns why ctx has ended, or nil.
func endOf(ctx context.Context) error {
	if ctx.Err() == nil {
		return nil
	}
	return context.Cause(ctx)
}
