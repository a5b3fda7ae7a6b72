package nodeish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/uvgo-dev/uvgo/internal/thread"
)

// ErrDeadlock means that a call which blocks was made on a loop that must run for the
// call to end. [Call] fails so if the called runtime is itself waiting in a Call for this
// one, directly or through others. So do the blocking calls that modules offer to goroutines.
var ErrDeadlock = errors.New("nodeish: deadlock: the call would block a loop that it waits for; make it in a function of nodeish.Go")

var errCallCircle = fmt.Errorf("nodeish: Call: that runtime is waiting in a Call for this one: %w", ErrDeadlock)

// Call runs f on the loop as an async function under ctx, and waits for its
// result. It is for other goroutines, and panics on the loop. An error or a panic
// from f goes to the caller alone. If ctx ends first, Call returns its cause; if
// the runtime does, [ErrClosed].
//
// On another runtime's loop, Call blocks that loop, so put it inside a function given to
// [Go]. If several loops would block on each other in a circle, the last of those Calls
// gets [ErrDeadlock]. A circle that passes through another goroutine cannot be detected,
// and lasts until a context ends.
func Call[T any](ctx context.Context, rt *Runtime, f func() (T, error)) (T, error) {
	var zero T
	switch {
	case rt.core.OnOwner():
		panic(misuse("Call", "called on the loop, which it would block for good; use Async and Await"))
	case ctx == nil:
		return zero, misuse("Call", "the context is nil")
	case f == nil:
		return zero, misuse("Call", "the function is nil")
	}
	if rt.ctx.Err() != nil { // its thread may serve another loop by now
		return zero, ErrClosed
	}
	endWait, err := beginWait(rt.core.Thread())
	if err != nil {
		return zero, err
	}
	defer endWait()
	answer := make(chan Result[T], 1)
	call := func() error {
		var r Result[T]
		if panicked := rt.Try(func() { r.Value, r.Err = f() }); panicked != nil {
			r.Err = panicked
		}
		endWait() // at once: this loop may Call the caller's before that has woken
		answer <- r
		return nil
	}
	if err := rt.Post(func() {
		if ctx.Err() == nil {
			rt.RunWith(ctx, func() { Spawn(rt, call) })
		}
	}); err != nil {
		return zero, err
	}
	select {
	case r := <-answer:
		return r.Value, r.Err
	case <-ctx.Done():
	case <-rt.ctx.Done():
	}
	select {
	case r := <-answer:
		return r.Value, r.Err
	default:
		return zero, cmp.Or(endOf(ctx), ErrClosed)
	}
}

// waits holds, for each loop's thread that is blocked in Call, what it waits for.
var waits = struct {
	sync.Mutex
	of map[*thread.Thread]*wait
}{of: map[*thread.Thread]*wait{}}

type wait struct{ target *thread.Thread }

// beginWait notes that the caller is about to block until target has answered, unless
// that would close a circle. Any goroutine may call end, and more than once.
func beginWait(target *thread.Thread) (end func(), err error) {
	caller := thread.Current()
	if caller == nil {
		return func() {}, nil
	}
	waits.Lock()
	defer waits.Unlock()
	mine := &wait{target}
	for w := mine; w != nil; w = waits.of[w.target] {
		if w.target == caller {
			return nil, errCallCircle
		}
	}
	waits.of[caller] = mine
	return func() {
		waits.Lock()
		defer waits.Unlock()
		if waits.of[caller] == mine {
			delete(waits.of, caller)
		}
	}, nil
}
