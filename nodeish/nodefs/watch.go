package nodefs

import (
	"errors"
	"io/fs"
	"log"
	"path/filepath"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// A Watcher reports changes to files (FSWatcher). It keeps the loop alive until it
// is closed or unreferenced, and ignores the end of the context.
type Watcher struct {
	rt     *nodeish.Runtime
	handle uv.Handle
	below  *tree // nil unless the system cannot watch a tree itself

	onChange nodeish.Event[uv.FSChange]
	onError  nodeish.Event[error]
	onClose  nodeish.Event[nodeish.Void]
}

// Watch reports the changes that the system announces for a file, or for the
// entries of a directory (fs.watch). path must exist.
func Watch(rt *nodeish.Runtime, path string) (*Watcher, error) { return watch(rt, path, false) }

func watch(rt *nodeish.Runtime, path string, recursive bool) (*Watcher, error) {
	w := &Watcher{rt: rt}
	handle, err := uv.NewFSEvent(rt.Loop(), path, recursive, w.changed)
	if err != nil {
		return nil, err
	}
	w.handle = handle
	return w, nil
}

// WatchTree is like [Watch], but covers subdirectories too (fs.watch with
// recursive), without following links. Linux needs a watch for each directory, so
// there it lists them on the loop, as Node does, and may report a new entry twice.
//
// A directory below path that cannot be watched is skipped, and [Watcher.OnError] says
// so. It is tried again when its permissions change, or until a shortage such as
// [uv.EMFILE] is over. Its entries are then reported as new.
func WatchTree(rt *nodeish.Runtime, path string) (*Watcher, error) {
	w, err := watch(rt, path, true)
	if !errors.Is(err, uv.ENOTSUP) {
		return w, err
	}
	if w, err = Watch(rt, path); err != nil {
		return nil, err
	}
	if w.below, err = newTree(w, path); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Poll finds changes to one file by calling stat at intervals (fs.watchFile), which
// works where the system announces none. The file need not exist: one that appears,
// disappears or is missing at the start is reported as Renamed.
func Poll(rt *nodeish.Runtime, path string, interval time.Duration) (*Watcher, error) {
	w := &Watcher{rt: rt}
	missing := false
	handle, err := uv.NewFSPoll(rt.Loop(), path, interval, func(_, current fs.FileInfo, err error) {
		renamed := missing || current == nil
		missing = current == nil
		w.changed(uv.FSChange{Name: filepath.Base(path), Renamed: renamed, Changed: !renamed}, ignoreGone(err))
	})
	if err != nil {
		return nil, err
	}
	w.handle = handle
	return w, nil
}

func (w *Watcher) changed(change uv.FSChange, err error) {
	if err == nil && w.below != nil {
		w.below.top.changed(change, nil)
	} else {
		w.report(err, change)
	}
}

func (w *Watcher) report(err error, changes ...uv.FSChange) {
	if err != nil {
		w.Close()
		if !w.onError.Emit(err) {
			w.rt.ReportUncaught(err)
		}
	}
	for _, change := range changes {
		if w.handle.Closing() {
			return
		}
		w.onChange.Emit(change)
	}
}

// warn reports a failure that does not close the watcher. It waits for a tick, so that
// the caller of WatchTree can add a listener first.
func (w *Watcher) warn(err error) {
	w.rt.NextTick(func() {
		if !w.onError.Emit(err) {
			log.Print(err)
		}
	})
}

// Close stops watching, and drops the changes that have yet to be reported.
// It may be called twice.
func (w *Watcher) Close() {
	if w.rt.Closed() || w.handle.Closing() {
		return
	}
	w.handle.Close(nil)
	w.below.close()
	w.rt.NextTick(func() { w.onClose.Emit(nodeish.Void{}) })
}

// Ref undoes Unref.
func (w *Watcher) Ref() { w.handle.Ref() }

// Unref lets the loop end although the watcher is open.
func (w *Watcher) Unref() { w.handle.Unref() }

// OnChange calls f with each change. Systems differ in how many they report for one action.
func (w *Watcher) OnChange(f func(uv.FSChange)) (remove func()) {
	return w.onChange.On(w.rt, f)
}

// OnError calls f with the failure that closed the watcher. With no listener it is
// uncaught. f also gets an error for each directory that [WatchTree] skips. That leaves
// the watcher open, and with no listener it goes to package log.
func (w *Watcher) OnError(f func(err error)) (remove func()) {
	return w.onError.On(w.rt, f)
}

// OnClose calls f once the watcher has been closed.
func (w *Watcher) OnClose(f func()) (remove func()) {
	return w.onClose.Notify(w.rt, f)
}
