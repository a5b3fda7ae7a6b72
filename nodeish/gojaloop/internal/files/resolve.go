package files

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/uvgo-dev/uvgo/uv"
)

const (
	maxLinks      = 40       // as in Linux
	maxPathLength = 32 << 10 // as in Windows, which allows the most
)

// A guard keeps a walk from telling a script anything about what it was not granted.
type guard struct {
	grants *grants
	need   rights
	dir    string // the working directory
}

// hides reports whether the script may not even know that path exists.
func (g *guard) hides(path string) bool {
	if g == nil {
		return false
	}
	granted, _ := g.grants.of(path)
	return granted == 0 && !contains(path, g.dir) && !g.grants.leadsToFolder(path)
}

// resolve follows the links in an absolute path, as the system would. The last name
// need not exist, and is followed only if follow is set. With an error it returns the
// path at which it stopped. g is nil for a walk that may look anywhere.
func resolve(path string, follow bool, g *guard) (string, error) {
	var current string
	links := 0
	// blind says that current is a hidden folder that the script has named. If ".." could
	// lead from there back to a granted one, success would show that it exists.
	blind := false
	for rest, fromRoot := path, true; ; {
		if fromRoot {
			volume := filepath.VolumeName(rest)
			current, rest, fromRoot = volume+separator, rest[len(volume):], false
			if onWindows && g != nil && !g.grants.reaches(volume, g.need) {
				return current, uv.EACCES
			}
		}
		name, after, more := strings.Cut(strings.TrimLeft(rest, separator), separator)
		rest = after
		switch {
		case name == "":
			return current, nil
		case name == ".":
			continue
		case name == ".." && blind:
			return current, uv.EACCES
		case name == "..":
			current = filepath.Dir(current)
			continue
		case onWindows && g != nil && !isOrdinaryName(name):
			return current, uv.EINVAL
		}
		current = strings.TrimSuffix(current, separator) + separator + name
		last := strings.Trim(rest, separator) == ""
		if last && !follow {
			return current, nil
		}
		status, err := place{path: current}.status(false)
		switch {
		case err != nil && last && errnoOf(err) == uv.ENOENT:
			return current, nil
		case err != nil:
			return current, err
		case status.Type() != TypeLink && more && !status.IsDir():
			return current, uv.ENOTDIR
		case status.Type() != TypeLink:
			blind = g.hides(current)
			continue
		}
		if links++; links > maxLinks {
			return current, uv.ELOOP
		}
		target, err := os.Readlink(current)
		if err != nil {
			return current, err
		}
		current, blind = filepath.Dir(current), false
		if onWindows {
			target = (&System{dir: current}).Abs(target)
		}
		if fromRoot = filepath.IsAbs(target); more {
			target += separator + rest
		}
		rest = target
	}
}

// isOrdinaryName refuses what Windows would take for a device, a stream or another name.
func isOrdinaryName(name string) bool {
	return filepath.IsLocal(name) && !strings.HasSuffix(name, ".") && !strings.HasSuffix(name, " ")
}
