package uv

import (
	"runtime"
	"slices"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// descriptor is what File and Dir share: a table entry that closes once, and
// lets its requests onto the pool in the order in which they were made.
type descriptor struct {
	self  *descriptor // tells a zero or copied one from a real one
	loop  *Loop
	id    cbridge.ID
	scope *loopcore.Scope
	name  string
	fd    cbridge.FD
	dir   cbridge.Dir // zero for a File

	closed  bool
	running int
	shared  bool // the running jobs only read at an offset, so more such jobs may join them
	waiting []turn
	unheard int // how many of its jobs have no callback
}

// A turn is a job's place in a descriptor's queue. A shared one may run beside others.
// A turn is a job's place in a descriptor's queue. A shared one may run beside others.
type turn struct {
	job    cbridge.ID
	shared bool
}

// init adds d to the loop's table. A file that finishes opening while the loop is
// closing is closed at once.
func (d *descriptor) init(loop *Loop, scope *loopcore.Scope, name string) {
	d.self, d.loop, d.scope, d.name = d, loop, scope, name
	d.id = loop.table.Add(d)
	if loop.closing {
		d.shut()
	}
}

// open reports whether fd may be used, and panics if the caller is not on the loop's
// thread. Every method calls it first.
func (d *descriptor) open() bool { return d.self == d && d.loop.core.Owned() && !d.closed }

// submit is Loop.submit for a call on d.
func (d *descriptor) submit(call *cbridge.Call, done outcome, invalid error) (Request, error) {
	about := label{op: call.Op, path: d.name}
	if !d.open() {
		invalid = ErrClosed
	}
	if invalid != nil {
		return Request{}, about.fail(invalid)
	}
	call.File, call.Dir = d.fd, d.dir
	j, err := d.loop.newJob(call, about, done)
	if err != nil {
		return Request{}, err
	}
	j.awaited = 1
	d.own(j)
	// Reads at an offset may run side by side, except on Windows, which makes them by
	// moving the file's position and putting it back.
	readsAt := call.Op == cbridge.OpRead && call.Offset >= 0 || call.Op == cbridge.OpTrySendFile
	d.enqueue(j, readsAt && runtime.GOOS != "windows")
	return Request{d.loop, j.id}, nil
}

// own records that j was requested on d, and counts it if it has no callback.
func (d *descriptor) own(j *job) {
	j.target = d
	if j.unheard() {
		d.unheard++
	}
}

func (d *descriptor) enqueue(j *job, shared bool) {
	if len(d.waiting) == 0 && d.admits(shared) {
		d.beginTurn(j, shared)
		return
	}
	if len(d.waiting) == cap(d.waiting) {
		// Cancelled jobs would pile up behind one that is stuck, so sweep them out.
		// Leaving as much room as is now in use keeps sweeps rare.
		d.waiting = slices.DeleteFunc(d.waiting, func(t turn) bool { return d.waiter(t) == nil })
		d.waiting = slices.Grow(d.waiting, len(d.waiting))
	}
	d.waiting = append(d.waiting, turn{j.id, shared})
}

// waiter returns the job that waits for t, or nil if that was cancelled.
func (d *descriptor) waiter(t turn) *job {
	if j, ok := d.loop.table.Get(t.job).(*job); ok && !j.canceled {
		return j
	}
	return nil
}

func (d *descriptor) admits(shared bool) bool { return d.running == 0 || d.shared && shared }

func (d *descriptor) beginTurn(j *job, shared bool) {
	d.running++
	d.shared = shared
	j.awaited--
	j.turns[j.awaited] = d
	if j.awaited == 0 {
		j.start()
	}
}

func (d *descriptor) endTurn() {
	d.running--
	for len(d.waiting) > 0 {
		next := d.waiting[0]
		if j := d.waiter(next); j != nil {
			if !d.admits(next.shared) {
				return
			}
			d.beginTurn(j, next.shared)
		}
		d.waiting = d.waiting[1:]
	}
}

// close queues a last job, which closes the descriptor. From now on d counts as closed.
func (d *descriptor) close(op cbridge.Op, done func(error)) error {
	_, err := d.submit(&cbridge.Call{Op: op}, errorOutcome(done), nil)
	if err == nil {
		d.closed = true
		d.loop.table.Remove(d.id)
	}
	return err
}

func (d *descriptor) shut() {
	op := cbridge.OpClose
	if d.dir != 0 {
		op = cbridge.OpClosedir
	}
	_ = d.close(op, nil) // it fails only if d is closed already
}

func (d *descriptor) notify(cbridge.Event) {}

func (d *descriptor) describe() loopcore.Resource {
	kind := "file"
	if d.dir != 0 {
		kind = "directory"
	}
	return loopcore.Resource{Kind: kind, Subject: d.name, Scope: d.scope}
}
