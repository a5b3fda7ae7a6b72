package uv

import (
	"io/fs"
	"math"
	"runtime"
	"time"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
	"github.com/uvgo-dev/uvgo/internal/loopcore"
)

// pathWatcher is what FSEvent and FSPoll share. They have no Start or Stop, and watch
// until they are closed, because libuv cannot safely restart either once it has stopped.
type pathWatcher struct {
	handle
	path string
}

// Path returns the path that is watched. Any goroutine may call it.
func (w *pathWatcher) Path() string { return w.path }

func (w *pathWatcher) fail(cause error) error {
	if cause == nil {
		return nil
	}
	return &fs.PathError{Op: "watch", Path: w.path, Err: cause}
}

func (w *pathWatcher) check(loop *Loop, callbackIsNil bool) error {
	err := firstError(loop.checkAccepting(), checkPath(w.path))
	if err == nil && callbackIsNil {
		err = errNilCallback
	}
	return w.fail(err)
}

// started closes the handle if code says that it did not start.
func (w *pathWatcher) started(code int) error {
	if code < 0 {
		w.shut()
	}
	return w.fail(errorOf(code))
}

// An FSEvent reports the changes that the system announces for a file, or for the
// entries of a directory (uv_fs_event_t). It is active until closed.
type FSEvent struct {
	pathWatcher
	f func(FSChange, error)
}

// An FSChange is what an [FSEvent] saw. Systems differ in how many they report
// for one action.
type FSChange struct {
	// Name is the entry, relative to the watched directory, or else the watched
	// file's base name. It is empty if the system lost track.
	Name    string
	Renamed bool // the name appeared or disappeared
	Changed bool // the contents or metadata changed
}

// NewFSEvent watches path, which must exist (uv_fs_event_start). With recursive
// it watches subdirectories too; that fails with [ENOTSUP] except on Windows and
// macOS.
func NewFSEvent(loop *Loop, path string, recursive bool, f func(change FSChange, err error)) (*FSEvent, error) {
	w := &FSEvent{pathWatcher{path: path}, f}
	if err := w.check(loop, f == nil); err != nil {
		return nil, err
	}
	if recursive && runtime.GOOS != "windows" && runtime.GOOS != "darwin" { // libuv would ignore it
		return nil, w.fail(refuse(ENOTSUP, "this system cannot watch subdirectories"))
	}
	if err := w.init(loop, w, "fs event", cbridge.NewFSEvent); err != nil {
		return nil, err
	}
	if err := w.started(w.c.StartFSEvent(watchablePath(path), recursive)); err != nil {
		return nil, err
	}
	return w, nil
}

func (w *FSEvent) notify(event cbridge.Event) {
	if w.state != handleOpen {
		return
	}
	name, events := event.FileEvent()
	change := FSChange{Name: name, Renamed: events&cbridge.FileRenamed != 0, Changed: events&cbridge.FileChanged != 0}
	w.loop.core.Invoke(w.scope, func() { w.f(change, w.fail(errorOf(event.Status))) })
}

func (w *FSEvent) describe() loopcore.Resource { return w.resource("fs event", w.path) }

// An FSPoll finds changes to a file by calling stat at intervals (uv_fs_poll_t),
// which works where the system announces none. It is active until closed.
type FSPoll struct {
	pathWatcher
	f        func(previous, current fs.FileInfo, err error)
	patience int
}

// NewFSPoll watches path (uv_fs_poll_start). The first stat, which runs on the
// pool soon after, is what later ones are compared with. The interval is rounded
// up to a millisecond.
//
// If stat fails, as it does for a missing file, f gets the error once, with
// current nil, and polling goes on. previous is the last that was seen of the
// file, or nil.
func NewFSPoll(loop *Loop, path string, interval time.Duration, f func(previous, current fs.FileInfo, err error)) (*FSPoll, error) {
	const iterationsToClose = 2
	w := &FSPoll{pathWatcher{path: path}, f, iterationsToClose}
	if err := w.check(loop, f == nil); err != nil {
		return nil, err
	}
	if err := w.init(loop, w, "fs poll", cbridge.NewFSPoll); err != nil {
		return nil, err
	}
	if err := w.started(w.c.StartFSPoll(path, uint32(min(milliseconds(interval), math.MaxUint32)))); err != nil {
		return nil, err
	}
	return w, nil
}

func (w *FSPoll) notify(event cbridge.Event) {
	previous, current := event.PolledStats()
	w.loop.core.Invoke(w.scope, func() { w.f(w.info(previous), w.info(current), w.fail(errorOf(event.Status))) })
}

func (w *FSPoll) info(stat cbridge.Stat) fs.FileInfo {
	if stat.Mode == 0 {
		return nil
	}
	return &fileInfo{w.path, stat}
}

// closesPromptly is called once for each iteration while the loop is giving up on the
// pool. libuv does not say whether a stat is in progress, but a handle that needs more
// than the usual iterations to close is waiting for one.
func (w *FSPoll) closesPromptly() bool {
	w.patience--
	return w.patience >= 0
}

func (w *FSPoll) describe() loopcore.Resource { return w.resource("fs poll", w.path) }
