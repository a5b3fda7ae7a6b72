package cbridge

/*
#include "uvgo.h"
*/
import "C"

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// An EventKind says why C is calling Go.
type EventKind int

// The kinds of event. Those before EventClosed concern the loop itself and carry no ID.
const (
	EventEnter      EventKind = C.UVGO_ENTER      // Loop.Enter was called
	EventWake       EventKind = C.UVGO_WAKE       // Loop.Wake was called
	EventLater      EventKind = C.UVGO_LATER      // Loop.SetLater is on
	EventPrepare    EventKind = C.UVGO_PREPARE    // a loop with a Pacer is about to poll, after Loop.Expose
	EventCheck      EventKind = C.UVGO_CHECK      // a Pacer wants the check phase
	EventForeign    EventKind = C.UVGO_FOREIGN    // never delivered: it names a C library's own callback
	EventReadable   EventKind = C.UVGO_READABLE   // see Event.Readable
	EventClosed     EventKind = C.UVGO_CLOSED     // a handle's last event; its memory is gone
	EventDone       EventKind = C.UVGO_DONE       // a request's last event
	EventFired      EventKind = C.UVGO_FIRED      // a handle's own callback
	EventRead       EventKind = C.UVGO_READ       // Status bytes are in the read buffer
	EventConnection EventKind = C.UVGO_CONNECTION // a listener has a connection waiting
)

// An Event is one call from libuv.
type Event struct {
	ID     ID
	Kind   EventKind
	Status int64 // a count, or a negative error code
	// detail is C memory that is valid until the receiver returns. Each kind of handle
	// or request reads it through methods of its own, such as Sender.
	detail unsafe.Pointer
}

// A Receiver is given every event of one loop, on that loop's thread. It must
// not let a panic escape into C.
type Receiver interface{ Receive(Event) }

// receivers finds a loop's Receiver from the number that C keeps. Lookups take
// no lock: a slot is written only before its loop's first event and after its
// last, and growing makes a copy.
var receivers struct {
	mu    sync.Mutex
	slots atomic.Pointer[[]receiverSlot]
	free  []uintptr
}

type receiverSlot struct {
	Receiver
	loop *Loop
}

func addReceiver(receiver Receiver, loop *Loop) uintptr {
	receivers.mu.Lock()
	defer receivers.mu.Unlock()
	var slots []receiverSlot
	if current := receivers.slots.Load(); current != nil {
		slots = *current
	}
	if last := len(receivers.free) - 1; last >= 0 {
		id := receivers.free[last]
		receivers.free = receivers.free[:last]
		slots[id] = receiverSlot{receiver, loop}
		return id
	}
	slots = append(slots, receiverSlot{receiver, loop})
	receivers.slots.Store(&slots)
	return uintptr(len(slots) - 1)
}

func removeReceiver(id uintptr) {
	receivers.mu.Lock()
	defer receivers.mu.Unlock()
	(*receivers.slots.Load())[id] = receiverSlot{}
	receivers.free = append(receivers.free, id)
}

//export uvgoDeliver
func uvgoDeliver(loop, id C.uintptr_t, kind C.int, status C.int64_t, detail unsafe.Pointer) {
	(*receivers.slots.Load())[loop].Receive(Event{ID: ID(id), Kind: EventKind(kind), Status: int64(status), detail: detail})
}
