package files

import (
	"os"
	"time"

	"github.com/uvgo-dev/uvgo/uv"
)

// Status is stat, or lstat unless follow is set.
func (s *System) Status(path string, follow bool) (status Status, err error) {
	if fd, ok := standardNames[path]; ok {
		file, err := s.Descriptor(fd)
		if err != nil {
			return Status{}, err
		}
		return file.Status()
	}
	follow = follow || endsInSeparator(path)
	err = s.at("stat", path, reading, follow, func(p place) (err error) {
		status, err = p.status(follow)
		return err
	})
	return status, err
}

func endsInSeparator(path string) bool { return path != "" && os.IsPathSeparator(path[len(path)-1]) }

// Space is statfs.
func (s *System) Space(path string) (space Space, err error) {
	err = s.at("statfs", path, reading, true, func(p place) (err error) {
		if p.embedded != nil {
			return uv.ENOSYS
		}
		space, err = spaceAt(p.path)
		return err
	})
	return space, err
}

// Access is access. It also refuses to call a file writable that scripts may not write.
func (s *System) Access(path string, mode uv.AccessMode) error {
	var need rights
	if mode&uv.AccessWrite != 0 {
		need = writing
	}
	if mode != uv.AccessWrite {
		need |= reading
	}
	return s.at("access", path, need, true, func(p place) error {
		if p.embedded == nil {
			return p.access(mode)
		}
		status, err := p.status(true)
		if err == nil && mode&uv.AccessExecute != 0 && !status.IsDir() {
			return uv.EACCES
		}
		return err
	})
}

// Readlink returns the text of a symbolic link.
func (s *System) Readlink(path string) (target string, err error) {
	err = s.at("readlink", path, reading, false, func(p place) (err error) {
		status, err := p.status(false)
		switch {
		case err != nil:
		case status.Type() != TypeLink:
			err = uv.EINVAL
		case p.root != nil:
			target, err = p.root.Readlink(p.name)
		default:
			target, err = os.Readlink(p.path)
		}
		return err
	})
	return target, err
}

// Chmod is chmod.
func (s *System) Chmod(path string, mode uint32) error {
	return s.at("chmod", path, writing, true, func(p place) error { return p.chmod(mode) })
}

// Chown is chown, or lchown unless follow is set. An id of -1 stays as it is.
func (s *System) Chown(path string, uid, gid int, follow bool) error {
	return s.at("chown", path, writing, follow, func(p place) error { return p.chown(uid, gid, follow) })
}

// SetTimes is utimes, or lutimes unless follow is set.
func (s *System) SetTimes(path string, accessed, modified time.Time, follow bool) error {
	return s.at("utime", path, writing, follow, func(p place) error { return p.setTimes(accessed, modified, follow) })
}

// Mkdir is mkdir.
func (s *System) Mkdir(path string, mode uint32) error {
	mode, lost := s.masked(mode & 0o7777)
	return s.at("mkdir", path, writing, false, func(p place) error {
		if err := p.mkdir(mode); err != nil || lost == 0 {
			return err
		}
		status, err := p.status(false)
		if err != nil {
			return err
		}
		return p.chmod(uint32(status.Mode) | lost)
	})
}

// Rmdir removes an empty folder.
func (s *System) Rmdir(path string) error { return s.at("rmdir", path, writing, false, place.rmdir) }

// Unlink removes anything but a folder.
func (s *System) Unlink(path string) error { return s.at("unlink", path, writing, false, place.unlink) }

// Rename is rename. It does not make a file readable that was not.
func (s *System) Rename(from, to string) error {
	return s.rearrange("rename", to, func(target place) error {
		source, err := s.locateMovable(from, writing|target.rights)
		if err != nil {
			return err
		}
		defer source.release()
		return source.rename(target)
	})
}

// Link makes a hard link. Whoever has one name of a file can use all, so from must have
// both rights.
func (s *System) Link(from, to string) error {
	return s.rearrange("link", to, func(target place) error {
		source, err := s.locate(from, reading|writing, false)
		if err != nil {
			return err
		}
		defer source.release()
		return source.link(target)
	})
}

// A LinkKind says what a symbolic link is for, which only Windows needs to know.
type LinkKind uint8

// The kinds of link.
const (
	LinkToAnything LinkKind = iota // whatever its target is now
	LinkToFile
	LinkToDir
	Junction
)

// Symlink makes a symbolic link. Its target may be any, since a link grants nothing.
func (s *System) Symlink(target, path string, kind LinkKind) error {
	if onWindows {
		absolute := (&System{dir: s.Abs(path + `\..`)}).Abs(target)
		if kind == Junction {
			target = absolute
		} else if status, _ := s.Status(absolute, true); kind == LinkToAnything && status.IsDir() {
			kind = LinkToDir
		}
	}
	return s.rearrange("symlink", path, func(p place) error { return p.symlink(target, kind) })
}

// Expose calls f with a path under which the system itself knows a readable file, for
// what cannot go through a System. The script cannot redirect it before f returns.
// Embedded files have no such path, and fail with ENOSYS.
func (s *System) Expose(path string, f func(diskPath string) error) error {
	return s.at("open", path, reading, true, func(p place) error {
		if p.embedded != nil {
			return uv.ENOSYS
		}
		return f(p.path)
	})
}

// Confined reports whether some path is not granted.
func (s *System) Confined() bool { return s.grants != nil }
