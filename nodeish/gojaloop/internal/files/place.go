package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/uvgo-dev/uvgo/uv"
)

// A place is where a script's path leads.
type place struct {
	path   string // absolute
	rights rights
	// One of root and embedded holds the place under name, unless path is to be used as it is.
	root     *os.Root
	embedded fs.FS
	name     string
}

func (p place) release() {
	if p.root != nil {
		_ = p.root.Close() // nothing was written to it
	}
}

// at calls f with the place of path, if that has the rights.
func (s *System) at(op, path string, need rights, follow bool, f func(place) error) error {
	if s.grants != nil {
		s.grants.layout.RLock()
		defer s.grants.layout.RUnlock()
	}
	p, err := s.locate(path, need, follow)
	if err == nil {
		defer p.release()
		err = f(p)
	}
	return failure(op, path, err)
}

// rearrange is at for an operation that can put a link in place of path, or move one.
func (s *System) rearrange(op, path string, f func(place) error) error {
	if s.grants != nil {
		s.grants.layout.Lock()
		defer s.grants.layout.Unlock()
	}
	p, err := s.locateMovable(path, writing)
	if err == nil {
		defer p.release()
		err = f(p)
	}
	return failure(op, path, err)
}

// locateMovable refuses a granted folder and those above it. They are opened by their
// paths, which must therefore stay free of links.
func (s *System) locateMovable(path string, need rights) (place, error) {
	p, err := s.locate(path, need, false)
	if err == nil && s.grants != nil && s.grants.leadsToFolder(p.path) {
		p.release()
		return place{}, writing.denial(path)
	}
	return p, err
}

func (s *System) locate(path string, need rights, follow bool) (place, error) {
	absolute, err := s.join(path)
	if err != nil {
		return place{}, err
	}
	if s.embedded != nil {
		clean := filepath.Clean(absolute)
		if name, ok := embeddedName(clean); ok {
			if need&writing != 0 {
				return place{}, uv.EROFS
			}
			return place{path: clean, rights: reading, embedded: s.embedded, name: name}, nil
		}
		if _, ok := embeddedName(absolute); ok { // it leaves by "..", which the system could not follow
			absolute = clean
		}
	}
	if s.grants == nil {
		return place{path: absolute, rights: reading | writing}, nil
	}
	resolved, err := resolve(absolute, follow, &guard{s.grants, need, s.dir})
	granted, root := s.grants.of(resolved)
	if missing := need &^ granted; missing != 0 {
		return place{}, missing.denial(path)
	}
	p := place{path: resolved, rights: granted}
	if err != nil || len(root) == 0 || len(root) == len(resolved) {
		return p, err
	}
	p.name = strings.TrimPrefix(resolved[len(root):], separator)
	p.root, err = os.OpenRoot(root)
	return p, err
}

// join makes path absolute. Except on Windows it leaves ".." in, since after a link that
// leads elsewhere than the text suggests.
func (s *System) join(path string) (string, error) {
	switch {
	case path == "":
		return "", uv.ENOENT
	case len(path) > maxPathLength:
		return "", uv.ENAMETOOLONG
	case strings.IndexByte(path, 0) >= 0:
		return "", uv.EINVAL
	case s.dirErr != nil && !filepath.IsAbs(path):
		return "", s.dirErr
	case onWindows:
		return s.Abs(path), nil
	case filepath.IsAbs(path):
		return path, nil
	}
	return s.dir + separator + path, nil
}

// embeddedName returns the name within Config.Embedded. On Windows every drive has the
// folder, since path.resolve adds that of the working directory.
func embeddedName(absolute string) (name string, ok bool) {
	volume := filepath.VolumeName(absolute)
	slashed := filepath.ToSlash(absolute[len(volume):])
	if len(volume) > len("C:") || !strings.HasPrefix(slashed+"/", EmbeddedRoot+"/") {
		return "", false
	}
	if slashed == EmbeddedRoot {
		return ".", true
	}
	return slashed[len(EmbeddedRoot+"/"):], true
}

func (s *System) isEmbedded(path string) bool {
	_, ok := embeddedName(filepath.Clean(path))
	return ok && s.embedded != nil
}

func (p place) status(follow bool) (Status, error) {
	if p.embedded != nil {
		return embeddedStatus(p.embedded, p.name)
	}
	return p.diskStatus(follow)
}

func (p place) openFile(flag int, mode uint32) (*os.File, error) {
	if p.root != nil {
		return p.root.OpenFile(p.name, flag, fs.FileMode(mode).Perm())
	}
	return openPath(p.path, flag, mode)
}

func (p place) chmod(mode uint32) error {
	if p.root != nil {
		return p.root.Chmod(p.name, fileMode(mode))
	}
	return os.Chmod(p.path, fileMode(mode))
}
