package nodeish

import (
	"context"

	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A Scope is what a callback inherits from the code that scheduled it: the current
// context and, for a trace, the place and time. A module keeps one with each function
// that it will call later by itself. It takes one word, and costs no allocation to keep
// or to restore. The zero Scope belongs to no runtime, and changes nothing.
type Scope struct{ scope *loopcore.Scope }

// Scope returns the current scope.
func (rt *Runtime) Scope() Scope {
	if rt.Closed() {
		return rt.RootScope()
	}
	return Scope{rt.capture()}
}

// RootScope returns the scope in which main began and posted functions run. Its
// context ends only with Run's, or with the runtime. Any goroutine may call it.
func (rt *Runtime) RootScope() Scope { return Scope{rt.core.Root} }

// Context returns the scope's context. Any goroutine may call it.
func (s Scope) Context() context.Context {
	if s.scope == nil {
		return context.Background()
	}
	return s.scope.Context
}

// Run calls f at once with s as the current scope, which everything that f
// schedules inherits. In an async function, f may await.
func (s Scope) Run(f func()) {
	if f == nil {
		panic(nilFunctionError("Scope.Run"))
	}
	if s.isOpen() {
		core := s.scope.Core
		outer := core.Current
		core.Current = s.scope
		defer func() { core.Current = outer }()
	}
	f()
}

// Restore makes s current until the running callback, or the enclosing Run or
// RunWith, returns (AsyncLocalStorage.enterWith). It is for an [Engine] that is told
// when a job begins and ends, and has no function to give to [Scope.Run].
func (s Scope) Restore() {
	if s.isOpen() {
		s.scope.Core.Current = s.scope
	}
}

func (s Scope) isOpen() bool { return s.scope != nil && s.scope.Core.Owned() }
