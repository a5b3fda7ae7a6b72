package loopcore

import (
	"sync/atomic"
	"time"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// A Resource describes something that is open or pending on a loop.
type Resource struct {
	Kind    string // such as "tcp" or "stat"
	Subject string // a path or address, or empty
	Site    string // where it was made, if that was recorded
	Class   Class
	Scope   *Scope

	KeepsAlive bool
	// Dismissed means that its owner has closed or unreferenced it.
	Dismissed bool
}

func (r Resource) String() string {
	text := r.Kind
	if r.Subject != "" {
		text += " " + r.Subject
	}
	if r.Site != "" {
		text += ", made at " + r.Site
	}
	return text
}

// A Class is a family of resources.
type Class uint8

// The classes. Those before Hold are entries of the loop's table.
const (
	Handle        Class = iota
	File                // or directory
	PoolRequest         // runs on the thread pool
	SocketRequest       // a connect, write, send or shutdown
	Hold
	Ready // a callback that only waits for its turn
	Timer // of a runtime
	Await // a suspended async function
)

// An Origin says where and when a callback was scheduled.
type Origin struct {
	Site string
	At   time.Duration // on the trace's clock, or zero without a trace
}

// An Observer follows the loop of a runtime that is being debugged.
type Observer interface {
	// Capture is [Core.Capture], with an Origin added.
	Capture() *Scope
	// Dispatching is called before each event, with the handle or request that it
	// belongs to. source is zero for an event of the loop itself.
	Dispatching(source Resource)
	// Requested is called when a request begins, and Completed when it ends.
	Requested(id cbridge.ID, request Resource)
	Completed(id cbridge.ID)
}

// Diagnostics is the part of a Core that serves statistics, traces and debugging.
type Diagnostics struct {
	// Debug makes the loop record the site, a file and line, at which each thing is
	// made.
	Debug atomic.Bool
	// Open counts the table's entries by class, for any goroutine.
	Open [Hold]atomic.Int64
	// Observer may be set if Debug is.
	Observer Observer
	// Event is the kind of the event that is being handled.
	Event cbridge.EventKind
	// Cause is the site of the handle or request whose event is being handled. A runtime
	// clears it when a user's callback begins, because that callback's scope has a more
	// exact site.
	Cause string
}
