// Package loopcore is what packages uv and nodeish share and users never see: who owns a
// loop, how Go is entered from C, and the hook around each callback. The glossary in
// docs/architecture.md defines its terms.
package loopcore

import (
	"context"
	"runtime/debug"
	"sync/atomic"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/thread"
)

// A Core is the part of a uv.Loop that package nodeish needs too. Only the loop's thread
// may use it, unless a method says otherwise. Any thread may call Owned and OnOwner.
type Core struct {
	// Native is the C loop. It is valid while Owned is true.
	Native *cbridge.Loop
	// Driver runs the loop for a runtime that has set Hook.
	Driver Driver
	// Hook, if set, surrounds every user callback, and makes the loop refuse
	// its exported Run, Stop and Close.
	Hook Hook
	// Current is the scope of the running callback, and Root is the scope of
	// functions posted from elsewhere. Both are nil on a loop without a Hook.
	Current, Root *Scope
	// Exposed means that a C library may have put handles on the loop.
	Exposed bool
	Diagnostics

	owner  atomic.Pointer[thread.Thread] // nil once the loop is closed
	word   atomic.Uintptr                // the owner's Thread.Word for the fast check, or thread.NoWord
	thread *thread.Thread
	// homeDepth is the thread's [Core.Depth] when the loop was made. At any greater
	// depth, one of this loop's callbacks is in progress.
	homeDepth int
	events    Events
	entered   func()
	panic     *Panic
	yielder   yielder
}

// Events is package uv's side of the entry from C.
type Events interface {
	// Dispatch handles one event.
	Dispatch(cbridge.Event)
	// Abandon gives the loop up because a callback called runtime.Goexit. libuv's stack
	// frames still exist while it runs, and are gone once it has returned.
	Abandon()
}

// Driver is what a runtime may do with its loop and users may not.
type Driver interface {
	// Step calls uv_run once, and reports whether the loop is still alive, counting
	// posted functions and holds. It panics if a callback that bypassed the Hook did.
	Step(cbridge.RunMode) (alive bool)
	// Seal makes the loop refuse further posts and holds, unless one is
	// outstanding. It reports whether the loop is sealed.
	Seal() bool
	// Close is uv.Loop.CloseContext.
	Close(context.Context) error
	// Resources lists the open handles and requests.
	Resources() []Resource
	// Owed lists the holds, and the callbacks that wait for their turn.
	Owed() []Resource
}

// A Panic is a recovered panic, with the stack at which it was raised.
type Panic struct {
	Value any
	Stack []byte
}

// Recovered makes a Panic from the result of recover, or returns nil for nil. Call it in
// the deferred function that called recover, where the stack still shows the panic.
func Recovered(value any) *Panic {
	if value == nil {
		return nil
	}
	return &Panic{Value: value, Stack: debug.Stack()}
}

// New makes a C loop and locks the calling goroutine to its thread. On failure
// it returns libuv's error code.
func New(events Events, driver Driver) (*Core, int) {
	c := &Core{Driver: driver, events: events, thread: thread.Lock()}
	var code int
	if c.Native, code = cbridge.NewLoop(c); code < 0 {
		c.thread.Unlock()
		return nil, code
	}
	c.homeDepth = c.thread.Depth
	c.owner.Store(c.thread)
	c.word.Store(c.thread.Word())
	return c, 0
}

// Release ends ownership: Owned is false from now on, and the thread is
// unlocked. It does not free the C loop.
func (c *Core) Release() {
	c.word.Store(thread.NoWord)
	if c.owner.Swap(nil) != nil {
		c.thread.Unlock()
	}
}

// Owned reports whether the loop is still open. It panics if the loop is open
// and the caller is not on its thread.
func (c *Core) Owned() bool { return thread.Word() == c.word.Load() || c.checkOwner() }

func (c *Core) checkOwner() bool {
	owner := c.owner.Load()
	if owner == nil {
		return false
	}
	if !owner.IsCurrent() {
		panic("uvgo: a loop was used from a goroutine that does not own it; hand the work over with Post")
	}
	return true
}

// OnOwner reports whether the loop is open and the caller is on its thread.
func (c *Core) OnOwner() bool {
	owner := c.owner.Load()
	return owner != nil && owner.IsCurrent()
}

// Depth counts the calls from C to Go in progress on the loop's thread, those
// of other loops included. A coroutine may be resumed only at the depth at
// which it was made.
func (c *Core) Depth() int { return c.thread.Depth }

// Thread returns the loop's thread. Any goroutine may call it.
func (c *Core) Thread() *thread.Thread { return c.thread }

// A Link leads from a uv.Loop, which embeds it, to its Core without adding an
// exported name to package uv.
type Link struct{ to *Core }

// NewLink returns a Link to c.
func NewLink(c *Core) Link { return Link{c} }

func (l Link) linkedCore() *Core { return l.to }

// Linked is any type that embeds a [Link].
type Linked interface{ linkedCore() *Core }

// Of returns the Core of a uv.Loop.
func Of(loop Linked) *Core { return loop.linkedCore() }
