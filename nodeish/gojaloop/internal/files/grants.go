package files

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// everywhere stands for every folder.
const everywhere = "*"

// rights are what an operation needs, or what a path has.
type rights uint8

const (
	reading rights = 1 << iota
	writing
)

func (r rights) denial(path string) *Denial {
	if r&writing != 0 {
		return &Denial{"FileSystemWrite", path}
	}
	return &Denial{"FileSystemRead", path}
}

type folder struct {
	path   string // absolute, with no link in it
	rights rights
}

// grants are the permissions of a System that does not have them all.
type grants struct {
	universal rights
	folders   []folder // the innermost first
	// layout is held from the walk of a path to the end of its operation, and exclusively
	// by what can change where a path leads. So a script cannot race against itself.
	layout sync.RWMutex
}

func newGrants(read, write []string) *grants {
	g := &grants{}
	add := func(paths []string, r rights) {
		for _, path := range paths {
			if path == everywhere {
				g.universal |= r
			} else if resolved, err := canonical(path); err == nil && path != "" {
				g.folders = append(g.folders, folder{resolved, r})
			}
		}
	}
	add(read, reading)
	add(write, writing)
	if g.universal == reading|writing {
		return nil
	}
	slices.SortFunc(g.folders, func(a, b folder) int { return len(b.path) - len(a.path) })
	return g
}

// canonical resolves one of the host's paths, as far as it exists.
func canonical(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if resolved, err := resolve(absolute, true, nil); err == nil {
		return resolved, nil
	}
	if parent := filepath.Dir(absolute); parent != absolute {
		resolved, err := canonical(parent)
		return filepath.Join(resolved, filepath.Base(absolute)), err
	}
	return absolute, nil
}

// of returns the rights to a resolved path, and the innermost granted folder around it.
func (g *grants) of(path string) (r rights, root string) {
	r = g.universal
	for _, f := range g.folders {
		if contains(f.path, path) {
			r |= f.rights
			if root == "" {
				root = f.path
			}
		}
	}
	return r, root
}

// leadsToFolder reports whether path is a granted folder or lies above one. It ignores
// case, as some file systems do.
func (g *grants) leadsToFolder(path string) bool {
	return slices.ContainsFunc(g.folders, func(f folder) bool { return contains(strings.ToLower(path), strings.ToLower(f.path)) })
}

// reaches reports whether a path on this Windows drive or share can have the rights.
// To look at a path on another could make the system call a server of the script's choice.
func (g *grants) reaches(volume string, need rights) bool {
	return g.universal&need == need ||
		slices.ContainsFunc(g.folders, func(f folder) bool { return sameName(filepath.VolumeName(f.path), volume) })
}

// contains reports whether the clean path is dir or lies below it.
func contains(dir, path string) bool {
	if len(path) < len(dir) || dir == "" || !sameName(dir, path[:len(dir)]) {
		return false
	}
	return len(path) == len(dir) || os.IsPathSeparator(path[len(dir)]) || os.IsPathSeparator(dir[len(dir)-1])
}

func sameName(a, b string) bool { return a == b || onWindows && strings.EqualFold(a, b) }
