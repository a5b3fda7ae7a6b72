package uv

import (
	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// A Handle is a long-lived object on a loop (uv_handle_t). Every handle must be
// closed, by its own Close or by the loop's. Handles must not be copied; a
// copy, like a zero value, behaves as a closed handle.
type Handle interface {
	// Close ends the handle's callbacks and requests, and then calls done, which
	// may be nil. Closing again is harmless.
	Close(done func())
	// Closing reports whether Close has been called.
	Closing() bool
	// Active reports whether the handle is started, reading, listening or the like.
	Active() bool
	// Ref undoes Unref.
	Ref()
	// Unref lets Run return although the handle is active.
	Unref()
	// HasRef reports whether the handle is open and referenced.
	HasRef() bool
	// Loop returns the handle's loop. Any goroutine may call it.
	Loop() *Loop

	base() *handle
}

// closable is implemented by the entries of a loop's table that are handles.
type closable interface {
	// closed runs once libuv has finished with the handle.
	closed()
	// closesPromptly is false if closing may wait for the thread pool.
	closesPromptly() bool
}

type handleState uint8

const (
	handleOpen handleState = iota
	handleClosing
	handleClosed
)

// handle is embedded in every kind of handle. A kind with more to do when it
// closes overrides shut or closed, and calls handle's.
type handle struct {
	self *handle // tells a zero or copied handle from a real one
	loop *Loop
	c    cbridge.Handle
	id   cbridge.ID
	// scope carries the context under which the handle's own callback runs.
	scope   *loopcore.Scope
	onClose *[]completion // a pointer is smaller than a slice, and every open handle has this field
	state   handleState
	adopted bool // loop.borrowedModes has a blocking mode to restore on closing
}

// init adds outer, the value that embeds h, to loop's table, and calls create to make
// its C handle.
func (h *handle) init(loop *Loop, outer entry, kind string, create func(*cbridge.Loop, cbridge.ID) (cbridge.Handle, int)) error {
	if err := loop.checkAccepting(); err != nil {
		return opError("new "+kind, "", err)
	}
	id := loop.table.Add(outer)
	c, code := create(loop.core.Native, id)
	if code < 0 {
		loop.table.Remove(id)
		return opError("new "+kind, "", Errno(code))
	}
	*h = handle{self: h, loop: loop, c: c, id: id, scope: loop.core.Capture()}
	return nil
}

// owned reports whether the handle's loop is open, and panics if the caller is not on
// that loop's thread.
func (h *handle) owned() bool { return h.self == h && h.loop.core.Owned() }

// open reports whether the C handle may still be used. Every method calls it first.
func (h *handle) open() bool { return h.owned() && h.state == handleOpen }

func (h *handle) base() *handle { return h }

// Close closes the handle (uv_close). Its own callback does not run again, and
// its requests complete with [ECANCELED]; done, which may be nil, runs after
// them. Closing again is harmless, and that call's done runs too unless the
// loop is closed.
//
// So a stream drops the writes that are still queued. To send them, call Shutdown
// and close in its callback.
func (h *handle) Close(done func()) {
	if !h.owned() {
		return
	}
	if h.state == handleOpen {
		h.loop.table.Get(h.id).shut()
	}
	h.afterClose(done)
}

func (h *handle) afterClose(done func()) {
	if done == nil {
		return
	}
	c := completion{scope: h.loop.core.Capture(), done: func(error) { done() }}
	if h.state == handleClosed {
		h.loop.completeLater(c.scope, c.done, nil)
	} else {
		if h.onClose == nil {
			h.onClose = new([]completion)
		}
		*h.onClose = append(*h.onClose, c)
	}
}

// Closing reports whether Close has been called (uv_is_closing).
func (h *handle) Closing() bool { return !h.open() }

// Active reports whether the handle is started, reading, listening or the like
// (uv_is_active).
func (h *handle) Active() bool { return h.open() && h.c.Active() }

// Ref lets the handle keep the loop alive while it is active, as a new handle
// does (uv_ref). It sets a flag, not a count.
func (h *handle) Ref() {
	if h.open() {
		h.c.SetRef(true)
	}
}

// Unref lets Run return although the handle is active (uv_unref).
func (h *handle) Unref() {
	if h.open() {
		h.c.SetRef(false)
	}
}

// HasRef reports whether the handle is open and referenced (uv_has_ref).
func (h *handle) HasRef() bool { return h.open() && h.c.HasRef() }

// Loop returns the handle's loop (uv_handle_get_loop). Any goroutine may call it.
func (h *handle) Loop() *Loop { return h.loop }

func (h *handle) shut() {
	if h.state == handleOpen {
		h.state = handleClosing
		h.restoreMode()
		h.c.Close()
	}
}

func (h *handle) closed() {
	h.state, h.c = handleClosed, 0
	waiting := h.onClose
	if waiting == nil {
		return
	}
	h.onClose = nil
	for _, c := range *waiting {
		h.loop.complete(c.scope, c.done, nil)
	}
}

func (h *handle) closesPromptly() bool { return true }

func (h *handle) resource(kind, subject string) loopcore.Resource {
	alive := h.state == handleClosing || h.state == handleOpen && h.c.Active() && h.c.HasRef()
	dismissed := h.state != handleOpen || !h.c.HasRef()
	return loopcore.Resource{Kind: kind, Subject: subject, KeepsAlive: alive, Dismissed: dismissed, Scope: h.scope}
}

// checkStart returns why a handle cannot be started with a callback.
func (h *handle) checkStart(op string, callbackIsNil bool) error {
	switch {
	case !h.open():
		return opError(op, "", ErrClosed)
	case callbackIsNil:
		return opError(op, "", errNilCallback)
	}
	return nil
}
