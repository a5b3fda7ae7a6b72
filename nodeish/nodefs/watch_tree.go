package nodefs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/uvgo-dev/uvgo/uv"
)

// A subtree watches one directory of a tree, and owns the watches below it.
type subtree struct {
	watcher    *Watcher
	root, name string      // name is relative to root
	handle     *uv.FSEvent // nil at the root, which the watcher's own handle covers
	children   map[string]*subtree
}

// scan watches the directories below, and returns every entry that it met.
func (t *subtree) scan() (found []uv.FSChange, err error) {
	entries, err := os.ReadDir(filepath.Join(t.root, t.name))
	if err != nil {
		return nil, ignoreGone(err)
	}
	for _, entry := range entries {
		found = append(found, uv.FSChange{Name: filepath.Join(t.name, entry.Name()), Renamed: true})
		if entry.IsDir() {
			more, err := t.add(entry.Name())
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
	}
	return found, nil
}

func (t *subtree) add(base string) (found []uv.FSChange, err error) {
	child := &subtree{watcher: t.watcher, root: t.root, name: filepath.Join(t.name, base), children: map[string]*subtree{}}
	child.handle, err = uv.NewFSEvent(t.watcher.rt.Loop(), filepath.Join(t.root, child.name), false, child.changed)
	if err != nil {
		return nil, ignoreGone(err)
	}
	child.handle.Unref()
	t.children[base] = child
	return child.scan()
}

func (t *subtree) changed(change uv.FSChange, err error) {
	base := change.Name
	change.Name = filepath.Join(t.name, base)
	if err != nil || !change.Renamed || base == "" {
		t.watcher.report(err, change)
		return
	}
	isSelf := t.handle != nil && base == filepath.Base(t.name) && t.children[base] == nil
	// libuv takes new attributes of a directory for a rename too, and reports them
	// to the directory's own watch as well as to its parent's.
	if change.Changed {
		if !isSelf {
			t.watcher.report(nil, uv.FSChange{Name: change.Name, Changed: true})
		}
		return
	}
	info, statErr := os.Lstat(filepath.Join(t.root, change.Name))
	isDir := statErr == nil && info.IsDir()
	// libuv reports a directory's own removal as that of an entry with its name.
	if statErr != nil && isSelf {
		if _, err := os.Lstat(filepath.Join(t.root, t.name)); err != nil {
			return
		}
	}
	t.children[base].close()
	delete(t.children, base)
	var found []uv.FSChange
	if isDir {
		found, err = t.add(base)
	}
	t.watcher.report(err, append([]uv.FSChange{change}, found...)...)
}

func (t *subtree) close() {
	if t == nil {
		return
	}
	if t.handle != nil {
		t.handle.Close(nil)
	}
	for _, child := range t.children {
		child.close()
	}
}

// ignoreGone forgives a path that was removed or replaced in the meantime.
func ignoreGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}
