package nodefs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/uvgo-dev/uvgo/internal/fifo"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/uv"
)

// retryPeriod is how often a tree tries again to watch the directories that it skipped
// for lack of descriptors or watches.
const retryPeriod = 100 * time.Millisecond

// A tree does for WatchTree what the system cannot, with a watch on each directory.
type tree struct {
	watcher *Watcher
	root    string
	top     *subtree
	denied  int                  // directories that wait for a change of permissions
	starved fifo.Queue[*subtree] // those that wait for a descriptor or a watch
	retry   *nodeish.Timer       // nil unless a shortage has been reported
}

// A subtree watches one directory of a tree, and owns the watches below it.
type subtree struct {
	tree     *tree
	name     string      // relative to the root
	handle   *uv.FSEvent // nil if skipped, and at the top, which the watcher's own handle covers
	children map[string]*subtree

	denied  bool
	starved *fifo.Item[*subtree]
}

func newTree(w *Watcher, path string) (*tree, error) {
	root, err := filepath.EvalSymlinks(path) // Join would misread ".." after a link
	if err != nil {
		return nil, err
	}
	t := &tree{watcher: w, root: root}
	t.top = &subtree{tree: t, children: map[string]*subtree{}}
	if err := ignoreGone(t.top.scan(nil)); err != nil {
		return nil, err
	}
	return t, nil
}

func (s *subtree) path() string { return filepath.Join(s.tree.root, s.name) }

// scan watches the directories below. It adds every entry to found, unless that is nil.
func (s *subtree) scan(found *[]uv.FSChange) error {
	entries, err := os.ReadDir(s.path())
	if code, ok := errors.AsType[syscall.Errno](err); ok {
		// Convert the code to a uv.Errno, whose text includes its name. Only Unix gets
		// here, where libuv's codes are the system's, negated.
		return &fs.PathError{Op: "list", Path: s.path(), Err: uv.Errno(-int(code))}
	} else if err != nil {
		return err
	}
	for _, entry := range entries {
		if found != nil {
			*found = append(*found, uv.FSChange{Name: filepath.Join(s.name, entry.Name()), Renamed: true})
		}
		if entry.IsDir() {
			s.add(entry.Name(), found)
		}
	}
	return nil
}

func (s *subtree) add(base string, found *[]uv.FSChange) {
	child := &subtree{tree: s.tree, name: filepath.Join(s.name, base), children: map[string]*subtree{}}
	s.children[base] = child
	child.skip(child.open(found))
}

// open watches and lists the directory, or else does neither.
func (s *subtree) open(found *[]uv.FSChange) error {
	// A directory that was skipped may have become a link since.
	if info, err := os.Lstat(s.path()); err == nil && !info.IsDir() {
		return nil
	}
	handle, err := uv.NewFSEvent(s.tree.watcher.rt.Loop(), s.path(), false, s.changed)
	if err != nil {
		return ignoreGone(err)
	}
	if err := s.scan(found); err != nil {
		handle.Close(nil)
		return ignoreGone(err)
	}
	handle.Unref()
	s.handle = handle
	return nil
}

// skip records that the directory could not be watched because of err, so that it is
// tried again later. It does nothing if err is nil.
func (s *subtree) skip(err error) {
	switch t := s.tree; {
	case err == nil:
	case !isShortage(err):
		s.denied = true
		t.denied++
		t.watcher.warn(fmt.Errorf("nodefs: WatchTree skips a directory: %w", err))
	default:
		s.starved = t.starved.Push(s)
		if t.retry == nil {
			t.retry = t.watcher.rt.SetInterval(retryPeriod, t.retryStarved).Unref()
			t.watcher.warn(fmt.Errorf("nodefs: WatchTree skips directories until there is room: %w", err))
		}
	}
}

// isShortage includes ENOSPC, by which Linux says that it has no more watches.
func isShortage(err error) bool {
	return errors.Is(err, uv.EMFILE) || errors.Is(err, uv.ENFILE) || errors.Is(err, uv.ENOSPC) || errors.Is(err, uv.ENOMEM)
}

func (t *tree) retryStarved() {
	var found []uv.FSChange
	for !t.starved.Empty() {
		first := t.starved.First()
		err := first.Value.open(&found)
		if isShortage(err) {
			break
		}
		t.starved.Remove(first)
		first.Value.skip(err)
	}
	if t.starved.Empty() {
		t.retry.Clear()
		t.retry = nil
	}
	t.watcher.report(nil, found...)
}

// retryDenied tries again to watch the skipped directories from s down. It is called
// when s's attributes have changed, which may have made them accessible.
func (s *subtree) retryDenied(found *[]uv.FSChange) {
	if s == nil || s.tree.denied == 0 {
		return
	}
	for _, child := range s.children {
		child.retryDenied(found)
	}
	if !s.denied {
		return
	}
	if err := s.open(found); err == nil || isShortage(err) {
		s.denied = false
		s.tree.denied--
		s.skip(err)
	}
}

func (s *subtree) changed(change uv.FSChange, err error) {
	t, base := s.tree, change.Name
	change.Name = filepath.Join(s.name, base)
	if err != nil || !change.Renamed || base == "" {
		t.watcher.report(err, change)
		return
	}
	isSelf := s != t.top && base == filepath.Base(s.name) && s.children[base] == nil
	// libuv takes new attributes of a directory for a rename too, and reports them
	// to the directory's own watch as well as to its parent's.
	if change.Changed {
		if isSelf {
			return
		}
		found := []uv.FSChange{{Name: change.Name, Changed: true}}
		if s == t.top && s.children[base] == nil { // it is the top itself
			s.retryDenied(&found)
		} else {
			s.children[base].retryDenied(&found)
		}
		t.watcher.report(nil, found...)
		return
	}
	info, statErr := os.Lstat(filepath.Join(t.root, change.Name))
	// libuv reports a directory's own removal as that of an entry with its name.
	if statErr != nil && isSelf {
		if _, err := os.Lstat(s.path()); err != nil {
			return
		}
	}
	s.children[base].close()
	delete(s.children, base)
	found := []uv.FSChange{change}
	if ignoreGone(statErr) != nil || statErr == nil && info.IsDir() { // what cannot be seen may be a directory
		s.add(base, &found)
	}
	t.watcher.report(nil, found...)
}

func (t *tree) close() {
	if t != nil {
		t.retry.Clear()
		t.top.close()
	}
}

func (s *subtree) close() {
	switch {
	case s == nil:
		return
	case s.handle != nil:
		s.handle.Close(nil)
	case s.denied:
		s.tree.denied--
	case s.starved != nil:
		s.tree.starved.Remove(s.starved)
	}
	for _, child := range s.children {
		child.close()
	}
}

// ignoreGone returns nil if err only says that a path was removed or replaced in the
// meantime.
func ignoreGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}
