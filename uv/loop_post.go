package uv

import (
	"sync"
	"sync/atomic"
)

// inbox is the part of a loop that other goroutines touch.
type inbox struct {
	mu     sync.Mutex
	posted []func()
	holds  int
	// holdSites has the file and line of each Hold, if those are recorded. A hold's key
	// is the address of its released flag.
	holdSites map[*bool]string
	// awake means that the loop will look at posted without being woken.
	awake  bool
	sealed bool // no more posts or holds are accepted
	// disconnected means that the wake-up handle may be gone. Waking happens
	// under mu, because uv_async_send must not race with uv_close.
	disconnected bool

	owed atomic.Bool // a post or a hold is outstanding; written under mu

	// Only the loop's thread uses these.
	spare []func()
	held  bool // the value of owed that was last given to SetHeld
}

// maxKeptQueue is the largest queue whose memory is kept for reuse.
const maxKeptQueue = 1 << 14

// Post arranges for f to run on the loop. Any goroutine may call it. Functions
// run in the order posted, and one that was accepted keeps the loop alive until
// it has run, during Run or else during Close. After Close has begun, Post
// returns [ErrClosed].
func (l *Loop) Post(f func()) error {
	if f == nil {
		return opError("post", "", errNilCallback)
	}
	in := &l.inbox
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.sealed || l.self != l {
		return ErrClosed
	}
	if in.posted = append(in.posted, f); len(in.posted) == 1 {
		in.owed.Store(true)
	}
	if !in.awake { // later posts share this wake-up
		in.awake = true
		l.core.Native.Wake()
	}
	return nil
}

// Hold keeps the loop alive until release is called, so that Run waits for a
// goroutine's result. Any goroutine may call either function, and release may
// be called twice. A hold does not delay Close.
func (l *Loop) Hold() (release func()) {
	in := &l.inbox
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.sealed || l.self != l {
		return func() {}
	}
	in.holds++
	in.owed.Store(true)
	released := false
	if l.core.Debug.Load() {
		if in.holdSites == nil {
			in.holdSites = map[*bool]string{}
		}
		in.holdSites[&released] = l.core.Site()
	}
	return func() {
		in.mu.Lock()
		defer in.mu.Unlock()
		if released {
			return
		}
		released = true
		in.holds--
		delete(in.holdSites, &released)
		if in.holds == 0 && len(in.posted) == 0 && !in.disconnected {
			in.owed.Store(false)
			l.core.Native.Wake()
		}
	}
}

func (l *Loop) wake() {
	l.inbox.mu.Lock()
	defer l.inbox.mu.Unlock()
	if !l.inbox.disconnected {
		l.core.Native.Wake()
	}
}

func (l *Loop) runPosted() {
	in := &l.inbox
	in.mu.Lock()
	batch := in.posted
	in.posted, in.spare = in.spare, nil
	in.owed.Store(in.holds > 0)
	in.mu.Unlock()

	core := l.core // read once: goroutines that post keep evicting l from this core's cache
	for _, f := range batch {
		core.Invoke(core.Root, f)
	}
	clear(batch)
	if cap(batch) <= maxKeptQueue {
		in.spare = batch[:0]
	}

	// If more was posted meanwhile, the loop wakes itself. That way no posting goroutine
	// makes the system call while holding the lock that the others need.
	in.mu.Lock()
	more := len(in.posted) > 0 && !in.disconnected
	in.awake = more
	in.mu.Unlock()
	if more {
		l.core.Native.Wake()
	}
	l.syncHeld()
}

// syncHeld tells C whether posts or holds keep the loop alive, and reports
// whether that has changed.
func (l *Loop) syncHeld() (changed bool) {
	owed := l.inbox.owed.Load()
	if owed == l.inbox.held {
		return false
	}
	l.inbox.held = owed
	l.core.Native.SetHeld(owed)
	return true
}

func (in *inbox) seal() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.sealed = true
}

func (in *inbox) sealIfQuiet() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.sealed = in.sealed || !in.owed.Load()
	return in.sealed
}

func (in *inbox) disconnect() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.disconnected = true
}
