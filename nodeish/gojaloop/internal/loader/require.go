package loader

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

const notRequirable = "MODULE_NOT_FOUND"

// Find returns the real path of the file that require takes for request, or "". It looks
// in folders, in order. What the permissions hide is not there, unless request is a path.
func (r *Resolver) Find(request string, folders, extensions []string) (string, error) {
	s := search{Resolver: r, extensions: extensions}
	isPath := IsRelative(request) || isRooted(request)
	if isRooted(request) {
		folders = []string{""}
	}
	for _, folder := range folders {
		if !isPath {
			if !s.isFolder(folder) && s.denial == nil { // a package may be granted without its folder
				continue
			}
			if file, err := r.findExported(request, folder); file != "" || err != nil {
				return file, err
			}
		}
		file, err := s.fileOrFolder(request, r.within(folder, request))
		if err != nil {
			return "", err
		}
		if file != "" {
			return s.real(file)
		}
	}
	if isPath && s.denial != nil {
		return "", s.denial
	}
	if s.linkCycle != "" {
		return "", failure(notRequirable, "Cannot find module '%s'%s", request, s.cycleNote())
	}
	return "", nil
}

func (r *Resolver) findExported(request, folder string) (string, error) {
	name, subpath, ok := splitPackage(request)
	if !ok {
		return "", nil
	}
	m, err := r.manifestIn(r.within(folder, name))
	if m == nil || m.exports == nil {
		return "", err
	}
	return r.requirable(lookup{Resolver: r, condition: "require"}.exported(m, subpath))
}

func (s *search) fileOrFolder(request, path string) (string, error) {
	isFile, isFolder := s.stat(path)
	if _, last := filepath.Split(request); last != "" && last != "." && last != ".." {
		if isFile {
			return path, nil
		}
		if file := s.extended(path); file != "" {
			return file, nil
		}
	}
	if !isFolder {
		return "", nil
	}
	m, err := s.manifestIn(path)
	if file := s.declaredMain(m); file != "" || err != nil {
		return file, err
	}
	index := s.extended(filepath.Join(path, "index"))
	if m == nil || m.main == "" {
		return index, nil
	}
	if index == "" {
		return "", failure(notRequirable, `Cannot find module '%s'. Please verify that the package.json has a valid "main" entry%s`, s.within(path, m.main), s.cycleNote())
	}
	s.Deprecate("DEP0128", fmt.Sprintf("Invalid 'main' field in '%s' of '%s'. Please either fix that or report it to the module author", m.path(), m.main))
	return index, nil
}

// FindInOwnPackage resolves what require finds through the package.json of the file
// parent: an entry of its "imports", or its own name. It returns a real path, the name of
// a built-in module with its prefix, or "".
func (r *Resolver) FindInOwnPackage(request, parent string) (string, error) {
	l, folder := lookup{r, "require", parent}, filepath.Dir(r.Files.Abs(parent))
	if strings.HasPrefix(request, "#") {
		m, err := r.scopeOf(folder)
		if m == nil || m.imports == nil {
			return "", err
		}
		return r.requirable(l.imported(m, request))
	}
	if name, subpath, ok := splitPackage(request); ok {
		return r.requirable(l.ownExport(name, subpath, folder))
	}
	return "", nil
}

// requirable converts the result of a lookup into require's terms.
func (r *Resolver) requirable(url string, err error) (string, error) {
	if e, ok := errors.AsType[*host.Error](err); ok && e.Code == notFound {
		e.Code = notRequirable
	}
	if err != nil || schemeOf(url) != "file" {
		return url, err
	}
	path, err := FilePath(url)
	if err != nil {
		return "", err
	}
	s := search{Resolver: r}
	switch {
	case s.isFile(path):
		return s.real(path)
	case s.denial != nil:
		return "", s.denial
	}
	return "", failure(notRequirable, "Cannot find module '%s'%s", path, s.cycleNote())
}
