package uv

import (
	"sync"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// An Async lets any goroutine wake the loop and have it call one function
// (uv_async_t). It is active until closed. To pass data, use [Loop.Post].
type Async struct {
	handle
	f func()

	mu       sync.RWMutex // keeps uv_async_send from racing with uv_close
	sendable bool
}

// NewAsync makes an Async that calls f on the loop (uv_async_init).
func NewAsync(loop *Loop, f func()) (*Async, error) {
	if f == nil {
		return nil, opError("new async", "", errNilCallback)
	}
	a := &Async{f: f, sendable: true}
	if err := a.init(loop, a, "async", cbridge.Async.New); err != nil {
		return nil, err
	}
	return a, nil
}

// Send asks for a call of the function (uv_async_send). Any goroutine may call
// it. Sends coalesce: unless the handle is closed first, at least one call
// follows each Send, but several Sends may share it.
func (a *Async) Send() error {
	a.mu.RLock()
	defer a.mu.RUnlock()
	if !a.sendable || a.self != &a.handle {
		return opError("send async", "", ErrClosed)
	}
	a.c.SendAsync()
	return nil
}

func (a *Async) notify(cbridge.Event) {
	if a.state == handleOpen {
		a.loop.core.Invoke(a.scope, a.f)
	}
}

func (a *Async) shut() {
	a.mu.Lock()
	a.sendable = false
	a.mu.Unlock()
	a.handle.shut()
}

func (a *Async) describe() loopcore.Resource { return a.resource("async", "") }
